"""The lists of classical words and names, which speak where the translated poems are silent."""

import re
from functools import cache
from typing import Literal, get_args

from lianzi.translation.capitals import TABLES

Target = Literal["zh", "en"]
"""What classical verse is put straight into."""
TARGETS: tuple[Target, ...] = get_args(Target)
Tokens = tuple[str, ...]
"""Characters of modern Chinese, or English words."""


def split_tokens(text: str, target: Target) -> Tokens:
    return tuple(text if target == "zh" else re.sub(r"(?<=\w)'s\b", " 's", text).split())


def _rows(name: str) -> list[str]:
    rows = (TABLES / name).read_text(encoding="utf-8").splitlines()
    return [row for row in rows if row and not row.startswith("#")]


@cache
def names() -> dict[str, str]:
    """Places and people, with their spelling in English."""
    entries = (entry.split("=") for row in _rows("names.txt") for entry in row.split())
    return {name: spelt.replace("+", " ") for name, spelt in entries}


@cache
def glossary() -> dict[str, str]:
    """Words and names, each with its senses as `Chinese;Chinese|English;English`."""
    words = dict(row.split("|", 1) for row in _rows("classical.txt"))
    return words | {name: f"{name}|{spelt}" for name, spelt in names().items()}


def senses(word: str, target: Target) -> list[Tokens]:
    """The commonest in verse first."""
    listed = glossary().get(word, "|").split("|")[TARGETS.index(target)]
    return [split_tokens(sense, target) for sense in listed.split(";") if sense]
