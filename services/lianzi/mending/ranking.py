"""The log odds that a reader passes a line's rewording: it keeps the sense and is real Chinese."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from lianzi.mending.meaning import loss
from lianzi.mending.measures import PoetMeasures, TableMeasures, by_poet, by_tables
from lianzi.mending.slot import Slot
from lianzi.mending.words import DATA
from lianzi.poet.poet import Poet

WEIGHTS = DATA / "weights.json"
"""Two logistic models, of the tables' measures and of all: `python -m training.mending`."""
_CLOSEST, _MOST_CHECKED, _HEADS = 16, 60, 3
_LOSS, _LOG_LOSS = -2.8, -6.5


class Rewording(NamedTuple):
    text: str
    score: float
    """Log odds."""

    @property
    def log_chance(self) -> float:
        return -math.log1p(math.exp(-self.score))


@cache
def _weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))[model]
    return weights


def _log_odds(model: str, *measures: TableMeasures | PoetMeasures) -> float:
    weights = _weights(model)
    terms = (weights[name] * x for own in measures for name, x in own._asdict().items())
    return weights["bias"] + float(sum(terms))


def sense(old: str, new: str) -> float:
    """What a substitute's loss of meaning takes from its log probability, in nats."""
    lost = loss(old, new)
    return _LOSS * lost + _LOG_LOSS * math.log1p(lost)


def shortlist(
    slot: Slot,
    attempts: Sequence[Sequence[str]],
    passes: Callable[[str], bool],
    others: Iterable[str] = (),
) -> list[str]:
    """What the poet is to read: the best by the tables alone, and the first of each attempt."""
    texts = {*others, *(text for each in attempts for text in each)}
    best = sorted(texts, key=lambda text: (-_log_odds("tables", by_tables(slot, text)), text))
    closest = islice(filter(passes, best[:_MOST_CHECKED]), _CLOSEST)
    return sorted(
        {*closest, *filter(passes, (text for each in attempts for text in each[:_HEADS]))}
    )


def score(
    poet: Poet, slot: Slot, lines: Sequence[str], cancelled: Callable[[], bool]
) -> list[Rewording]:
    return [
        Rewording(line, _log_odds("all", by_tables(slot, line), read))
        for line, read in zip(lines, by_poet(poet, slot, lines, cancelled), strict=True)
    ]
