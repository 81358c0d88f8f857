"""Choosing the tune and the shape of a text, by its name if it has one and by its form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from heapq import nlargest
from math import log
from typing import NamedTuple

from lianzi.prosody.ci_fit import LONGEST_CLAUSE, Fit, Text, fit, rhyme_score
from lianzi.prosody.ci_patterns import Pattern, load_patterns
from lianzi.prosody.tunes import tunes_named

RECOGNISED = 9.0
"""The evidence, in nats, on which a text is taken for a ci with nothing else to say so."""
_UNPUNCTUATED_DOUBT = 3.0
_TITLED = -6.0
_OVERRULES_NAME = 10.0
_SHORTLIST = 5
_SLACK = 4
"""How many characters a text may lack, or have too many, and still be recognised."""
_FEWEST_CHARACTERS = 15


class _Outline(NamedTuple):
    pattern: Pattern
    marks: int
    """A bit for the end of each clause."""


def _bits(offsets: Iterable[int]) -> int:
    return sum(1 << offset for offset in offsets)


@cache
def _outlines() -> Mapping[int, Sequence[_Outline]]:
    outlines = defaultdict(list)
    for patterns in load_patterns().values():
        for pattern in patterns:
            outlines[pattern.length].append(_Outline(pattern, _bits(pattern.ends)))
    return dict(outlines)


@cache
def _total_examples() -> int:
    return sum(p.examples for patterns in load_patterns().values() for p in patterns)


def tunes_in_title(title: str) -> Sequence[str]:
    """The tunes meant by 水调歌头·中秋, 念奴娇赤壁怀古 or 秋思（调寄鹧鸪天）."""
    words = [
        word.removeprefix("调寄").removeprefix("調寄") for word in re.findall(r"\w+", title[:60])
    ]
    leads = (word[:n] for word in words[:1] for n in range(7, 2, -1))
    return next(filter(None, map(tunes_named, [*words, *leads])), ())


def rank(found: Fit) -> float:
    """The score, with how common the shape is and how much its line lengths prove."""
    marks, previous, proof = found.text.marks, 0, 0.0
    for step in found.steps:
        length = step.end - step.start
        if step.exact and step.end in marks and (step.start == 0 or step.start in marks):
            # Shi repeat one length, and mix five with seven more often than with any other.
            proof += (
                0.0 if previous in (0, length) else 1.0 if {previous, length} == {5, 7} else 2.0
            )
        previous = length
    return found.score + proof + log(found.pattern.examples / _total_examples())


def _evidence(found: Fit) -> float:
    """A learner's wrong tones do not hide a tune whose line lengths are all in place."""
    text = found.text
    if max(text.lengths) > LONGEST_CLAUSE:
        return rank(found) - _UNPUNCTUATED_DOUBT
    if found.exact and len(set(text.lengths)) > 1:
        return rank(found) - min(0.0, found.tone_score)
    return rank(found)


def _best(text: Text, patterns: Sequence[Pattern]) -> Fit | None:
    size = len(text.chars)
    fits = [fit(text, p, miscounts=False) for p in patterns if p.length == size]
    best = max(fits, key=rank, default=None)
    if best and _is_clean(best):
        return best
    return max((fit(text, p, miscounts=True) for p in patterns), key=rank, default=None)


def _is_clean(found: Fit) -> bool:
    """Nothing suggests that a character is missing, or that the tune is another."""
    slack = 0.06 * len(found.text.chars)
    return found.exact and found.tone_score > 3 * slack and found.path_score > slack


def fit_named(text: Text, tunes: Sequence[str]) -> Fit:
    """The best shape of these tunes, however badly it fits."""
    best = _best(text, [pattern for tune in tunes for pattern in load_patterns()[tune]])
    assert best is not None
    return best


def _shortlist(text: Text) -> list[Pattern]:
    size = len(text.chars)
    if max(text.lengths) > LONGEST_CLAUSE:
        patterns = [outline.pattern for outline in _outlines().get(size, ())]
        scored = ((_standard_score(text, p), p) for p in patterns)
        return [p for score, p in nlargest(2, scored, key=lambda pair: pair[0]) if score > 0]
    is_even = len(set(text.lengths)) == 1
    slack = 0 if is_even else _SLACK
    nearby = [o for n in range(size - slack, size + slack + 1) for o in _outlines().get(n, ())]
    marks, count = _bits(text.marks) if nearby else 0, len(text.marks)
    likeness = {}
    for pattern, theirs in nearby:
        # Marks before a miscounted line keep their offsets, and those after it move together.
        moved = theirs << size >> pattern.length
        shared = min((marks & (theirs | moved)).bit_count(), len(pattern.ends))
        overlap = 2 * shared / (count + len(pattern.ends))
        if overlap >= (1.0 if is_even else 0.65):
            likeness[pattern] = (
                overlap - 0.04 * abs(size - pattern.length) + 0.02 * log(pattern.examples)
            )
    if is_even and count == 8 and text.leanings[-1] > -0.9:
        # Eight even lines with a level rhyme are a 律诗 unless they are called something else.
        likeness = {p: value for p, value in likeness.items() if not p.rhymes[size].level}
    if is_even and count == 8 and text.leanings[-1] > 0.9:
        return []
    return nlargest(_SHORTLIST, likeness, key=likeness.__getitem__)


def _standard_score(text: Text, pattern: Pattern) -> float:
    tones = sum(text.tone_score(clause.start, clause) for clause in pattern.standard)
    return tones + rhyme_score(text, pattern, {end: end for end in pattern.ends})


def recognise(text: Text) -> Fit | None:
    if len(text.chars) < _FEWEST_CHARACTERS:
        return None
    best = _best(text, _shortlist(text))
    return best if best and _evidence(best) >= RECOGNISED else None


def choose(text: Text, tunes: Sequence[str], *, insist: bool) -> Fit | None:
    """The named tune, unless another fits far better. A mere title may also belong to a shi."""
    if not tunes:
        return recognise(text)
    named = fit_named(text, tunes)
    if _is_clean(named):
        return named
    other = recognise(text)
    if other and other.pattern.tune not in tunes and rank(other) > rank(named) + _OVERRULES_NAME:
        return other
    is_punctuated = max(text.lengths) <= LONGEST_CLAUSE
    in_place = named.exact and is_punctuated and named.path_score - named.tone_score > -8
    return named if insist or in_place or _evidence(named) >= _TITLED else other
