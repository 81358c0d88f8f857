"""What all the tests share: the model, system programs and a running `lianzi serve`."""

import asyncio
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from hypothesis import settings

from lianzi.core.errors import Cancelled

if TYPE_CHECKING:
    from lianzi.poet.poet import Poet

pytest_plugins = ["tests.rhyme.fixtures", "tests.serving.triton.fixtures", "tests.works.fixtures"]

settings.register_profile("lianzi", derandomize=True, deadline=None, database=None)
settings.load_profile("lianzi")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    _forbid_skip(report, item.config)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    _forbid_skip(report, collector.config)
    return report


def _forbid_skip(report: pytest.TestReport | pytest.CollectReport, config: pytest.Config) -> None:
    if report.skipped and config.getoption("--no-skips") and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"--no-skips forbids this. {report.longrepr[2]}"


@pytest.fixture(scope="session")
def require_program() -> Callable[[str], str]:
    """A function that gives a system program's path, or skips the test if it is missing."""

    def find(name: str) -> str:
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def poet() -> "Poet":
    from lianzi.poet.poet import Poet

    return Poet.load()


@pytest.fixture(scope="session", autouse=True)
def _default_settings() -> Iterator[None]:
    """Keep the developer's own variables from the tests, and the tests off the hub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("LIANZI_", "OTEL_"))]:
            patch.delenv(name)
        patch.setenv("LIANZI_TRANSLATION_ENGINE", "in-house")
        yield


@pytest.fixture(scope="session")
def free_port() -> Callable[[], int]:
    """Gives ports from below those that systems hand out, so that one stays free for a restart."""
    given = set()

    def find() -> int:
        while True:
            port = 10_000 + secrets.randbelow(20_000)
            with suppress(OSError), socket.create_server(("127.0.0.1", port)):
                if port not in given:
                    given.add(port)
                    return port

    return find


@pytest.fixture(scope="session")
def certificates(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with `cert` and `key` for 127.0.0.1 and their `ca`, and another set, `other_`."""
    import trustme

    folder = tmp_path_factory.mktemp("tls")
    for prefix in ("", "other_"):
        authority = trustme.CA()
        leaf = authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(folder / f"{prefix}ca")
        leaf.cert_chain_pems[0].write_to_path(folder / f"{prefix}cert")
        leaf.private_key_pem.write_to_path(folder / f"{prefix}key")
    return folder


class RedisServer:
    password = "p@ss/w%41rd #1"

    def __init__(self, program: str, port: int, folder: Path) -> None:
        self.url = f"redis://127.0.0.1:{port}"
        self._command = [program, "--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder)]
        self._command += ["--save", "", "--requirepass", self.password]
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self.process.stdout or ())

    def kill(self) -> None:
        with self.process:
            self.process.kill()


@pytest.fixture(scope="module")
def redis_server(
    require_program: Callable[[str], str],
    free_port: Callable[[], int],
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator[RedisServer]:
    folder = tmp_path_factory.mktemp("redis")
    running = RedisServer(require_program("redis-server"), free_port(), folder)
    yield running
    running.kill()


@dataclass(frozen=True)
class Running:
    address: str
    """http://host:port for the gateway, and host:port for a gRPC service."""
    process: subprocess.Popen[str]
    log: Path


@pytest.fixture(scope="session")
def serve(
    tmp_path_factory: pytest.TempPathFactory,
) -> Callable[..., AbstractContextManager[Running]]:
    """`with serve(*arguments, **environment)` runs `lianzi serve` on a free port, once ready."""

    @contextmanager
    def run(*arguments: str, **environment: str) -> Iterator[Running]:
        folder = tmp_path_factory.mktemp("serve")
        log = folder / "stderr.log"
        command = [sys.executable, "-m", "lianzi.cli", "serve", "--port", "0"]
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                [*command, "--data-dir", str(folder / "data"), *arguments],
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
                # Linux shares the cores among sessions, as it does among containers.
                start_new_session=True,
            ) as process,
        ):
            try:
                assert process.stdout
                ready = re.search(r"ready at (\S+)", process.stdout.readline())
                assert ready, log.read_text()
                yield Running(ready[1], process, log)
            finally:
                process.terminate()

    return run


@pytest.fixture(scope="session")
def server(
    serve: Callable[..., AbstractContextManager[Running]], corpus_dir: Path
) -> Iterator[Running]:
    """One `lianzi serve` for the whole run, with a few poems indexed, logging all that it can."""
    with serve(LIANZI_LOG_LEVEL="DEBUG", LIANZI_CORPUS_DIR=str(corpus_dir)) as running:
        yield running


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


class Held:
    """`held(reply)` is a service's handler that works until it is released or cancelled."""

    def __init__(self) -> None:
        self._started, self._released, self._cancelled = (threading.Event() for _ in range(3))

    def __call__(self, reply: object) -> Callable[[Any, Callable[[], bool]], object]:
        def handler(_request: object, cancelled: Callable[[], bool]) -> object:
            self._started.set()
            while not self._released.wait(0.01):
                if cancelled():
                    self._cancelled.set()
                    raise Cancelled
            return reply

        return handler

    def release(self) -> None:
        self._released.set()

    async def started(self) -> None:
        assert await asyncio.to_thread(self._started.wait, 60), "the work never started"

    async def cancelled(self) -> None:
        assert await asyncio.to_thread(self._cancelled.wait, 60), "the work was never cancelled"


@pytest.fixture
def held() -> Iterator[Held]:
    work = Held()
    yield work
    work.release()
