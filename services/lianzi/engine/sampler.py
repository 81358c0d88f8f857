"""Choosing how candidates go on, from each row's shortlist of scores.

Both ways give `(rows, places, row_of_candidate)`: for each new row its parent and its place on the
parent's shortlist, in order of parent, and for each candidate its new row. Candidates that are
alike so far share a row, and so a step of the model.
"""

import math

import numpy as np

from lianzi.engine.jit import Kernel
from lianzi.engine.job import Reals
from lianzi.engine.vocabulary import Ids

Choice = tuple[Ids, Ids, Ids]


@Kernel
def draw(
    scores: Reals, row_of_candidate: Ids, shares: Reals, temperature: float, floor: float
) -> Choice:
    """Sample for each candidate, given a number from 0 to 1. One with no way on is dropped.

    `scores` is [row, place], and falls along each row but for those struck out at minus infinity.
    """
    count, places = scores.shape
    running, ends = np.zeros((count, places)), np.zeros(count, np.int64)
    for row in range(count):
        best, total = -np.inf, 0.0
        for place in range(places):
            if scores[row, place] > -np.inf:
                best = max(best, scores[row, place])
                odds = math.exp((scores[row, place] - best) / temperature)
                if odds < floor:
                    break
                total += odds
                ends[row] = place + 1
            running[row, place] = total
    drawn = []
    for candidate, row in enumerate(row_of_candidate):
        if ends[row]:
            point, place = shares[candidate] * running[row, ends[row] - 1], 0
            while place < ends[row] - 1 and running[row, place] <= point:
                place += 1
            drawn.append(row * places + place)
    is_drawn, new_rows = np.zeros(count * places, np.bool_), np.empty(count * places, np.int64)
    for cell in drawn:
        is_drawn[cell] = True
    cells = np.flatnonzero(is_drawn)
    for new_row, cell in enumerate(cells):
        new_rows[cell] = new_row
    homes = np.empty(len(drawn), np.int64)
    for candidate, cell in enumerate(drawn):
        homes[candidate] = new_rows[cell]
    return cells // places, cells % places, homes


def keep_best(scores: Reals, so_far: Reals, width: int) -> Choice:
    """A turn of beam search: the `width` best by each row's score so far and its next."""
    totals = (scores + so_far[:, None]).ravel()
    best = np.argsort(-totals, kind="stable")[:width]
    rows, places = np.divmod(np.sort(best[totals[best] > -np.inf]), scores.shape[1])
    return rows, places, np.arange(len(rows))
