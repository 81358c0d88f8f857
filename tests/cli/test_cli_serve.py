import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest

POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"


def test_it_ignores_a_proxy_and_stops_cleanly_on_sigterm(serve):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        names = ("grpc_proxy", "https_proxy", "http_proxy")
        with serve(**dict.fromkeys(names, proxy), no_proxy="", no_grpc_proxy="") as running:
            assert running.address.startswith("http://127.0.0.1:")
            assert httpx.get(f"{running.address}/readyz", trust_env=False).is_success
    assert running.process.returncode == 0
    assert "Traceback" not in running.log.read_text()


@pytest.mark.parametrize("service", [[], ["rhyme"]], ids=str)
def test_a_port_that_is_taken_gets_one_line(service):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = str(holder.getsockname()[1])
        command = [sys.executable, "-m", "lianzi.cli", "serve", *service, "--port", port]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr.count("\n")) == (3, 1)
    assert f"port {port} is already in use" in result.stderr


def test_each_service_runs_as_a_process_of_its_own(serve):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        metrics_port = probe.getsockname()[1]
    with ExitStack() as stack:
        services = {
            "RHYME": stack.enter_context(serve("rhyme", LIANZI_METRICS_PORT=str(metrics_port))),
            "GENERATION": stack.enter_context(serve("generation")),
            "POLISHING": stack.enter_context(serve("polishing")),
        }
        addresses = {f"LIANZI_{name}_ADDRESS": one.address for name, one in services.items()}
        gateway = stack.enter_context(serve("gateway", **addresses))
        api = httpx.Client(base_url=gateway.address, timeout=120, trust_env=False)
        stack.enter_context(api)
        assert api.get("/readyz").is_success
        assert api.post("/v1/analyze", json={"text": POEM}).is_success
        assert 'method="Analyze"' in api.get(f"http://127.0.0.1:{metrics_port}/metrics").text

        services["RHYME"].process.terminate()
        assert services["RHYME"].process.wait() == 0
        assert api.post("/v1/analyze", json={"text": POEM}).status_code == 503
        (poem,) = api.post("/v1/compose", json={"line_length": 5}).json()["poems"]
        assert poem["analysis"]["form"] == "五绝"
