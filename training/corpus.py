"""Reading poems from a folder of JSON Lines files or a clone of chinese-poetry/chinese-poetry."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lianzi.prosody.glyphs import is_han

Part = Literal["shi", "ci", "dev"]

_CLAUSE = re.compile(r"([^，。、！？；,.!?;\s]+)([，。、！？；,.!?;]?)")
_STOPS = {"、": "、", "，": "，", ",": "，", "": "，"}
_CLONE_FILES = {
    "shi": (("全唐诗/poet.tang.*.json", "唐"), ("全唐诗/poet.song.*.json", "宋")),
    "ci": (("宋词/ci.song.*.json", "宋"),),
}
_CLONE_DEV_ONE_IN = 128


@dataclass(frozen=True, slots=True)
class Poem:
    lines: tuple[str, ...]
    stops: str
    """The mark after each line: 、 ， or 。, and ¶ where a stanza is known to end."""
    title: str
    author: str
    dynasty: str
    tune: str = ""


def read_poems(corpus: Path, part: Part) -> Iterator[Poem]:
    """Poems in their own glyphs, leaving out those with lost or non-Han characters."""
    is_clone = (corpus / "全唐诗").is_dir()
    for poem in (_read_clone if is_clone else _read_jsonl)(corpus, part):
        if poem.lines and all(map(is_han, set("".join(poem.lines)))):
            yield poem


def _read_jsonl(corpus: Path, part: Part) -> Iterator[Poem]:
    pattern = {"shi": "shi.*.jsonl.xz", "ci": "ci.jsonl.xz", "dev": "shi.dev.jsonl.xz"}[part]
    paths = [p for p in sorted(corpus.glob(pattern)) if (".dev." in p.name) == (part == "dev")]
    if not paths:
        raise FileNotFoundError(f"{corpus} holds neither {pattern} nor a 全唐诗 folder")
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                if part == "ci":
                    yield _ci(row, row["stanzas"], row["tune"], row["dynasty"])
                else:
                    yield _shi(row, row["lines"], row["dynasty"])


def _read_clone(corpus: Path, part: Part) -> Iterator[Poem]:
    for pattern, dynasty in _CLONE_FILES["ci" if part == "ci" else "shi"]:
        for path in sorted(corpus.glob(pattern)):
            for row in json.loads(path.read_text(encoding="utf-8")):
                text = "".join(row["paragraphs"])
                if part == "ci":
                    yield _ci(row, [text], row["rhythmic"], dynasty)
                    continue
                lines = [line for line, _ in _CLAUSE.findall(text)]
                # Split by first line, so that a poem filed under two authors stays on one side.
                is_dev = zlib.crc32("".join(lines[:1]).encode()) % _CLONE_DEV_ONE_IN == 0
                if is_dev == (part == "dev"):
                    yield _shi(row, lines, dynasty)


def _shi(row: dict[str, Any], lines: list[str], dynasty: str) -> Poem:
    stops = ("，。" * len(lines))[: len(lines) - 1] + "¶"
    return Poem(tuple(lines), stops, row.get("title", ""), row["author"], dynasty)


def _ci(row: dict[str, Any], stanzas: list[str], tune: str, dynasty: str) -> Poem:
    lines: list[str] = []
    stops = ""
    for clauses in filter(None, map(_CLAUSE.findall, stanzas)):
        lines += [line for line, _ in clauses]
        stops += "".join(_STOPS.get(mark, "。") for _, mark in clauses[:-1]) + "¶"
    return Poem(tuple(lines), stops, row.get("title", ""), row["author"], dynasty, tune)
