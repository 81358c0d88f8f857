"""The words of a line, and the words that can stand for them. All text is folded."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import accumulate, combinations
from pathlib import Path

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


@cache
def _paraphrases() -> Mapping[str, Mapping[str, bool]]:
    found = defaultdict[str, dict[str, bool]](dict)
    for row in read_rows("paraphrases.txt"):
        close, loose = (part.split() for part in fold(row).partition(">")[::2])
        for phrase in close:
            found[phrase] = dict.fromkeys(loose, False) | found[phrase] | dict.fromkeys(close, True)
        # A word that keeps a gist may have many other senses, but a longer phrase has few.
        for phrase in (phrase for phrase in loose if len(phrase) > 2):
            found[phrase] = dict.fromkeys(close, False) | found[phrase]
    return dict(found)


def paraphrases(phrase: str) -> Mapping[str, bool]:
    """Other ways to say it, of any length, and whether each says the same or only its gist.

    Three characters that are not listed borrow those of phrases that differ by a synonym.
    """
    table = _paraphrases()
    if phrase in table or len(phrase) != 3:
        return {other: close for other, close in table.get(phrase, {}).items() if other != phrase}
    alike = (
        phrase[:start] + word + phrase[stop:]
        for start, stop in ((0, 1), (2, 3), (0, 2), (1, 3))
        for word in sorted(synonyms(phrase[start:stop]))
    )
    return {other: False for own in alike for other, close in table.get(own, {}).items() if close}


@cache
def _dictionary() -> frozenset[str]:
    rows = (row.split("\t") for row in read_rows("words.tsv"))
    listed = (first + second for first, seconds in rows for second in seconds)
    return frozenset([*listed, *_table("synonyms.txt"), *_paraphrases()])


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


@lru_cache(maxsize=256)
def restatements(line: str) -> tuple[tuple[int, int, str, bool], ...]:
    """Where a run of the line's words starts and stops, a paraphrase, and whether it is close."""
    spans = {
        span
        for units in segmentations(line)
        for span in combinations(accumulate(map(len, units), initial=0), 2)
    }
    return tuple(
        (start, stop, other, is_close)
        for start, stop in sorted(spans)
        for other, is_close in paraphrases(line[start:stop]).items()
    )
