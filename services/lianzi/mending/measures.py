"""What is measured of a line's rewording: by the tables, which is quick, and then by the poet."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from lianzi.engine.tags import Register
from lianzi.mending.meaning import (
    account,
    changes_number,
    darkens,
    disorder,
    distance,
    stranded,
    torn_words,
)
from lianzi.mending.slot import Slot
from lianzi.mending.usage import ENDING, is_attested, is_ending, new_pairs
from lianzi.mending.words import (
    Nearness,
    Restatement,
    close_pairs,
    is_word,
    segmentations,
    synonyms,
    words_of,
)
from lianzi.poet.poet import Poet
from lianzi.poet.task import Subject
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.templates.template import OPEN, Line, Template

_LIKELY = -0.5
"""A hinted log probability per character, which the lines that `is_known` errs on seldom reach."""


class TableMeasures(NamedTuple):
    loss: float
    """The log of 1 + the characters' worth of meaning lost, so the first counts for most."""
    explained: float
    """Whether reordering and listed paraphrases account for all of it."""
    least_kept: float
    """The share that it keeps of the old character that it keeps least."""
    least_given: float
    """The share that the old line had of the new character that it had least."""
    last_given: float
    """The share of its last character that the old line had."""
    substitutes: float
    """Paraphrases that were written down as mends."""
    inferred: float
    """Those that the tables only imply."""
    distance: float
    """How unlike their words the short paraphrases are, which may be meant in another sense."""
    several: float
    """Whether it takes more than one paraphrase."""
    moved_paraphrases: float
    needless: float
    """Whether a word was changed that could have stayed."""
    other_number: float
    torn_words: float
    other_words: float
    """New neighbours that are a word, though not one for any of the old line's: 白鸟 for 白云."""
    loose_pairs: float
    """New neighbours that are no word, and in no listed paraphrase."""
    unheard_pairs: float
    """New neighbours that classical verse does not have either."""
    recut_pairs: float
    """Neighbours that a pause now parts, or that one parted before."""
    new_ending: float
    unheard_ending: float
    stutters: float
    """Characters that are newly doubled, which copies the old ones at no loss."""
    stranded: float
    disorder: float
    exchanges: float
    """Whether one of the two words before the ending takes the other's place: 扁舟一叶."""
    darkens: float
    repeats: float
    """Characters that the poem has elsewhere."""
    echoes: float
    """Those that the line itself has."""
    new_chars: float
    """Without this, the likelihood that each new character costs would favour nonsense of one."""
    is_long: float


class PoetMeasures(NamedTuple):
    """Log probabilities, of three readings. Those of a whole line are per character."""

    hinted: float
    """Among its neighbours, with the old line as a hint."""
    hinted_ending: float
    """Of its last character, if its ending is new."""
    imagery: float
    """Among its neighbours, as verse of today that is to have the old line's words."""
    imagery_join: float
    """Of the least likely character that follows a new neighbour."""
    alone: float
    """With no neighbour, tone or rhyme to excuse it."""
    alone_ending: float
    alone_join: float
    alone_strangest: float
    """Of its least likely new character."""
    rarity: float
    """Of its rarest new character, in nats. Being rare does not make it wrong."""
    restores: float
    """Whether one character makes it a line of the corpus, as when a quotation has a slip."""


def by_tables(slot: Slot, line: str) -> TableMeasures:
    old, ending, own = slot.old, line[-ENDING:], account(slot.old, line)
    nearness = Counter(each.nearness for each in own.paraphrases if each.other[1:])
    is_listed = any(each.other[2:] for each in own.paraphrases)
    pairs = new_pairs(old, line)
    unlisted = [p for p in pairs if not any(p in each.other for each in own.paraphrases)]
    alike = {other for _, word in words_of(own.restated) for other in synonyms(word)}
    known = " ".join([old, *(each.other for each in own.paraphrases)])
    is_new_ending = not old.endswith(ending)
    return TableMeasures(
        loss=math.log1p(own.loss),
        explained=min(*own.kept, *own.given) == 1,
        least_kept=min(own.kept),
        least_given=min(own.given),
        last_given=own.given[-1],
        substitutes=nearness[Nearness.SUBSTITUTE],
        inferred=nearness[Nearness.INFERRED] + nearness[Nearness.GIST],
        distance=sum(distance(old, each) for each in own.paraphrases if not each.other[2:]),
        several=len(own.paraphrases) > 1,
        moved_paraphrases=sum(line.find(each.other) != each.start for each in own.paraphrases),
        needless=_changes_needlessly(slot, line, own.paraphrases),
        other_number=changes_number(old, line),
        torn_words=torn_words(old, line),
        other_words=sum(is_word(p) and p not in old and p not in alike for p in unlisted),
        loose_pairs=sum(not is_word(pair) for pair in unlisted),
        unheard_pairs=sum(not is_attested(pair) for pair in pairs),
        recut_pairs=_parted(old, line) + _parted(line, old),
        new_ending=is_new_ending,
        unheard_ending=len(line) % 2 and is_new_ending and not (is_listed or is_ending(ending)),
        stutters=sum(a == b and a + b not in known for a, b in pairwise(line)),
        stranded=stranded(old, line),
        disorder=disorder(old, line),
        exchanges=len(old) == 4 + ENDING and (line[:2] == old[2:4] or line[2:4] == old[:2]),
        darkens=darkens(own.restated, line),
        repeats=(_repeats(slot.poem(line)) - _repeats(slot.chars)).total(),
        echoes=(_repeats(line) - _repeats(old)).total(),
        new_chars=sum(char not in old for char in line),
        is_long=len(line) > 5,
    )


