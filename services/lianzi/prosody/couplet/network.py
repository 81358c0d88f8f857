"""The network behind `parallelism`. training/couplets/parallelism.py learns its weights.

Each character is read with its neighbours, so 白 is one thing in 白云 and another in 李白. Facing
characters are then compared.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lianzi.prosody.tables import DATA

Floats = NDArray[np.float32]

WEIGHTS = DATA / "parallelism.npz"
EDGE, GAP, UNKNOWN = range(3)
"""The rows for what is beyond a line's ends, for □, and for any character that has none."""
_ZERO = np.float32(0)


class Network:
    def __init__(self) -> None:
        with np.load(WEIGHTS) as stored:
            self._rows = np.full(0x10000, UNKNOWN)
            self.chars = str(stored["chars"])
            self._rows[list(map(ord, self.chars))] = np.arange(len(self.chars))
            own = stored["embedding"] * stored["scales"]
            left, middle, right = own @ stored["context"]
            # [row, 4, width]: a character alone, and as each of three that are read together.
            self._table = np.stack([own, left, middle + stored["context_bias"], right], axis=1)
            self._hidden, self._hidden_bias = stored["hidden"], stored["hidden_bias"]
            self._output, self._output_bias = stored["output"], stored["output_bias"]

    def rows(self, text: str) -> NDArray[np.int64]:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        return self._rows.take(codes, mode="clip")

    def read(self, rows: NDArray[np.int64]) -> Floats:
        """A vector for each character but the first and the last, which are only neighbours."""
        found = self._table.take(rows, 0)
        vectors: Floats = found[:-2, 1] + found[1:-1, 2]
        vectors += found[2:, 3]
        np.maximum(vectors, _ZERO, out=vectors)
        vectors += found[1:-1, 0]
        return vectors

    @cached_property
    def alone(self) -> Floats:
        """The vector of every character, between neighbours that are not yet written."""
        context = self._table[GAP, 1] + self._table[:, 2] + self._table[GAP, 3]
        vectors: Floats = self._table[:, 0] + np.maximum(context, 0)
        return vectors

    def compare(self, upper: Floats, lower: Floats) -> Floats:
        """[place, 2]: what the place adds to its line's score, and its own score."""
        hidden = (upper * lower).dot(self._hidden)
        hidden += self._hidden_bias
        scores: Floats = np.maximum(hidden, _ZERO, out=hidden).dot(self._output)
        scores += self._output_bias
        return scores

    def face(self, uppers: Sequence[str], lowers: Sequence[str]) -> Floats:
        """The lines' places end to end, with an idle one after each line. Gaps score 0."""
        text = " ".join(["", *uppers, *lowers, " "])
        rows = self.rows(text)
        size = len(rows) // 2 - 1
        vectors = self.read(rows)
        scores = self.compare(vectors[:size], vectors[size:])
        if "□" in text:
            scores[(rows[1:-1] == GAP).reshape(2, size).any(axis=0)] = 0
        return scores

    def counterparts(self, line: str, index: int) -> tuple[str, Floats]:
        """Every known character, compared with this one of the line."""
        vector = self.read(self.rows(f" {line} "))[index]
        return self.chars[UNKNOWN + 1 :], self.compare(vector, self.alone)[UNKNOWN + 1 :]
