"""Searching the local index of the poems: one SQLite file, with FTS5 over pairs of characters.

A poem's id is its place in the order of merit, so the first matches are the best, and a search
for a common word stops as soon as it has enough.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from operator import add, ne
from pathlib import Path
from typing import NamedTuple

from lianzi.core.errors import Unavailable
from lianzi.corpus.renown import Renown
from lianzi.corpus.spelling import search_key

FILE_NAME = "index.sqlite3"
IDS_PER_RENOWN = 1 << 26
STOPS = "，。、"

_CLAUSE = re.compile(f"[^{STOPS}]+")
_WELL_KNOWN_IDS = (Renown.ANTHOLOGISED + 1) * IDS_PER_RENOWN
_SHORTEST_LINE = 4
"""Shorter ones are common phrases, and nobody's own."""
_LONGEST_CONTEXT = 40


class StoredPoem(NamedTuple):
    text: str
    """In its own glyphs, with one of `STOPS` after each line."""
    title: str
    author: str
    dynasty: str


class Match(NamedTuple):
    poem: StoredPoem
    is_well_known: bool
    start: int
    end: int
    """Of the line in the poem's text."""

    @property
    def line(self) -> str:
        return self.poem.text[self.start : self.end]

    @property
    def context(self) -> str:
        text = self.poem.text
        sentence = text[text.rfind("。", 0, self.start) + 1 : text.find("。", self.end) + 1]
        return sentence if len(sentence) <= _LONGEST_CONTEXT else self.line


_Lines = Iterator[tuple[str, Match]]
"""A poem's lines, each as it is searched and as it is stored."""


def tokens(text: str) -> str:
    """What a poem is indexed by. A line's last character stands alone, so that every character
    begins a token: 明月光。 gives 明月 月光 光."""
    spaced = " ".join(_CLAUSE.findall(search_key(text))) + " "
    return " ".join(pair for pair in map(add, spaced, spaced[1:]) if pair[0] != " ")


def _having(*runs: str) -> str:
    """A query for the poems that have each pair of neighbours in these runs of characters."""
    return " AND ".join(f'"{pair}"' for run in runs for pair in map(add, run, run[1:]))


class CorpusIndex:
    """Words and lines are given as `search_key` spells them, and hold only Han characters."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def poems(self) -> Iterator[StoredPoem]:
        rows = self._connection.execute("SELECT text, title, author, dynasty FROM poems")
        return map(StoredPoem._make, rows)

    def lines_with(self, word: str) -> Iterator[Match]:
        """The first line that has the word in each poem, best first. No line comes twice."""
        seen = set()
        for lines in self._search(_having(word) or f'"{word}"*'):
            for line, match in lines:
                if word in line and line not in seen:
                    seen.add(line)
                    yield match
                    break

    def same_lines(self, line: str) -> Iterator[Match]:
        """Lines that are this one or, if it has five characters or more, hold it."""
        if len(line) < _SHORTEST_LINE:
            return
        is_short = len(line) == _SHORTEST_LINE
        for lines in self._search(_having(line), only_well_known=is_short):
            yield from (m for own, m in lines if (line == own if is_short else line in own))

    def near_lines(self, line: str) -> Iterator[Match]:
        """Lines that differ from this one in one character."""
        if len(line) <= _SHORTEST_LINE:
            return
        query = " OR ".join(f"({_having(line[:i], line[i + 1 :])})" for i in range(len(line)))
        for lines in self._search(query, only_well_known=len(line) < 7):
            for own, match in lines:
                if len(own) == len(line) and sum(map(ne, own, line)) == 1:
                    yield match

    def _search(self, query: str, *, only_well_known: bool = False) -> Iterator[_Lines]:
        """`only_well_known` is for what is short enough to recur by chance in some poem."""
        rows = self._connection.execute(
            "SELECT id, text, title, author, dynasty FROM pairs JOIN poems ON id = pairs.rowid "
            "WHERE pairs MATCH ? AND pairs.rowid < ? ORDER BY pairs.rowid",
            (query, _WELL_KNOWN_IDS if only_well_known else len(Renown) * IDS_PER_RENOWN),
        )
        return (_lines(StoredPoem(*poem), number < _WELL_KNOWN_IDS) for number, *poem in rows)


def _lines(poem: StoredPoem, is_well_known: bool) -> _Lines:
    for found in _CLAUSE.finditer(search_key(poem.text)):
        yield found[0], Match(poem, is_well_known, *found.span())


@contextmanager
def open_index(folder: Path) -> Iterator[CorpusIndex | None]:
    """None if there is no index. Opening is cheap, so each request sees the newest."""
    path = folder.absolute() / FILE_NAME
    if not path.exists():
        yield None
        return
    try:
        # The file is only ever replaced whole, so it needs no lock and can be mounted read-only.
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1&mode=ro", uri=True)) as opened:
            yield CorpusIndex(opened)
    except sqlite3.DatabaseError as error:
        raise Unavailable(
            f"The index of the poems cannot be read ({error}): delete {FILE_NAME} in the corpus "
            "folder, and run `lianzi corpus add` again."
        ) from None
