"""The ways in which each stretch of a classical line may be put."""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.translation.classical.glossary import (
    Target,
    Tokens,
    glossary,
    names,
    senses,
    split_tokens,
)
from lianzi.translation.classical.vocabulary import Language, inflections
from lianzi.translation.headings import romanise
from lianzi.translation.phrase_based.lexicon import NOTHING, Ids
from lianzi.translation.phrase_based.phrases import PhraseOptions

STORED = ("forward", "backward", "words_backward", "seen")
"""Logs of probabilities, and of one more than the times that the pair was seen."""
FEATURES = (
    *STORED,
    *("once", "listed", "listed_pair", "copied_pair", "named", "inflected", "kept"),
    *("dropped", "straddles", "phrases"),
)
LONGEST_SOURCE, LONGEST_TARGET = 4, 8
STEP = 2
"""Logs are stored in halves."""

_UNSEEN = (-0.5, -1.0, -2.0, 0.0)
_INFLECTED = 3
"""So many of a source's likeliest phrases are offered in the singular and the plural."""
_CAESURAS = {4: (2,), 5: (2,), 6: (2, 4), 7: (2, 4)}
"""By a line's length: the pauses that words seldom straddle."""


class Phrase(NamedTuple):
    tokens: Tokens
    stored: Sequence[float] = _UNSEEN
    listed: bool = False
    inflected: bool = False


def straddles(start: int, end: int, length: int) -> bool:
    """Whether a span of a line reaches one character past a pause, on either side."""
    return end - start > 1 and any(x in _CAESURAS.get(length, ()) for x in (start + 1, end - 1))


def _inside_names(line: str) -> set[int]:
    """The places between the characters of a name, which is never translated piecemeal."""
    joints: set[int] = set()
    for size in range(LONGEST_SOURCE, 1, -1):
        for start in range(len(line) - size + 1):
            end = start + size
            is_free = joints.isdisjoint(range(start, end + 1))
            by_chance = size == 2 and straddles(start, end, len(line))
            if line[start:end] in names() and is_free and not by_chance:
                joints.update(range(start + 1, end))
    return joints


def table_path(folder: Path, target: Target) -> Path:
    """A row has a source, then each translation and its STORED values, parted by tabs."""
    return folder / f"phrases.lzh-{target}.tsv.xz"


def padded(rows: Sequence[Sequence[int]]) -> Ids:
    """With NOTHING after the last id of each row."""
    width = max(1, *map(len, rows))
    return np.array([[*row, *[NOTHING] * (width - len(row))] for row in rows], np.int64)


class Phrasebook:
    def __init__(self, folder: Path, language: Language) -> None:
        self._language, self._target = language, language.target
        rows = lzma.decompress(table_path(folder, self._target).read_bytes()).decode().splitlines()
        self._rows = dict(row.split("\t", 1) for row in rows)

    def options(self, line: str) -> tuple[PhraseOptions, list[Tokens]]:
        """For a folded line. Each name, and each other character, has an option of its own."""
        spans, texts, features = [], [], []
        joints = _inside_names(line)
        for start in range(len(line)):
            for end in range(start + 1, min(start + LONGEST_SOURCE, len(line)) + 1):
                if start in joints or end in joints:
                    continue
                source = line[start:end]
                for tokens, stored, listed, inflected in self._phrases(source):
                    spans.append((start, end))
                    texts.append(tokens)
                    features.append(
                        [
                            *stored,
                            stored[-1] < 1,
                            listed and len(source) == 1,
                            listed and len(source) > 1 and tokens != tuple(source),
                            listed and len(source) > 1 and tokens == tuple(source),
                            listed and source in names(),
                            inflected,
                            sum(char in tokens for char in source),
                            not tokens,
                            straddles(start, end, len(line)),
                            1,
                        ]
                    )
        words = padded([self._language.ids(tokens) for tokens in texts])
        starts, ends = np.array(spans).T
        return PhraseOptions(starts, ends, words, np.array(features, np.float32)), texts

    def knows(self, source: str) -> bool:
        return source in self._rows or source in glossary()

    def _phrases(self, source: str) -> list[Phrase]:
        phrases = {phrase.tokens: phrase for phrase in self._learnt(source)}
        for sense in senses(source, self._target):
            phrases[sense] = phrases.get(sense, Phrase(sense))._replace(listed=True)
        if not phrases and len(source) == 1:
            return [Phrase((source if self._target == "zh" else romanise(source, ()),))]
        for rank, phrase in enumerate(list(phrases.values())):
            if self._target == "en" and (rank < _INFLECTED or phrase.listed):
                for tokens in self._other_forms(phrase.tokens):
                    phrases.setdefault(tokens, phrase._replace(tokens=tokens, inflected=True))
        return list(phrases.values())

    def _other_forms(self, tokens: Tokens) -> Iterator[Tokens]:
        """With an s more or less on the first word or the last, so that a verb can agree."""
        for i in {0, len(tokens) - 1} if tokens else ():
            for form in inflections(tokens[i], ["s"]):
                if form.islower() and form in self._language.index:
                    yield (*tokens[:i], form, *tokens[i + 1 :])

    def _learnt(self, source: str) -> Iterator[Phrase]:
        """Likeliest first."""
        cells = self._rows[source].split("\t") if source in self._rows else []
        for text, numbers in zip(cells[::2], cells[1::2], strict=True):
            stored = [int(number) / STEP for number in numbers.split()]
            yield Phrase(split_tokens(text, self._target), stored)
