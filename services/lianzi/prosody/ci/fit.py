"""Laying a text on a pattern: the likeliest way to cut it into the pattern's clauses.

Scores are log-likelihood ratios, in nats, against text that follows no tune.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate, pairwise
from math import inf, log
from operator import contains, getitem
from typing import NamedTuple

from lianzi.prosody.books.book import RhymeBook, Tone
from lianzi.prosody.ci.patterns import Clause, Pattern
from lianzi.prosody.glyphs import fold
from lianzi.prosody.tables import Memo
from lianzi.prosody.text.verse import Verse

LONGEST_CLAUSE = 11
"""A longer run without a mark shows that the writer does not punctuate."""

_BEAM = 6
_MISCOUNT = 7.0
_FURTHER_GAP = 2.5
_GAP_PER_CHARACTER = 1.0
_STRAY_MARK = 4.0
_NO_MARK = 3.0
_NO_PAUSE = 1.0
_TONE_SURE = 0.85
"""Short of 1, so that one slip does not outweigh a line."""
_RHYME_SURE = 0.9
_RHYME_BY_CHANCE = 0.14


@dataclass(frozen=True)
class Text:
    """A verse as one run of folded characters, with the writer's own marks."""

    chars: str
    marks: Mapping[int, bool]
    """The offsets of the marks, in order and with the end, and whether each is 、."""
    book: RhymeBook
    _fitted: dict[tuple[Pattern, bool], tuple[Sequence["Segment"], float]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @classmethod
    def of(cls, verse: Verse, book: RhymeBook) -> "Text":
        marks: dict[int, bool] = {}
        starts = accumulate(map(len, verse.lines), initial=0)
        for i, (start, line) in enumerate(zip(starts, verse.lines, strict=False)):
            marks.update((start + position, True) for position in verse.pauses[i])
            # Lines with nothing between them were parted by a guess that the text is a shi.
            if i + 1 == len(verse.lines) or verse.offsets[i + 1][0] > verse.offsets[i][-1] + 1:
                marks[start + len(line)] = False
        return cls(fold("".join(verse.lines)), marks, book)

    @cached_property
    def ends(self) -> Sequence[int]:
        return list(self.marks)

    @cached_property
    def lengths(self) -> Sequence[int]:
        return [end - start for start, end in pairwise([0, *self.marks])]

    @cached_property
    def leanings(self) -> Sequence[float]:
        """From 1 for a level character to -1 for an oblique one."""
        return list(map(_leanings(self.book).__getitem__, self.chars))

    @cached_property
    def _tone_scores(self) -> Sequence[Sequence[float]]:
        return list(map(_TONE_SCORES.__getitem__, self.leanings))

    @cached_property
    def _unmarked(self) -> Sequence[bool]:
        return [length > LONGEST_CLAUSE for length in self.lengths for _ in range(length)]

    @cached_property
    def _mark_costs(self) -> Sequence[float]:
        """For each offset, the cost of running over all the marks up to it and at it."""
        costs = [0.0] * (len(self.chars) + 1)
        for offset, is_pause in self.marks.items():
            costs[offset] = 2 * _NO_PAUSE if is_pause else _STRAY_MARK
        return list(accumulate(costs))

    @cached_property
    def _may_end(self) -> Sequence[bool]:
        """For each offset, whether a clause can end there without going against the marks."""
        return [*(free or at in self.marks for at, free in enumerate(self._unmarked)), True]

    @cached_property
    def _wrong_ends(self) -> Memo[int, Sequence[tuple[int, int]]]:
        """For a clause that is due to end at an offset: where else it may, and how far off."""
        marks, may_end = self.marks, self._may_end
        return Memo(
            lambda due: [
                (end, abs(change))
                for change in (-1, 1, -2, 2, -3, 3)
                if (end := due + change) in marks
                or (abs(change) < 3 and 0 < end < len(may_end) and may_end[end])
            ]
        )

    def is_unmarked(self, offset: int) -> bool:
        """Whether the character at this offset lies in a run that has no punctuation."""
        return self._unmarked[offset]

    def marks_inside(self, start: int, end: int) -> Sequence[int]:
        return self.ends[bisect_right(self.ends, start) : bisect_left(self.ends, end)]

    def can_follow(self, tones: str) -> bool:
        """Whether each character has a reading, however rare, in the tone that is asked of it."""
        barred = map(_barred_tones(self.book).__getitem__, self.chars)
        return not any(map(contains, barred, tones))

    def tone_score(self, start: int, clause: Clause) -> float:
        return sum(map(getitem, self._tone_scores[start : start + len(clause.level)], clause.level))


@cache
def _leanings(book: RhymeBook) -> Memo[str, float]:
    return Memo(
        lambda char: sum(
            r.share if r.tone is Tone.LEVEL else -r.share for r in book.entries.get(char, ())
        )
    )


@cache
def _barred_tones(book: RhymeBook) -> Memo[str, str]:
    def barred(char: str) -> str:
        tones = {reading.tone for reading in book.attested.get(char, ())}
        return "".join(tone for tone in Tone if tones and tone not in tones)

    return Memo(barred)


_TONE_SCORES: Memo[float, Sequence[float]] = Memo(
    lambda leaning: tuple(log(1 + leaning * (_TONE_SURE * (n / 50 - 1))) for n in range(101))
)
"""The score of a character with this leaning, at a place with each share of 平."""


class Segment(NamedTuple):
    """A run of the text and its clause: empty for a missing clause, None for one too many."""

    start: int
    end: int
    clause: Clause | None

    @property
    def exact(self) -> bool:
        return self.clause is not None and self.end - self.start == len(self.clause.level)


@dataclass(frozen=True)
class TuneFit:
    text: Text
    pattern: Pattern
    steps: Sequence[Segment]
    path_score: float

    @cached_property
    def exact(self) -> bool:
        return all(step.exact for step in self.steps)

    @cached_property
    def tone_score(self) -> float:
        return sum(
            self.text.tone_score(s.start, s.clause) for s in self.steps if s.clause and s.exact
        )

    @cached_property
    def score(self) -> float:
        ends = {s.clause.end: s.end for s in self.steps if s.clause and s.start < s.end}
        return self.path_score + rhyme_score(self.text, self.pattern, ends)


@cache
def _groups(book: RhymeBook) -> Memo[str, Sequence[str]]:
    return Memo(lambda char: sorted({reading.group for reading in book.entries.get(char, ())}))


def rhyme_score(text: Text, pattern: Pattern, ends: Mapping[int, int]) -> float:
    """`ends` takes offsets of the pattern to those of the text."""
    words: dict[int, list[tuple[Sequence[str], float]]] = defaultdict(list)
    groups_of = _groups(text.book)
    for end, rhyme in pattern.rhymes.items():
        if end in ends and (groups := groups_of[text.chars[ends[end] - 1]]):
            words[rhyme.number].append((groups, _RHYME_SURE * rhyme.share / 100))
    score = 0.0
    for rhymed in words.values():
        votes = [group for groups, _ in rhymed for group in groups]
        group = max(dict.fromkeys(votes), key=votes.count)
        odds = (p / _RHYME_BY_CHANCE if group in groups else 1 - p for groups, p in rhymed)
        # The first word of a rhyme could be any, and proves nothing.
        score += sum(map(log, odds)) - log(_RHYME_SURE / _RHYME_BY_CHANCE)
    return score


_Path = tuple[float, int, Clause | None, "_Path | None"]
"""A score, the start and the clause of the last step, and the path before that step."""
_NO_PATH: _Path = (-inf, 0, None, None)


def fit(text: Text, pattern: Pattern, *, miscounts: bool) -> TuneFit:
    """Without `miscounts` the text must be as long as the pattern."""
    if (pattern, miscounts) not in text._fitted:
        ended = _search(text, pattern, miscounts=miscounts)
        text._fitted[pattern, miscounts] = _best_steps(text, ended)
    return TuneFit(text, pattern, *text._fitted[pattern, miscounts])


def _search(text: Text, pattern: Pattern, *, miscounts: bool) -> Mapping[int, _Path]:
    """A beam search. Gives the best path through the whole pattern to each offset of the text.

    Most of the time that a ci takes is spent in this loop, so it calls and builds little.
    """
    paths: dict[int, dict[int, _Path]] = defaultdict(dict, {0: {0: (0.0, -1, None, None)}})
    size, marks, node = len(text.chars), text.marks, -1
    scores, mark_costs, may_end = text._tone_scores, text._mark_costs, text._may_end
    standard = set(pattern.standard) if miscounts else ()
    for clause in pattern.clauses:
        if clause.start != node:
            node = clause.start
            balanced = size - (pattern.length - node)
            if miscounts:
                _add_extra_lines(text, paths[node], balanced)
            live = _beam(paths[node], balanced)
        reached, level, length = paths[clause.end], clause.level, len(clause.level)
        usual, no_mark = log(clause.share / 100), _NO_PAUSE if clause.pause else _NO_MARK
        may_be_missing = miscounts and clause in standard
        for start, path in live:
            score, due, before = path[0], start + length, mark_costs[start]
            if due <= size:
                gain = usual - (mark_costs[due - 1] - before) - (0 if may_end[due] else no_mark)
                total = score + (gain + sum(map(getitem, scores[start:due], level)))
                if reached.get(due, _NO_PATH)[0] < total:
                    reached[due] = total, start, clause, path
            if may_be_missing and (start == 0 or start in marks):
                # A draft most often breaks off at its end.
                total = score - (_FURTHER_GAP if path[1] == start else _MISCOUNT + (start < size))
                if reached.get(start, _NO_PATH)[0] < total:
                    reached[start] = total, start, clause, path
            for end, off in text._wrong_ends[due] if miscounts else ():
                if end <= start:
                    continue
                # Either end of the clause may still be in place; the middle counts for nothing.
                half = ((length if end > due else end - start) + 1) // 2
                tones = sum(map(getitem, scores[start : start + half - 1], level))
                tones += sum(map(getitem, scores[end - half : end], level[-half:]))
                gain = usual - (mark_costs[end - 1] - before)
                total = score + (gain + tones / 2 - _MISCOUNT - off + 1)
                if reached.get(end, _NO_PATH)[0] < total:
                    reached[end] = total, start, clause, path
    return paths[pattern.length]


def _beam(paths: Mapping[int, _Path], balanced: int) -> list[tuple[int, _Path]]:
    """Each path is charged in advance for the gap that it has yet to leave, to reach `balanced`."""
    if len(paths) < 2:
        return list(paths.items())
    return sorted(
        paths.items(), key=lambda item: _GAP_PER_CHARACTER * abs(item[0] - balanced) - item[1][0]
    )[:_BEAM]


def _add_extra_lines(text: Text, paths: dict[int, _Path], balanced: int) -> None:
    """Let each path pass over the writer's next clause, as one too many."""
    size, ends = len(text.chars), text.ends
    for start, path in _beam(paths, balanced):
        if start < size and (start == 0 or start in text.marks) and not text._unmarked[start]:
            end, total = ends[bisect_right(ends, start)], path[0] - (_MISCOUNT + 1)
            if paths.get(end, _NO_PATH)[0] < total:
                paths[end] = total, start, None, path


def _best_steps(text: Text, paths: Mapping[int, _Path]) -> tuple[Sequence[Segment], float]:
    """With their score. What the path leaves of the text is clauses too many."""

    def finished(start: int) -> float:
        rest = len(text.ends) - bisect_right(text.ends, start)
        cost = _MISCOUNT + _FURTHER_GAP * rest + _NO_MARK * (start not in text.marks)
        return paths[start][0] - (cost if rest else 0)

    end = last = max(paths, key=finished)
    steps = []
    _, start, clause, earlier = paths[last]
    while earlier:
        steps.append(Segment(start, end, clause))
        end, (_, start, clause, earlier) = start, earlier
    rest = pairwise([last, *text.ends[bisect_right(text.ends, last) :]])
    return (*reversed(steps), *(Segment(a, b, None) for a, b in rest)), finished(last)
