"""Writing one job's candidates side by side, a turn at a time.

With guidance each row has a second path through the KV cache, on which the model was told no
subject. Its steps are just more steps of the batch.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lianzi.engine import constraints
from lianzi.engine.batch import Batch, Output, tile
from lianzi.engine.censor import Censor
from lianzi.engine.jit import Kernel
from lianzi.engine.job import NONE, Reals, WriteJob, decode_rows
from lianzi.engine.layout import FEATURES, SOURCES, set_rhymes
from lianzi.engine.prefill import Prefill, Runs
from lianzi.engine.ranker import Ranker
from lianzi.engine.rules import Turns, derive_rules, first_rows
from lianzi.engine.sampler import draw, keep_best
from lianzi.engine.tables import Tables
from lianzi.engine.vocabulary import Ids

SHORTLIST = 64
"""Each row chooses among this many of its best characters, which are all that leave the graph."""
FEWEST_BETWEEN_CULLS = 4


def culls(job: WriteJob) -> list[int]:
    """The turns before which only the best rows go on: as lines begin, unless they are close."""
    given, turns = job.constraints, [0]
    if job.search.beam or not job.search.survivors:
        return []
    for turn in np.flatnonzero(np.diff(given.lines[given.order[0]])).tolist():
        if turn + 1 - turns[-1] >= FEWEST_BETWEEN_CULLS:
            turns.append(turn + 1)
    return turns[1:]


def most_rows(job: WriteJob) -> int:
    return max(job.search.width, len(job.constraints.text))


def most_slots(job: WriteJob) -> int:
    """How many slots its rows can see at once, beyond the prompts'."""
    search, (sequences, turns, _) = job.search, job.steps.shape
    ends = [0, *(culls(job)), turns]
    slots = max(search.survivors * a + most_rows(job) * (b - a) for a, b in pairwise(ends))
    return int(slots * sequences // len(job.constraints.text))


class Decoding:
    def __init__(self, job: WriteJob, tables: Tables, prefill: Prefill, spare: Ids) -> None:
        """For a job whose prompts have been read."""
        self._job, self._given, self._codes = job, job.constraints, tables.codes
        self._sounds = tables.sounds(self._given.book)
        self._rules = derive_rules(self._given, self._sounds)
        self._censor = Censor(self._given, self._rules.turns, tables.known_lines)
        self._ranker = Ranker(self._given, job.ranking, tables)
        self._steps = _by_rhyme(job.steps)
        self._spare = self._free = spare

        templates, turns = self._given.order.shape
        self._rows = first_rows(self._given)
        self._row_of_candidate = np.arange(most_rows(job)) % templates
        self._depths = job.prompts.lengths[::templates].copy()
        """[pass]: how many slots its paths have."""
        paths = np.hstack([prefill.paths, np.full((len(prefill.paths), turns), NONE)])
        self._paths: Ids = paths.reshape(len(self._depths), templates, -1)
        """[pass, row, depth]"""
        fixed = prefill.log_probs.sum(axis=1).reshape(-1, templates)
        self._sums: Reals = fixed[[0, -1, 0]].T.copy()
        """[row, 3]: its log probability with the subject and without, and its masked scores.

        They start with the fixed text, by which templates are told apart.
        """

    def runs(self) -> Runs:
        search, turns = self._job.search, self._given.order.shape[1]
        culling = set(culls(self._job))
        shares = np.random.default_rng(self._job.seed).random((turns, most_rows(self._job)))
        for turn in range(turns):
            if turn in culling:
                best = self.ranked()[0][: search.survivors]
                kept = np.sort(best)
                self._rows, self._sums = self._rows.take(kept), self._sums[kept]
                self._paths = self._paths.take(kept, axis=1)
                self._row_of_candidate = np.resize(kept.searchsorted(best), search.width)
            self._record(turn, (yield self._prepare(turn)), shares[turn])
            if not len(self._sums):
                return

    def ranked(self) -> tuple[Ids, Reals]:
        """The distinct rows, best first, and their features."""
        features = self._ranker.features(self._rows.text, self._rows.template, self._sums[:, :2])
        order = np.argsort(-self._ranker.scores(features), kind="stable").tolist()
        texts, distinct = decode_rows(self._rows.text), dict[str, int]()
        for row in order:
            distinct.setdefault(texts[row], row)
        best = np.array([*distinct.values()], np.int64)
        return best, features[best]

    def finalists(self) -> tuple[Ids, Ids, Reals]:
        """Their text, templates and features."""
        best, features = self.ranked()
        return self._rows.text[best], self._rows.template[best], features

    def _prepare(self, turn: int) -> Batch:
        passes, count, _ = self._paths.shape
        if len(self._free) < passes * count:
            is_seen = np.zeros(max(self._spare.max(), self._paths.max()) + 2, bool)
            is_seen[self._paths] = True  # NONE marks the last, which is no slot.
            self._free = self._spare[~is_seen[self._spare]]
        slots, self._free = self._free[: passes * count], self._free[passes * count :]
        rules, sounds, (template, text, _, settled) = self._rules, self._sounds, self._rows
        tables = self._steps, rules.turns, rules.groups, sounds.ids, sounds.hints
        steps = _next_steps(*tables, template, text, settled, turn)
        shortlists, starts_tile = _extend(self._paths, self._depths, slots, turn)
        return Batch(
            steps,
            *tile(self._paths.reshape(passes * count, -1), starts_tile),
            constraints.masks(self._rules, self._sounds, self._rows, turn),
            shortlists,
            min(max(SHORTLIST, self._job.search.width * self._job.search.beam), len(self._codes)),
            self._job.search.guidance,
        )

    def _record(self, turn: int, output: Output, shares: Reals) -> None:
        search, (ids, scores, log_probs, _) = self._job.search, output
        while True:
            if search.beam:
                parents, places, homes = keep_best(scores, self._sums[:, 2], search.width)
            else:
                parents, places, homes = draw(
                    scores, self._row_of_candidate, shares, search.temperature, search.floor
                )
            chars, sums = _chosen(self._codes, self._sums, ids, scores, log_probs, parents, places)
            rows = self._rows.take(parents)
            constraints.advance(self._rules, self._sounds, rows, turn, chars)
            if not (refused := self._censor.refused(rows, turn)):
                break
            scores = scores.copy()
            scores[parents[refused], places[refused]] = -np.inf
        self._rows, self._row_of_candidate, self._sums = rows, homes, sums
        self._paths = self._paths.take(parents, axis=1)


def _by_rhyme(steps: Ids) -> Ids:
    """[2, sequence, turn, input]: the steps with no rhyme, and what each unit of its id adds."""
    both = np.array([steps, steps])
    each = both.reshape(-1, steps.shape[2])
    set_rhymes(each[:, SOURCES : SOURCES + FEATURES], np.arange(2).repeat(len(each) // 2))
    both[1] -= both[0]
    return both


@Kernel
def _next_steps(
    by_rhyme: Ids,
    turns: Turns,
    groups: Ids,
    ids: NDArray[np.int16],
    hints: Ids,
    template_of: Ids,
    text: Ids,
    settled: Ids,
    turn: int,
) -> Ids:
    """Each pass's step for each row, which is told the rhyme that the row has chosen by now."""
    count, templates, (_, sequences, _, inputs) = len(text), len(turns), by_rhyme.shape
    steps = np.empty((sequences // templates, count, inputs), np.int64)
    for row in range(count):
        template = template_of[row]
        rhyme = turns[template, turn]["line_rhyme"]
        group = NONE if rhyme == NONE else settled[row, rhyme]
        if rhyme != NONE and group == NONE:
            group = groups[template, rhyme, 0]
        hint = 0 if group == NONE else hints[group]
        for number, sequence in enumerate(range(template, sequences, templates)):
            for i in range(inputs):
                value = by_rhyme[0, sequence, turn, i] + hint * by_rhyme[1, sequence, turn, i]
                steps[number, row, i] = value if value >= 0 else ids[text[row, -1 - value]]
    return steps.reshape(-1, inputs)


@Kernel
def _extend(paths: Ids, depths: Ids, slots: Ids, turn: int) -> tuple[Ids, NDArray[np.bool_]]:
    """Add a slot to each path. Gives `Batch.shortlists`, and which steps begin a pass."""
    passes, count, _ = paths.shape
    shortlists, begins = np.empty((count, 2), np.int64), np.zeros(passes * count, np.bool_)
    for row in range(count):
        shortlists[row, 0], shortlists[row, 1] = row, row + (passes - 1) * count
        for number in range(passes):
            paths[number, row, depths[number] + turn] = slots[number * count + row]
            begins[number * count + row] = row == 0
    return shortlists, begins


@Kernel
def _chosen(
    codes: Ids, sums: Reals, ids: Ids, scores: Reals, log_probs: Reals, parents: Ids, places: Ids
) -> tuple[Ids, Reals]:
    """The new rows' code points, and their sums: their parents', and what they chose."""
    chars, added = np.empty(len(parents), np.int64), np.empty((len(parents), 3))
    for row in range(len(parents)):
        parent, place = parents[row], places[row]
        chars[row] = codes[ids[parent, place]]
        added[row, 0] = sums[parent, 0] + log_probs[parent, place, 0]
        added[row, 1] = sums[parent, 1] + log_probs[parent, place, 1]
        added[row, 2] = sums[parent, 2] + scores[parent, place]
    return chars, added
