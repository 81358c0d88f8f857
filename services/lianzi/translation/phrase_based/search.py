"""Beam search over the options of a clause. Each source word is translated exactly once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lianzi.translation.phrase_based import phrases
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids
from lianzi.translation.phrase_based.ngrams import Ngrams, hashed
from lianzi.translation.phrase_based.phrases import PhraseOptions
from lianzi.translation.phrase_based.reader import ReaderScores

SEARCHED = ("fluency", "regret", "inversions", "jumps")
"""The features that come after those of the options and the reader."""
FEATURES = (*phrases.FEATURES, "foreseen", "accounted", *SEARCHED)
FLUENCY, REGRET, INVERSIONS, JUMPS = range(-len(SEARCHED), 0)
LONGEST_CLAUSE = 40
"""The words that a hypothesis has covered are the bits of one integer."""

_BEAM = 24
_TRIED = 500
_REACH = 9


class Hypotheses(NamedTuple):
    covered: Ids
    end: Ids
    last_words: Ids
    scores: Floats
    features: Floats
    paths: Ids
    """At each count of covered words, the option that was taken next, or -1."""

    def take(self, rows: Ids) -> "Hypotheses":
        return Hypotheses._make(column[rows] for column in self)


def _joined(parts: Sequence[Hypotheses]) -> Hypotheses:
    return Hypotheses._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


class PhraseSearch:
    def __init__(
        self, options: PhraseOptions, reading: ReaderScores, ngrams: Ngrams, weights: Floats
    ) -> None:
        self._options, self._ngrams, self._weights = options, ngrams, weights
        self._places = np.arange(len(reading.regrets))
        self._sizes = options.ends - options.starts
        self._masks = (1 << options.ends) - (1 << options.starts)
        self._lengths = (options.words != NOTHING).sum(axis=1)
        inside = (self._masks[:, None] >> self._places & 1).astype(np.float32)
        self._regrets = (inside @ reading.regrets * (1 - inside)).T
        self._inversions = (self._places[:, None] < options.starts) * self._sizes.astype(np.float32)

        words = options.words
        inner = ngrams.score(words[:, :-2], words[:, 1:-1], words[:, 2:])
        self._features = np.zeros((len(words), len(weights)), np.float32)
        self._features[:, :FLUENCY] = np.hstack([options.features, reading.fit])
        self._features[:, FLUENCY] = (inner * (words[:, 2:] != NOTHING)).sum(axis=1)
        opening = ngrams.singles[words[:, 0]] * (self._lengths > 0)
        opening += ngrams.score_pair(words[:, 0], words[:, 1]) * (self._lengths > 1)
        scores = self._features @ weights
        guesses = scores + weights[FLUENCY] * opening
        # Scores are kept net of the best that each word could get, so that a hypothesis gains
        # nothing by taking the easy words first.
        best = np.where(inside, (guesses / self._sizes)[:, None], -np.inf).max(axis=0)
        self._scores, self._guesses = scores - inside @ best, guesses - inside @ best

    def run(self, context: Ids, closing: int) -> Hypotheses:
        """Whole translations, best first, that follow two words and lead to a mark."""
        count, zero = len(self._places), np.zeros(1, np.int64)
        features = np.zeros((1, len(self._weights)), np.float32)
        first = Hypotheses(
            zero, zero, context[None], features[:, 0], features, np.full((1, count), -1)
        )
        stacks: list[list[Hypotheses]] = [[first], *([] for _ in range(count))]
        for done in range(count):
            if stacks[done]:
                grown, sizes = self._grow(self._prune(_joined(stacks[done])), done)
                for size in np.unique(sizes):
                    stacks[done + size].append(grown.take(np.flatnonzero(sizes == size)))
        whole = _joined(stacks[count])
        marks = np.full(len(whole.scores), closing)
        fluency = self._ngrams.score(whole.last_words[:, 0], whole.last_words[:, 1], marks)
        whole.features[:, FLUENCY] += fluency
        return whole.take(np.argsort(-whole.scores - self._weights[FLUENCY] * fluency))

    @staticmethod
    def _prune(stack: Hypotheses) -> Hypotheses:
        order = np.argsort(-stack.scores)[: 8 * _BEAM]
        states = hashed(stack.covered[order], stack.end[order], *stack.last_words[order].T)
        return stack.take(order[np.sort(np.unique(states, return_index=True)[1])[:_BEAM]])

    def _grow(self, beam: Hypotheses, done: int) -> tuple[Hypotheses, Ids]:
        options, weights = self._options, self._weights
        left = (~beam.covered[:, None] >> self._places & 1).astype(np.float32)
        allowed = (beam.covered[:, None] & self._masks) == 0
        allowed &= options.starts <= left.argmax(axis=1)[:, None] + _REACH
        rows, taken = np.nonzero(allowed)
        ordering = np.stack(
            [
                (left @ self._regrets)[rows, taken],
                (left @ self._inversions)[rows, taken],
                beam.end[rows] != options.starts[taken],
            ],
            axis=1,
        )
        scores = beam.scores[rows] + ordering @ weights[REGRET:]
        tried = np.argsort(-scores - self._guesses[taken])[:_TRIED]
        rows, taken = rows[tried], taken[tried]

        lengths, words = self._lengths[taken], options.words[taken]
        words = np.hstack([beam.last_words[rows], words])
        fluency = self._ngrams.score(words[:, :2], words[:, 1:3], words[:, 2:4])
        fluency = (fluency * (lengths[:, None] > [0, 1])).sum(axis=1)
        features = beam.features[rows] + self._features[taken]
        features[:, FLUENCY] += fluency
        features[:, REGRET:] += ordering[tried]
        paths = beam.paths[rows]
        paths[:, done] = taken
        grown = Hypotheses(
            beam.covered[rows] | self._masks[taken],
            options.ends[taken],
            np.take_along_axis(words, lengths[:, None] + [0, 1], axis=1),
            scores[tried] + self._scores[taken] + weights[FLUENCY] * fluency,
            features,
            paths,
        )
        return grown, self._sizes[taken]
