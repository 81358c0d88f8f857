"""The model-written translations of modern verse, each joined to its stanza in the corpus."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from lianzi.translation.marks import ending
from lianzi.translation.types import ModelLanguage
from training.poet.data.written import read_table
from training.translation.data import Pair, read_stanzas

_HELD_OUT_ONE_IN = 14


def stanza_key(stanza: str) -> str:
    return hashlib.sha256(stanza.encode()).hexdigest()[:12]


def read_verse(data: Path, other: ModelLanguage, *, held_out: bool = False) -> list[Pair]:
    """Stanzas with as many lines on each side. `origin` is the language that the poet wrote in."""
    stanzas = {
        stanza_key(stanza): (language, stanza)
        for language in ("en", "zh")
        for stanza in read_stanzas(data, language)
    }
    pairs = []
    for row in read_table("verse.tsv"):
        if held_out == is_held_out(row["key"]):
            language, stanza = stanzas[row["key"]]
            sides = {name: text.replace(" / ", "\n") for name, text in row.items()}
            sides[language] = _with_pauses(stanza) if language == "zh" else stanza
            if sides["en"] and sides[other]:
                pairs.append(Pair(sides["en"], sides[other], language))
    return pairs


def is_held_out(key: str) -> bool:
    return int(key, 16) % _HELD_OUT_ONE_IN == 0


def _with_pauses(stanza: str) -> str:
    """Chinese verse often leaves its commas to the line ends."""
    lines = [line.strip() for line in stanza.split("\n")]
    if any(map(ending, lines[:-1])):
        return "\n".join(lines)
    return re.sub("(?<!的)\n", "，\n", "\n".join(lines))


def read_senses(other: ModelLanguage) -> Iterator[Pair]:
    """What English words mean in verse, each word's likeliest sense first."""
    for row in read_table("senses.tsv"):
        yield from (Pair(row["en"], sense, "senses") for sense in row[other].split(";") if sense)
