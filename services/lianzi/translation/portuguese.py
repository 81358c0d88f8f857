"""Brazilian or European Portuguese from an engine that cannot be told which to write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from lianzi.api.translation import Variety
from lianzi.translation.capitals import TABLES, WORD
from lianzi.translation.engines.base import UNWATCHED, Watcher, Wrapper

_PROGRESSIVE = re.compile(
    r"\b(est(?:ou|ás?|amos|ão|ava[sm]?|ávamos|ar)) (?!quando)(\w*[aei])ndo\b(?!-)"
)
_NO_GERUND = frozenset(("li", "bra", "be", "treme", "horre", "infi", "estupe"))
"""Before -ndo, these make adjectives."""


@cache
def _words(variety: Variety) -> dict[str, str]:
    rows = (TABLES / "portuguese.txt").read_text(encoding="utf-8").splitlines()
    entries = [re.split("([=<>])", x) for row in rows if row[:1] != "#" for x in row.split()]
    if variety == "pt-PT":
        return {brazilian: european for brazilian, way, european in entries if way != "<"}
    return {european: brazilian for brazilian, way, european in entries if way != ">"}


def in_variety(text: str, variety: Variety | None) -> str:
    """With the variety's common words and spellings. Pronouns and their places are not changed."""
    if not variety:
        return text

    def swap(found: re.Match[str]) -> str:
        word = found[0].lower()
        # A capital inside a sentence is a name's.
        is_name = found[0] != word and WORD.search(text[: found.start()])
        other = None if is_name else _words(variety).get(word)
        if not other and not is_name and variety == "pt-PT":
            other = re.sub("ô(?=[mn][aeiou])", "ó", re.sub("ê(?=[mn]i[oc])", "é", word))
            other = word if word.startswith(("estômag", "fôm", "cômor")) else other
        if not other or other == word:
            return found[0]
        return other if found[0] == word else other.capitalize()

    text = WORD.sub(swap, text)
    if variety == "pt-BR":
        return text
    return _PROGRESSIVE.sub(lambda x: x[0] if x[2] in _NO_GERUND else f"{x[1]} a {x[2]}r", text)


@dataclass(frozen=True)
class InVariety(Wrapper):
    variety: Variety

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        return [in_variety(x, self.variety) for x in self.engine.translate(sentences, watcher)]
