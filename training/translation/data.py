"""Reading the translation corpora, and holding part of each out."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lianzi.translation.types import ModelLanguage

Direction = tuple[ModelLanguage, ModelLanguage]

LANGUAGES: tuple[ModelLanguage, ...] = ("en", "zh", "pt")
OTHERS: tuple[ModelLanguage, ...] = ("zh", "pt")
DIRECTIONS: tuple[Direction, ...] = (
    ("en", "pt"),
    ("en", "zh"),
    ("zh", "en"),
    ("pt", "en"),
)
_POEMS_HELD_OUT = {"en": 100, "zh": 10, "pt": 40}
_PAIRS_HELD_OUT = {"storybooks": 10, "tatoeba": 300, "books": 150}
_SAMPLED = {"tyndale": 3, "uw": 5, "frmt": 2}
"""Of Bible-study prose and of Wikipedia, only one pair in so many is read."""
_TRUST = {"tatoeba": 0.7, "storybooks": 1.0, "books": 1.0, "cataclysm": 0.4, "bible": 0.4}
_LEAST_TRUST = 0.25


class Pair(NamedTuple):
    english: str
    other: str
    origin: str
    """The first word of its corpus's name, or for verse the language that the poet wrote in."""


def read_jsonl(path: Path) -> Iterator[dict[str, Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as rows:
        yield from map(json.loads, rows)


def _one_in(count: int, text: str) -> bool:
    return zlib.crc32(text.encode()) % count == 0


def read_pairs(data: Path, other: ModelLanguage, *, held_out: bool = False) -> list[Pair]:
    """The published pairs. Those held out come from the plainer prose."""
    pairs = (
        Pair(row["src"], row["tgt"], row["source"].split("-")[0])
        for part in ("", ".open")
        for row in read_jsonl(data / f"parallel.en-{other}{part}.jsonl.xz")
    )
    return [
        pair
        for pair in pairs
        if _one_in(_SAMPLED.get(pair.origin, 1), pair.english)
        and held_out == _is_held_out(pair.english, pair.origin)
    ]


def _is_held_out(english: str, origin: str) -> bool:
    return origin in _PAIRS_HELD_OUT and _one_in(_PAIRS_HELD_OUT[origin], english)


def read_glosses(data: Path) -> list[Pair]:
    rows = read_jsonl(data / "lexicon.en-zh.jsonl.xz")
    return [
        Pair(re.sub(r"^(to be|to|an?|the) ", "", row["src"]), row["tgt"], "dictionary")
        for row in rows
    ]


def read_stanzas(data: Path, language: ModelLanguage, *, held_out: bool = False) -> list[str]:
    """Stanzas in a fixed shuffled order. A poem's stanzas are all held out, or none is."""
    stanzas = {
        re.sub("[*_]", "", stanza).strip()
        for row in read_jsonl(data / f"poems.{language}.jsonl.xz")
        if held_out == _one_in(_POEMS_HELD_OUT[language], row["text"])
        for stanza in row["text"].split("\n\n")
    }
    return sorted(filter(None, stanzas), key=lambda stanza: (zlib.crc32(stanza.encode()), stanza))


def trust(origin: str, target: ModelLanguage) -> float:
    """How much a pair counts as a model of writing in the target language."""
    if origin == "bible" and target == "zh":
        return 0.12  # The Union Version's Chinese is far from today's.
    return 1.0 if origin in LANGUAGES else _TRUST.get(origin, _LEAST_TRUST)
