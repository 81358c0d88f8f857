"""The ways in which each stretch of a clause may be translated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN, Floats, Ids, Lexicon, match
from lianzi.translation.types import ModelLanguage

SOURCE_WORDS, TARGET_WORDS = 3, 4
STORED = (
    *("forward", "in_verse", "backward", "words_forward", "words_backward"),
    *("alike", "seldom", "listed", "sensed"),
)
"""Logs of probabilities, where `in_verse` is what verse adds to `forward`; then how alike the two
sides' vectors are, how seldom the pair was seen, and whether a dictionary or the senses list it."""
FEATURES = (
    *STORED,
    *("borrowed", "inflected", "filled", "lost", "added", "phrases", "length", "dropped"),
)

_STEP = 2
"""Features are stored in halves."""
_ENOUGH = 4
_SAME_WORD, _MOST_FORMS = 0.7, 4
_REMEMBERED = 4096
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

    def find(self, words: Sequence[int]) -> range:
        key = sum(word << 16 * (SOURCE_WORDS - 1 - i) for i, word in enumerate(words))
        return range(self.keys.searchsorted(key), self.keys.searchsorted(key + 1))


class Phrasebook:
    def __init__(self, table: PhraseTable, source: Lexicon, target: Lexicon) -> None:
        self._table, self._source, self._target = table, source, target
        self._before, self._after = (target.ids(x.split()) for x in _FILLERS[target.language])
        self._options = lru_cache(_REMEMBERED)(self._for_phrase)

    def options(self, keys: list[str], names: list[bool]) -> PhraseOptions:
        """Every word has at least one option that covers it alone."""
        ids = self._source.ids(keys).tolist()
        spans, parts = [], []
        for start in range(len(keys)):
            for end in range(start + 1, min(start + SOURCE_WORDS, len(keys)) + 1):
                if end == start + 1 or self._table.find(ids[start:end]):
                    spans.append((start, end))
                    parts.append(self._options(tuple(keys[start:end]), names[start]))
        starts, ends = np.repeat(spans, [len(words) for words, _ in parts], axis=0).T
        words, features = (np.concatenate(column) for column in zip(*parts, strict=True))
        return PhraseOptions(starts, ends, words, features)

    def _for_phrase(self, keys: tuple[str, ...], is_name: bool) -> tuple[Ids, Floats]:
        source, target, ids = self._source, self._target, self._source.ids(keys)
        if len(keys) == 1:
            words, features = self._for_word(keys[0], int(ids[0]), is_name)
        else:
            words, features = self._rows(list(self._table.find(ids.tolist())))
        matches = match(target.vectors[words] @ source.vectors[ids].T)
        lost = (1 - matches.max(axis=1)) @ source.weights[ids]
        added = ((1 - matches.max(axis=2)) * target.weights[words]).sum(axis=1)
        lengths = (words != NOTHING).sum(axis=1)
        features[:, -5:] = np.transpose([lost, added, np.ones_like(lost), lengths, lengths == 0])
        return words, features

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
        singles = np.flatnonzero((words[:, 0] != NOTHING) & (words[:, 1] == NOTHING))
        made = [
            (row, *variant)
            for row in singles[:2]
            for variant in self._variants(words[row, 0], words[singles, 0])
        ]
        more_words, more = words[[row for row, *_ in made]], features[[row for row, *_ in made]]
        for i, (_, kind, pair) in enumerate(made):
            more_words[i, :2], more[i, FEATURES.index(kind)] = pair, 1
        return np.vstack([words, more_words]), np.vstack([features, more])

    def _variants(self, word: int, offered: Ids) -> Iterator[tuple[str, tuple[int, int]]]:
        """A word with a filler beside it, and those of its other forms that are not on offer."""
        target = self._target
        yield from (("filled", (filler, word)) for filler in self._before)
        yield from (("filled", (word, filler)) for filler in self._after)
        forms = [
            form
            for form in target.relatives(target.spellings[word].lower())
            if form not in offered and target.vectors[form] @ target.vectors[word] > _SAME_WORD
        ]
        yield from (("inflected", (form, NOTHING)) for form in forms[:_MOST_FORMS])
