"""`lianzi serve` on loopback, with its models in process or in Triton."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

ENVIRONMENT = os.environ | {
    "LIANZI_HOST": "127.0.0.1",
    "LIANZI_LOG_LEVEL": "ERROR",
    "LIANZI_TRANSLATION_ENGINE": "in-house",
}


class Server(NamedTuple):
    address: str
    start_seconds: float
    processes: list[psutil.Process]

    def megabytes(self) -> float:
        """Resident memory, summed over every process."""
        family = [p for own in self.processes for p in (own, *own.children(recursive=True))]
        return float(sum(process.memory_info().rss for process in family) / 1e6)


@contextmanager
def _running(*arguments: str, **variables: str) -> Iterator[subprocess.Popen[str]]:
    command, environment = [sys.executable, "-m", *arguments], ENVIRONMENT | variables
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serve(poet: Path, by_triton: bool, **variables: str) -> Iterator[Server]:
    with ExitStack() as stack:
        began, processes = time.perf_counter(), []
        variables["LIANZI_MODEL_DIR"] = str(poet)
        if by_triton:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = str(free.getsockname()[1])
            processes += [
                stack.enter_context(
                    _running("lianzi.triton", "serve", LIANZI_PORT=port, **variables)
                )
            ]
            _wait_for(processes[0], int(port))
            variables["LIANZI_TRITON_URL"] = f"127.0.0.1:{port}"
        data = stack.enter_context(tempfile.TemporaryDirectory())
        arguments = ("lianzi.cli", "serve", "--port", "0", "--data-dir", data)
        processes += [lianzi := stack.enter_context(_running(*arguments, **variables))]
        if not (lianzi.stdout and (ready := re.search(r"http://(\S+)", lianzi.stdout.readline()))):
            raise SystemExit("lianzi serve did not start")
        seconds = time.perf_counter() - began
        yield Server(ready[1], seconds, [psutil.Process(process.pid) for process in processes])


def _wait_for(triton: subprocess.Popen[str], port: int) -> None:
    """Triton listens only once its models have loaded."""
    while triton.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise SystemExit("Triton did not start")
