"""Which jobs share the next run. Touches no tensors, and its caller keeps threads apart.

It is weighted fair queueing. A clock counts the steps that each waiting job would have had, were
the model shared equally, and a job is due at the time of its arrival plus its cost. The job due
first goes first, so a quatrain overtakes long poems, and yet no stream of quatrains starves them.
Under overload long jobs fall overdue, so up to three steps in four go to the cheapest call, due or
not. A client with a backlog has its calls counted as dearer than any other's.
"""

import math
from bisect import insort
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, TypeVar

from lianzi.engine.kv_cache import KVPool, Lease

Work = TypeVar("Work")

_SMALL_SHARE = 1 / 8
"""This much of the pool is kept for calls of no more steps, which then wait for no long one."""
_CHEAPEST_SHARE = 3
"""The steps that the cheapest call may have for each that goes to the job due first."""
_SHALLOW = 128
"""Attention is padded to the deepest step of a run, which up to this depth costs little."""
_PEERS = 4
"""A job shares no run with a call of over this many times its cost, whose steps would slow it."""


@dataclass(eq=False)
class Entry(Generic[Work]):
    work: Work
    cost: int
    """Its steps in all, at most."""
    keys: list[int]
    spare: int
    """With `keys`, what it leases."""
    size: int
    """The steps of its next run."""
    depth: int
    """The most slots that one of them sees."""
    call_cost: int = 0
    """With the other jobs of its caller."""
    has_backlog: bool = False
    due: float = 0.0
    lease: Lease | None = field(default=None, repr=False)
    is_running: bool = False

    @property
    def slots(self) -> int:
        return len(self.keys) + self.spare


class Scheduler(Generic[Work]):
    def __init__(self, pool: KVPool, run_steps: int, runners: int) -> None:
        """A run has up to `run_steps`, or one job's, and `runners` can be under way at once."""
        self._pool, self._run_steps, self._runners = pool, run_steps, runners
        self._reserve = int(pool.size * _SMALL_SHARE)
        self._clock = 0.0
        self._owed = 0
        """Steps that the cheapest call may have before the job due first has its turn."""
        self._in_reserve: set[Entry[Work]] = set()
        self.entries: list[Entry[Work]] = []

    def add(self, entries: list[Entry[Work]], has_backlog: bool = False) -> None:
        """One caller's jobs, which share one place in the queue."""
        if any(entry.slots > self._pool.size - self._reserve for entry in entries):
            raise ValueError("A job needs more of the KV cache than there is.")
        cost = sum(entry.cost for entry in entries)
        for entry in entries:
            entry.call_cost, entry.has_backlog, entry.due = cost, has_backlog, self._clock + cost
            insort(self.entries, entry, key=attrgetter("due"))

    def remove(self, entry: Entry[Work]) -> None:
        self.entries.remove(entry)
        self._in_reserve.discard(entry)
        if entry.lease:
            self._pool.release(entry.lease)

    def plan(self) -> list[Entry[Work]]:
        """The jobs of the next run, each with its lease, now marked as running."""
        share = math.ceil(len(self.entries) / self._runners)
        chosen: list[Entry[Work]] = []
        steps, is_short_of_slots = 0, False
        cheapest = self._cheapest() if self._owed >= 0 else None
        for entry in [cheapest, *self.entries] if cheapest else self.entries:
            if len(chosen) == share or steps >= self._run_steps:
                break
            if entry.is_running or (chosen and not self._fits(entry, chosen[0], steps)):
                continue
            if not entry.lease:
                if self._fits_reserve(entry):
                    self._in_reserve.add(entry)
                # No later job may take the slots that an earlier one is waiting for.
                elif is_short_of_slots := is_short_of_slots or entry.slots > self._unreserved():
                    continue
                entry.lease = self._pool.lease(entry.keys, entry.spare)
            entry.is_running = True
            chosen.append(entry)
            steps += entry.size
        self._owed += -steps if cheapest else _CHEAPEST_SHARE * steps
        self._owed = min(self._owed, _CHEAPEST_SHARE * self._run_steps)
        self._clock += steps / max(len({entry.due for entry in self.entries}), 1)
        return chosen

    def _cheapest(self) -> Entry[Work] | None:
        # While a client with no backlog is being served, the steps that are owed are kept for it.
        is_kept = any(entry.is_running and not entry.has_backlog for entry in self.entries)
        idle = (e for e in self.entries if not e.is_running and not (is_kept and e.has_backlog))
        ready = (entry for entry in idle if entry.lease or self._fits_reserve(entry))
        return min(ready, key=attrgetter("has_backlog", "call_cost"), default=None)

    def _left_in_reserve(self) -> int:
        return self._reserve - sum(entry.slots for entry in self._in_reserve)

    def _fits_reserve(self, entry: Entry[Work]) -> bool:
        room = self._left_in_reserve() - entry.has_backlog * self._reserve // 2
        return entry.call_cost <= self._reserve and entry.slots <= room

    def _unreserved(self) -> int:
        return self._pool.available - self._left_in_reserve()

    def _fits(self, entry: Entry[Work], first: Entry[Work], steps: int) -> bool:
        if entry.call_cost > _PEERS * first.call_cost or entry.has_backlog > first.has_backlog:
            return False
        shallow, deep = sorted([entry.depth, first.depth])
        return steps + entry.size <= self._run_steps and deep <= max(2 * shallow, _SHALLOW)
