import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from lianzi.core.errors import Cancelled
from lianzi.engine import jit, runner
from lianzi.engine.tables import DIRECTORY
from lianzi.poet.poet import Poet
from lianzi.poet.task import Search, Task
from lianzi.prosody.books.book import load_book
from tests.engine.templates import AUTUMN, blank

TEXT = "白日依山尽黄河入海流欲穷千里目更上一层楼"
TASKS = [
    Task([blank(group=None)], AUTUMN, barred=["明月"], search=Search(5, 2, guidance=1.0), seed=1),
    Task([blank(count=2)], search=Search(1), seed=2),
    Task([blank(count=2).fix(0, "白日"), blank(count=2).fix(5, "黄河入")], AUTUMN, search="quick"),
    Task([blank().fix(0, TEXT[:7]).fix(9, TEXT[9:])], repeats=True, search=Search(9, beam=True)),
    Task([replace(blank(count=2), book=load_book("xinyun"), groups={})], search=Search(2), seed=3),
]


@pytest.fixture(scope="module")
def alone(poet):
    return [poet.write([task])[0] for task in TASKS]


def test_a_crowd_gives_each_job_the_very_bits_it_gets_alone(alone, monkeypatch):
    monkeypatch.setattr(runner, "usable_cpus", lambda: 1)
    poet = Poet.load()
    results = poet.backend.run([poet.job(task) for task in TASKS], bool)
    assert all(result.spent.runs[1:].any() for result in results)
    for result, expected in zip(results, alone, strict=True):
        assert result.features.tolist() == [list(each.features) for each in expected]


def test_threads_and_a_small_pool_change_nothing(alone, monkeypatch):
    """Jobs wait for slots, prompts are read in parts, and prefixes are evicted."""
    monkeypatch.setitem(runner.LIMITS, "cpu", runner.Limits(7, slots=260, kept_slots=12))
    poet = Poet.load(threads=2)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda task: poet.write([task])[0], TASKS * 2)) == alone * 2


def test_kernels_give_the_same_interpreted_and_compiled(poet, alone, monkeypatch):
    jit.compile_kernels()
    ours = [x for x in jit._kernels if x.interpreted.__module__.startswith("lianzi.engine")]
    assert all(kernel.compiled for kernel in ours)
    compiled = poet.write(TASKS)
    for kernel in jit._kernels:
        monkeypatch.setattr(kernel, "compiled", kernel.interpreted)
    assert poet.write(TASKS) == compiled == alone


def test_a_kernel_that_is_used_enough_is_compiled_in_the_background(monkeypatch):
    monkeypatch.setattr(jit, "PATIENCE_SECONDS", -1)
    monkeypatch.setattr(jit, "_kernels", [])
    kernel = jit.Kernel(eval("lambda x: x + 1"))  # With no file, there is nowhere to cache it.
    assert kernel(1) == 2
    for thread in [thread for thread in threading.enumerate() if thread.name == "compiler"]:
        thread.join()
    assert kernel.compiled.signatures
    assert kernel(2) == 3


def test_a_second_edit_inherits_the_text_before_both_gaps(poet):
    def job(gap):
        template = blank().fix(0, TEXT[:gap]).fix(gap + 1, TEXT[gap + 1 :])
        task = Task([template], replace(AUTUMN, title="再改"), search=Search(8, beam=True))
        return poet.job(task)

    first, second = (poet.backend.run([job(gap)], bool)[0] for gap in (12, 17))
    (cold,) = Poet.load().backend.run([job(17)], bool)
    assert second.spent.inherited == 7 + 12 > first.spent.inherited
    assert second.spent.steps == cold.spent.steps - second.spent.inherited
    assert np.array_equal(second.features, cold.features)


def test_a_cancelled_job_gives_back_its_slots(poet):
    answers = iter([False, True])
    with pytest.raises(Cancelled):
        poet.write([Task([blank(7, 24)], AUTUMN, search="best")] * 3, lambda: next(answers))
    for thread in [thread for thread in threading.enumerate() if thread.name == "engine"]:
        thread.join()
    scheduler = poet.backend._scheduler
    assert (scheduler.entries, scheduler._pool.available) == ([], scheduler._pool.size)


def test_a_job_that_fails_leaves_the_engine_working(poet, alone):
    job = poet.job(TASKS[1])
    for broken in (job._replace(seed=-1), job._replace(steps=job.steps + 10**6)):
        with pytest.raises(Exception, match=r"non-negative|bounds"):
            poet.backend.run([broken], bool)
    assert poet.write(TASKS[1:2]) == alone[1:2]


def test_the_gpus_fp16_graph_agrees_with_the_int8_one(poet, tmp_path, monkeypatch):
    """On the CPU provider, which shows the graph and its padding right but says nothing of CUDA."""
    shutil.copytree(DIRECTORY, tmp_path, dirs_exist_ok=True)
    open_session = runner.open_session
    monkeypatch.setattr(runner, "open_session", lambda path, *_: open_session(path))
    monkeypatch.setitem(runner.LIMITS, "cuda", runner.Limits(32, 256, 0))
    on_host = runner.OrtValue.ortvalue_from_numpy
    monkeypatch.setattr(runner.OrtValue, "ortvalue_from_numpy", lambda array, _: on_host(array))
    half = Poet.load(tmp_path, device="cuda")
    assert half.read(blank(), [TEXT]) == pytest.approx(poet.read(blank(), [TEXT]), abs=0.35)
    assert half.write(TASKS[3:4])[0][0].text == poet.write(TASKS[3:4])[0][0].text
