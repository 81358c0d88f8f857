"""The words of a line, and the words that can stand for them. All text is folded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from itertools import accumulate, combinations, pairwise
from pathlib import Path
from typing import NamedTuple

from lianzi.prosody.glyphs import fold

DATA = Path(__file__).parent / "data"


def read_rows(name: str) -> list[str]:
    return [row for row in (DATA / name).read_text("utf-8").splitlines() if row[0] != "#"]


def _index(name: str) -> Mapping[str, frozenset[str]]:
    """From rows of words, the others that each word shares a row with."""
    others = defaultdict[str, set[str]](set)
    for group in (fold(row).split() for row in read_rows(name)):
        for word in group:
            others[word].update(group)
    return {word: frozenset(found - {word}) for word, found in others.items()}


_table = cache(_index)


def synonyms(word: str) -> frozenset[str]:
    """Of one character or two, whichever the word has."""
    return _table("synonyms.txt").get(word, frozenset())


def contraries(char: str) -> frozenset[str]:
    """The characters that would say something else in its place, such as 北 for 东."""
    return _table("contraries.txt").get(char, frozenset())


class Nearness(IntEnum):
    """How near a paraphrase comes, the nearest first."""

    SUBSTITUTE = 0
    """It was written down as a mend for this very phrase."""
    SAME = 1
    GIST = 2
    INFERRED = 3
    """It is listed the other way round, or for a phrase that differs by a synonym."""


@cache
def _paraphrases(closes: bool) -> Mapping[str, Mapping[str, Nearness]]:
    found = defaultdict[str, dict[str, Nearness]](dict)

    def link(phrases: list[str], others: list[str], nearness: Nearness) -> None:
        for own in (found[phrase] for phrase in phrases):
            own.update({other: min(nearness, own.get(other, nearness)) for other in others})

    for heads, others in (*_sides("substitutes.txt"), *(_sides("closings.txt") if closes else ())):
        link(heads, others, Nearness.SUBSTITUTE)
        link(heads, heads, Nearness.SAME)
        link([other for other in others if other[1:]], heads, Nearness.INFERRED)
    for heads, others in _sides("paraphrases.txt"):
        link(heads, heads, Nearness.SAME)
        link(heads, others, Nearness.GIST)
        # A word that keeps a gist may have many other senses, but a longer phrase has few.
        link([other for other in others if other[2:]], heads, Nearness.INFERRED)
    return dict(found)


def _sides(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's phrases before its > and after it."""
    for heads, _, others in (fold(row).partition(">") for row in read_rows(name)):
        yield heads.split(), others.split()


def paraphrases(phrase: str, closes: bool = False) -> Mapping[str, Nearness]:
    """Other ways to say it, of any length. There are more if it `closes` a line.

    Three characters also borrow those of the phrases that differ from them by a synonym.
    """
    table = _paraphrases(closes)
    alike = (
        phrase[:start] + word + phrase[stop:]
        for start, stop in ((0, 1), (2, 3), (0, 2), (1, 3))
        for word in sorted(synonyms(phrase[start:stop]))
        if len(phrase) == 3
    )
    borrowed = {
        other: Nearness.INFERRED
        for own in alike
        for other, nearness in table.get(own, {}).items()
        if nearness <= Nearness.SAME
    }
    found = borrowed | dict(table.get(phrase, {}))
    return {other: nearness for other, nearness in found.items() if other != phrase}


@cache
def _dictionary() -> frozenset[str]:
    rows = (row.split("\t") for row in read_rows("words.tsv"))
    listed = (first + second for first, seconds in rows for second in seconds)
    heads = (phrase for heads, _ in _sides("paraphrases.txt") for phrase in heads)
    return frozenset([*listed, *_table("synonyms.txt"), *heads])


def is_word(pair: str) -> bool:
    return len(pair) == 2 and (pair[0] == pair[1] or pair in _dictionary())


def segmentations(line: str) -> list[tuple[str, ...]]:
    """The line cut by its rhythm: in twos, with a last three as 2 + 1 or 1 + 2, likelier first.

    白日依山尽 gives (白日, 依山, 尽) and (白日, 依, 山尽).
    """
    body = len(line) - 3 * (len(line) % 2)
    if body < 0:
        return [(line,)]
    pairs, tail = tuple(line[i : i + 2] for i in range(0, body, 2)), line[body:]
    if not tail:
        return [pairs]
    cuts = [cut for cut, pair in ((1, tail[1:]), (2, tail[:2])) if is_word(pair)] or [2, 1]
    return [(*pairs, tail[:cut], tail[cut:]) for cut in cuts]


def words_of(line: str) -> Iterator[tuple[int, str]]:
    """The line's words of two characters, and where they start."""
    start = 0
    for unit in segmentations(line)[0]:
        if is_word(unit):
            yield start, unit
        start += len(unit)


def close_pairs(line: str) -> list[str]:
    """The neighbours that no pause parts: 白日依山尽 has 白日, 依山 and 山尽."""
    body = max(len(line) - 3 * (len(line) % 2), 0)
    return [line[i : i + 2] for i in (*range(0, body, 2), *range(body, len(line) - 1))]


class Restatement(NamedTuple):
    start: int
    stop: int
    other: str
    nearness: Nearness


@lru_cache(maxsize=256)
def restatements(line: str) -> tuple[Restatement, ...]:
    """The paraphrases of each run of the line's words, of its last two characters, and of each
    character that is no part of a word."""
    spans = {(max(len(line) - 2, 0), len(line))}
    for units in segmentations(line):
        cuts = list(accumulate(map(len, units), initial=0))
        loose = (span for span in pairwise(cuts) if not is_word(line[slice(*span)]))
        spans.update(combinations(cuts, 2), ((i, i + 1) for span in loose for i in range(*span)))
    return tuple(
        Restatement(start, stop, other, nearness)
        for start, stop in sorted(spans)
        for other, nearness in paraphrases(line[start:stop], stop == len(line)).items()
    )
