"""How well two lines answer each other (对仗), by a small network learnt from 律诗.

Text is folded.
"""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lianzi.prosody.couplet.network import Floats, Network

_LINE, _PLACE = range(2)


class Parallelism(NamedTuple):
    score: float
    """The log-odds that the lines are antithetical."""
    places: list[float]
    """For each place, the log-odds that its two characters were meant to face each other."""


@cache
def _network() -> "Network":
    """NumPy is slow to import, and a ci or a look-up does without it."""
    from lianzi.prosody.couplet.network import Network

    return Network()


def parallelism(uppers: Sequence[str], lowers: Sequence[str]) -> list[Parallelism]:
    """For each pair of lines of one length. One call for many costs little more than for one."""
    if not uppers:
        return []
    lines, places = _network().face(uppers, lowers).T.tolist()
    found, start = [], 0
    for length in map(len, uppers):
        end = start + length
        found.append(Parallelism(sum(lines[start:end]), places[start:end]))
        start = end + 1
    return found


def line_scores(uppers: Sequence[str], lowers: Sequence[str]) -> "Floats":
    """The scores alone, for many candidates that all have one length."""
    places = _network().face(uppers, lowers)[:, _LINE].reshape(len(uppers), -1)
    scores: Floats = places[:, :-1].sum(axis=1)
    return scores


def counterparts(line: str, index: int) -> tuple[str, "Floats"]:
    """Every known character, and its score for facing this one of the line."""
    chars, scores = _network().counterparts(line, index)
    return chars, scores[:, _PLACE]
