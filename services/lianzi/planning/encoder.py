"""The learnt part of the planner: a request's vector, its tags, and the plans that lie near it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.lexicon import Lexicon

FILE = Path(__file__).parent / "data" / "planner.npz"
_HEADS: Mapping[str, Callable[[str], Any]] = {
    "occasion": Occasion,
    "mood": Mood,
    "addressee": lambda name: name or None,
}
"""How to read the values that each head was trained on."""

_LITERAL = 0.15

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class StoredPlan:
    occasion: Occasion
    mood: Mood
    title: str
    words: tuple[str, ...]
    """The first four in the order of 起承转合."""
    addressee: str | None = None
    from_poem: bool = False
    """Its words were picked from a poem by rule, and not written as a plan."""
    request: str = ""
    """What a greeting was written for, normalised."""


@dataclass(frozen=True)
class Guess:
    """What the encoder makes of a text."""

    vector: Floats
    odds: Mapping[str, Mapping[Any, float]]
    """For occasion, mood and addressee, the probability of each value."""


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled


def unpack(nibbles: NDArray[np.uint8]) -> Floats:
    """Unit vectors from four bits a value: the high halves of the bytes, and then the low."""
    return unit(np.concatenate([nibbles >> 4, nibbles & 15], axis=-1).astype(np.float32) - 7.5)


def _lines(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode().split("\n")


class Encoder:
    """A text is the sum of its features' vectors, with one hidden layer over that."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays
        self.lexicon = Lexicon(
            _lines(arrays["words"]), arrays["costs"], arrays["kinds"], arrays["glosses"]
        )
        self._plans, self._plan_vectors = _lines(arrays["plans"]), unpack(arrays["plan_vectors"])
        self._titles = np.array([plan.split(" ", 5)[4] for plan in self._plans])
        self._values = {
            name: [*map(read, _lines(arrays[f"{name}.values"]))] for name, read in _HEADS.items()
        }
        self.usual_words = cache(self._usual_words)
        self._direction_of = lru_cache(4096)(lambda text: self.direction(self.lexicon.cut(text)))

    def weight(self, words: Sequence[str]) -> float:
        """How much a phrase says of a plan: 1 for the median noun, and 2 to 4 for a subject."""
        return self._sum(words)[1]

    def direction(self, words: Sequence[str]) -> Floats:
        """The unit vector of the words' sum, in which words can be compared with each other."""
        return self._sum(words)[0]

    def likeness(self, first: str, second: str) -> float:
        """The cosine of two short texts."""
        return float(self._direction_of(first) @ self._direction_of(second))

    def guess(self, words: Sequence[str]) -> Guess:
        arrays, pooled = self._arrays, self.direction(words)
        hidden = np.maximum(arrays["hidden.weight"] @ pooled + arrays["hidden.bias"], 0)
        state = pooled + arrays["output.weight"] @ hidden
        odds = {}
        for name, values in self._values.items():
            logits = arrays[f"{name}.weight"] @ state + arrays[f"{name}.bias"]
            shares = np.exp(logits - logits.max())
            odds[name] = dict(zip(values, (shares / shares.sum()).tolist(), strict=True))
        return Guess(unit(state), odds)

    def nearest(
        self, vector: Floats, count: int, words: Sequence[str] = ()
    ) -> list[tuple[float, StoredPlan]]:
        """Plans with their cosines, nearest first.

        The encoder hardly tells 考研 from 中考, so a cosine loses for `words` that its title lacks.
        """
        cosines = self._plan_vectors @ vector
        weights = {word: self.weight([word]) for word in words}
        for word, weight in weights.items():
            lacks = np.strings.find(self._titles, word) < 0
            if not lacks.all():
                cosines -= lacks * np.float32(_LITERAL * weight / sum(weights.values()))
        best = np.argpartition(-cosines, count)[:count]
        best = best[np.lexsort((best, -cosines[best]))]
        return [(float(cosines[i]), self._plan(i)) for i in best.tolist()]

    def _usual_words(self, occasion: Occasion) -> list[str]:
        """Those that at least three of the occasion's plans have, the commonest first."""
        start = f"plan {occasion} "
        rows = (plan.partition(" \t")[0] for plan in self._plans if plan.startswith(start))
        counts = Counter(word for row in rows for word in row.split(" ")[5:])
        return [word for word, count in counts.most_common() if count >= 3]

    def _plan(self, index: int) -> StoredPlan:
        row, _, request = self._plans[index].partition(" \t")
        source, occasion, mood, addressee, title, *words = row.split(" ")
        tags = Occasion(occasion), Mood(mood)
        return StoredPlan(*tags, title, tuple(words), addressee or None, source == "poem", request)

    def _sum(self, words: Sequence[str]) -> tuple[Floats, float]:
        ids = self.lexicon.features(words)
        lengths = self._arrays["lengths"][ids].astype(np.float32)
        total = lengths @ unpack(self._arrays["vectors"][ids])
        return unit(total), float(np.linalg.norm(total))


@cache
def load_encoder() -> Encoder:
    with np.load(FILE) as arrays:
        return Encoder(dict(arrays))
