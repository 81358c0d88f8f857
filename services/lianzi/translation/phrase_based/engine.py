"""The in-house engine for one direction."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from lianzi.translation.phrase_based import phrases
from lianzi.translation.phrase_based.clauses import PAUSE, STOP, SourceClause
from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN, Floats, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.phrases import Phrasebook, PhraseTable
from lianzi.translation.phrase_based.reader import Reader
from lianzi.translation.phrase_based.search import LONGEST_CLAUSE, SEARCHED, PhraseSearch
from lianzi.translation.phrase_based.writing import write

FEATURES = (*phrases.FEATURES, "foreseen", "accounted", *SEARCHED)

Candidate = tuple[list[str], Floats]
Search = Callable[[Floats], Iterator[Candidate]]


def weights_path(folder: Path, source: Lexicon, target: Lexicon) -> Path:
    return folder / f"weights.{source.language}-{target.language}.json"


class PhraseBasedEngine:
    def __init__(
        self,
        folder: Path,
        source: Lexicon,
        target: Lexicon,
        ngrams: Ngrams,
        weights: Floats | None = None,
    ) -> None:
        """`weights`, of FEATURES, take the place of the folder's."""
        self.source, self.target, self._ngrams = source, target, ngrams
        table = PhraseTable.load(folder, source.language, target.language)
        self.phrasebook = Phrasebook(table, source, target)
        self.reader = Reader(folder, source, target)
        if weights is None:
            named = json.loads(weights_path(folder, source, target).read_bytes())
            weights = np.array([named[name] for name in FEATURES], np.float32)
        self.weights = weights

    def translate(self, sentence: str) -> str:
        clauses = self.source.clauses(sentence)
        translations = [
            [word for part in parts(clause) for word in self._best(sentence, part)]
            for clause in clauses
        ]
        return write(sentence, clauses, translations, self.source.language, self.target.language)

    def _best(self, sentence: str, clause: SourceClause) -> list[str]:
        """A clause of nothing but particles, which have no translation, stands as it is."""
        return next((words for words, _ in self.candidates(sentence, clause)), clause.keys)

    def candidates(self, sentence: str, clause: SourceClause) -> Iterator[Candidate]:
        """Translations of a clause, best first, each with the features that its score weighs."""
        return self.prepare(sentence, clause)(self.weights)

    def prepare(self, sentence: str, clause: SourceClause) -> Search:
        """Reads a clause once, so that it can be searched under any weights."""
        written = [sentence[word.start : word.end] for word in clause.words]
        names = [word[0].isupper() for word in written]
        names[0] &= clause.keys[0] not in self.source.index
        # The 's of a name is a word of its own, written in the same span.
        copies = [re.sub("['’]s$", "", word) for word in written]
        options = self.phrasebook.options(clause.keys, names)
        reading = self.reader.read(clause, options)
        search = PhraseSearch(options, reading, self._ngrams, self.weights)
        context, closing = self.target.ids([STOP, clause.before]), self.target.index[clause.after]

        def run(weights: Floats) -> Iterator[Candidate]:
            search.weights = weights
            for path, features in zip(*search.run(context, closing), strict=True):
                words = [
                    copies[options.starts[i]] if word == UNKNOWN else self.target.spellings[word]
                    for i in path[path >= 0].tolist()
                    for word in options.words[i].tolist()
                    if word != NOTHING
                ]
                # A clause may lose its articles, but never all its words.
                if words:
                    yield words, features

        return run


def parts(clause: SourceClause) -> list[SourceClause]:
    """The clause, in equal parts if it is too long to search."""
    count = -(-len(clause.words) // LONGEST_CLAUSE)
    edges = [len(clause.words) * i // count for i in range(count + 1)]
    marks = [clause.before, *[PAUSE] * (count - 1), clause.after]
    return [
        SourceClause(clause.words[edges[i] : edges[i + 1]], *marks[i : i + 2]) for i in range(count)
    ]
