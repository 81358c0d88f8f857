"""The model-written translations of classical poems, each joined to its poem in the corpus."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lianzi.prosody.glyphs import fold
from lianzi.translation.classical.glossary import Target
from lianzi.translation.text import HAN
from training.corpus import read_poems
from training.translation.data import read_jsonl

TRANSLATIONS = Path(__file__).parents[2] / "written/translations.tsv"
_HELD_OUT_ONE_IN = 32
_CLAUSE = re.compile(f"[{HAN}]+")


class LinePair(NamedTuple):
    source: str
    """Folded."""
    target: str
    weight: float = 1


def poem_key(lines: Iterable[str]) -> str:
    """The same in either script and any variant glyphs."""
    return hashlib.sha256(fold("/".join(lines)).encode()).hexdigest()[:12]


def _rows() -> list[dict[str, str]]:
    with TRANSLATIONS.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def find_sources(corpus: Path, run: Path) -> dict[str, list[str]]:
    """The folded lines of each translated poem, by key. The corpus is searched once for RUN."""
    path, keys = run / "sources.json", {row["key"] for row in _rows()}
    sources: dict[str, list[str]] = json.loads(path.read_bytes()) if path.exists() else {}
    if not keys <= sources.keys():
        for poem in chain(read_poems(corpus, "shi"), read_poems(corpus, "ci")):
            if (key := poem_key(poem.lines)) in keys:
                sources[key] = list(map(fold, poem.lines))
        path.write_text(json.dumps(sources))
    return sources


def read_lines(
    sources: dict[str, list[str]], target: Target, *, held_out: bool = False
) -> list[LinePair]:
    """A poem's lines are all held out, or none is."""
    return [
        LinePair(*pair)
        for row in _rows()
        if row[target] and row["key"] in sources
        if held_out == (int(row["key"], 16) % _HELD_OUT_ONE_IN == 0)
        for pair in zip(sources[row["key"]], row[target].split("/"), strict=True)
    ]


def published_lines(data: Path) -> Iterator[LinePair]:
    """From the published English that goes line for line, but for poems that meet a dev set.
    Its wording is old, so it counts for less."""
    dev = {
        line
        for target in ("zh", "en")
        for row in read_jsonl(data / f"dev.poetry.lzh-{target}.jsonl.xz")
        for line in _CLAUSE.findall(fold(row["src"]))
    }
    for row in read_jsonl(data / "poems.lzh-en.jsonl.xz"):
        lines = ["".join(_CLAUSE.findall(fold(line))) for line in row["src"].split("\n")]
        if row["lines_match"] and dev.isdisjoint(lines):
            english = re.sub(r"\[.*?\]", "", row["tgt"]).split("\n")
            if len(english) == len(lines):
                yield from (LinePair(*pair, 0.3) for pair in zip(lines, english, strict=True))
