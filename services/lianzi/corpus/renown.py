"""How well known a poem is, by the old anthologies. training/tables/lookups.py makes the table."""

import json
import lzma
import zlib
from enum import IntEnum
from functools import cache
from pathlib import Path

from lianzi.corpus.spelling import search_key

TABLE = Path(__file__).with_name("renown.json.xz")


class Renown(IntEnum):
    FAMOUS = 0
    """In a short anthology that everyone has read, such as 唐诗三百首."""
    ANTHOLOGISED = 1
    MASTER = 2
    """By a poet whom the anthologies often chose."""
    ORDINARY = 3


def fingerprint(opening: str) -> int:
    """Of a poem's first two lines, joined."""
    return zlib.crc32(search_key(opening).encode())


@cache
def _table() -> dict[int | str, Renown]:
    """Keyed by poems' fingerprints, and by poets' names."""
    stored = json.loads(lzma.decompress(TABLE.read_bytes()))
    return {key: Renown[name] for name, keys in stored.items() for key in keys}


def renown(opening: str, author: str) -> Renown:
    table = _table()
    return table.get(fingerprint(opening), table.get(search_key(author), Renown.ORDINARY))
