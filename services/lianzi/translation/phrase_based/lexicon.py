"""A language's words, with how common each is and where it lies in a space shared by all three."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import Stemmer
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from lianzi.translation.phrase_based.clauses import PAUSE, STOP, SourceClause, split_clauses
from lianzi.translation.types import ModelLanguage

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

DIMENSIONS = 96
NOTHING, UNKNOWN = 0, 1
RESERVED = ("<nothing>", "<unknown>", PAUSE, STOP)
_RARE = np.log(3e-5)
_UNRELATED, _SAME = 0.35, 0.7
_SYNONYM = 0.65


class Lexicon:
    """`spellings` start with RESERVED and go on from the commonest word, each in its usual case."""

    def __init__(
        self, language: ModelLanguage, spellings: Sequence[str], commonness: Floats, vectors: Floats
    ) -> None:
        self.language: ModelLanguage = language
        self.spellings = spellings
        self.commonness = commonness
        """The log of each word's share of running text."""
        self.vectors = vectors
        self.index = {spelling.lower(): i for i, spelling in enumerate(spellings)}

    @classmethod
    def load(cls, folder: Path, language: ModelLanguage) -> "Lexicon":
        with np.load(folder / f"lexicon.{language}.npz") as stored:
            spellings = stored["spellings"].tobytes().decode().split("\n")
            commonness, vectors = (stored[k].astype(np.float32) for k in ("commonness", "vectors"))
        return cls(language, spellings, commonness, unit(vectors))

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / f"lexicon.{self.language}.npz",
            spellings=np.frombuffer("\n".join(self.spellings).encode(), np.uint8),
            commonness=self.commonness.astype(np.float16),
            vectors=np.rint(unit(self.vectors) * 32).astype(np.int8),
        )

    def __len__(self) -> int:
        return len(self.spellings)

    def clauses(self, text: str) -> list[SourceClause]:
        return split_clauses(text, self.language, self._segment)

    def ids(self, keys: Iterable[str]) -> Ids:
        return np.array([self.index.get(key, UNKNOWN) for key in keys], np.int64)

    def relatives(self, key: str) -> list[int]:
        """The words that share a stem with this one, commonest first."""
        return self._families.get(self._stems([key])[0], [])

    def neighbours(self, word: int) -> list[int]:
        """Words of much the same meaning, nearest first."""
        cosines = self.vectors @ self.vectors[word]
        near = np.flatnonzero(cosines > _SYNONYM)
        return [i for i in near[np.argsort(-cosines[near])].tolist() if i != word]

    @cached_property
    def weights(self) -> Floats:
        """How much of a sentence's meaning a word carries: little for "the", 1 for a rare word."""
        weights: Floats = np.clip(self.commonness / _RARE, 0, 1).astype(np.float32) ** 3
        weights[: len(RESERVED)] = 0
        return weights

    @cached_property
    def _families(self) -> dict[str, list[int]]:
        families: dict[str, list[int]] = {}
        for i, stem in enumerate(self._stems(list(self.index))):
            families.setdefault(stem, []).append(i)
        return families

    def _stems(self, keys: list[str]) -> list[str]:
        if self.language == "zh":
            return keys
        if self.language == "en":
            keys = [key[:-2] if key.endswith(("eth", "est")) and key[5:] else key for key in keys]
        # A stemmer has state, so threads cannot share one.
        stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(keys)
        return stems

    @cached_property
    def _segmenter(self) -> SentencePieceProcessor:
        """A unigram model of our words, which cuts a run of characters in its likeliest way."""
        model = ModelProto(normalizer_spec={"add_dummy_prefix": False})
        for spelling, score in zip(self.spellings, self.commonness.tolist(), strict=True):
            model.pieces.add(piece=spelling, score=score)
        model.pieces[UNKNOWN].type = ModelProto.SentencePiece.UNKNOWN
        return SentencePieceProcessor(model_proto=model.SerializeToString())

    def _segment(self, run: str) -> list[tuple[int, int]]:
        words = self._segmenter.encode(run, out_type=str)
        return list(pairwise(accumulate(map(len, words), initial=0)))


def match(cosines: Floats) -> Floats:
    """From 0 for unrelated words to 1 for a word and its translation."""
    return np.clip((cosines - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled
