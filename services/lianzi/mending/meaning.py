"""How much of a line's sense a rewording loses. All text is folded."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.mending.words import (
    DATA,
    Nearness,
    Restatement,
    contraries,
    is_word,
    restatements,
    synonyms,
    words_of,
)

SYNONYM, SYNONYMOUS_WORD, MOST_ALIKE = 0.8, 0.88, 0.7
"""How much of a character is kept by a listed synonym, by one of its word, and by any other."""
_UNRELATED, _CLOSE = 0.25, 0.7
"""The cosines of characters that share no meaning, and of those that share most."""
_ALIKE = 0.4
_OF_THE_WORD = 0.4
"""This much of a character's sense lasts only if the other half of its word does."""
_ADDED = 0.45
"""What is put in counts this much against what is left out."""
_CONTRARY, _NEGATION, _SPLIT_WORD, _MOVED = 1.5, 2.0, 0.5, 0.06
_PARAPHRASE = dict(zip(Nearness, (0.2, 0.3, 0.75, 0.7), strict=True))
_MOST_PARAPHRASES = 3
_OTHER_NUMBER = 2.0
_NUMBER = re.compile("[一二三四五六七八九]?[十廿卅][一二三四五六七八九]?|[二三四五六七八九]")
_GOVERNING = frozenset("爱喜忘向到得见有是在问看望想知如似与为把听闻怕忆念盼愿恨对同从比送随伴待")
"""Verbs and prepositions that say something else if another word follows them."""
_GLOOMY = re.compile("[愁悲哀泪恨怨苦死亡病孤残衰凄伤寂荒枯凋坟墓鬼]|无聊|纸钱|黄泉|断肠|不欢")
_NEGATIONS = frozenset("不无未非莫没勿难休")
_LIGHT = frozenset(
    "的了着也又还更亦都皆尽正在是有一自已却便就且犹仍总最真很得中里上间处时来去把将与和之"
)
_LIGHT_WEIGHT = 0.55

Floats = NDArray[np.float32]


@cache
def _vectors() -> tuple[str, Mapping[str, int], Floats]:
    """The characters, their rows, and unit vectors with a last row of zeros for any other."""
    with np.load(DATA / "meanings.npz") as table:
        chars, vectors = str(table["chars"]), table["vectors"].astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return chars, {char: i for i, char in enumerate(chars)}, np.pad(vectors, ((0, 1), (0, 0)))


@lru_cache(maxsize=4096)
def kin(char: str) -> Mapping[str, float]:
    """The characters that keep some of this one's meaning, and how much, up to 1 for itself."""
    chars, rows, vectors = _vectors()
    cosines = vectors @ vectors[rows.get(char, -1)]
    shares = MOST_ALIKE * np.minimum((cosines - _UNRELATED) / (_CLOSE - _UNRELATED), 1)
    found = {chars[i]: float(shares[i]) for i in np.flatnonzero(shares > 0.05)}
    for other in contraries(char):
        found.pop(other, None)
    return found | dict.fromkeys(sorted(synonyms(char)), SYNONYM) | {char: 1.0}


def _missing(line: str, kept: list[float]) -> float:
    """The weight of what a line does not share, given how much of each character it does."""
    kept = kept.copy()
    for start, _ in words_of(line):
        pair = kept[start : start + 2]
        kept[start : start + 2] = [own + _OF_THE_WORD * (min(pair) - own) for own in pair]
    weights = (_LIGHT_WEIGHT if char in _LIGHT else 1 for char in line)
    return sum(weight * (1 - own) for weight, own in zip(weights, kept, strict=True))


def torn_words(old: str, new: str) -> int:
    """How many words gave way to something like them that is no word, as 天明 might to 空华."""
    return sum(
        word not in new
        and (pair := new[start : start + 2]) not in old
        and not is_word(pair)
        and any(kin(ours).get(theirs, 0) > _ALIKE for ours, theirs in zip(word, pair, strict=True))
        for start, word in words_of(old)
    )


