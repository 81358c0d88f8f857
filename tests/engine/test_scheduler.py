from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lianzi.engine.kv_cache import KVPool
from lianzi.engine.scheduler import Entry, Scheduler


def entry(name, cost, slots=10, size=10, depth=30):
    return Entry(name, cost, [], slots, size, depth)


def step(scheduler):
    """One run, after which a job that has had its cost is done. Gives the names of those."""
    done = []
    for each in scheduler.plan():
        each.is_running, each.cost = False, each.cost - each.size
        if each.cost <= 0:
            scheduler.remove(each)
            done.append(each.work)
    return done


def test_a_quatrain_overtakes_sixteen_long_poems():
    scheduler = Scheduler(KVPool(1000, 0), run_steps=10, runners=1)
    for i in range(16):
        scheduler.add([entry(f"long {i}", 1000, slots=400) for _ in range(10)])
    step(scheduler)
    scheduler.add([entry("quatrain", 50, slots=100)])
    assert [step(scheduler) for _ in range(5)][-1] == ["quatrain"]


def test_a_quatrain_is_not_held_up_by_overdue_jobs_that_fill_the_pool():
    scheduler = Scheduler(KVPool(1000, 0), run_steps=10, runners=1)
    scheduler.add([entry("long", 1000, slots=100) for _ in range(10)])
    for each in scheduler.entries:
        each.due = -1
    step(scheduler)
    scheduler.add([entry("quatrain", 50, slots=100)])
    assert ["quatrain"] in [step(scheduler) for _ in range(10)]


def test_a_client_with_no_backlog_runs_first_and_alone():
    scheduler = Scheduler(KVPool(1000, 0), run_steps=100, runners=1)
    scheduler.add([entry("flood", 20)], has_backlog=True)
    scheduler.add([entry("modest", 50)])
    assert [each.work for each in scheduler.plan()] == ["modest"]


def test_a_stream_of_quatrains_does_not_starve_a_long_poem():
    scheduler = Scheduler(KVPool(1000, 0), run_steps=10, runners=1)
    scheduler.add([entry("long", 500, slots=800)])
    for runs in count():
        if len(scheduler.entries) < 4:
            scheduler.add([entry("quatrain", 20, slots=100)])
        if "long" in step(scheduler):
            break
        assert runs < 450  # It has 50 runs, and at least one in four once it is due.


def test_jobs_share_a_run_but_leave_some_for_the_other_runner():
    scheduler = Scheduler(KVPool(1000, 0), run_steps=100, runners=2)
    scheduler.add([entry(i, 50) for i in range(5)] + [entry("deep", 50, depth=600)])
    runs = [[each.work for each in scheduler.plan()] for _ in range(4)]
    assert runs == [[0, 1, 2], [3, 4], ["deep"], []]


def test_a_job_that_could_never_fit_is_refused():
    with pytest.raises(ValueError, match="KV cache"):
        Scheduler(KVPool(100, 0), 10, 1).add([entry("huge", 10, slots=95)])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9), st.integers(0, 9), st.booleans())))
def test_no_slot_is_leased_for_two_things_and_none_is_lost(actions):
    pool, leases, contents = KVPool(40, kept=8), [], {}
    for prompt, length, spare, is_read in actions:
        keys = [100 * prompt + i for i in range(length)]
        while pool.available < length + spare:
            pool.release(leases.pop(0))
        leases.append(lease := pool.lease(keys, spare))
        assert all(contents[lease.slots[key]] == key for key in lease.inherited)
        lease.is_read = is_read
        fresh = {slot: key for key, slot in lease.slots.items() if key not in lease.inherited}
        fresh |= dict.fromkeys(lease.spare.tolist())
        held = {slot for other in leases[:-1] for slot in [*other.slots.values(), *other.spare]}
        assert len(lease.spare) == spare
        assert not {0, *held} & set(fresh)
        contents |= fresh if is_read else dict.fromkeys(fresh)
    for lease in leases:
        pool.release(lease)
    assert len(set(pool.lease([], pool.size).spare)) == 39


@pytest.mark.parametrize("arrival", range(1000, 2000, 250))
def test_a_flood_of_cheap_calls_does_not_use_up_a_modest_clients_turns(arrival):
    """A run takes as long as its steps and 30 more, so the modest call alone would take 800."""
    scheduler = Scheduler(KVPool(10_000, 0), run_steps=80, runners=2)
    for cost in [5_000] * 4 + [100_000] * 4:
        scheduler.add([entry("flood", cost, size=80)], has_backlog=True)
    for each in scheduler.entries:
        each.due = -1
    runs, modest = [(0, []), (1, [])], entry("modest", 200)
    while modest.cost > 0:
        runs.sort(key=lambda run: run[0])
        now, ended = runs.pop(0)
        for each in ended:
            each.is_running, each.cost = False, each.cost - each.size
        if now >= arrival and modest not in scheduler.entries:
            scheduler.add([modest])
        chosen = scheduler.plan()
        runs.append((now + 30 + sum(each.size for each in chosen), chosen))
    assert now - arrival <= 1000
