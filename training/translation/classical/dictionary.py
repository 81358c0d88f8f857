"""What is known of classical words before any line is linked."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import exp, log
from pathlib import Path

from lianzi.translation.classical.glossary import glossary, names
from lianzi.translation.phrase_based.lexicon import NOTHING, Lexicon
from lianzi.translation.phrase_based.phrases import PhraseTable
from training.translation.classical.links import Dictionary, split_words
from training.translation.classical.phrases import Table
from training.translation.data import read_glosses

Words = tuple[str, ...]

_SMALL_WORDS = {"the", "a", "an", "to", "be", "is", "of", "and"}
_LEAST_SHARE = 0.04


def chinese_dictionary() -> Dictionary:
    return {word: {(*split_words(gloss, "zh"),): 1.0} for word, gloss in glossary().items()}


class _ModernEnglish:
    """The English of modern words, by the in-house engine's table or else CC-CEDICT."""

    def __init__(self, data: Path, folder: Path) -> None:
        self._chinese, self._english = Lexicon.load(folder, "zh"), Lexicon.load(folder, "en")
        self._table = PhraseTable.load(folder, "zh", "en")
        self.glosses: dict[str, list[str]] = defaultdict(list)
        for gloss in read_glosses(data):
            # A capital marks a modern name, which is seldom what a poet meant.
            if re.fullmatch("[a-z]+( [a-z]+)?", gloss.english):
                self.glosses[gloss.other].append(gloss.english)

    def senses(self, word: str) -> Iterator[tuple[Words, float]]:
        """With shares that add up to 1 at most."""
        glosses = self.glosses.get(word, [])[:3]
        rows = self._table.find([self._chinese.index[word]]) if word in self._chinese.index else ()
        for rank, gloss in enumerate(glosses):
            yield (*split_words(gloss, "en"),), (0.3 if rows else 0.5) / 2**rank
        for row in rows[:5]:
            spelt = [self._english.spellings[i] for i in self._table.targets[row] if i != NOTHING]
            words = tuple(x for x in spelt if x not in _SMALL_WORDS)
            if 0 < len(words) <= 2 and all(x.isalpha() and x.islower() for x in words):
                yield words, 0.5 * exp(self._table.features[row, 0])


def english_dictionary(data: Path, folder: Path, modern: Table) -> Dictionary:
    """The English of each word's modern Chinese, of which far more lines were written."""
    english = _ModernEnglish(data, folder)
    found: Dictionary = {x: {(*split_words(spelt, "en"),): 1.0} for x, spelt in names().items()}
    common = (x for x, row in modern.items() if any(s[-1] > log(2.1) for s in row.values()))
    chars = (x for x in (*english.glosses, *modern) if len(x) == 1)
    for source in sorted({*common, *chars, *glossary()} - found.keys()):
        words = [(x.rstrip("的了着"), exp(s[0])) for x, s in modern.get(source, {}).items()]
        words.append((glossary().get(source, source).rstrip("的了着"), 0.4))
        shares: dict[Words, float] = defaultdict(float)
        for word, weight in words:
            for sense, share in english.senses(word):
                shares[sense] += weight * share
        total = sum(shares.values()) + 0.05
        likely = {x: n / total for x, n in shares.items() if x and n > _LEAST_SHARE * total}
        if likely and len(source) <= 2:
            found[source] = likely
    return found
