"""Threads for blocking work, behind a bounded queue."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lianzi.rpc.errors import Overloaded

Result = TypeVar("Result")
IsCancelled = Callable[[], bool]


class Workers:
    def __init__(self, name: str, count: int, queue_size: int) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix=name)
        self._places = threading.Semaphore(count + queue_size)

    async def run(self, work: Callable[[IsCancelled], Result]) -> Result:
        """If the caller is cancelled, queued work is dropped and running work is told."""
        if not self._places.acquire(blocking=False):
            raise Overloaded
        cancelled = threading.Event()
        future = self._pool.submit(work, cancelled.is_set)
        # Running work keeps its place until it has really stopped.
        future.add_done_callback(lambda _: self._places.release())
        try:
            return await asyncio.wrap_future(future)
        finally:
            cancelled.set()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
