"""How a reader would mark a greeting's line: a linear model over its hashed groups of characters.

The poet finds 愿得风霜总护持 as likely as a true wish, since each half is usual. Readers do not.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.job import GAP, Reals
from lianzi.engine.vocabulary import Ids

FILE = Path(__file__).with_suffix(".npz")
BITS = 22
UNIT = 1 / 400
"""The mark, on a scale of 0 to 2, that 1 in the table stands for."""
COLUMNS = 7
"""It has learnt only lines of this length."""


def _anywhere(shape: str) -> list[str]:
    return [("." * i + shape).ljust(COLUMNS, ".") for i in range(COLUMNS - len(shape) + 1)]


KINDS = {
    "character": _anywhere("x"),
    "character, occasion": _anywhere("x"),
    "pair": _anywhere("xx"),
    "pair, occasion": _anywhere("xx"),
    "three": _anywhere("xxx"),
    "last": ["......x"],
    "last two": [".....xx"],
    "last three": ["....xxx"],
    "last five": ["..xxxxx"],
    "first two": ["xx....."],
    "first four": ["xxxx..."],
    "word and last": ["xx....x", "..xx..x"],
}
"""The columns that each group of a kind has."""
KIND_OF_GROUP = np.repeat(np.arange(len(KINDS)), [*map(len, KINDS.values())])


def _multipliers() -> NDArray[np.uint64]:
    """[input, group], for the columns, the occasion and a constant. A kind's groups share them."""
    # RandomState's stream is the one that NumPy promises never to change.
    odd = np.random.RandomState(0).randint(2**63, size=(len(KINDS), 9), dtype=np.uint64) * 2 + 1
    groups = []
    for own, (name, shapes) in zip(odd, KINDS.items(), strict=True):
        for shape in shapes:
            groups.append(group := np.zeros(COLUMNS + 2, np.uint64))
            group[[i for i, mark in enumerate(shape) if mark == "x"]] = own[: shape.count("x")]
            group[-2:] = own[-2] * ("occasion" in name), own[-1]
    return np.array(groups).T


_MULTIPLIERS = _multipliers()


def slots(lines: Ids, occasions: Ids | int) -> Ids:
    """[..., group]: where the table has the weights of [..., COLUMNS] code points."""
    inputs = np.ones((*lines.shape[:-1], COLUMNS + 2), np.uint64)
    inputs[..., :COLUMNS], inputs[..., COLUMNS] = lines, occasions
    hashes: NDArray[np.uint64] = inputs @ _MULTIPLIERS
    return (hashes >> np.uint64(64 - BITS)).astype(np.int64)


@cache
def _weights() -> NDArray[np.int8]:
    with np.load(FILE) as file:
        weights: NDArray[np.int8] = file["weights"]
    return weights


def approval(text: Ids, starts: Ids, occasion: int) -> Reals:
    """For each row of text, the sum of its finished lines' marks, less a constant for each."""
    lines = text[:, starts[:-1][np.diff(starts) == COLUMNS, None] + np.arange(COLUMNS)]
    marks = _weights()[slots(lines, occasion)].sum(axis=2, dtype=np.int64)
    total: Reals = UNIT * (marks * (lines != GAP).all(axis=2)).sum(axis=1)
    return total
