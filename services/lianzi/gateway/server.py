"""The gateway on uvicorn, started and stopped by its caller."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator, Generator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from lianzi.gateway.app import create_app
from lianzi.rpc.network import is_loopback
from lianzi.settings import Settings


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """Signals are the caller's, as it has gRPC servers to stop after this one."""
        yield


@asynccontextmanager
async def run_gateway(listener: socket.socket, settings: Settings) -> AsyncIterator[None]:
    hosts = settings.allowed_hosts
    if is_loopback(listener):
        hosts += ("localhost", "127.0.0.1", "::1", settings.host)
    server = _Server(
        uvicorn.Config(
            create_app(settings, hosts),
            lifespan="on",
            ws="none",
            log_config=None,
            # Its lines hold the path and query as the client typed them.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
        )
    )
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving
