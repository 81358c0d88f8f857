"""One client that asks for too much, and what the others see."""

import asyncio
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY

from lianzi.api.generation import ComposeRequest, Composition
from lianzi.api.rhyme import AnalyzeRequest
from lianzi.core.caller import caller
from lianzi.serving.costs import LARGE, cost_of
from lianzi.works.poster import renderer

pytestmark = pytest.mark.anyio
POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
REPLY = Composition((), 7)
KEYS = ("k" * 16, "o" * 16)
MINE, THEIRS = ({"Authorization": f"Bearer {key}"} for key in KEYS)


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    monkeypatch.setattr("lianzi.serving.gateway.allowances.time", SimpleNamespace(time=lambda: 0))


async def until_waiting(queue, count):
    async with asyncio.timeout(60):
        while REGISTRY.get_sample_value("lianzi_queue_waiting", {"queue": queue}) != count:
            await asyncio.sleep(0.01)


async def poster_of(client, text):
    saved = await client.post("/v1/works", json={"text": text})
    return f"{saved.headers['location']}/poster.png", saved.json()


@pytest.mark.parametrize(
    "fields",
    [
        {"count": 5},
        {"effort": "best", "form": "七律"},
        {"prompt": "写十首七律"},
        {"tune": "莺啼序"},
        {"acrostic": "山" * 24},
        {"pattern": ["中" * 9] * 24},
    ],
    ids=ascii,
)
def test_a_large_poem_is_large_however_it_is_asked_for(fields):
    assert cost_of(ComposeRequest(**fields)) > LARGE["generation"]


def test_everyday_requests_are_small():
    assert cost_of(ComposeRequest()) == 1
    assert cost_of(ComposeRequest(form="七律")) <= LARGE["generation"]
    assert cost_of(ComposeRequest(tune="无此调")) <= LARGE["generation"]
    assert cost_of(AnalyzeRequest(text=POEM * 8)) <= LARGE["rhyme"]
    assert cost_of(AnalyzeRequest(text=POEM * 800)) > LARGE["rhyme"]


async def test_large_requests_hold_up_no_small_one_even_of_the_same_client(gateway, held):
    def compose(request, cancelled):
        return held(REPLY)(request, cancelled) if request.count > 1 else REPLY

    client, _ = await gateway(compose, workers=2)
    large = asyncio.gather(*(client.post("/v1/compose", json={"count": 10}) for _ in range(16)))
    await until_waiting("generation", 15)
    assert (await client.post("/v1/compose", json={})).is_success
    held.release()
    assert all(reply.is_success for reply in await large)


async def test_a_service_knows_clients_apart_and_serves_a_newcomer_next(gateway, held):
    served = []

    def compose(request, cancelled):
        served.append(caller.get().client)
        return held(REPLY)(request, cancelled)

    client, _ = await gateway(compose, workers=1, queue_size=3, api_keys=KEYS)
    flood = asyncio.gather(*(client.post("/v1/compose", json={}, headers=THEIRS) for _ in range(4)))
    await until_waiting("generation", 3)
    shed = {"queue": "generation", "reason": "full"}
    before = REGISTRY.get_sample_value("lianzi_queue_shed_total", shed)
    mine = asyncio.create_task(client.post("/v1/compose", json={}, headers=MINE))
    async with asyncio.timeout(60):
        while REGISTRY.get_sample_value("lianzi_queue_shed_total", shed) == before:
            await asyncio.sleep(0.01)
    held.release()
    assert (await mine).is_success
    assert sorted(reply.status_code for reply in await flood) == [200, 200, 200, 429]
    assert [name == served[0] for name in served] == [True, False, True, True]
    assert not set(served) & set(KEYS)


async def test_a_large_request_counts_as_several(gateway, detail_of):
    client, _ = await gateway(lambda *_: REPLY, rate_limit_per_minute=2)
    assert (await client.post("/v1/compose", json={"count": 10})).is_success
    assert "several" in detail_of(await client.post("/v1/compose", json={}), 429)
    checks = [await client.post("/v1/review", json={"text": " " * 9000 + POEM}) for _ in range(3)]
    assert [reply.status_code for reply in checks] == [200, 200, 429]


