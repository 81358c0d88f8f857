import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest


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


def test_the_grpc_example_composes_with_a_service_that_runs_alone(serve):
    example = [sys.executable, Path(__file__).parents[2] / "examples" / "grpc_client.py"]
    with serve("generation") as running:
        composed, refused = (
            subprocess.run([*example, prompt, running.address], capture_output=True, text=True)
            for prompt in ("秋夜思乡", "长" * 5000)
        )
    assert composed.stdout.splitlines()[-1].startswith("五绝"), composed.stderr
    assert refused.stderr.startswith("INVALID_ARGUMENT: prompt")


def test_a_service_that_waits_for_triton_is_live_but_not_ready_and_can_be_stopped(free_port):
    def probe(path):
        return httpx.get(f"http://127.0.0.1:{port}{path}", timeout=60, trust_env=False).status_code

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port, triton = free_port(), f"127.0.0.1:{deaf.getsockname()[1]}"
        environment = os.environ | {"LIANZI_METRICS_PORT": str(port), "LIANZI_TRITON_URL": triton}
        command = [sys.executable, "-m", "lianzi.cli", "serve", "generation", "--port", "0"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as process:
            try:
                assert any(b"is waiting: Triton" in line for line in process.stderr)
                assert (probe("/healthz"), probe("/readyz")) == (200, 503)
            finally:
                process.terminate()
    assert process.returncode == 0
