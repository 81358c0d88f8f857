"""The rewordings of a faulty line that tables give: its words reordered, their synonyms and
paraphrases, and the endings of other verse."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice, pairwise, permutations, product

import numpy as np

from lianzi.mending.meaning import kin, loss
from lianzi.mending.slot import Slot
from lianzi.mending.usage import ENDING, endings, is_attested, is_plain
from lianzi.mending.words import is_word, paraphrases, restatements, segmentations, synonyms
from lianzi.prosody.templates.template import OPEN

_MOST_UNITS = 4
"""A longer line has only runs of this many words reordered."""
_CHOICES = {1: 40, 2: 6, 3: 4}
"""For so many faulty words in a line, how many substitutes each is given."""
_HEADS, _ENDINGS_READ, _ENDINGS = 10, 200, 8


def reorderings(line: str) -> Iterator[tuple[str, ...]]:
    """The line's words as they stand and in every other order, and with one word turned round."""
    for units in segmentations(line):
        for start in range(max(len(units) - _MOST_UNITS, 0) + 1):
            stop = start + _MOST_UNITS
            for run in permutations(units[start:stop]):
                yield *units[:start], *run, *units[stop:]
        for i, unit in enumerate(units):
            yield *units[:i], unit[::-1], *units[i + 1 :]


def from_tables(slot: Slot) -> set[str]:
    """All that fit the form."""
    texts = {*_with_synonyms(slot), *_with_paraphrases(slot), *_with_endings(slot)}
    return {text for text in texts if not slot.wrong(text)}


@lru_cache(maxsize=1024)
def _substitutes(unit: str, closes: bool) -> list[str]:
    """Of the same length, the nearest in meaning first."""
    listed = (*synonyms(unit), *paraphrases(unit, closes))
    found = {other for other in listed if len(other) == len(unit)}
    for i, char in enumerate(unit):
        others = (*synonyms(char), *(() if is_word(unit) else paraphrases(char)))
        halves = (unit[:i] + other + unit[i + 1 :] for other in others if len(other) == 1)
        found.update(filter(is_plain, halves))
    return sorted(found, key=lambda other: (loss(unit, other), other))


def _fitting(slot: Slot, unit: str, start: int) -> Iterator[str]:
    """The substitutes for a word that can stand at this column."""
    for other in _substitutes(unit, start + len(unit) == len(slot.old)):
        text = (OPEN * start + other).ljust(len(slot.old), OPEN)
        if slot.wrong(text).isdisjoint(range(start, start + len(unit))):
            yield other


def _keeps_rhythm(units: tuple[str, ...]) -> bool:
    """Whether no word straddles a pause."""
    size = sum(map(len, units))
    return set(range(0, size - 2, 2)) <= set(accumulate(map(len, units), initial=0))


def _with_synonyms(slot: Slot) -> Iterator[str]:
    """The reorderings with up to two words replaced, and the line itself with three."""
    for units in filter(_keeps_rhythm, dict.fromkeys(reorderings(slot.old))):
        text = "".join(units)
        spans = list(pairwise(accumulate(map(len, units), initial=0)))
        for faulty in {
            tuple(start for start, stop in spans if not wrong.isdisjoint(range(start, stop)))
            for wrong in slot.wrongs(text)
        }:
            if len(faulty) <= 2 + (text == slot.old):
                choices = (
                    islice(_fitting(slot, unit, start), _CHOICES[len(faulty)])
                    if start in faulty
                    else [unit]
                    for unit, (start, _) in zip(units, spans, strict=True)
                )
                yield from map("".join, product(*choices))


def _with_paraphrases(slot: Slot) -> Iterator[str]:
    """A phrase said otherwise in its place, and a word of the ending grown to be all of it."""
    old = slot.old
    for start, stop, other, _ in restatements(old):
        if len(other) == stop - start:
            yield old[:start] + other + old[stop:]
    if len(old) > ENDING and len(old) % 2:
        tails = {
            other
            for start, _, other, _ in restatements(old)
            if len(other) == ENDING and start >= len(old) - ENDING
        }
        size = len(old) - ENDING
        tails.update(
            old[size:start] + other + old[stop:]
            for start, stop, other, _ in restatements(old)
            if len(other) == stop - start and start >= size
        )
        fronts = (head for head, rest in heads(slot) if rest == old[size:])
        yield from map("".join, product(fronts, tails))


def heads(slot: Slot) -> list[tuple[str, str]]:
    """What can stand before the ending, made of the line's words, and what it leaves unsaid."""
    old, size = slot.old, len(slot.old) - ENDING
    found: dict[str, tuple[float, str]] = {}

    def offer(head: str, said: str, rest: str) -> None:
        if slot.wrong(head + OPEN * ENDING).isdisjoint(range(size)):
            found[head] = loss(said, head) + (said != old[:size]) / 2, rest

    for units in segmentations(old):
        pairs = [i for i, unit in enumerate(units) if len(unit) == 2 and is_attested(unit)]
        pairs = sorted({*pairs, *range(size // 2)})
        for order in permutations(pairs, size // 2) if len(pairs) <= _MOST_UNITS else ():
            rest = "".join(unit for i, unit in enumerate(units) if i not in order)
            choices = (
                [units[i], *islice(_fitting(slot, units[i], 2 * place), 3)]
                for place, i in enumerate(order)
            )
            for words in product(*choices):
                offer("".join(words), "".join(units[i] for i in order), rest)
    for start, stop, other, _ in restatements(old):
        if (start, stop, len(other)) == (0, size, size):
            offer(other, old[:size], old[size:])
    offer(old[:size], old[:size], old[size:])
    nearest = sorted(found, key=lambda head: (found[head], head))[:_HEADS]
    return [(head, found[head][1]) for head in nearest]


def _with_endings(slot: Slot) -> Iterator[str]:
    """Each head, with the endings of other verse that come nearest to saying the rest."""
    size, table = len(slot.old) - ENDING, endings()
    if size <= 0 or size % 2:
        return
    blank = OPEN * (size + 2)
    rows = np.flatnonzero(table.where(-1, lambda char: size + 2 not in slot.wrong(blank + char)))
    nearest: dict[str, list[str]] = {}
    for head, rest in heads(slot):
        if rest not in nearest:
            said = sum(table.best_shares(rows, _sayings(rest, i)) for i in range(len(rest)))
            order = np.argsort(-np.asarray(said), kind="stable")[:_ENDINGS_READ]
            nearest[rest] = [table.texts[row] for row in rows[order]]
        texts = (head + ending for ending in nearest[rest])
        yield from islice((text for text in texts if not slot.wrong(text)), _ENDINGS)


def _sayings(text: str, column: int) -> dict[str, float]:
    """The characters that say what a column does, alone or in a substitute for its word."""
    found = dict(kin(text[column]))
    for start in range(max(column - 1, 0), column + 1):
        if is_word(word := text[start : start + 2]):
            for other in _substitutes(word, start + 2 == len(text)):
                found[other[column - start]] = max(found.get(other[column - start], 0), 0.75)
    return found
