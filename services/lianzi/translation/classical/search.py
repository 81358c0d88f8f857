"""Beam search over the options of a classical line. Each character is translated exactly once.

The engine's search can see only two words back. This one carries the writer's memory, which is
what keeps a sentence to one subject and one verb, so it grows many hypotheses in each call.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.classical.reader import Foresight, ReadLine
from lianzi.translation.classical.vocabulary import STOP_ID
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.phrases import PhraseOptions

FEATURES = ("written", "moves", "fluency", "jumps")
"""Those that depend on what came before an option. They follow the options' own."""
_WRITTEN, _MOVES, _FLUENCY, _JUMPS = range(len(FEATURES))
_BEAM, _TRIED = 12, 48
_MIXER = 1_000_003


class Hypotheses(NamedTuple):
    """A row for each translation so far."""

    totals: Floats
    features: Floats
    paths: Ids
    """At each count of covered characters, the option that was taken next, or -1."""
    covered: Ids
    """As bits."""
    ends: Ids
    """Of the last option."""
    keys: Ids
    """A hash of the tokens."""
    history: Ids
    places: Ids
    visited: Ids
    memory: Floats
    """These four are as `ReadLine.foresee` takes them."""

    def take(self, rows: NDArray[Any]) -> "Hypotheses":
        return Hypotheses(*(column[rows] for column in self))


