import asyncio
import threading
import time
from contextlib import closing

import pytest
from prometheus_client import REGISTRY

from lianzi.core.caller import caller
from lianzi.core.errors import Overloaded
from lianzi.core.telemetry import tracing
from lianzi.core.workers import Workers

pytestmark = pytest.mark.anyio
PLENTY = 600


@pytest.fixture
def workers(request):
    """One worker and one place in its queue."""
    with closing(Workers(request.node.name, 1, 1)) as made:
        yield made


@pytest.fixture
def metric(request):
    return lambda name, **labels: REGISTRY.get_sample_value(
        f"lianzi_queue_{name}", {"queue": request.node.name, **labels}
    )


async def start(workers, work, seconds=PLENTY):
    task = asyncio.create_task(workers.run(work, seconds))
    await asyncio.sleep(0)
    return task


async def test_cancelled_work_that_is_still_queued_frees_its_place_and_never_runs(workers, metric):
    gate, ran = threading.Event(), []
    running = await start(workers, lambda _: gate.wait(60))
    dropped = await start(workers, lambda _: ran.append("dropped"))
    with pytest.raises(Overloaded):
        await workers.run(lambda _: ran.append("shed"), PLENTY)
    assert (metric("running"), metric("waiting"), metric("shed_total", reason="full")) == (1, 1, 1)
    dropped.cancel()
    await asyncio.wait([dropped])
    next_one = await start(workers, lambda _: ran.append("next"))
    gate.set()
    await asyncio.gather(running, next_one)
    assert ran == ["next"]
    assert (metric("running"), metric("waiting"), metric("wait_seconds_count")) == (0, 0, 2)


async def test_work_out_of_time_is_told_and_keeps_its_worker_until_it_stops(workers, metric):
    gate, told = threading.Event(), []
    with pytest.raises(TimeoutError):
        await workers.run(lambda cancelled: gate.wait(60) and told.append(cancelled()), 0.05)
    assert metric("running") == 1
    gate.set()
    assert await workers.run(lambda _: told, PLENTY) == [True]


async def test_what_waits_half_its_time_is_shed_rather_than_started_late(workers, metric):
    gate = threading.Event()
    running = await start(workers, lambda _: gate.wait(60))
    queued = await start(workers, lambda _: pytest.fail("it ran"), 0.2)
    assert metric("waiting") == 1
    time.sleep(0.25)  # So it is even if the loop is too busy to wake before the deadline.
    with pytest.raises(Overloaded):
        await queued
    gate.set()
    await running
    assert metric("shed_total", reason="deadline") == 1


async def test_what_would_not_be_done_in_time_is_shed_at_once(workers, metric):
    await workers.run(lambda _: time.sleep(1.1), PLENTY)
    gate = threading.Event()
    running = await start(workers, lambda _: gate.wait(60))
    hurried = await start(workers, lambda _: pytest.fail("it ran"), 6)
    assert hurried.done()
    assert hurried.exception().retry_seconds >= 2
    patient = await start(workers, lambda _: "done")
    gate.set()
    assert await asyncio.gather(running, patient) == [True, "done"]
    assert await workers.run(lambda _: "a free worker takes it", 3)


async def test_work_knows_whether_its_client_has_more_waiting(workers):
    gate = threading.Event()
    first = await start(workers, lambda _: gate.wait(60))
    second = await start(workers, lambda _: caller.get().has_backlog)
    gate.set()
    assert await asyncio.gather(first, second) == [True, False]
    with closing(Workers("two", 2, 1)) as two:
        gate.clear()
        first = await start(two, lambda _: gate.wait(60))
        assert await two.run(lambda _: caller.get().has_backlog, PLENTY)
        gate.set()
        await first


async def test_work_knows_its_request(workers):
    tracing.adopt_request_id({"x-request-id": "abc"})
    assert await workers.run(lambda _: tracing.outgoing(), PLENTY) == {"x-request-id": "abc"}
    tracing.request_id.set(None)
