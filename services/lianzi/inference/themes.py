"""Which characters the corpus keeps in one poem, though not in one couplet."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from lianzi.inference.vocabulary import Floats, Vocabulary


class Themes:
    """The product of two characters' vectors is the log of how much oftener than by chance they
    stand in neighbouring couplets."""

    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        self._vectors: Floats = np.load(path).astype(np.float32)
        self._vocabulary = vocabulary
        self.vector = lru_cache(maxsize=4096)(self._vector)

    def _vector(self, text: str) -> Floats:
        """A gap, like any character that the model lacks, counts for nothing."""
        total: Floats = self._vectors[self._vocabulary.encode(text)].sum(axis=0)
        return total

    def coherence(self, poems: Sequence[Sequence[str]], subject: str = "") -> Floats:
        """For each poem, given as its couplets, how far each goes with the subject and with
        those before it, in nats."""
        vectors = np.array([[self.vector(part) for part in (subject, *poem)] for poem in poems])
        before = vectors.cumsum(axis=1)[:, :-1]
        before /= np.arange(1, vectors.shape[1], dtype=np.float32)[:, None]
        nats: Floats = np.einsum("pcd,pcd->p", vectors[:, 1:], before)
        return nats
