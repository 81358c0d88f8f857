"""Our counts from the corpus, and a dictionary's glosses. training/tables/lookups.py makes them.

A row is a key and its cells, with tabs between. A cell of counts is a number and the words that
have it, with spaces between, and the highest number comes first.
"""

import lzma
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"
ANTITHESES, ENDINGS, GLOSSES = (DATA / f"{n}.tsv.xz" for n in ("antitheses", "endings", "glosses"))


@cache
def _rows(path: Path) -> Mapping[str, str]:
    rows = lzma.decompress(path.read_bytes()).decode().splitlines()
    return dict(row.split("\t", 1) for row in rows)


def load() -> None:
    """Read them now, and not at their first use."""
    for path in (ANTITHESES, ENDINGS, GLOSSES):
        _rows(path)


def _counts(path: Path, key: str) -> Iterator[tuple[str, int]]:
    for cell in filter(None, _rows(path).get(key, "").split("\t")):
        count, *words = cell.split()
        yield from ((word, int(count)) for word in words)


def antitheses(key: str) -> Iterator[tuple[str, int]]:
    """The words set against one, which is spelt as `search_key` gives it."""
    return _counts(ANTITHESES, key)


def endings(char: str, group: str) -> Iterator[tuple[str, int]]:
    """The line endings whose last character is this folded one, read in a group of 平水韵."""
    return ((head + char, count) for head, count in _counts(ENDINGS, char + group))


@cache
def last_characters() -> frozenset[str]:
    """Those that have any endings. Most of a rhyme book's are too rare."""
    return frozenset(key[0] for key in _rows(ENDINGS))


def gloss(key: str) -> str:
    return _rows(GLOSSES).get(key, "")


def uses(char: str, group: str) -> int:
    """All the lines that end in it. That is the first number in a row of endings."""
    return int(_rows(ENDINGS).get(char + group, "0").split(maxsplit=1)[0])
