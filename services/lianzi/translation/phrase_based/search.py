"""Beam search over the options of a clause. Each source word is translated exactly once."""

from typing import NamedTuple

import numpy as np

from lianzi.translation.phrase_based import beam
from lianzi.translation.phrase_based.lexicon import Floats, Ids
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.phrases import PhraseOptions
from lianzi.translation.phrase_based.reader import ReaderScores

SEARCHED = ("joint", "follows", "fluency", "regret", "inversions", "jumps")
"""The features that come last, after those of the options and the reader."""
LONGEST_CLAUSE = 40
"""The words that a hypothesis has covered are the bits of one integer."""


class Hypotheses(NamedTuple):
    paths: Ids
    """At each count of covered words, the option that was taken next, or -1."""
    features: Floats


class PhraseSearch:
    def __init__(
        self, options: PhraseOptions, reading: ReaderScores, ngrams: Ngrams, weights: Floats
    ) -> None:
        self.weights = weights
        self._tables = ngrams.tables, reading.joint
        self._clause = beam.Clause(
            options.words, reading.places + 1, reading.states, reading.follows
        )
        self._own = np.hstack([options.features, reading.fit])
        with np.errstate(over="ignore"):  # Hashes are meant to overflow.
            self._alone = beam.score_alone(self._clause, *self._tables)

        spans = options.starts * (LONGEST_CLAUSE + 1) + options.ends
        _, firsts, self._span_of, sizes = np.unique(spans, True, True, True)
        starts, ends = options.starts[firsts], options.ends[firsts]
        places = np.arange(len(reading.regrets))
        self._inside = (starts[:, None] <= places) & (places < ends[:, None])
        regrets = (self._inside @ reading.regrets * ~self._inside).astype(np.float64)
        self._spans = starts, ends, regrets, np.append(0, sizes.cumsum())

    def run(self, context: Ids, closing: int, most: int = 120) -> Hypotheses:
        """Whole translations, best first, that follow two words and lead to a mark."""
        own, searched = np.split(self.weights.astype(np.float64), [self._own.shape[1]])
        scores = self._own @ own
        guesses = scores + self._alone @ searched
        spans = beam.Spans(*self._spans, np.lexsort((-guesses, self._span_of)))
        # Scores are kept net of the best that each word could get, so that a hypothesis gains
        # nothing by taking the easy words first.
        shares = guesses[spans.ranked[spans.edges[:-1]]] / (spans.ends - spans.starts)
        best = np.where(self._inside, shares[:, None], -np.inf).max(axis=0)
        due = (self._inside @ best)[self._span_of]
        around = np.append(context, closing)
        with np.errstate(over="ignore"):
            paths, found = beam.search(
                self._clause,
                spans,
                scores - due,
                guesses - due,
                searched,
                around,
                *self._tables,
                most,
            )
        taken = (self._own[paths] * (paths >= 0)[..., None]).sum(axis=1)
        return Hypotheses(paths, np.hstack([taken, found], dtype=np.float32))
