"""`make bench`: every figure of docs/speed.md, as Markdown."""

import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks import decoding, driving, gateway, lookups
from benchmarks.gateway import COMPOSE, CROWD, Figures
from benchmarks.servers import ENVIRONMENT
from benchmarks.timing import figure, print_table
from lianzi.core.settings import load_settings
from lianzi.engine.runtime import usable_cpus
from lianzi.engine.tables import DIRECTORY

Target = tuple[str, Literal["≥", "≤"], float, float]
"""What is measured, how it should compare with the goal, the goal, and the figure."""


def _decoding_targets(poet: Path, threads: list[int], runs: int) -> Iterator[Target]:
    for (count, batch), ratio in decoding.compare(poet, threads, runs).items():
        name = f"Batch {batch}, {count} thread{'s' * (count > 1)}: times the fastest peer"
        yield name, "≥", 1.2 if batch > 1 else 1, ratio


def _engine_targets(poet: Path, runs: int) -> Iterator[Target]:
    engine, service = driving.drive(poet, runs)
    print_table(
        ["With no model", "Default 七绝 a CPU-second"],
        [["The engine", figure(engine)], ["The generation service's own work", figure(service)]],
    )
    driving.edits(poet, 4 * runs)
    yield "七绝 a second that the engine's process could drive", "≥", 200, engine


def _gateway_targets(mode: str, figures: Figures) -> Iterator[Target]:
    alone, loads = figures.loads[COMPOSE, 1], figures.loads
    added = 100 * (sum(alone.latencies) / alone.model_seconds - 1)
    crowded = loads[COMPOSE, CROWD].throughput / alone.throughput
    yield f"{mode}: added to the model's own time for a 七绝, %", "≤", 25, added
    yield f"{mode}: {CROWD} clients' throughput over one's", "≥", 1.6, crowded
    for name, seconds in figures.behind_heaviest.items():
        yield f"{mode}: {name} behind {CROWD} of the heaviest requests, s", "≤", 2, seconds
    yield f"{mode}: a 七绝, s", "≤", 0.6, alone.median
    yield f"{mode}: a quick 七绝, s", "≤", 0.2, loads[f"{COMPOSE}, quick", 1].median
    yield f"{mode}: suggestions, ms", "≤", 100, 1000 * loads["suggest", 1].median


def _cold_start(poet: Path, runs: int) -> Iterator[Target]:
    """Each run has an empty cache of compiled kernels, as the very first has."""
    command, times = [sys.executable, "-m", "lianzi.cli", "compose", "秋夜思乡"], []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as empty:
            own = {"LIANZI_MODEL_DIR": str(poet), "NUMBA_CACHE_DIR": empty}
            began = time.perf_counter()
            subprocess.run(command, env=ENVIRONMENT | own, check=True, capture_output=True)
            times.append(time.perf_counter() - began)
    yield "`lianzi compose` from a cold start, s", "≤", 2.5, statistics.median(times)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    return str(names[0]) if names else platform.processor()


def main(
    only: Literal["decoding", "engine", "gateway", "lookups"] | None = None,
    poet: Annotated[Path, typer.Option(help="A folder with an exported poet.")] = DIRECTORY,
    quick: Annotated[bool, typer.Option("--quick", help="Only show that it all runs.")] = False,
) -> None:
    """Measure decoding against other engines, the engine alone, and requests by HTTP."""
    cores, targets = usable_cpus(), list[Target]()
    print(f"{_processor()}, {cores} cores, Python {platform.python_version()}\n")
    runs = 2 if quick else 5
    if only in (None, "decoding"):
        targets += _decoding_targets(poet, [1] if quick else sorted({1, cores}), runs)
    if only in (None, "engine"):
        targets += _engine_targets(poet, runs)
    if only in (None, "gateway"):
        seconds = 0.3 if quick else 2
        modes = {
            "In process": gateway.measure(poet, False, seconds),
            "By Triton": gateway.measure(poet, True, seconds),
        }
        gateway.print_tables(modes)
        targets += [t for mode, figures in modes.items() for t in _gateway_targets(mode, figures)]
        targets += _cold_start(poet, runs)
    if only in (None, "lookups"):
        slowest = lookups.measure(poet, load_settings().corpus_dir, 40 * runs)
        targets += [(f"{name}, looked up: p99, ms", "≤", 50, ms) for name, ms in slowest.items()]
    print_table(
        ["Target", "Goal", "Measured", "Met"],
        (
            [name, f"{sign} {goal:g}", figure(value), "yes" if is_met else "no"]
            for name, sign, goal, value in targets
            for is_met in [value >= goal if sign == "≥" else value <= goal]
        ),
    )


if __name__ == "__main__":
    typer.run(main)
