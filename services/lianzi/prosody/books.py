"""Rhyme books: the readings that a character has in verse."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from lianzi.prosody import pingshui
from lianzi.prosody.glyphs import fold_char

DATA = Path(__file__).parent / "data"


class Tone(StrEnum):
    LEVEL = "平"
    OBLIQUE = "仄"

    @property
    def opposite(self) -> "Tone":
        return Tone.OBLIQUE if self is Tone.LEVEL else Tone.LEVEL


@dataclass(frozen=True, slots=True)
class Reading:
    group: str
    tone: Tone
    share: float
    """The estimated share of the character's uses in verse that have this reading."""


@dataclass(frozen=True)
class RhymeBook:
    name: str
    groups: tuple[str, ...]
    entries: Mapping[str, tuple[Reading, ...]]

    def readings(self, char: str) -> tuple[Reading, ...]:
        """Likeliest first, and empty for a character that the book lacks."""
        return self.entries.get(fold_char(char), ())


@cache
def load_book(name: str = "pingshui") -> RhymeBook:
    entries = {}
    for row in (DATA / f"{name}.tsv").read_text(encoding="utf-8").splitlines():
        char, *cells = row.split("\t")
        entries[char] = tuple(
            Reading(group, Tone.LEVEL if group in pingshui.LEVEL else Tone.OBLIQUE, float(share))
            for group, share in map(str.split, cells)
        )
    return RhymeBook(name, pingshui.GROUPS, entries)
