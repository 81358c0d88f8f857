"""Timing shared by the benchmarks."""

import statistics
import time
from collections.abc import Callable


def report(name: str, work: Callable[[int], object], runs: int) -> float:
    work(runs)
    times = []
    for run in range(runs):
        began = time.perf_counter()
        work(run)
        times.append(1000 * (time.perf_counter() - began))
    low, median, high = statistics.quantiles(times, n=4)
    print(f"{name:48} {median:7.1f} ms  (quartiles {low:.1f} to {high:.1f})")
    return median
