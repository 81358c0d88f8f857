"""What the corpus knows of a word: how often verse and titles have it, and what goes with it."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

FILE = Path(__file__).parent / "data" / "imagery.tsv"


@dataclass(frozen=True, slots=True)
class Usage:
    in_verse: int = 0
    in_titles: int = 0
    images: tuple[str, ...] = ()
    """Words over-represented in the poems on it, the most telling first."""
    is_known: bool = False


@cache
def _rows() -> list[str]:
    """In the order of their words."""
    return FILE.read_text("utf-8").splitlines()


@lru_cache(8192)
def usage(word: str) -> Usage:
    index = bisect_left(_rows(), word)
    key, *cells = _rows()[min(index, len(_rows()) - 1)].split("\t")
    if key != word:
        return Usage()
    in_verse, in_titles, images = cells
    pairs = tuple(images[i : i + 2] for i in range(0, len(images), 2))
    return Usage(int(in_verse), int(in_titles), pairs, is_known=True)


def is_writable(word: str) -> bool:
    """Whether the poet has met each of its characters."""
    return all(usage(char).is_known for char in word)
