"""Other wordings of a line: the in-house engine's next best clauses, and one word for another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lianzi.translation.meaning import Words, breaks_off, closeness
from lianzi.translation.phrase_based.engine import PhraseBasedEngine, parts
from lianzi.translation.phrase_based.lexicon import UNKNOWN, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.writing import joined
from lianzi.translation.style.wording import fluency

_MOST, _CLAUSES_TRIED, _WORDS_TRIED = 24, 40, 5
_LONGEST_LINE = 30
"""In words. A longer one is a paragraph."""
_LIGHT, _ALIKE = 0.25, 0.6
_DRIFT, _CLUMSIER = 0.1, 7.0
"""How much closeness to the source, and how much log probability, a wording may lose."""
_RARER = 2.5
_MEANING = 30
_INFLECTION = {
    "en": re.compile("(?:ing|ed|ly|(?<!s)s)$"),
    "pt": re.compile("(?:mente|ndo|ão|[ai]d[ao]s?|[aeo]s?|[mru])$"),
    "zh": re.compile("[的地了着]$"),
}


@dataclass(frozen=True)
class Variants:
    source: Lexicon
    target: Lexicon
    ngrams: Ngrams
    engine: PhraseBasedEngine | None
    """There is one only from or into English."""

    def of(self, original: str, line: str) -> tuple[str, ...]:
        """Those about as close to the original and as fluent as the line, best first."""
        meaning, keys = Words.read(original, self.source), _keys(line, self.target)
        if max(len(keys), len(meaning.weights)) > _LONGEST_LINE:
            return ()
        scores = {line: self._score(line, meaning)}
        # Wordings that differ only in their light words are mostly the same one with bad grammar.
        seen = {self._weighty(line)}
        for text in (*self._words(original, line), *self._clauses(original, line)):
            if (words := self._weighty(text)) not in seen and not breaks_off(
                text, self.target.language
            ):
                seen.add(words)
                scores[text] = self._score(text, meaning)
        close, fluent = scores.pop(line)
        merits = {
            text: _MEANING * its_close + its_fluent
            for text, (its_close, its_fluent) in scores.items()
            if its_close >= close - _DRIFT and its_fluent >= fluent - _CLUMSIER
        }
        return tuple(sorted(merits, key=merits.__getitem__, reverse=True)[:_MOST])

    def _weighty(self, text: str) -> tuple[int, ...]:
        """Its weighty words, each by the commonest word of its stem."""
        keys = _keys(text, self.target)
        weights = self.target.weights[self.target.ids(keys)]
        weighty = (key for key, weight in zip(keys, weights, strict=True) if weight >= _LIGHT)
        return tuple(word for key in weighty for word in self.target.relatives(key)[:1])

    def _score(self, text: str, meaning: Words) -> tuple[float, float]:
        clauses = self.target.clauses(text)
        fluent = sum(
            fluency([x.before, x.before, *x.keys, x.after], self.target, self.ngrams)
            for x in clauses
        )
        return closeness(meaning, Words.read(text, self.target)), fluent

    def _clauses(self, original: str, line: str) -> Iterator[str]:
        """Only for a clause that the engine wrote itself: another's is better than its seconds."""
        if not self.engine:
            return
        for clause in self.source.clauses(original):
            for part in parts(clause):
                found = islice(self.engine.candidates(original, part), _CLAUSES_TRIED)
                first, *others = [joined(x, self.target.language) for x, _ in found] or [""]
                edge = "" if self.target.language == "zh" else r"\b"
                if first and (at := re.search(edge + re.escape(first) + edge, line, re.IGNORECASE)):
                    yield from (_put(other, line, *at.span()) for other in others)

    def _words(self, original: str, line: str) -> Iterator[str]:
        """A word gives way to a near one of the same form, which renders the same source word."""
        target = self.target
        theirs = self.source.ids(_keys(original, self.source))
        for word in (word for clause in target.clauses(line) for word in clause.words):
            ours = target.index.get(word.key, UNKNOWN)
            is_plain = line[word.start : word.end].lower() == word.key
            if not (len(theirs) and is_plain) or target.weights[ours] < _LIGHT:
                continue
            rendered = theirs[(self.source.vectors[theirs] @ target.vectors[ours]).argmax()]
            for other in self._renderings(rendered, ours):
                spelling = target.spellings[other]
                if (
                    target.vectors[other] @ target.vectors[ours] >= _ALIKE
                    and self._form(spelling) == self._form(word.key)
                    and target.commonness[other] >= target.commonness[ours] - _RARER
                    # Vectors bring words of one root together: moon and moonless.
                    and spelling[:4] != word.key[:4]
                    and spelling == spelling.lower()
                ):
                    yield _put(spelling, line, word.start, word.end)

    def _renderings(self, theirs: int, ours: int) -> list[int]:
        if not self.engine:
            return self.target.neighbours(ours)[:_WORDS_TRIED]
        word = self.source.spellings[theirs]
        clauses = self.source.clauses(word)[:1] if theirs != UNKNOWN else []
        found = (x for clause in clauses for x, _ in self.engine.candidates(word, clause))
        singles = islice((words[0].lower() for words in found if len(words) == 1), _WORDS_TRIED)
        return [i for i in self.target.ids(singles).tolist() if i != UNKNOWN]

    def _form(self, word: str) -> list[str]:
        return _INFLECTION[self.target.language].findall(word)


def _keys(text: str, lexicon: Lexicon) -> list[str]:
    return [key for clause in lexicon.clauses(text) for key in clause.keys]


def _put(text: str, line: str, start: int, end: int) -> str:
    if line[start].isupper() and (not start or line[start:end].split()[0] != "I"):
        text = text[:1].upper() + text[1:]
    return line[:start] + text + line[end:]
