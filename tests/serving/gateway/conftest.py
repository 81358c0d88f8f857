from contextlib import AsyncExitStack

import httpx
import pytest

from lianzi.api import methods
from lianzi.core.settings import Settings
from lianzi.rhyme import service as rhyme
from lianzi.serving import network
from lianzi.serving.gateway.server import run_gateway
from lianzi.serving.grpc.descriptors import SERVICES
from lianzi.serving.grpc.server import RpcServer


@pytest.fixture(scope="session")
def api(server):
    with httpx.Client(base_url=server.address, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def detail_of():
    """Checks that a reply is a problem with the status, and gives its detail."""

    def check(reply, status):
        assert reply.status_code == status, reply.text
        assert reply.headers["content-type"] == "application/problem+json"
        problem = reply.json()
        assert set(problem) == {"type", "title", "status", "detail"}
        assert problem["status"] == status
        assert ("retry-after" in reply.headers) == (status in (429, 503))
        return problem["detail"]

    return check


@pytest.fixture
async def gateway(tmp_path):
    """Starts a gateway whose generation service has the handler. Only it and rhyme ever load."""

    async def start(handler, **options):
        settings = Settings(**options)
        servers = {name: RpcServer(name, settings) for name in SERVICES}
        for name, server in servers.items():
            stack.push_async_callback(server.stop)
            options[f"{name}_address"] = f"127.0.0.1:{await server.start('127.0.0.1:0')}"
        await servers["rhyme"].load(lambda: rhyme.load(settings))
        await servers["generation"].load(lambda: {methods.COMPOSE: handler})
        listener = network.listen("127.0.0.1", 0)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        client = httpx.AsyncClient(base_url=url, timeout=60, trust_env=False)
        await stack.enter_async_context(client)
        running = await stack.enter_async_context(AsyncExitStack())
        await running.enter_async_context(
            run_gateway(listener, Settings(data_dir=tmp_path, **options))
        )
        return client, {"generation": servers["generation"].stop, "gateway": running.aclose}

    async with AsyncExitStack() as stack:
        yield start
