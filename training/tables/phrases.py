"""The pairs of characters and the line endings that verse really uses, for mending."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import typer

from lianzi.mending.words import DATA, close_pairs
from lianzi.prosody.glyphs import fold
from training.poet.data.records import Records
from training.poet.data.written import read_written_poems

LEAST_PAIRS, LEAST_ENDINGS = 8, 5
"""How often the sample of the corpus must have a pair, and an ending."""
_SAMPLED = 3
"""One poem of this many is read."""


def count(lines: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """Of lines of five and seven: the pairs that no pause parts, and the last three characters."""
    regular = [line for line in lines if len(line) in (5, 7)]
    pairs = Counter(pair for line in regular for pair in close_pairs(line))
    return pairs, Counter(line[-3:] for line in regular)


def rows(kind: str, phrases: Iterable[str]) -> str:
    """Those that differ only in their first character share a row."""
    firsts = defaultdict[str, str](str)
    for phrase in sorted(phrases, key=lambda phrase: phrase[::-1]):
        firsts[phrase[1:]] += phrase[0]
    return f"{kind}\t" + " ".join(f"{own}{rest}" for rest, own in firsts.items()) + "\n"


def main(corpus: Path = Path("build/poet/corpus.npz")) -> None:
    written = fold(" ".join(row["text"] for row in read_written_poems()))
    plain, plain_endings = count(re.findall(r"\w+", written))
    records = Records(corpus)
    sample = (records[i] for i in range(0, len(records), _SAMPLED))
    pairs, endings = count(line for record in sample for line in record.lines)
    classical = {pair for pair, times in pairs.items() if times >= LEAST_PAIRS} - plain.keys()
    common = {ending for ending, times in endings.items() if times >= LEAST_ENDINGS}
    table = rows("plain", plain) + rows("classical", classical)
    table += rows("endings", common | plain_endings.keys())
    (DATA / "phrases.tsv.xz").write_bytes(lzma.compress(table.encode(), preset=9))


if __name__ == "__main__":
    typer.run(main)
