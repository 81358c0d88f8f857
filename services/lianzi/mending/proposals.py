"""The poet's rewordings of a faulty line: of a word, of a phrase and of all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from lianzi.engine.tags import Register
from lianzi.mending.aims import Columns
from lianzi.mending.meaning import SYNONYMOUS_WORD, kin, loss
from lianzi.mending.phrasebook import heads, reorderings
from lianzi.mending.slot import Slot
from lianzi.mending.words import restatements, segmentations, synonyms
from lianzi.poet.poet import Poet
from lianzi.poet.ranking import RankingWeights
from lianzi.poet.task import Search, Subject, Task
from lianzi.prosody.templates.template import OPEN

WIDTH = 10
BONUS = 3.0
"""Nats in the search for a character that keeps all the meaning of one that it displaces."""
_LEAST_KIN = 0.3
_MOVED_RHYMES, _REORDERED, _RESTATED, _NEW_HEADS = 3, 2, 3, 2


class Attempt(NamedTuple):
    """The line with gaps in it, and what the poet is told as it fills them."""

    text: str
    subject: Subject
    width: int = WIDTH


def from_poet(
    poet: Poet, slot: Slot, attempts: Iterable[Attempt], cancelled: Callable[[], bool]
) -> list[list[str]]:
    """The lines that each attempt gives, best first."""
    tasks = [
        Task(
            [slot.template(text)],
            subject,
            RankingWeights(),
            barred=slot.barred,
            bonuses=_bonuses(slot, text),
            couplets=(),
            repeats=True,
            restores=True,
            search=Search(width, beam=True),
        )
        for text, subject, width in dict.fromkeys(attempts)
        if OPEN in text
    ]
    written = poet.write(tasks, cancelled) if tasks else []
    return [[found.text[slot.span] for found in each] for each in written]


def by_word(slot: Slot) -> Iterator[Attempt]:
    """The faulty characters and their words, in place or reordered, with the old text as a hint."""
    old = slot.old
    for way in slot.ways[:2]:
        for units in (tuple(old), *segmentations(old)):
            yield Attempt(slot.opened(old, _whole(units, way)), slot.hinted(old))
    moved = {"".join(units): units for units in reorderings(old)}
    nearer = [text for text in moved if 0 < len(slot.wrong(text)) < len(slot.ways[0])]
    for text in sorted(nearer, key=lambda t: len(slot.wrong(t)) + loss(old, t))[:_REORDERED]:
        yield Attempt(slot.opened(text, _whole(moved[text], slot.wrong(text))), slot.hinted(text))


def by_phrase(slot: Slot) -> Iterator[Attempt]:
    """Phrases and the whole line. A hint holds the poet to its order even where no synonym fits,
    so most of these give it the old words as imagery instead."""
    old, size, way = slot.old, len(slot.old), slot.ways[0]
    units = segmentations(old)[0]

    def freely(text: str, width: int = WIDTH, register: Register = Register.ANY) -> Attempt:
        words = tuple(unit for unit in units if unit not in text)
        return Attempt(text, replace(slot.subject, words=words, register=register), width)

    phrase = slot.opened(old, _whole((old[:-3], old[-3:]), way))
    whole = slot.opened(old, range(size))
    yield Attempt(phrase, slot.hinted(old))
    yield freely(slot.opened(old, _whole(units, way)), register=Register.PRESENT_DAY)
    yield freely(phrase, 2 * WIDTH, Register.PRESENT_DAY)
    if max(way) >= size - 3 and size > 5:
        yield freely(slot.opened(old, way | set(range(size - 5, size))), 2 * WIDTH)
    if len(way) > 1:
        yield Attempt(whole, slot.hinted(old))
    yield freely(whole, 2 * WIDTH, Register.PRESENT_DAY)
    if size % 2 and min(way) < size - 3 <= max(way):
        for head, _ in heads(slot)[:_NEW_HEADS]:
            yield freely(slot.opened(head + old[-3:], range(size - 3, size)))
            yield Attempt(slot.opened(head + old[-3:], (size - 3, size - 2)), slot.hinted(old))
    for text in _restated_endings(slot)[:_RESTATED]:
        yield Attempt(slot.opened(text, slot.wrong(text)), slot.hinted(old), WIDTH // 2)
    if size - 1 in way:
        for column, char in _endings(slot)[:_MOVED_RHYMES]:
            start = min(max(size - 3, 0), *_whole(units, way | {column}))
            yield freely(slot.opened(old[:-1] + char, range(start, size - 1)))


def at_large(slot: Slot) -> Iterator[Attempt]:
    """The last resort: a wide search of the whole line."""
    yield Attempt(slot.opened(slot.old, range(len(slot.old))), slot.subject, 6 * WIDTH)


def _whole(units: Iterable[str], columns: Columns) -> Columns:
    """The columns of the units that have any of these."""
    spans = (range(*span) for span in pairwise(accumulate(map(len, units), initial=0)))
    return frozenset(c for span in spans if not columns.isdisjoint(span) for c in span)


def _kin_of(line: str, column: int) -> dict[str, float]:
    """The characters that say what a column does, alone or as part of a word."""
    found = {char: share for char, share in kin(line[column]).items() if share >= _LEAST_KIN}
    for start in range(max(column - 1, 0), min(column + 1, len(line) - 1)):
        for word in sorted(synonyms(line[start : start + 2])):
            if len(word) == 2:
                char = word[column - start]
                found[char] = max(found.get(char, 0), SYNONYMOUS_WORD**2)
    return found


def _endings(slot: Slot) -> list[tuple[int, str]]:
    """The characters that can end the line and say what one of its columns does, best first."""
    old, shares = slot.old, dict[str, tuple[float, int]]()
    rhymed = {slot.chars[end - 1] for end in slot.frame.starts[1:]}
    for column in range(len(old)):
        for char, share in _kin_of(old, column).items():
            if char not in rhymed and len(old) - 1 not in slot.wrong(OPEN * (len(old) - 1) + char):
                worth = share * (1 if column == len(old) - 1 else 0.8)
                shares[char] = max(shares.get(char, (0, 0)), (worth, column))
    return [(shares[char][1], char) for char in sorted(shares, key=lambda c: -shares[c][0])]


def _restated_endings(slot: Slot) -> list[str]:
    """The line ending in a paraphrase of one of its words, with a gap to join the two."""
    old, last = slot.old, len(slot.old) - 1
    texts = {
        old[: last - 2] + OPEN + other
        for _, stop, other, _ in restatements(old)
        if len(other) == 2 and stop >= last >= 2
    }
    fitting = (text for text in texts if slot.wrong(text).isdisjoint((last - 1, last)))
    return sorted(fitting, key=lambda text: (loss(old, text), text))


def _bonuses(slot: Slot, text: str) -> dict[int, dict[str, float]]:
    """At each gap, for whatever says what the text has lost of the line."""
    nats: dict[str, float] = {}
    for column, char in enumerate(slot.old):
        if char not in text:
            for other, share in _kin_of(slot.old, column).items():
                nats[other] = max(nats.get(other, 0), BONUS * share)
    return {slot.span.start + c: nats for c, char in enumerate(text) if char == OPEN}
