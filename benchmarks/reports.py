"""Time `lianzi analyze --report` on a thousand poems, from its start to its exit."""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import typer
from openpyxl import Workbook

from benchmarks.timing import figure, print_table
from training.corpus import Poem, read_poems

COUNT = 1000
_ROUNDS = 3


def _text(poem: Poem) -> str:
    stops = (stop.replace("¶", "。").replace("。", "。\n") for stop in poem.stops)
    return "".join(line + stop for line, stop in zip(poem.lines, stops, strict=True))


def _layouts(poems: Sequence[Poem], folder: Path) -> Iterator[tuple[str, Path]]:
    rows = [("题目", "作者", "正文"), *((p.tune or p.title, p.author, _text(p)) for p in poems)]
    with (folder / "all.csv").open("w", encoding="gb18030", newline="") as file:
        csv.writer(file).writerows(rows)
    yield "a CSV", folder / "all.csv"
    workbook = Workbook()
    for row in rows:
        workbook.worksheets[0].append(row)
    workbook.save(folder / "all.xlsx")
    yield "a workbook", folder / "all.xlsx"
    texts = [f"《{title}》\n作者：{author}\n{text}" for title, author, text in rows[1:]]
    (folder / "all.txt").write_text("\n".join(texts), encoding="utf-8")
    yield "one text file", folder / "all.txt"
    (folder / "each").mkdir()
    for number, text in enumerate(texts):
        (folder / "each" / f"{number}.txt").write_text(text, encoding="utf-8")
    yield "a folder of files", folder / "each"


def _seconds(source: Path, report: Path) -> tuple[float, float]:
    """By the clock, and of CPU time."""

    def clocks() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), used.ru_utime + used.ru_stime

    report.unlink(missing_ok=True)
    before = clocks()
    command = [sys.executable, "-m", "lianzi.cli", "analyze", str(source), f"--report={report}"]
    subprocess.run(command, capture_output=True, check=False)
    after = clocks()
    if (pages := report.read_text("utf-8").count('<section id="poem-')) < 0.99 * COUNT:
        raise RuntimeError(f"The report on {source.name} has only {pages} poems")
    return after[0] - before[0], after[1] - before[1]


def main(corpus: Path, rounds: int = _ROUNDS) -> None:
    """The shi are dev poems of CORPUS, and the ci are spread over all of its ci."""
    samples = {
        "shi": list(islice(read_poems(corpus, "dev"), 0, 2 * COUNT, 2)),
        "ci": list(islice(read_poems(corpus, "ci"), 0, 50 * COUNT, 50)),
    }
    rows = []
    for genre, poems in samples.items():
        with tempfile.TemporaryDirectory() as scratch:
            for layout, source in _layouts(poems, Path(scratch)):
                times = min(_seconds(source, Path(scratch, "out.html")) for _ in range(rounds))
                rows.append([f"{genre} in {layout}", *map(figure, times)])
    print_table([f"{COUNT:,} poems to HTML", "Seconds", "CPU-seconds"], rows)


if __name__ == "__main__":
    typer.run(main)
