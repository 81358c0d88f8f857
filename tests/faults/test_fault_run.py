"""Real processes on loopback, stopped, killed, frozen and flooded. Each test leaves all running."""

import asyncio
import json
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from lianzi.serving.grpc.descriptors import SERVICES
from tests.faults.cluster import (
    CLIENT,
    DEADLINE_SECONDS,
    KEY,
    PARTS,
    REQUESTS,
    Load,
    Replica,
    together,
    wait_until,
)

WITH_MODELS = ("generation", "polishing", "translation")


def test_a_rolling_restart_loses_no_request(cluster):
    def restart(replica):
        replica.stop()
        assert replica.process.returncode == 0
        replica.start()
        wait_until(replica.has_served)

    with Load(cluster) as load:
        load.goes_on()
        for number in (0, 1):
            together(restart, [cluster.replicas[part][number] for part in PARTS])
            load.goes_on()
    assert load.lost == []
    gateway = cluster.replicas["gateway"][0].address
    assert all(cluster.http.get(f"{gateway}/v1/works/{id}").is_success for id in load.saved)


def test_killing_a_replica_of_each_service_loses_no_request(cluster):
    victims = [cluster.replicas[name][0] for name in SERVICES]
    with Load(cluster) as load:
        load.goes_on()
        # Frozen first, so that each dies with a call in its hands.
        for victim in victims:
            victim.process.send_signal(signal.SIGSTOP)
        time.sleep(2)
        together(Replica.kill, victims)
        load.goes_on()
        together(Replica.start, victims)
        wait_until(lambda: all(map(Replica.has_served, victims)))
    assert load.lost == []


def test_a_replica_that_freezes_is_given_up_within_the_deadline(cluster):
    frozen = cluster.replicas["rhyme"][0]
    frozen.process.send_signal(signal.SIGSTOP)
    try:
        assert [cluster.ask("rhyme").status_code for _ in range(4)] == [200] * 4
    finally:
        frozen.process.send_signal(signal.SIGCONT)


def test_killing_redis_loses_no_request(cluster, redis_server):
    def failures():
        return [
            sum(replica.total(metric) for replica in cluster.replicas[part])
            for part, metric in (
                ("gateway", "lianzi_rate_limit_failures_total"),
                ("polishing", "lianzi_cache_failures_total"),
            )
        ]

    with Load(cluster) as load:
        load.goes_on()
        before = failures()
        redis_server.kill()
        wait_until(lambda: all(now > then for now, then in zip(failures(), before, strict=True)))
        load.goes_on()
        redis_server.start()
        load.goes_on()
    assert load.lost == []


def test_when_a_model_dies_triton_goes_too_and_callers_get_a_quick_503(cluster):
    callers = [replica for name in WITH_MODELS for replica in cluster.replicas[name]]

    def check_replies():
        for name in WITH_MODELS:
            # The usual suggestion may be in the cache, and would then need no model.
            fields = {"target": {"line": 3, "position": 3}} if name == "polishing" else {}
            reply = cluster.ask(name, fields=fields)
            assert (name, reply.status_code, reply.headers.get("retry-after")) == (name, 503, "1")
            assert reply.elapsed.total_seconds() < DEADLINE_SECONDS / 10
        assert cluster.ask("rhyme").is_success and cluster.ask("works").is_success

    children = psutil.Process(cluster.triton.process.pid).children(recursive=True)
    poet = next(child for child in children if "poet" in " ".join(child.cmdline()))
    with ThreadPoolExecutor(1) as thread:
        # Frozen first, so that it dies with a request in its hands.
        poet.suspend()
        under_way = thread.submit(cluster.ask, "generation")
        time.sleep(1)
        poet.kill()
        assert under_way.result().status_code == 503
    assert under_way.result().elapsed.total_seconds() < DEADLINE_SECONDS / 4
    cluster.triton.process.wait(DEADLINE_SECONDS / 4)
    wait_until(lambda: cluster.triton.has_left_nothing(children))
    check_replies()
    wait_until(lambda: all(caller.probe("/readyz").status_code == 503 for caller in callers))
    check_replies()
    assert all(caller.probe("/healthz").is_success for caller in callers)
    assert not any(caller.total("lianzi_ready") for caller in callers)
    assert not cluster.is_ready()

    cluster.start_triton()
    wait_until(lambda: all(caller.probe("/readyz").is_success for caller in callers))
    wait_until(cluster.is_ready)
    assert all(cluster.ask(name).is_success for name in REQUESTS)