class LineSearch:
    def __init__(self, options: PhraseOptions, read: ReadLine, ngrams: Ngrams) -> None:
        self._options, self._read, self._ngrams = options, read, ngrams
        words = options.words
        self._spoken = words != NOTHING
        self._spans = (1 << options.ends) - (1 << options.starts)
        self._sizes = options.ends - options.starts
        self._inside = self._spans[:, None] >> np.arange(len(read.outputs.states)) & 1 == 1
        self._places = np.maximum(options.places, options.starts[:, None]).T
        self._firsts, self._first_of = np.unique(words[:, 0], return_inverse=True)
        # What an option may score with nothing known to stand before it, in its first token and
        # in the rest. A token is about twice as well foreseen once those before it are known.
        alone = np.where(self._inside.T[..., None], read.score_alone(words), -np.inf).max(axis=0)
        alone *= self._spoken
        fluency = ngrams.score_pair(words[:, :-1], words[:, 1:]) * self._spoken[:, 1:]
        self._opening = alone[:, 0]
        self._rest = np.zeros((len(words), len(FEATURES)), np.float32)
        self._rest[:, _WRITTEN] = 0.5 * alone[:, 1:].sum(axis=1)
        self._rest[:, _FLUENCY] = 0.7 * ngrams.singles[words[:, 0]] * self._spoken[:, 0]
        self._rest[:, _FLUENCY] += fluency.sum(axis=1)

    def run(self, weights: Floats) -> tuple[Ids, Floats]:
        """The paths and the features of whole translations, best first."""
        own, searched = np.split(weights, [-len(FEATURES)])
        scores = self._options.features @ own
        scores -= self._due(scores + self._rest @ searched + searched[_WRITTEN] * self._opening)
        count = len(self._read.outputs.states)
        stacks: list[list[Hypotheses]] = [[self._start(count)], *([] for _ in range(count))]
        for done in range(count):
            if stacks[done]:
                grown = self._grow(_best(stacks[done], _BEAM), done, scores, searched)
                sizes = self._sizes[grown.paths[:, done]]
                for size in set(sizes.tolist()):
                    stacks[done + size].append(grown.take(sizes == size))
        whole = _best(stacks[count], _TRIED)
        added = np.zeros_like(whole.features)
        added[:, _MOVES] = self._foresee(whole).moves[:, -1]
        first, second = whole.history.T
        added[:, _FLUENCY] = self._ngrams.score(first, second, np.full(len(added), STOP_ID))
        taken = (self._options.features[whole.paths] * (whole.paths >= 0)[..., None]).sum(axis=1)
        order = np.argsort(-whole.totals - added @ searched, kind="stable")
        return whole.paths[order], np.hstack([taken, whole.features + added])[order]

    def _due(self, guesses: Floats) -> Floats:
        """The best that each option's characters could get. Scores are kept net of it, so that a
        hypothesis gains nothing by taking the easy characters first."""
        shares = np.where(self._inside, (guesses / self._sizes)[:, None], -np.inf)
        due: Floats = self._inside @ shares.max(axis=0)
        return due

    def _start(self, count: int) -> Hypotheses:
        zero = np.zeros(1, np.int64)
        return Hypotheses(
            totals=np.zeros(1, np.float32),
            features=np.zeros((1, len(FEATURES)), np.float32),
            paths=np.full((1, count), -1),
            covered=zero,
            ends=zero,
            keys=zero,
            history=np.full((1, 2), STOP_ID),
            places=zero - 1,
            visited=zero,
            memory=self._read.blank_memory,
        )

    def _foresee(self, of: Hypotheses, rows: Ids | slice = slice(None)) -> Foresight:
        return self._read.foresee(
            of.history[rows], of.places[rows], of.visited[rows], of.memory[rows]
        )

    def _grow(self, beam: Hypotheses, done: int, scores: Floats, weights: Floats) -> Hypotheses:
        """Each option is judged by its first token, and the most promising are written out."""
        options, ahead = self._options, self._foresee(beam)
        hopes = weights[_WRITTEN] * self._read.score_all(ahead.offsets, self._firsts)
        hopes += weights[_MOVES] * ahead.moves[:, :-1, None]
        hopes = hopes[:, self._places, self._first_of].max(axis=1)
        jumps = beam.ends[:, None] != options.starts
        hopes = hopes * self._spoken[:, 0] + weights[_JUMPS] * jumps + beam.totals[:, None]
        hopes += scores + self._rest @ weights
        parents, taken = ((beam.covered[:, None] & self._spans) == 0).nonzero()
        hopes = hopes[parents, taken]
        tried = np.argpartition(-hopes, min(_TRIED, len(hopes)) - 1)[:_TRIED]
        parents, taken = parents[tried], taken[tried]

        grown = beam.take(parents)
        added = self._write(grown, taken, Foresight(*(column[parents] for column in ahead)))
        added[:, _JUMPS] = jumps[parents, taken]
        grown.paths[:, done] = taken
        return grown._replace(
            totals=grown.totals + scores[taken] + added @ weights,
            features=grown.features + added,
            covered=grown.covered | self._spans[taken],
            ends=options.ends[taken],
        )

    def _write(self, grown: Hypotheses, taken: Ids, ahead: Foresight) -> Floats:
        """Moves each hypothesis past its option's tokens, and gives what they add to FEATURES."""
        words, spoken = self._options.words[taken], self._spoken[taken]
        added = np.zeros_like(grown.features)
        running = np.hstack([grown.history, words])
        fluency = self._ngrams.score(running[:, :-2], running[:, 1:-1], words)
        added[:, _FLUENCY] = (fluency * spoken).sum(axis=1)
        for k in range(spoken.sum(axis=1).max()):
            rows = np.flatnonzero(spoken[:, k])
            now = self._foresee(grown, rows) if k else Foresight(*(x[rows] for x in ahead))
            tokens = words[rows, k]
            # A token renders whichever character of its option makes it likeliest.
            row, place = self._inside[taken[rows]].nonzero()
            written = np.full((len(rows), self._inside.shape[1]), -np.inf, np.float32)
            written[row, place] = self._read.score(now.offsets[row], place, tokens[row])
            places = (written + now.moves[:, :-1]).argmax(axis=1)
            added[rows, _WRITTEN] += written[np.arange(len(rows)), places]
            added[rows, _MOVES] += now.moves[np.arange(len(rows)), places]
            grown.history[rows] = running[rows, k + 1 : k + 3]
            grown.places[rows], grown.memory[rows] = places, now.memory
            grown.visited[rows] |= 1 << places
            grown.keys[rows] = grown.keys[rows] * _MIXER + tokens
        return added


def _best(stack: list[Hypotheses], most: int) -> Hypotheses:
    """Of those that put the same characters in the same words, only the best is kept."""
    every = Hypotheses(*map(np.concatenate, zip(*stack, strict=True)))
    order = np.argsort(-every.totals, kind="stable")
    _, firsts = np.unique((every.keys * _MIXER + every.covered)[order], return_index=True)
    return every.take(order[np.sort(firsts)[:most]])
