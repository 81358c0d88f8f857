"""Running the gateway and the services, together or one alone, until a signal."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from lianzi.core.settings import DEFAULT_PORTS, ServiceName, Settings
from lianzi.serving import network
from lianzi.serving.grpc.descriptors import SERVICES
from lianzi.serving.grpc.server import RpcServer
from lianzi.serving.probes import run_probes
from lianzi.serving.wiring import Loader

log = logging.getLogger(__name__)

# Services in the gateway's own process are called on private loopback ports.
_WITHOUT_TLS = dict.fromkeys(("grpc_tls_cert", "grpc_tls_key", "grpc_tls_ca"))
_SWITCH_SECONDS = 0.0005
"""The event loop and the engine take the GIL often and briefly. At Python's 5 ms, they would wait
that long for each thread that is busy with a large request, every time."""


async def launch(part: str | None, settings: Settings, announce: Callable[[str], None]) -> None:
    """`part` is the gateway or a service, or None for all. `announce` gets the address."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    stopping = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))

    loader = Loader(settings)
    if part is None:
        settings = settings.model_copy(update=_WITHOUT_TLS)
    port = DEFAULT_PORTS[part or "gateway"] if settings.port is None else settings.port
    servers = {name: RpcServer(name, settings) for name in SERVICES if part in (None, name)}

    def is_ready() -> bool:
        return not stopping.is_set() and all(server.is_ready for server in servers.values())

    # The stack stops the gateway first, so that requests under way still reach their services.
    async with AsyncExitStack() as stack:
        if settings.metrics_port is not None:
            listener = stack.enter_context(network.listen(settings.host, settings.metrics_port))
            await stack.enter_async_context(run_probes(listener, is_ready))
        for server in servers.values():
            stack.push_async_callback(server.stop, settings.drain_delay_seconds if part else 0)
        if part in (None, "gateway"):
            address = await _start_gateway(stack, servers, settings, port)
        else:
            address = await _start_alone(*servers.values(), settings=settings, port=port)
        loading = asyncio.create_task(_load(servers, loader))
        stopped = asyncio.create_task(stopping.wait())
        await asyncio.wait((loading, stopped), return_when=asyncio.FIRST_COMPLETED)
        if not loading.cancel():
            loading.result()
            announce(address)
        await stopped
        log.info("Stopping")


async def _load(servers: dict[ServiceName, RpcServer], loader: Loader) -> None:
    for name, server in servers.items():
        await server.load(partial(loader.handlers, name), partial(loader.is_ready, name))
    # Modules and tables stay for good. Each full collection would stop all requests to walk them.
    gc.freeze()


async def _start_gateway(
    stack: AsyncExitStack, servers: dict[ServiceName, RpcServer], settings: Settings, port: int
) -> str:
    from lianzi.serving.gateway.server import run_gateway

    listener = stack.enter_context(network.listen(settings.host, port))
    addresses = {
        f"{name}_address": f"127.0.0.1:{await server.start('127.0.0.1:0')}"
        for name, server in servers.items()
    }
    await stack.enter_async_context(run_gateway(listener, settings.model_copy(update=addresses)))
    return f"http://{network.join(settings.host, listener.getsockname()[1])}"


async def _start_alone(server: RpcServer, *, settings: Settings, port: int) -> str:
    # gRPC does not tell its caller why a port cannot be had, so it is tried here first.
    network.listen(settings.host, port).close()
    return network.join(settings.host, await server.start(network.join(settings.host, port)))
