"""Running the gateway and the services, together or one alone, until a signal."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from prometheus_client import start_http_server

from lianzi.cli.loading import Loader
from lianzi.rpc import network
from lianzi.rpc.methods import SERVICES
from lianzi.rpc.server import RpcServer
from lianzi.settings import DEFAULT_PORTS, ServiceName, Settings

log = logging.getLogger(__name__)


async def launch(part: str | None, settings: Settings, announce: Callable[[str], None]) -> None:
    """`part` is the gateway or a service, or None for all. `announce` gets the address."""
    stopping = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))

    port = DEFAULT_PORTS[part or "gateway"] if settings.port is None else settings.port
    servers = {name: RpcServer(name, settings) for name in SERVICES if part in (None, name)}
    # The stack stops the gateway first, so that requests under way still reach their services.
    async with AsyncExitStack() as stack:
        for server in servers.values():
            stack.push_async_callback(server.stop)
        if part in (None, "gateway"):
            address = await _start_gateway(stack, servers, settings, port)
        else:
            address = await _start_alone(*servers.values(), settings=settings, port=port)
        loader = Loader(settings)
        for name, server in servers.items():
            if not stopping.is_set():
                await server.load(partial(loader.handlers, name))
        if not stopping.is_set():
            announce(address)
        await stopping.wait()
        log.info("Stopping")


async def _start_gateway(
    stack: AsyncExitStack, servers: dict[ServiceName, RpcServer], settings: Settings, port: int
) -> str:
    from lianzi.gateway.server import run_gateway

    listener = stack.enter_context(network.listen(settings.host, port))
    addresses = {
        f"{name}_address": f"127.0.0.1:{await server.start('127.0.0.1:0')}"
        for name, server in servers.items()
    }
    await stack.enter_async_context(run_gateway(listener, settings.model_copy(update=addresses)))
    return f"http://{network.join(settings.host, listener.getsockname()[1])}"


async def _start_alone(server: RpcServer, *, settings: Settings, port: int) -> str:
    # Neither library tells its caller why a port cannot be had, so each is tried here first.
    network.listen(settings.host, port).close()
    port = await server.start(network.join(settings.host, port))
    if settings.metrics_port is not None:
        network.listen(settings.host, settings.metrics_port).close()
        start_http_server(settings.metrics_port, settings.host)
    return network.join(settings.host, port)