class Account(NamedTuple):
    """How a rewording is best explained: by listed paraphrases, and then character by character."""

    loss: float
    restated: str
    """The old line with those paraphrases in it."""
    paraphrases: tuple[Restatement, ...]
    kept: list[float]
    """How much the new line keeps of each character of the restated one."""
    given: list[float]
    """How much the restated line has of each character of the new one."""
    contraries: int
    negation: bool
    split_words: int


def loss(old: str, new: str) -> float:
    """In characters' worth of meaning: 0 for the same line, and about 1.5 for each that is
    replaced by an unrelated one. Order counts for little, and saying the contrary for much."""
    return account(old, new).loss


@lru_cache(maxsize=4096)
def account(old: str, new: str) -> Account:
    """The least loss, with any few of the old line's phrases first said as in the new."""
    used = [
        own
        for own in restatements(old)
        if own.other in new and own.other not in old and old[own.start : own.stop] not in new
    ]
    choices = (
        choice
        for size in range(_MOST_PARAPHRASES + 1)
        for choice in combinations(used, size)
        if all(a.stop <= b.start and a.other != b.other for a, b in pairwise(choice))
    )
    return min((_account(old, new, choice) for choice in choices), key=lambda own: own.loss)


def distance(line: str, paraphrase: Restatement) -> float:
    """What a paraphrase would lose of the line's phrase if it were not listed."""
    return _account(line[paraphrase.start : paraphrase.stop], paraphrase.other, ()).loss


def _account(draft: str, new: str, paraphrases: tuple[Restatement, ...]) -> Account:
    old = draft
    for start, stop, other, _ in reversed(paraphrases):
        old = old[:start] + other + old[stop:]
    alike = [[shares.get(char, 0.0) for char in new] for shares in map(kin, old)]
    split = 0
    for i in range(len(old) - 1):
        others = synonyms(old[i : i + 2])
        for j in (j for j in range(len(new) - 1) if new[j : j + 2] in others):
            for k in (0, 1):
                alike[i + k][j + k] = max(alike[i + k][j + k], SYNONYMOUS_WORD)
    for _, word in words_of(old):
        is_said = word in new or any(other in new for other in synonyms(word))
        split += not is_said and set(word) <= set(new)
    kept, given = [max(row) for row in alike], [max(column) for column in zip(*alike, strict=True)]
    gone = [char for char, own in zip(old, kept, strict=True) if own < SYNONYM]
    added = {char for char, own in zip(new, given, strict=True) if own < SYNONYM}
    contrary = sum(not added.isdisjoint(contraries(char)) for char in gone)
    negation = _NEGATIONS.isdisjoint(gone) != _NEGATIONS.isdisjoint(added)
    moved = sum(char in new and new[i : i + 1] != char for i, char in enumerate(old))
    lost = (
        sum(_PARAPHRASE[own.nearness] for own in paraphrases)
        + _missing(old, kept)
        + _ADDED * _missing(new, given)
        + _CONTRARY * contrary
        + _NEGATION * negation
        + _SPLIT_WORD * split
        + _MOVED * moved
        + _OTHER_NUMBER * changes_number(old, new)
    )
    return Account(lost, old, paraphrases, kept, given, contrary, negation, split)


def changes_number(old: str, new: str) -> bool:
    """Whether it counts otherwise, as 十三 for 三十. A round 百, 千 or 万 counts nothing."""
    counts = set(_NUMBER.findall(old))
    return bool(counts and set(_NUMBER.findall(new)) - counts)


def stranded(old: str, new: str) -> int:
    """How many verbs and prepositions were parted from their objects, as 只爱青山 in 青山只爱."""
    count = 0
    for i, char in enumerate(old[:-1]):
        if char in _GOVERNING and (j := new.find(char)) >= 0:
            before, after = new[:j], new[j + 1 :]
            count += any(c in before and c not in after + old[:i] for c in old[i + 1 : i + 3])
    return count


def darkens(old: str, new: str) -> bool:
    """Whether it brings a word of sorrow into a line that had none."""
    return bool(_GLOOMY.search(new) and not _GLOOMY.search(old))


def disorder(old: str, new: str) -> int:
    """Into how many more runs than one the characters that are kept have been shuffled."""
    places = [old.index(char) for char in new if old.count(char) == 1]
    return sum(a > b for a, b in pairwise(places))
