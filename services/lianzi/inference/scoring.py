"""Reading finished text with the model."""

from collections.abc import Callable

import numpy as np

from lianzi.inference.errors import Cancelled
from lianzi.inference.layout import Layout
from lianzi.inference.network import Floats, Network, Steps
from lianzi.inference.vocabulary import Ids

_LAST = np.zeros(1, np.int64)


def _steps(layout: Layout, poems: Ids, start: int, stop: int) -> Steps:
    shared = (layout.features, layout.query_positions, layout.key_positions)
    return Steps(
        layout.inputs(poems, slice(start, stop)),
        *(np.repeat(array[None, start:stop], len(poems), axis=0) for array in shared),
    )


def read(network: Network, layout: Layout, poem: Ids, first_turn: int = 0) -> Floats:
    """[turn, character] log probabilities from `first_turn` on, in one pass."""
    size = len(layout.sources)
    wanted = np.arange(layout.prefix + first_turn, size)
    steps = _steps(layout, poem[None], 0, size)
    log_probs: Floats = network.run(steps, network.new_memory(1, size), wanted)[0]
    return log_probs


def compare(
    network: Network, layout: Layout, poems: Ids, turns: int, cancelled: Callable[[], bool]
) -> Floats:
    """The log likelihood of each poem's first `turns` characters in the layout's order.

    What they all begin with is read once, and left out of the sum.
    """
    ordered = poems[:, layout.order[:turns]]
    first = int(np.argmax((ordered != ordered[0]).any(axis=0)))
    step = layout.prefix + first
    memory = network.new_memory(1, layout.prefix + turns)
    log_probs = network.run(_steps(layout, poems[:1], 0, step + 1), memory, np.array([step]))
    totals: Floats = log_probs[0, 0, ordered[:, first]]
    memory = memory.take(np.zeros(len(poems), np.int64))
    for turn in range(first + 1, turns):
        if cancelled():
            raise Cancelled
        step = layout.prefix + turn
        log_probs = network.run(_steps(layout, poems, step, step + 1), memory, _LAST)
        totals += log_probs[np.arange(len(poems)), 0, ordered[:, turn]]
    return totals
