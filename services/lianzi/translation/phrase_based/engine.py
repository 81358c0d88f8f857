"""The in-house engine for one direction."""

import json
import re
from collections.abc import Iterator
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


def weights_path(folder: Path, source: Lexicon, target: Lexicon) -> Path:
    return folder / f"weights.{source.language}-{target.language}.json"


class PhraseBasedEngine:
    def __init__(self, folder: Path, source: Lexicon, target: Lexicon, ngrams: Ngrams) -> None:
        self.source, self.target, self._ngrams = source, target, ngrams
        table = PhraseTable.load(folder, source.language, target.language)
        self._phrasebook = Phrasebook(table, source, target)
        self._reader = Reader(folder, source, target)
        weights = json.loads(weights_path(folder, source, target).read_text(encoding="utf-8"))
        self.weights = np.array([weights[name] for name in FEATURES], np.float32)

    def translate(self, sentence: str) -> str:
        clauses = self.source.clauses(sentence)
        translations = [
            [word for part in parts(clause) for word in next(self.candidates(sentence, part))[0]]
            for clause in clauses
        ]
        return write(sentence, clauses, translations, self.source.language, self.target.language)

    def candidates(self, sentence: str, clause: SourceClause) -> Iterator[Candidate]:
        """Translations of a clause, best first, each with the features that its score weighs."""
        written = [sentence[word.start : word.end] for word in clause.words]
        names = [word[0].isupper() for word in written]
        names[0] &= clause.keys[0] not in self.source.index
        # The 's of a name is a word of its own, written in the same span.
        copies = [re.sub("['’]s$", "", word) for word in written]
        options = self._phrasebook.options(clause.keys, names)
        search = PhraseSearch(
            options, self._reader.read(clause, options), self._ngrams, self.weights
        )
        found = search.run(self.target.ids([STOP, clause.before]), self.target.index[clause.after])
        # A clause may lose its articles, but never all its words.
        spoken = found.features[:, FEATURES.index("length")] > 0
        for row in np.flatnonzero(spoken):
            words = [
                copies[options.starts[option]] if word == UNKNOWN else self.target.spellings[word]
                for option in found.paths[row]
                if option >= 0
                for word in options.words[option]
                if word != NOTHING
            ]
            yield words, found.features[row]


def parts(clause: SourceClause) -> list[SourceClause]:
    """The clause, in equal parts if it is too long to search."""
    count = -(-len(clause.words) // LONGEST_CLAUSE)
    edges = [len(clause.words) * i // count for i in range(count + 1)]
    marks = [clause.before, *[PAUSE] * (count - 1), clause.after]
    return [
        SourceClause(clause.words[edges[i] : edges[i + 1]], *marks[i : i + 2]) for i in range(count)
    ]
