"""The ways in which each stretch of a classical line may be put."""

import lzma
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.translation.classical.glossary import Target, glossary, names
from lianzi.translation.headings import romanise
from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN
from lianzi.translation.phrase_based.phrases import PhraseOptions

Tokens = tuple[str, ...]
"""Characters of modern Chinese, or English words."""

STORED = ("forward", "backward", "words_backward", "seen")
"""Logs of probabilities, and of one more than the times that the pair was seen."""
FEATURES = (*STORED, "once", "listed", "named", "kept", "filled", "straddles", "phrases", "length")
LONGEST_SOURCE, LONGEST_TARGET = 4, 8
STEP = 2
"""Logs are stored in halves."""

FILLERS: dict[Target, tuple[Tokens, Tokens]] = {
    "zh": (("在",), ("的", "了", "着")),
    "en": (("the", "a", "of", "in"), ()),
}
"""What the target language wants before or after a word, though the verse has none."""

_UNSEEN = (-2.0, -1.0, -3.0, 0.0)
_CAESURAS = {4: (2,), 5: (2,), 6: (2, 4), 7: (2, 4)}
"""By a line's length: the pauses that words seldom straddle."""


class Phrase(NamedTuple):
    tokens: Tokens
    stored: Sequence[float] = _UNSEEN
    filled: bool = False


def split_tokens(text: str, target: Target) -> Tokens:
    return tuple(text if target == "zh" else text.split())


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


class Phrasebook:
    def __init__(self, folder: Path, target: Target, vocabulary: Mapping[str, int]) -> None:
        rows = lzma.decompress(table_path(folder, target).read_bytes()).decode().splitlines()
        self._rows = dict(row.split("\t", 1) for row in rows)
        self._target: Target = target
        self._vocabulary = vocabulary
        self._listed = glossary() if target == "zh" else names()

    def options(self, line: str) -> tuple[PhraseOptions, list[Tokens]]:
        """For a folded line. Each name, and each other character, has an option of its own."""
        spans, texts, features = [], [], []
        joints = _inside_names(line)
        for start in range(len(line)):
            for end in range(start + 1, min(start + LONGEST_SOURCE, len(line)) + 1):
                if start in joints or end in joints:
                    continue
                source = line[start:end]
                listed = split_tokens(self._listed.get(source, ""), self._target)
                for tokens, stored, filled in self._phrases(source, listed):
                    is_listed = bool(listed) and tokens == listed
                    spans.append((start, end))
                    texts.append(tokens)
                    features.append(
                        [
                            *stored,
                            stored[-1] < 1,
                            is_listed * len(source),
                            is_listed and source in names(),
                            sum(char in tokens for char in source),
                            filled,
                            straddles(start, end, len(line)),
                            1,
                            len(tokens),
                        ]
                    )
        words = np.full((len(texts), LONGEST_TARGET), NOTHING)
        for row, tokens in zip(words, texts, strict=True):
            row[: len(tokens)] = [self._vocabulary.get(token, UNKNOWN) for token in tokens]
        starts, ends = np.array(spans).T
        return PhraseOptions(starts, ends, words, np.array(features, np.float32)), texts

    def _phrases(self, source: str, listed: Tokens) -> list[Phrase]:
        phrases = {phrase.tokens: phrase for phrase in self.learnt(source)}
        if listed:
            phrases.setdefault(listed, Phrase(listed[:LONGEST_TARGET]))
        if not phrases and len(source) == 1:
            return [Phrase((source if self._target == "zh" else romanise(source, ()),))]
        before, after = FILLERS[self._target]
        for tokens, stored, _ in list(phrases.values())[:2]:
            if 0 < len(tokens) < LONGEST_TARGET:
                for filled in [(x, *tokens) for x in before] + [(*tokens, x) for x in after]:
                    phrases.setdefault(filled, Phrase(filled, stored, filled=True))
        return list(phrases.values())

    def learnt(self, source: str) -> Iterator[Phrase]:
        """Likeliest first."""
        cells = self._rows[source].split("\t") if source in self._rows else []
        for text, numbers in zip(cells[::2], cells[1::2], strict=True):
            stored = [int(number) / STEP for number in numbers.split()]
            yield Phrase(split_tokens(text, self._target), stored)
