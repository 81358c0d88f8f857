"""Laying a text on a 曲牌: which run is which line, and which characters are 衬字.

Scores are in nats, as in `ci.fit`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import log
from operator import itemgetter
from typing import NamedTuple

from lianzi.prosody.ci.fit import Text
from lianzi.prosody.ci.patterns import Pattern
from lianzi.prosody.qu.sounds import Sounds
from lianzi.prosody.templates.template import OPEN

MOST_PADDING = 12
_MOST_ADDED = 4
_LIGHT = frozenset("的了着儿也那这他我你咱俺是个些得把将在呵么来去和与里")
"""Characters that are sung lightly, and are the usual 衬字 within a line."""
_PADDING, _INNER_PADDING = 0.45, 0.9
_BEST_TONE = 0.62
"""No character scores more for its tone."""
_MISCOUNT, _FURTHER_GAP, _NO_MARK, _STRAY_MARK, _RHYMED = 7.0, 0.5, 4.0, 2.5, 1.5


class QuLine(NamedTuple):
    """A line of the tune."""

    start: int
    end: int
    level: tuple[int, ...]
    pause: int
    """The position that 、 follows, or 0. Such a line of seven may also be written as six."""

    @property
    def shortest(self) -> int:
        return len(self.level) - bool(self.pause)


class Placed(NamedTuple):
    """A run of the text and its line: empty for a line left out, None for one too many."""

    start: int
    end: int
    line: QuLine | None
    slots: tuple[int | None, ...] = ()
    """For each character its offset in the pattern, or None for a 衬字. Empty if it is short."""


@dataclass(frozen=True)
class QuFit:
    pattern: Pattern
    steps: tuple[Placed, ...]
    score: float


@cache
def lines_of(pattern: Pattern) -> Sequence[QuLine]:
    lines: list[QuLine] = []
    level: tuple[int, ...] = ()
    for clause in pattern.standard:
        pause, level = len(level), level + clause.level
        if not clause.pause:
            lines.append(QuLine(clause.end - len(level), clause.end, level, pause))
            level = ()
    return lines


def fit_qu(text: Text, pattern: Pattern, sounds: Sounds) -> QuFit:
    size = len(text.chars)
    rhyme = sounds.rhyme_of(text.chars[end - 1] for end in text.ends[: 2 * len(pattern.ends)])
    leanings = [sounds.leaning(char, ends_line=False) for char in text.chars]
    Paths = dict[int, tuple[float, tuple[Placed, ...]]]
    paths: Paths = {0: (0.0, ())}

    def options(
        start: int, line: QuLine, score: float, reached: Paths
    ) -> Iterator[tuple[Placed, float]]:
        first = bisect_right(text.ends, start)
        marked = text.ends[first : first + 3]
        for end in dict.fromkeys([*marked, start + len(line.level)]):
            if end > min(size, start + len(line.level) + MOST_PADDING):
                continue
            strays = sum([not text.marks[mark] for mark in marked if mark < end])
            strayed = _STRAY_MARK * max(0, strays - 0.7 * bool(line.pause))
            # Placing the 衬字 is the dear part, and is left out where no placing could win.
            most = _RHYMED + (1.0 if pattern.words else _BEST_TONE) * len(line.level) - strayed
            most -= _PADDING * max(0, end - start - len(line.level))
            if end in reached and score + most < reached[end][0]:
                continue
            own = [*leanings[start : end - 1], sounds.leaning(text.chars[end - 1], ends_line=True)]
            slots, gain = _pad(text.chars[start:end], own, line, pattern)
            gain -= strayed
            if end not in text.marks and not text.is_unmarked(end):
                gain -= _NO_MARK
            if line.end in pattern.rhymes and rhyme.admits(text.chars[end - 1]):
                gain += _RHYMED * pattern.rhymes[line.end].share / 100
            yield Placed(start, end, line, slots), gain

    def advanced(paths: Paths, line: QuLine, *, spare: bool) -> Paths:
        reached = dict(paths) if spare else {}
        for start, (score, steps) in paths.items():
            moves = list(options(start, line, score, reached))
            if not spare:
                in_gap = bool(steps) and steps[-1].start == start
                cost = _FURTHER_GAP if in_gap or start == size else _MISCOUNT + 2
                moves.append(
                    (Placed(start, start, line), -cost - _MISCOUNT * (start == size and not in_gap))
                )
            for step, gain in moves:
                if step.end not in reached or reached[step.end][0] < score + gain:
                    reached[step.end] = score + gain, (*steps, step)
        return reached

    for line in lines_of(pattern):
        spare = line.end in pattern.spare
        for _ in range(_MOST_ADDED if spare else 1):
            paths = advanced(paths, line, spare=spare)

    def finished(start: int) -> float:
        extra = len(text.ends) - bisect_right(text.ends, start)
        return paths[start][0] - (_MISCOUNT + _STRAY_MARK * extra if extra else 0)

    start = max(paths, key=finished)
    ends = text.ends[bisect_right(text.ends, start) :]
    rest = (Placed(a, b, None) for a, b in zip([start, *ends], ends, strict=False))
    return QuFit(pattern, (*paths[start][1], *rest), finished(start))


def _pad(
    chars: str, leanings: Sequence[float], line: QuLine, pattern: Pattern
) -> tuple[tuple[int | None, ...], float]:
    """The likeliest 衬字 of a line. They stand mostly at its head, and never at its end."""
    if len(chars) < line.shortest:
        return (), -_MISCOUNT - (line.shortest - len(chars))
    last = len(chars) - 1
    # Seven written as six has lost its first character, which was a 衬字 once.
    wanted = range(line.start + (len(chars) < len(line.level)), line.end)
    padding = len(chars) - len(wanted)

    def gain(i: int, at: int) -> float:
        if pattern.words and pattern.words[at] != OPEN:
            return 1.0 if chars[i] == pattern.words[at] else -2.0
        return log(1 + 0.85 * leanings[i] * (line.level[at - line.start] / 50 - 1))

    if not padding:
        return tuple(wanted), sum(map(gain, range(len(chars)), wanted))
    best: dict[int, tuple[float, tuple[int | None, ...]]] = {0: (0.0, ())}
    for i, char in enumerate(chars):
        moves = []
        for taken, (score, slots) in best.items():
            if taken < len(wanted):
                at = wanted[taken]
                moves.append((taken + 1, score + gain(i, at), (*slots, at)))
            if i < last and i - taken < padding:
                inner = taken > 0 and char not in _LIGHT
                cost = _PADDING + _INNER_PADDING * inner * (1 + 2 * (i + 2 >= last))
                moves.append((taken, score - cost, (*slots, None)))
        best = {}
        for taken, score, slots in sorted(moves, key=itemgetter(1)):
            if taken < len(wanted) or i == last:
                best[taken] = score, slots
    score, slots = best[len(wanted)]
    return slots, score