def by_poet(
    poet: Poet, slot: Slot, lines: Sequence[str], cancelled: Callable[[], bool]
) -> list[PoetMeasures]:
    old, size = slot.old, len(slot.old)
    template, poems = slot.template(OPEN * size), [slot.poem(line) for line in lines]
    today = replace(slot.subject, words=segmentations(old)[0], register=Register.PRESENT_DAY)
    in_place = (
        poet.read(template, poems, subject, cancelled=cancelled)[:, slot.span].tolist()
        for subject in (slot.hinted(old), today)
    )
    # The line opens a couplet of any tones, whose other line is not read.
    bare = Template(tuple(Line.blank((EITHER * size,), stop) for stop in "，¶"), template.book)
    texts, anything = [line * 2 for line in lines], Subject(register=Register.PRESENT_DAY)
    alone = poet.read(bare, texts, anything, size, cancelled)[:, :size].tolist()

    def measured(
        line: str, hinted: list[float], imagery: list[float], alone: list[float]
    ) -> PoetMeasures:
        new = [i for i, char in enumerate(line) if char not in old]
        joins = [i for i in range(1, size) if line[i - 1 : i + 1] not in old] or [size - 1]
        is_new_ending = line[-ENDING:] != old[-ENDING:]
        return PoetMeasures(
            hinted=sum(hinted) / size,
            hinted_ending=hinted[-1] * is_new_ending,
            imagery=sum(imagery) / size,
            imagery_join=min(imagery[i] for i in joins),
            alone=sum(alone) / size,
            alone_ending=alone[-1] * is_new_ending,
            alone_join=min(alone[i] for i in joins),
            alone_strangest=min(alone[i] for i in new or joins),
            rarity=max(poet.usage.rarity(line[i]) for i in new or joins),
            restores=_restores(poet, old, line) and sum(hinted) / size > _LIKELY,
        )

    return [measured(*each) for each in zip(lines, *in_place, alone, strict=True)]


def _restores(poet: Poet, old: str, line: str) -> bool:
    return sum(map(str.__ne__, old, line)) == 1 and poet.is_known(line)


def _changes_needlessly(slot: Slot, line: str, paraphrases: Sequence[Restatement]) -> bool:
    """Whether an old word, or the ending, can be put back without cutting into a paraphrase."""
    old = slot.old
    words = pairwise(accumulate(map(len, segmentations(old)[0]), initial=0))
    joints = {i for own in paraphrases for i in range(own.start + 1, own.stop)}
    for start, stop in (*words, (max(len(old) - ENDING, 0), len(old))):
        undone = line[:start] + old[start:stop] + line[stop:]
        is_gone = set(old[start:stop]).isdisjoint(line[:start] + line[stop:])
        is_whole = joints.isdisjoint((start, stop))
        if undone not in (old, line) and is_gone and is_whole and not slot.wrong(undone):
            return True
    return False


def _parted(old: str, new: str) -> int:
    """How many of one line's close neighbours stand across a pause in the other."""
    close = close_pairs(new)
    return sum(pair in new and pair not in close for pair in close_pairs(old))


def _repeats(chars: str) -> Counter[str]:
    """How often each character comes again, other than in a reduplication such as 萧萧."""
    once = [char for i, char in enumerate(chars) if char != chars[i - 1 : i]]
    return Counter(once) - Counter(set(once))
