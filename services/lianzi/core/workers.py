"""Threads for blocking work, behind fair queues that are bounded in length and in time."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from prometheus_client import Counter, Gauge, Histogram

from lianzi.core.caller import caller
from lianzi.core.fair_queue import FairQueue, Shed, Ticket
from lianzi.core.telemetry import tracing
from lianzi.core.telemetry.metrics import LATENCY_BUCKETS

Result = TypeVar("Result")
IsCancelled = Callable[[], bool]

_WORKERS_FOR_EACH_LARGE = 8

_WAITING = Gauge("lianzi_queue_waiting", "Jobs waiting for a worker.", ["queue"])
_RUNNING = Gauge("lianzi_queue_running", "Jobs being worked on.", ["queue"])
_WORKERS = Gauge("lianzi_queue_workers", "Jobs that can be worked on at once.", ["queue"])
_WAITS = Histogram(
    "lianzi_queue_wait_seconds", "Time before a job starts.", ["queue"], buckets=LATENCY_BUCKETS
)
_SHED = Counter("lianzi_queue_shed", "Jobs turned away.", ["queue", "reason"])


class Workers:
    """Jobs that cost over `large_cost` have a queue of their own, and an eighth as many threads.

    So however many of them come, they hold up no small job, and only a few take memory at once.
    """

    def __init__(
        self, name: str, count: int, queue_size: int, large_cost: float = math.inf
    ) -> None:
        self._name, self._large_cost = name, large_cost
        large = math.ceil(count / _WORKERS_FOR_EACH_LARGE) if math.isfinite(large_cost) else 0
        self._small, self._large = queues = [FairQueue(n, queue_size) for n in (count, large)]
        # Apart, since the allocator keeps memory for each thread that has once needed it.
        self._pools = {q: ThreadPoolExecutor(q.places, name) for q in queues if q.places}
        _WORKERS.labels(name).set(count + large)
        _WAITING.labels(name).set_function(lambda: sum(len(queue.waiting) for queue in queues))
        _RUNNING.labels(name).set_function(lambda: sum(len(queue.running) for queue in queues))
        for reason in ("full", "deadline"):
            _SHED.labels(name, reason)

    async def run(
        self, work: Callable[[IsCancelled], Result], seconds: float, cost: float = 1.0
    ) -> Result:
        """Raises `Overloaded` before the work starts, or `TimeoutError` after `seconds`.

        If the caller is cancelled or out of time, queued work is dropped and running work is told.
        """
        end = asyncio.get_running_loop().time() + seconds
        queue = self._large if cost > self._large_cost else self._small
        ticket = await self._wait_for_turn(queue, cost, seconds)
        cancelled = threading.Event()
        try:
            with tracing.span(f"{self._name} work"):
                context = copy_context()
                context.run(caller.set, replace(caller.get(), has_backlog=self._has_others(ticket)))
                submitted = self._pools[queue].submit(context.run, work, cancelled.is_set)
                job = asyncio.wrap_future(submitted)
                # Work keeps its place until it has really stopped, even if its caller has gone.
                job.add_done_callback(partial(_finish, queue, ticket))
                async with asyncio.timeout_at(end):
                    await asyncio.wait([job])
        finally:
            cancelled.set()
        return job.result()

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False)

    def _has_others(self, ticket: Ticket) -> bool:
        tickets = (t for queue in self._pools for t in (*queue.running, *queue.waiting))
        return any(other.client == ticket.client and other is not ticket for other in tickets)

    async def _wait_for_turn(self, queue: FairQueue, cost: float, seconds: float) -> Ticket:
        arrived = time.monotonic()
        try:
            ticket = await queue.enter(caller.get().client or "", cost, seconds)
        except Shed as refusal:
            _SHED.labels(self._name, refusal.reason).inc()
            raise
        _WAITS.labels(self._name).observe(time.monotonic() - arrived)
        return ticket


def _finish(queue: FairQueue, ticket: Ticket, job: asyncio.Future[Any]) -> None:
    queue.leave(ticket, is_done=job.exception() is None)
