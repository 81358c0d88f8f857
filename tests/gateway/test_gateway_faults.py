"""The gateway in front of a generation service that is slow, full, broken or absent."""

import asyncio
from contextlib import AsyncExitStack

import httpx
import pytest

from lianzi.gateway.server import run_gateway
from lianzi.generation.messages import Composition
from lianzi.rhyme import service as rhyme
from lianzi.rpc import methods, network
from lianzi.rpc.server import RpcServer
from lianzi.settings import Settings

pytestmark = pytest.mark.anyio
REPLY = Composition((), 7)


@pytest.fixture
async def gateway(tmp_path):
    """Starts a gateway whose generation service has the handler. Polishing never loads."""

    async def start(handler, **options):
        settings = Settings(**options)
        servers = {name: RpcServer(name, settings) for name in methods.SERVICES}
        for name, server in servers.items():
            stack.push_async_callback(server.stop)
            options[f"{name}_address"] = f"127.0.0.1:{await server.start('127.0.0.1:0')}"
        await servers["rhyme"].load(rhyme.load)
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


async def test_a_service_that_is_down_leaves_the_others_working(gateway, detail_of):
    client, stop = await gateway(lambda *_: REPLY)
    assert detail_of(await client.get("/readyz"), 503) == "Not serving: polishing."
    assert "polishing" in detail_of(await client.post("/v1/polish", json={"text": "山"}), 503)
    assert (await client.post("/v1/compose", json={})).json()["seed"] == 7

    await stop["generation"]()
    assert "generation" in detail_of(await client.post("/v1/compose", json={}), 503)
    assert detail_of(await client.get("/readyz"), 503) == "Not serving: generation, polishing."
    assert (await client.get("/v1/characters/山")).is_success
    assert (await client.get("/healthz")).is_success


async def test_a_client_that_leaves_stops_the_work(gateway, held):
    client, _ = await gateway(held(REPLY), deadline_seconds=600)
    request = asyncio.create_task(client.post("/v1/compose", json={}))
    await held.started()
    request.cancel()
    await held.cancelled()


async def test_the_deadline_stops_the_work(gateway, held, detail_of):
    client, _ = await gateway(held(REPLY), deadline_seconds=2)
    assert "2 s" in detail_of(await client.post("/v1/compose", json={}), 504)
    await held.cancelled()


@pytest.mark.parametrize("limit", [{"max_in_flight": 1}, {"workers": 1, "queue_size": 0}], ids=str)
async def test_overload_is_shed_for_that_service_only(gateway, held, detail_of, limit):
    client, _ = await gateway(held(REPLY), **limit)
    first = asyncio.create_task(client.post("/v1/compose", json={}))
    await held.started()
    assert "too many" in detail_of(await client.post("/v1/compose", json={}), 429)
    assert (await client.get("/v1/characters/山")).is_success
    held.release()
    assert (await first).is_success
    assert (await client.post("/v1/compose", json={})).is_success


async def test_a_request_that_outlasts_the_drain_is_told_to_retry(gateway, held, detail_of):
    client, stop = await gateway(held(REPLY), drain_seconds=0)
    request = asyncio.create_task(client.post("/v1/compose", json={}))
    await held.started()
    await stop["gateway"]()
    assert "stopping" in detail_of(await request, 503)
    await held.cancelled()


async def test_a_crash_in_a_service_is_a_problem_that_quotes_nothing(gateway, detail_of):
    client, _ = await gateway(lambda request, _: {}[request.prompt])
    reply = await client.post("/v1/compose", json={"prompt": "私语"})
    assert "私语" not in detail_of(reply, 502)


async def test_a_body_that_never_ends_times_out(gateway):
    client, _ = await gateway(lambda *_: REPLY, deadline_seconds=0.1)
    reader, writer = await asyncio.open_connection(client.base_url.host, client.base_url.port)
    writer.write(b"POST /v1/compose HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
    assert b" 408 " in await reader.readline()
    writer.close()


async def test_allowed_hosts_are_answered(gateway):
    client, _ = await gateway(lambda *_: REPLY, allowed_hosts="poems.test, other.test")
    headers = {"Host": "Poems.test", "Origin": "https://poems.test"}
    assert (await client.post("/v1/compose", json={}, headers=headers)).is_success
