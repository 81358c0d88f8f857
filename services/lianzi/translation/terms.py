"""A user's own glossary, which any engine honours because it never sees the terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from lianzi.core.errors import InputError
from lianzi.translation.engines.base import UNWATCHED, Watcher, Wrapper
from lianzi.translation.sentences import flatten
from lianzi.translation.stanzas import SourcePoem, plain_row
from lianzi.translation.text import LATIN, WORD, count_words, join
from lianzi.translation.types import ModelLanguage

_STAND_IN = re.compile("Zqx[a-z]{2}", re.IGNORECASE)
"""A name that no language has, so that an engine copies it."""
_NEVER = "(?!)"


class Terms:
    """The terms of a request that its poem has. Capitals, script and old forms do not matter."""

    def __init__(self, glossary: Mapping[str, str], poem: SourcePoem) -> None:
        entries = {
            plain_row(" ".join(term.split()), poem.language, poem.script).lower(): translation
            for term, translation in glossary.items()
        }
        if not all(WORD.search(text) for entry in entries.items() for text in entry):
            raise InputError("glossary: has an entry with no word in it; fill it in or remove it")
        self._translations = [" ".join(translation.split()) for translation in entries.values()]
        # A group for each term, in order. The longest is tried first.
        self._order = sorted(range(len(entries)), key=lambda i: -len(list(entries)[i]))
        groups = "|".join(f"({re.escape(list(entries)[i])})" for i in self._order) or _NEVER
        whole = groups if poem.language == "zh" else rf"(?<![{LATIN}])(?:{groups})(?![{LATIN}])"
        self._space = " " if poem.language == "zh" else ""
        self._pattern = re.compile(whole, re.IGNORECASE)
        text = flatten("\n".join(line.plain for line in poem.lines), poem.language)
        used = [self._translations[self._index(found)] for found in self._pattern.finditer(text)]
        if sum(map(count_words, used)) > 4 * count_words(text) + 50:
            raise InputError("glossary: is far longer than the poem; shorten its translations")
        self.used = frozenset(used)
        """The translations of the terms that the poem has."""

    def _index(self, found: re.Match[str]) -> int:
        return self._order[(found.lastindex or 1) - 1]

    def replace(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._translations[self._index(found)], text)

    def hide(self, sentence: str) -> str:
        def stand_in(found: re.Match[str]) -> str:
            letters = "".join(ascii_lowercase[i] for i in divmod(self._index(found), 26))
            return f"{self._space}Zqx{letters}{self._space}"

        return " ".join(self._pattern.sub(stand_in, sentence).split())

    def restore(self, text: str) -> str:
        def translation(found: re.Match[str]) -> str:
            high, low = map(ascii_lowercase.index, found[0][-2:].lower())
            index = 26 * high + low
            return self._translations[index] if index < len(self._translations) else ""

        return _STAND_IN.sub(translation, text)


@dataclass(frozen=True)
class WithTerms(Wrapper):
    """An engine that is given a stand-in for each term. If it loses one, the words between the
    terms are translated by themselves."""

    terms: Terms
    target: ModelLanguage

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        hidden = [self.terms.hide(sentence) for sentence in sentences]
        replies = self.engine.translate(hidden, watcher)
        lost = {
            index: [part.strip() for part in re.split(f"({_STAND_IN.pattern})", sentence)]
            for index, sentence in enumerate(hidden)
            if _stand_ins(sentence) != _stand_ins(replies[index])
        }
        between = [x for parts in lost.values() for x in parts[::2] if WORD.search(x)]
        asked = list(dict.fromkeys(between))
        answers = dict(zip(asked, asked and self.engine.translate(asked, watcher), strict=True))
        for index, parts in lost.items():
            pieces = (answers[x].rstrip(".。") if x in answers else x for x in parts if x)
            replies[index] = join(pieces, self.target)
        return [self.terms.restore(reply) for reply in replies]


def _stand_ins(text: str) -> list[str]:
    return sorted(_STAND_IN.findall(text.lower()))
