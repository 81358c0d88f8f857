"""The sounds of 散曲. Its 中原音韵 is approximated here from Mandarin and 词林正韵."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from lianzi.prosody.books.book import RhymeBook, Tone, load_book
from lianzi.prosody.books.cilin import GROUPS
from lianzi.prosody.report import BookName
from lianzi.prosody.tables import Memo

_ENTERING_JOINS = {15: (4, 12), 16: (8, 9), 17: (3, 5), 18: (4, 9, 10), 19: (9, 10)}
"""The 部 that each 部 of 入声 went into when that tone was lost (入派三声)."""
_JOINS = {GROUPS[n - 1]: [GROUPS[m - 1] for m in joins] for n, joins in _ENTERING_JOINS.items()}


@dataclass(frozen=True)
class Sounds:
    book: RhymeBook
    northern: bool
    """No book was chosen, so the Yuan poets' sounds are right as well as Mandarin's."""

    def is_free(self, char: str, *, ends_line: bool) -> bool:
        """An old 入声 may have gone into any tone, and a line's last 上声 is sung as 平 too."""
        if ends_line and any(r.contour == "上" for r in self.book.entries.get(char, ())):
            return True
        return self.northern and any(group in _JOINS for group in _old_groups(char))

    def leaning(self, char: str, *, ends_line: bool) -> float:
        """From 1 for a level character to -1 for an oblique one."""
        return _leanings(self, ends_line)[char]

    def groups(self, char: str) -> list[str]:
        return list(dict.fromkeys(reading.group for reading in self.book.entries.get(char, ())))

    def rhyme_of(self, chars: Iterable[str]) -> "Rhyme":
        """The rhyme that most of these have. In a tie the first sets it."""
        chars = list(chars)
        own = Counter(group for char in chars for group in self.groups(char))
        old = Counter(group for char in chars for group in _northern_groups(char))
        group = max(own, key=own.__getitem__, default=None)
        return Rhyme(self, group, max(old, key=old.__getitem__, default=None))


@dataclass(frozen=True)
class Rhyme:
    sounds: Sounds
    group: str | None
    old_group: str | None

    def admits(self, char: str) -> bool:
        own = self.sounds.groups(char)
        if not own or self.group in own:
            return True
        return self.sounds.northern and self.old_group in _northern_groups(char)


@cache
def _leanings(sounds: Sounds, ends_line: bool) -> Memo[str, float]:
    def leaning(char: str) -> float:
        if sounds.is_free(char, ends_line=ends_line):
            return 0.0
        readings = sounds.book.entries.get(char, ())
        return sum(r.share if r.tone is Tone.LEVEL else -r.share for r in readings)

    return Memo(leaning)


def sounds_of(rhyme_book: BookName | None) -> Sounds:
    """A group of 平水韵 has one tone, so it gives way to 词林正韵, which joins its groups."""
    name = "cilin" if rhyme_book == "pingshui" else rhyme_book or "xinyun"
    return Sounds(load_book(name), northern=rhyme_book is None)


@cache
def _old_groups(char: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(r.group for r in load_book("cilin").entries.get(char, ())))


def _northern_groups(char: str) -> list[str]:
    return list(dict.fromkeys(g for group in _old_groups(char) for g in _JOINS.get(group, [group])))
