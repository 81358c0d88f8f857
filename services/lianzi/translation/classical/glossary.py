"""The lists of classical words and names, which speak where the translated poems are silent."""

from functools import cache
from typing import Literal

from lianzi.translation.capitals import TABLES

Target = Literal["zh", "en"]
"""What classical verse is put straight into."""


def _table(name: str) -> dict[str, str]:
    rows = (TABLES / name).read_text(encoding="utf-8").splitlines()
    entries = (e.partition("=") for row in rows if not row.startswith("#") for e in row.split())
    return {word: gloss.replace("+", " ") or word for word, _, gloss in entries}


@cache
def names() -> dict[str, str]:
    """Places and people, with their spelling in English."""
    return _table("names.txt")


@cache
def glossary() -> dict[str, str]:
    """Words and names, with their modern Chinese."""
    return {name: name for name in names()} | _table("classical.txt")
