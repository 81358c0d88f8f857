"""The reader's last layers, which score a word from its source word and the two words before it.

They are trained to need no softmax, so the search can afford them for every word that it tries
(Devlin and others, "Fast and Robust Neural Network Joint Models", 2014).
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.phrase_based.beam import FIXED_POINT, JointTables
from lianzi.translation.phrase_based.lexicon import Floats, Ids
from lianzi.translation.types import ModelLanguage

_STEPS = {"written": 12, "history": 64, "classes": 24, "biases": 24}
"""Each array is stored in whole multiples of 1 / step."""


def fixed_point(values: Floats) -> NDArray[np.int32]:
    return np.rint(values * FIXED_POINT).astype(np.int32, order="C")


@dataclass(frozen=True)
class JointModel:
    written: Floats
    """[class, dimension]"""
    history: Floats
    """[hidden, 2 * dimension]"""
    classes: Floats
    """[class, hidden]"""
    biases: Floats

    @classmethod
    def load(cls, folder: Path, source: ModelLanguage, target: ModelLanguage) -> "JointModel":
        with np.load(folder / f"joint.{source}-{target}.npz") as stored:
            return cls(*(stored[name].astype(np.float32) / step for name, step in _STEPS.items()))

    def save(self, folder: Path, source: ModelLanguage, target: ModelLanguage) -> None:
        arrays = {
            name: np.rint(getattr(self, name) * step).clip(-127, 127).astype(np.int8)
            for name, step in _STEPS.items()
        }
        np.savez_compressed(folder / f"joint.{source}-{target}.npz", allow_pickle=False, **arrays)

    def chances(self, foreseen: Floats) -> Floats:
        """[word, class]: what each source word becomes, whatever stands before that."""
        odds = np.exp(foreseen @ self.classes.T + self.biases)
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def score(self, states: Floats, classes: Ids) -> Floats:
        """[word, source word]: the log probability of each class after the first two."""
        history = np.hstack([self.written[classes[:-2]], self.written[classes[1:-1]]])
        hidden = np.maximum(states + (history @ self.history.T)[:, None], 0)
        logits = np.einsum("wsh,wh->ws", hidden, self.classes[classes[2:]])
        logs: Floats = np.minimum(logits + self.biases[classes[2:], None], 0)
        return logs

    def tables(self, word_classes: Ids) -> JointTables:
        first, second = (fixed_point(self.written @ x.T) for x in np.hsplit(self.history, 2))
        biases = self.biases.astype(np.float64)
        return JointTables(word_classes, first, second, fixed_point(self.classes), biases)
