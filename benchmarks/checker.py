"""Measure the checker on one core, in CPU time: cold start, throughput and growth with length."""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import typer

from lianzi.prosody.analyzer import analyze
from training.corpus import read_poems

_COLD_START = """
import time
start = time.process_time()
from lianzi.prosody.analyzer import analyze
analyze("白日依山尽，黄河入海流。欲穷千里目，更上一层楼。")
print(time.process_time() - start)
"""
_ROUNDS = 3


def _punctuate(lines: Sequence[str]) -> str:
    return "".join(line + ("。\n" if i % 2 else "，") for i, line in enumerate(lines))


def _seconds(texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        analyze(text)
    return time.process_time() - start


def _best(texts: Sequence[str]) -> float:
    return min(_seconds(texts) for _ in range(_ROUNDS))


def main(corpus: Path) -> None:
    """Check the dev poems of CORPUS. No cache in the checker is keyed by a poem or a line."""
    cold = subprocess.run([sys.executable, "-c", _COLD_START], check=True, capture_output=True)
    print(f"import, load and first poem: {float(cold.stdout) * 1000:.0f} ms")

    poems = [poem.lines for poem in read_poems(corpus, "dev")]
    texts = [_punctuate(lines) for lines in poems]
    print(f"{len(texts):,} poems, first pass: {len(texts) / _seconds(texts):,.0f} a second")
    print(f"{len(texts):,} poems, tables loaded: {len(texts) / _best(texts):,.0f} a second")
    by_form = defaultdict(list)
    for text in texts:
        by_form[analyze(text).form].append(text)
    for form, own in sorted(by_form.items()):
        print(f"  {form} ({len(own):,}): {len(own) / _best(own):,.0f} a second")

    lines = [line for poem in poems if set(map(len, poem)) == {7} for line in poem]
    print("characters  µs a character as 排律, as it comes, unpunctuated")
    for count in (16, 128, 1024, 8192):
        text = _punctuate(lines[:count])
        start = time.process_time()
        analyze(text, form="排律")
        times = time.process_time() - start, _best([text]), _best(["".join(lines[:count])])
        size = 7 * len(lines[:count])
        print(f"{size:10,}  " + "  ".join(f"{t / size * 1e6:6.1f}" for t in times))


if __name__ == "__main__":
    typer.run(main)
