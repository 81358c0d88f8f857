"""The gateway on uvicorn, started and stopped by its caller."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator, Generator
from contextlib import asynccontextmanager, closing, contextmanager

import uvicorn
from fastapi import FastAPI

from lianzi.gateway.app import create_app
from lianzi.rpc.network import is_loopback
from lianzi.settings import Settings
from lianzi.works.database import open_database
from lianzi.works.poster.press import Press
from lianzi.works.store import Store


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
    app = create_app(settings, hosts)
    with closing(Press(settings)) as press, closing(Store(open_database(settings))) as store:
        app.state.press, app.state.store = press, store
        server = _server(app, settings)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await serving


def _server(app: FastAPI, settings: Settings) -> _Server:
    return _Server(
        uvicorn.Config(
            app,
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