async def test_an_assistants_tool_counts_as_its_route_does(gateway, detail_of):
    client, _ = await gateway(lambda *_: REPLY, rate_limit_per_minute=2)

    async def is_refused(name, **arguments):
        call = {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
        reply = await client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, **call})
        return reply.json()["result"].get("isError", False)

    assert not any([await is_refused("check", text=POEM) for _ in range(5)])
    assert [await is_refused("compose") for _ in range(3)] == [False, False, True]
    assert "limit" in detail_of(await client.post("/v1/compose", json={}), 429)
    assert not any([await is_refused("check", text=POEM) for _ in range(12)])
    assert "limit" in detail_of(await client.post("/mcp", json={}), 429)


async def test_a_work_a_client_and_the_store_each_have_a_limit(gateway, detail_of):
    limits = {"max_work_bytes": "40KB", "client_bytes_per_day": "50KB", "max_store_bytes": "100KB"}
    client, _ = await gateway(None, api_keys=KEYS, **limits)

    async def save(headers, **fields):
        work = {"text": "山" * 10_000, **fields}
        return await client.post("/v1/works", json=work, headers=headers)

    trail = [{"action": "type", "text": "山" * 10_000}]
    assert "40000" in detail_of(await save(THEIRS, trail=trail), 413)
    assert [(await save(THEIRS)).status_code for _ in range(2)] == [201, 201]
    assert "today" in detail_of(await save(THEIRS), 429)
    assert (await save(MINE)).status_code == 201
    assert "not saved" in detail_of(await save(MINE), 507)
    assert "LIANZI_MAX_STORE_BYTES" in detail_of(await client.get("/readyz"), 503)


async def test_a_damaged_work_says_so_and_can_be_deleted(gateway, detail_of, tmp_path):
    client, _ = await gateway(None)
    poster, receipt = await poster_of(client, POEM)
    engine = sa.create_engine(f"sqlite:///{tmp_path}/works.sqlite3", poolclass=sa.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE works SET created_at = 'soon'")
    link, key = f"/v1/works/{receipt['id']}", {"Authorization": f"Bearer {receipt['delete_key']}"}
    for path in (link, poster):
        assert "damaged" in detail_of(await client.get(path), 410)
    assert (await client.delete(link, headers=key)).status_code == 204


async def test_long_posters_hold_up_no_short_one_and_go_with_their_clients(
    gateway, held, monkeypatch
):
    begun = []

    def render(work, theme, direction, face, cancelled):
        begun.append(work.text)
        return held(b"long")(None, cancelled)

    monkeypatch.setattr(renderer, "render_apart", render)
    client, _ = await gateway(None)
    (long, _), (short, _) = [await poster_of(client, text) for text in ("山" * 10_000, POEM)]
    first = asyncio.create_task(client.get(long))
    await held.started()
    queued = asyncio.gather(*(client.get(long) for _ in range(11)), return_exceptions=True)
    await until_waiting("posters", 11)
    assert (await client.get(short)).is_success
    queued.cancel()
    await until_waiting("posters", 0)
    first.cancel()
    await held.cancelled()
    assert len(begun) == 1


async def test_a_poster_is_printed_once_and_not_kept_past_its_work(gateway, monkeypatch):
    printed = []
    monkeypatch.setattr(
        renderer, "render_apart", lambda *given: printed.append(given) or b"picture"
    )
    client, _ = await gateway(None, rate_limit_per_minute=5)
    path, receipt = await poster_of(client, "山" * 10_000)
    first, again = [await client.get(path) for _ in range(2)]
    assert (again.content, len(printed)) == (b"picture", 1)
    known = {"If-None-Match": first.headers["etag"]}
    assert (await client.get(path, headers=known)).status_code == 304
    # Printing the first has used up the minute.
    assert (await client.get(f"{path}?theme=night", headers=known)).status_code == 429
    key = {"Authorization": f"Bearer {receipt['delete_key']}"}
    await client.delete(f"/v1/works/{receipt['id']}", headers=key)
    assert (await client.get(path, headers=known)).status_code == 404
