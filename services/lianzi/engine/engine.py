"""The loop that steps the live jobs of all callers: plan a run, run it, record what it gave."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait

import numpy as np

from lianzi.core.caller import caller
from lianzi.core.errors import Cancelled
from lianzi.engine.batch import Batch, Output, merge, split
from lianzi.engine.decoding import Decoding, most_rows, most_slots
from lianzi.engine.job import Finalists, Job, Reading, ReadJob, Result, Spent
from lianzi.engine.kv_cache import KVPool, Lease, prefix_keys
from lianzi.engine.prefill import Prefill
from lianzi.engine.runner import Runner
from lianzi.engine.scheduler import Entry, Scheduler
from lianzi.engine.tables import Tables

_WATCH_SECONDS = 0.05
"""How often a caller is asked whether it still wants the result."""


class _Work:
    """A job on its way."""

    def __init__(self, job: Job, tables: Tables, run_steps: int) -> None:
        self._job, self._tables, self._run_steps = job, tables, run_steps
        self._keys = prefix_keys(job.prompts)
        self._runs: Generator[Batch, Output, Result] | None = None
        self._steps, self._seconds, self._company = 0, 0.0, Counter[int]()
        self.batch: Batch | None = None
        self.outcome: Result | Exception | None = None
        self.future: Future[Result] = Future()
        self.is_wanted = True

    def entry(self) -> "Entry[_Work]":
        job, keys = self._job, list({key: None for each in self._keys for key in each})
        cost, spare, depth, size = len(keys), 0, job.prompts.steps.shape[1], len(keys)
        if not isinstance(job, ReadJob):
            sequences, turns, _ = job.steps.shape
            cost += most_rows(job) * turns * sequences // len(job.constraints.text)
            spare, depth, size = most_slots(job), depth + turns, max(size, sequences)
        return Entry(self, cost, keys, spare, min(size, self._run_steps), depth)

    def start(self, lease: Lease) -> None:
        if not self._runs:
            self._runs = self._all_runs(lease)
            self._resume(lambda: next(self._runs))  # type: ignore[arg-type]

    def record(self, output: Output, seconds: float, others: int) -> None:
        assert self.batch and self._runs
        self._steps += len(self.batch.steps)
        self._seconds += seconds
        self._company[others] += 1
        self._resume(lambda: self._runs.send(output))  # type: ignore[union-attr]

    def _resume(self, resume: Callable[[], Batch]) -> None:
        try:
            self.batch = resume()
        except StopIteration as stop:
            self.outcome = stop.value
        except Exception as error:
            self.outcome = error

    def _all_runs(self, lease: Lease) -> Generator[Batch, Output, Result]:
        job, characters = self._job, len(self._tables.vocabulary)
        prefill = Prefill(job.prompts, self._keys, lease)
        if isinstance(job, ReadJob):
            yield from prefill.runs(self._run_steps, characters, min(job.choices, characters))
            found = prefill.log_probs, prefill.choices, prefill.choice_log_probs
            return Reading(*found, self._spent(prefill))
        yield from prefill.runs(self._run_steps, characters)
        decoding = Decoding(job, self._tables, prefill, lease.spare)
        yield from decoding.runs()
        return Finalists(*decoding.finalists(), self._spent(prefill))

    def _spent(self, prefill: Prefill) -> Spent:
        runs = [self._company[n] for n in range(max(self._company, default=0) + 1)]
        return Spent(self._steps, prefill.inherited, self._seconds, np.array(runs))


class Engine:
    """Safe to share between threads. What a job gives never depends on what else is running.

    It has a thread for each run that the device can have under way, and none while it is idle.
    """

    def __init__(self, tables: Tables, runner: Runner) -> None:
        self._tables, self._runner = tables, runner
        pool = KVPool(runner.limits.slots, runner.limits.kept_slots)
        self._scheduler = Scheduler[_Work](pool, runner.limits.run_steps, runner.at_once)
        self._lock = threading.Lock()
        self._threads = 0

    def run(self, jobs: Sequence[Job], cancelled: Callable[[], bool]) -> list[Result]:
        """Raises `Cancelled` soon after `cancelled` says so."""
        if cancelled():
            raise Cancelled
        works = [_Work(job, self._tables, self._runner.limits.run_steps) for job in jobs]
        entries, futures = [work.entry() for work in works], [work.future for work in works]
        with self._lock:
            self._scheduler.add(entries, caller.get().has_backlog)
            self._hire()
        try:
            while True:
                done, pending = wait(futures, _WATCH_SECONDS, FIRST_EXCEPTION)
                if not pending or any(future.exception() for future in done):
                    return [future.result() for future in futures if future in done]
                if cancelled():
                    raise Cancelled
        finally:
            with self._lock:
                for entry in entries:
                    entry.work.is_wanted = False
                    if not entry.is_running and not entry.work.future.done():
                        self._scheduler.remove(entry)
                self._hire()

    def _hire(self) -> None:
        while self._threads < min(self._runner.at_once, len(self._scheduler.entries)):
            self._threads += 1
            threading.Thread(target=self._serve, name="engine", daemon=False).start()

    def _serve(self) -> None:
        run, entries = self._runner.bind(), list[Entry[_Work]]()
        while True:
            with self._lock:
                for entry in entries:
                    self._put_back(entry)
                if not (entries := self._scheduler.plan()):
                    self._threads -= 1
                    return
                self._hire()
            for entry in entries:
                assert entry.lease
                entry.work.start(entry.lease)
            works = [entry.work for entry in entries if entry.work.outcome is None]
            if not (batches := [work.batch for work in works if work.batch]):
                continue
            try:
                inputs = merge(batches)
                began = time.perf_counter()
                output = run(inputs)
                seconds = time.perf_counter() - began
            except Exception as error:
                for work in works:
                    work.outcome = error
                continue
            for work, part in zip(works, split(output, batches), strict=True):
                work.record(part, seconds, len(works) - 1)

    def _put_back(self, entry: Entry[_Work]) -> None:
        work, entry.is_running = entry.work, False
        if work.outcome is None and work.is_wanted and work.batch:
            entry.size = len(work.batch.steps)
            return
        self._scheduler.remove(entry)
        if isinstance(work.outcome, Exception):
            work.future.set_exception(work.outcome)
        elif work.outcome is not None:
            work.future.set_result(work.outcome)
