"""Our constrained decoder against general engines that sample freely, with the same weights."""

import os
import statistics
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module, metadata
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import roofline
from benchmarks.timing import figure, print_table, spread

BATCHES = (1, 16)
OURS, TRANSFORMERS = "Lianzi, constrained", "transformers.generate"
_MKL = {"CT2_USE_MKL": "1", "CT2_USE_EXPERIMENTAL_PACKED_GEMM": "1"}
# Each with its module, its package, and the environments that it is tried in.
_ENGINES: dict[str, tuple[str, str, list[dict[str, str]]]] = {
    OURS: ("ours", "lianzi", [{}]),
    "CTranslate2 int8": ("ctranslate", "ctranslate2", [{"CT2_USE_MKL": "0"}, _MKL]),
    "llama.cpp Q8_0": ("llama", "llama-cpp-python", [{}]),
    TRANSFORMERS: ("hugging_face", "transformers", [{}]),
}

Cell = tuple[int, int]
"""Threads and batch."""


class Result(NamedTuple):
    median: float
    rates: list[float]
    """Characters a second."""
    setup: str


def compare(threads: Sequence[int], runs: int) -> dict[int, dict[str, float]]:
    """Prints the tables. Returns, by threads, each engine's rate at the largest batch."""
    cells = list(product(threads, BATCHES))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        weights = _apart({}, "benchmarks.engines.conversion", "convert", folder)
        roofs = {count: roofline.measure(folder, weights, count) for count in threads}
        results = {}
        for engine, (module, _, environments) in _ENGINES.items():
            tries = [
                _apart(variables, __name__, "_measure", module, folder, cells, runs, variables)
                for variables in environments
            ]
            results[engine] = [max(column) for column in zip(*tries, strict=True)]
    _print(results, cells, roofs, weights)
    return {
        count: {e: row[cells.index((count, BATCHES[-1]))].median for e, row in results.items()}
        for count in threads
    }


def _apart(environment: Mapping[str, str], module: str, function: str, *arguments: object) -> Any:
    """In a process of its own, so that no engine's threads or libraries disturb another's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_call, environment, module, function, *arguments).result()


def _call(environment: Mapping[str, str], module: str, function: str, *arguments: object) -> Any:
    os.environ.update(environment)
    return getattr(import_module(module), function)(*arguments)


def _measure(
    module: str, models: Path, cells: Sequence[Cell], runs: int, variables: Mapping[str, str]
) -> list[Result]:
    """For each cell, the engine's fastest setup."""
    engine, best = import_module(f"benchmarks.engines.{module}"), []
    for cell in cells:
        results = []
        for name, write in engine.setups(models, *cell):
            write(runs)
            rates = []
            for seed in range(runs):
                began = time.perf_counter()
                rates.append(write(seed) / (time.perf_counter() - began))
            setup = ", ".join([name, *(f"{key}={value}" for key, value in variables.items())])
            results.append(Result(statistics.median(rates), rates, setup))
        best.append(max(results))
    return best


def _print(
    results: Mapping[str, list[Result]],
    cells: Sequence[Cell],
    roofs: Mapping[int, roofline.Roofline],
    weights: int,
) -> None:
    heads = [f"{count} thread{'s' * (count > 1)}, batch {batch}" for count, batch in cells]
    ours, *peers = results.values()
    ratios = [own.median / max(others).median for own, *others in zip(ours, *peers, strict=True)]
    print_table(
        ["Characters a second", *heads],
        [
            *([name, *(spread(r.rates) for r in row)] for name, row in results.items()),
            ["The machine's limit", *(figure(roofs[t].characters(weights, b)) for t, b in cells)],
            ["Lianzi over the fastest peer", *map(figure, ratios)],
        ],
    )
    print_table(
        ["Engine", "Package", f"Fastest setup at {heads[-1]}"],
        (
            [name, f"{package} {metadata.version(package)}", results[name][-1].setup]
            for name, (_, package, _) in _ENGINES.items()
        ),
    )
    print_table(
        ["Threads", "int8 multiply-adds, G/s", f"Reading {weights / 1e6:.1f} MB, GB/s"],
        ([str(count), *(figure(rate / 1e9) for rate in roof)] for count, roof in roofs.items()),
    )
