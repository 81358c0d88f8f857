"""Data files with one row for each character, parsed only as far as they are used."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

DATA = Path(__file__).parent / "data"

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A dict that computes a missing value, and so can be a table for `str.translate`."""

    _LIMIT = 1 << 16

    def __init__(self, compute: Callable[[K], V]) -> None:
        super().__init__()
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= self._LIMIT:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class ParsedRows(Mapping[str, V]):
    def __init__(self, rows: Mapping[str, str], parse: Callable[[str], V]) -> None:
        self._rows = rows
        self._parsed = Memo[str, V](lambda char: parse(rows[char]))

    def __getitem__(self, char: str) -> V:
        return self._parsed[char]

    def __contains__(self, char: object) -> bool:
        return char in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


@cache
def read_rows(name: str) -> Mapping[str, str]:
    """What follows the character and its tab, in the order of the file."""
    rows = (DATA / name).read_text(encoding="utf-8").splitlines()
    return {row[0]: row[2:] for row in rows}