@pytest.mark.anyio
async def test_at_ten_times_capacity_memory_is_flat_and_what_is_accepted_finishes(cluster):
    gateways = cluster.replicas["gateway"]
    triton = psutil.Process(cluster.triton.process.pid)
    processes = [triton, *triton.children(recursive=True)]
    processes += [
        psutil.Process(one.process.pid) for one in gateways + cluster.replicas["generation"]
    ]

    async def compose(turn):
        body = {"prompt": "秋夜", "line_count": 8, "effort": "quick", "seed": turn}
        return await client.post(f"{gateways[turn % 2].address}/v1/compose", json=body)

    async def flood(per_second, seconds):
        """Arrivals do not wait for replies."""
        started, calls = time.monotonic(), []
        for turn in range(round(per_second * seconds)):
            await asyncio.sleep(started + turn / per_second - time.monotonic())
            calls.append(asyncio.create_task(compose(turn)))
        return calls, [process.memory_info().rss for process in processes]

    async with httpx.AsyncClient(limits=httpx.Limits(), **CLIENT) as client:
        await asyncio.gather(*map(compose, range(4)))  # The first also load tables and kernels.
        started = time.monotonic()
        assert all(reply.is_success for reply in await asyncio.gather(*map(compose, range(4))))
        capacity = 4 / (time.monotonic() - started)
        first, early = await flood(10 * capacity, 3)
        rest, late = await flood(10 * capacity, 7)
        assert (await asyncio.to_thread(cluster.ask, "rhyme")).is_success
        replies = await asyncio.gather(*first, *rest)

    statuses = Counter(reply.status_code for reply in replies)
    assert set(statuses) == {200, 429}
    assert all(reply.is_success or int(reply.headers["retry-after"]) for reply in replies)
    slowest = max(reply.elapsed.total_seconds() for reply in replies)
    assert slowest < DEADLINE_SECONDS
    print(f"{capacity:.1f} a second; {statuses}; slowest {slowest:.1f} s")
    # In so short a run the engine's processes are still filling the KV pool and loading Numba.
    # The soak shows what they do after that.
    gateway_ids = {one.process.pid for one in gateways}
    for process, before, after in zip(processes, early, late, strict=True):
        assert after < 1.15 * before + (0 if process.pid in gateway_ids else 256 * 2**20)


def test_one_id_follows_a_request_through_logs_and_spans_that_hold_no_secret(cluster, collector):
    trace_id = "5e" * 16
    headers = {"X-Request-ID": "follow-me", "traceparent": f"00-{trace_id}-{'1' * 16}-01"}
    wait_until(cluster.is_ready)
    assert cluster.ask("generation", headers=headers).headers["x-request-id"] == "follow-me"
    odd = cluster.ask("works", headers={"X-Request-ID": "私语".encode()})
    assert odd.headers["x-request-id"].isalnum()
    work = odd.json()
    gateway = cluster.replicas["gateway"][0].address
    assert cluster.http.get(f"{gateway}/v1/works/{work['id']}?私语").is_success
    assert cluster.http.get(f"{gateway}/metrics").status_code == 404

    def spans():
        groups = (group for export in list(collector.exports) for group in export.resource_spans)
        return [span for group in groups for scope in group.scope_spans for span in scope.spans]

    def ours():
        return {span.span_id: span for span in spans() if span.trace_id.hex() == trace_id}

    wait_until(lambda: len(ours()) == 4 and any("{id}" in span.name for span in spans()))
    by_id, call = ours(), "lianzi.v1.GenerationService/Compose"
    assert {
        (by_id[span.parent_span_id].name, span.name)
        for span in by_id.values()
        if span.parent_span_id in by_id
    } == {("POST /v1/compose", call), (call, call), (call, "generation work")}

    logs = [log.read_text() for replica in cluster.everyone for log in replica.logs]
    entries = [json.loads(line) for log in logs for line in log.splitlines()]
    followed = [entry for entry in entries if entry.get("request_id") == "follow-me"]
    assert [(entry["service"], entry["trace_id"]) for entry in followed] == [
        ("lianzi-generation", trace_id),
        ("lianzi-gateway", trace_id),
    ]
    assert [entry for entry in entries if entry["level"] == "ERROR"] == []
    assert sum(replica.total("lianzi_tokens_total") for replica in cluster.replicas["generation"])

    metrics = [replica.probe("/metrics").content for replica in cluster.everyone]
    exports = [export.SerializeToString() for export in list(collector.exports)]
    told = b"".join([json.dumps(entries, ensure_ascii=False).encode(), *metrics, *exports])
    for secret in ("私语", "%E7%A7%81", "白日", "whispers", KEY, *work.values(), "p%40ss"):
        assert secret.encode() not in told
