"""One score for a line's rewordings, weighing how well each reads against the sense it keeps."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from lianzi.mending.meaning import darkens, disorder, is_listed, loss, stranded, torn_words
from lianzi.mending.slot import Slot
from lianzi.mending.usage import ENDING, is_attested, is_ending, is_plain, new_pairs, rarity
from lianzi.mending.words import segmentations
from lianzi.poet.poet import Poet
from lianzi.prosody.templates.template import OPEN

_CLOSEST, _MOST_CHECKED, _HEADS = 22, 60, 3


class Measures(NamedTuple):
    loss: float
    """Characters' worth of meaning lost."""
    log_loss: float
    """The first character lost counts for more than the last."""
    stutters: float
    """Characters that are newly doubled, which copies the old ones at no loss."""
    torn_words: float
    stranded: float
    disorder: float
    bookish_pairs: float
    """New neighbours that are no word, and that the verse of today does not have."""
    unheard_pairs: float
    """Those that classical verse does not have either."""
    unheard_ending: float
    rare_closing: float
    listed: float
    """Whether it has a listed paraphrase of a whole phrase."""
    darkens: float
    repeats: float
    """Characters that the poem has elsewhere."""
    echoes: float
    """Those that the line itself has."""
    changes: float
    fluency: float = 0
    """The line's log probability among its neighbours. This and the rest are the poet's."""
    imagery: float = 0
    """The same, when the poet is given the old line's words."""
    paraphrase: float = 0
    """The same, when it is given the old line as a hint."""
    strangest: float = 0
    """The log probability of its least likely new character."""

    @property
    def score(self) -> float:
        return sum(weight * own for weight, own in zip(WEIGHTS, self, strict=True))


WEIGHTS = Measures(
    loss=-2.8,
    log_loss=-6.5,
    stutters=-4.0,
    torn_words=-1.2,
    stranded=-3.0,
    disorder=-0.5,
    bookish_pairs=-1.5,
    unheard_pairs=-1.8,
    unheard_ending=-2.5,
    rare_closing=-5.0,
    listed=3.0,
    darkens=-3.0,
    repeats=-1.5,
    echoes=-4.0,
    changes=-0.1,
    fluency=0.75,
    imagery=0.45,
    paraphrase=0.1,
    strangest=0.1,
)
"""Set near a softmax fit to model-labelled rewordings of 135 model-written lines."""


class Rewording(NamedTuple):
    text: str
    score: float
    measures: Measures

    @property
    def is_plain(self) -> bool:
        """Whether it says so nearly the same, so smoothly, that no more need be tried."""
        own = self.measures
        return own.loss < 0.7 and own.strangest > -4 and not (own.bookish_pairs or own.disorder)


def sense(old: str, new: str) -> float:
    """What a rewording's loss of meaning takes from its score, in nats."""
    lost = loss(old, new)
    return WEIGHTS.loss * lost + WEIGHTS.log_loss * math.log1p(lost)


def shortlist(
    slot: Slot,
    listed: Sequence[str],
    written: Sequence[Sequence[str]],
    passes: Callable[[str], bool],
) -> list[str]:
    """What the poet is to read: the best by the tables alone, and the first of each attempt."""
    texts = {*listed, *(text for each in written for text in each)}
    best = sorted(texts, key=lambda text: (-_by_tables(slot, text).score, text))
    closest = islice(filter(passes, best[:_MOST_CHECKED]), _CLOSEST)
    return sorted({*closest, *filter(passes, (text for each in written for text in each[:_HEADS]))})


def score(
    poet: Poet, slot: Slot, lines: Sequence[str], cancelled: Callable[[], bool]
) -> list[Rewording]:
    old = slot.old
    template, poems = slot.template(OPEN * len(old)), [slot.poem(line) for line in lines]
    subjects = (slot.subject, replace(slot.subject, words=segmentations(old)[0]), slot.hinted(old))
    readings = (
        poet.read(template, poems, subject, cancelled=cancelled)[:, slot.span].tolist()
        for subject in subjects
    )
    found = []
    for line, plain, with_words, hinted in zip(lines, *readings, strict=True):
        new = (p for char, p in zip(line, plain, strict=True) if char not in old)
        measures = _by_tables(slot, line)._replace(
            fluency=sum(plain),
            imagery=sum(with_words),
            paraphrase=sum(hinted),
            strangest=min(new, default=0),
        )
        found.append(Rewording(line, measures.score, measures))
    return found


def _by_tables(slot: Slot, line: str) -> Measures:
    """The measures that need no poet."""
    old, ending = slot.old, line[-ENDING:]
    lost, pairs, listed = loss(old, line), new_pairs(old, line), is_listed(old, line)
    return Measures(
        loss=lost,
        log_loss=math.log1p(lost),
        stutters=sum(a == b and a + b not in old for a, b in pairwise(line)),
        torn_words=torn_words(old, line),
        stranded=stranded(old, line),
        disorder=disorder(old, line),
        bookish_pairs=sum(not is_plain(pair) for pair in pairs),
        unheard_pairs=sum(not is_attested(pair) for pair in pairs),
        unheard_ending=len(line) % 2 and not (listed or old.endswith(ending) or is_ending(ending)),
        rare_closing=0 if listed or old.endswith(line[-2:]) else rarity(line[-2:]),
        listed=listed,
        darkens=darkens(old, line) and not listed,
        repeats=(_repeats(slot.poem(line)) - _repeats(slot.chars)).total(),
        echoes=(_repeats(line) - _repeats(old)).total(),
        changes=sum(map(str.__ne__, line, old)),
    )


def _repeats(chars: str) -> Counter[str]:
    """How often each character comes again, other than in a reduplication such as 萧萧."""
    once = [char for i, char in enumerate(chars) if char != chars[i - 1 : i]]
    return Counter(once) - Counter(set(once))
