"""The pairs of characters and the line endings that verse really uses. All text is folded."""

import lzma
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lianzi.mending.words import DATA, close_pairs, is_word

ENDING = 3
"""The characters after a line's last pause."""


@cache
def _phrases() -> Mapping[str, frozenset[str]]:
    """By kind. In the table, 大小江 stands for 大江 and 小江."""
    table = lzma.decompress((DATA / "phrases.tsv.xz").read_bytes()).decode()
    found = {}
    for kind, groups in (row.split("\t") for row in table.splitlines()):
        rest = 1 - (ENDING if kind == "endings" else 2)
        found[kind] = frozenset(c + own[rest:] for own in groups.split() for c in own[:rest])
    return found


def is_plain(pair: str) -> bool:
    """Whether it is a word, or the verse of today has it."""
    return pair in _phrases()["plain"] or is_word(pair)


def is_attested(pair: str) -> bool:
    return is_plain(pair) or pair in _phrases()["classical"]


def is_ending(phrase: str) -> bool:
    return phrase in _phrases()["endings"]


def new_pairs(old: str, new: str) -> list[str]:
    """The close neighbours that a rewording brings together."""
    own = close_pairs(old)
    return [pair for pair in close_pairs(new) if pair not in own]


class Endings:
    """The attested endings, as arrays to be searched by meaning."""

    def __init__(self) -> None:
        self.texts = sorted(_phrases()["endings"])
        codes = np.array(self.texts).view(np.uint32)
        alphabet, ids = np.unique(codes, return_inverse=True)
        self._chars = [chr(code) for code in alphabet.tolist()]
        self._ids = ids.reshape(-1, ENDING)

    def where(self, column: int, fits: Callable[[str], bool]) -> NDArray[np.bool_]:
        """[ending]: whether its character in this column fits."""
        return np.array(list(map(fits, self._chars)))[self._ids[:, column]]

    def best_shares(
        self, rows: NDArray[np.intp], shares: Mapping[str, float]
    ) -> NDArray[np.float64]:
        """[row]: the highest share that a character of the ending has."""
        own = np.array([shares.get(char, 0.0) for char in self._chars])
        best: NDArray[np.float64] = own[self._ids[rows]].max(axis=1)
        return best


endings = cache(Endings)
