import socket
import subprocess
import sys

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
