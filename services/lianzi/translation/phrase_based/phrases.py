"""The ways in which each stretch of a clause may be translated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN, Floats, Ids, Lexicon, match
from lianzi.translation.types import ModelLanguage

SOURCE_WORDS, TARGET_WORDS = 3, 4
STORED = ("forward", "backward", "words_forward", "words_backward", "alike", "seldom", "listed")
FEATURES = (*STORED, "borrowed", "filled", "lost", "added", "phrases", "length", "dropped")

_STEP = 8
_ENOUGH = 4
_FILLERS: dict[ModelLanguage, tuple[str, str]] = {
    "en": ("the of to is", ""),
    "zh": ("", "的 了 着"),
    "pt": ("o a de", ""),
}
"""Words that the target language wants before or after a word, though the source has none."""


def packed(words: Ids) -> Ids:
    """One number for each row of word ids."""
    keys: Ids = words @ (1 << 16 * np.arange(words.shape[-1])[::-1])
    return keys


@dataclass(frozen=True)
class PhraseOptions:
    """A row for each option. An option whose first word is UNKNOWN copies the source's word."""

    starts: Ids
    ends: Ids
    words: Ids
    features: Floats

    @property
    def places(self) -> Ids:
        """Those of each option's source words, and then -1."""
        places = self.starts[:, None] + np.arange((self.ends - self.starts).max())
        return np.where(places < self.ends[:, None], places, -1)


@dataclass(frozen=True)
class PhraseTable:
    """Rows sorted by source, likeliest first, with NOTHING after the last word of a phrase."""

    keys: Ids
    targets: Ids
    features: Floats

    @classmethod
    def load(cls, folder: Path, source: ModelLanguage, target: ModelLanguage) -> "PhraseTable":
        with np.load(folder / f"phrases.{source}-{target}.npz") as stored:
            features = stored["features"].T.astype(np.float16) / _STEP
            return cls(np.cumsum(stored["gaps"]), stored["targets"].T.copy(), features.copy())

    def save(self, folder: Path, source: ModelLanguage, target: ModelLanguage) -> None:
        np.savez_compressed(
            folder / f"phrases.{source}-{target}.npz",
            gaps=np.diff(self.keys, prepend=0),
            targets=self.targets.T.astype(np.uint16, order="C"),
            features=np.rint(self.features.T * _STEP).clip(-127, 127).astype(np.int8, order="C"),
        )

    def find(self, words: list[int]) -> range:
        key = packed(np.array(words + [NOTHING] * (SOURCE_WORDS - len(words))))
        return range(*self.keys.searchsorted([key, key + 1]))


class Phrasebook:
    def __init__(self, table: PhraseTable, source: Lexicon, target: Lexicon) -> None:
        self._table, self._source, self._target = table, source, target
        self._before, self._after = (target.ids(x.split()) for x in _FILLERS[target.language])

    def options(self, keys: list[str], names: list[bool]) -> PhraseOptions:
        """Every word has at least one option that covers it alone."""
        ids = self._source.ids(keys).tolist()
        spans, parts = [], []
        for start, key in enumerate(keys):
            spans.append((start, start + 1))
            parts.append(self._for_word(key, ids[start], names[start]))
            for end in range(start + 2, min(start + SOURCE_WORDS, len(keys)) + 1):
                if rows := self._table.find(ids[start:end]):
                    spans.append((start, end))
                    parts.append(self._rows(list(rows)))
        starts, ends = np.repeat(spans, [len(words) for words, _ in parts], axis=0).T
        words, features = (np.concatenate(column) for column in zip(*parts, strict=True))
        lengths = (words != NOTHING).sum(axis=1)
        features[:, -3:] = np.stack([np.ones_like(lengths), lengths, lengths == 0], axis=1)
        options = PhraseOptions(starts, ends, words, features)
        features[:, -5:-3] = self._unmatched(np.array(ids), options)
        return options

    def _unmatched(self, ids: Ids, options: PhraseOptions) -> Floats:
        """[option, 2]: how much meaning it loses, and how much it adds."""
        given, written = np.append(ids, NOTHING)[options.places], options.words
        source, target = self._source, self._target
        matches = match(source.vectors[given] @ target.vectors[written].transpose(0, 2, 1))
        lost = (1 - matches.max(axis=2)) * source.weights[given]
        added = (1 - matches.max(axis=1)) * target.weights[written]
        return np.stack([lost.sum(axis=1), added.sum(axis=1)], axis=1)

    def _rows(self, rows: list[int]) -> tuple[Ids, Floats]:
        features = np.zeros((len(rows), len(FEATURES)), np.float32)
        features[:, : len(STORED)] = self._table.features[rows]
        return self._table.targets[rows].astype(np.int64), features

    def _for_word(self, key: str, word: int, is_name: bool) -> tuple[Ids, Floats]:
        rows = list(self._table.find([word]))
        own = len(rows)
        if own < _ENOUGH and not is_name:
            for relative in [i for i in self._source.relatives(key) if i != word][:3]:
                rows += self._table.find([relative])[:_ENOUGH]
        if not rows and not is_name and word != UNKNOWN:
            for neighbour in self._source.neighbours(word)[:6]:
                rows += self._table.find([neighbour])[:2]
        if not rows:
            copy = np.array([[UNKNOWN] + [NOTHING] * (TARGET_WORDS - 1)])
            return copy, np.zeros((1, len(FEATURES)), np.float32)
        words, features = self._rows(rows)
        features[own:, FEATURES.index("borrowed")] = 1
        if self._source.weights[word] < 0.2 and word != UNKNOWN:
            return words, features
        single = np.flatnonzero((words[:, 0] != NOTHING) & (words[:, 1] == NOTHING))[:2]
        fillings = [
            (row, [*pair] + [NOTHING] * (TARGET_WORDS - 2))
            for row, head in zip(single, words[single, 0], strict=True)
            for pair in [(x, head) for x in self._before] + [(head, x) for x in self._after]
        ]
        filled = features[[row for row, _ in fillings]]
        filled[:, FEATURES.index("filled")] = 1
        return np.vstack([words, *(row for _, row in fillings)]), np.vstack([features, filled])
