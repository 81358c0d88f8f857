"""Reading poems from a folder of JSON Lines files or a clone of chinese-poetry/chinese-poetry."""

import json
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Genre = Literal["shi", "ci", "qu"]

_CLAUSE = re.compile(r"([^，。、！？；,.!?;\s]+)([，。、！？；,.!?;]?)")
_STOPS = {"、": "、", "，": "，", ",": "，", "": "，"}
_PATTERNS = {
    "shi": ("shi.*.jsonl.xz", "全唐诗/poet.tang.*.json", "全唐诗/poet.song.*.json"),
    "ci": ("ci.jsonl.xz", "宋词/ci.song.*.json"),
    "qu": ("qu.jsonl.xz",),
}


@dataclass(frozen=True, slots=True)
class Poem:
    lines: tuple[str, ...]
    stops: str
    """The mark after each line: 、 ， or 。, and ¶ where a stanza is known to end."""
    title: str
    author: str
    dynasty: str
    tune: str = ""


def poem_files(corpus: Path, genre: Genre) -> list[Path]:
    return [path for pattern in _PATTERNS[genre] for path in sorted(corpus.glob(pattern))]


def read_file(path: Path, genre: Genre) -> Iterator[Poem]:
    """The poems of one of `poem_files`, in their own glyphs, but for qu with spoken parts."""
    if path.suffix == ".json":
        dynasty = "唐" if ".tang." in path.name else "宋"
        for row in json.loads(path.read_text(encoding="utf-8")):
            lines, stops = clauses(["".join(row["paragraphs"])])
            stops = stops if genre == "ci" else shi_stops(len(lines))
            title, tune = row.get("title", ""), row.get("rhythmic", "")
            yield Poem(lines, stops, title, row["author"], dynasty, tune)
        return
    for row in read_rows(path):
        if genre == "shi":
            lines, stops = tuple(row["lines"]), shi_stops(len(row["lines"]))
        else:
            lines, stops = clauses(row["stanzas"] if genre == "ci" else [row["text"]])
        if not row.get("has_speech"):
            title, tune = row.get("title", ""), row.get("tune", "")
            yield Poem(lines, stops, title, row["author"], row["dynasty"], tune)


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """The rows of an xz JSON Lines file that a corpus may lack."""
    if path.exists():
        with lzma.open(path, "rt", encoding="utf-8") as rows:
            yield from map(json.loads, rows)


def clauses(stanzas: list[str]) -> tuple[tuple[str, ...], str]:
    """The lines and stops of punctuated stanzas."""
    lines: list[str] = []
    stops = ""
    for found in filter(None, map(_CLAUSE.findall, stanzas)):
        lines += [line for line, _ in found]
        stops += "".join(_STOPS.get(mark, "。") for _, mark in found[:-1]) + "¶"
    return tuple(lines), stops


def shi_stops(count: int) -> str:
    return ("，。" * count)[: count - 1] + "¶"
