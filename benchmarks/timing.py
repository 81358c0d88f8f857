"""Timing and tables shared by the benchmarks."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def seconds_of(work: Callable[[int], object], runs: int) -> list[float]:
    """Each run is given its number, after one more that warms up."""
    work(runs)
    times = []
    for run in range(runs):
        began = time.perf_counter()
        work(run)
        times.append(time.perf_counter() - began)
    return times


def report(name: str, work: Callable[[int], object], runs: int) -> float:
    low, median, high = statistics.quantiles([1000 * t for t in seconds_of(work, runs)], n=4)
    print(f"{name:48} {median:7.1f} ms  (quartiles {low:.1f} to {high:.1f})")
    return median


def figure(value: float) -> str:
    """To three digits, or to the unit."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def spread(values: Sequence[float]) -> str:
    """The median, and half the distance between the quartiles."""
    low, median, high = statistics.quantiles(values, n=4, method="inclusive")
    return f"{figure(median)} ±{(high - low) / 2 / median:.0%}"


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
