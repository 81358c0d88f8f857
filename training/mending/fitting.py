"""Logistic regression whose weights keep the signs that their measures are meant to have."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Floats = NDArray[np.float64]
_PENALTY = 10.0
"""On the squared weights of the standardised measures."""
_FREE = {"explained", "substitutes", "new_ending", "new_chars", "exchanges", "is_long"}
_GAINS = {"least_kept", "least_given", "last_given", "hinted", "imagery", "alone", "rarity"}
_MOST = {"stutters": -0.7, "stranded": -0.5, "darkens": -0.7, "repeats": -0.2, "needless": -1.0}
"""Faults that few labelled rewordings have, or that a label of one line cannot see, cost this."""
_LEAST = {"restores": 3.0}
"""The labelled drafts misquote no poem, so what it is worth to put one right is given."""


def _bounds(name: str) -> tuple[float, float]:
    if name in _FREE:
        return -np.inf, np.inf
    if name in _LEAST or name in _GAINS or name.partition("_")[0] in _GAINS:
        return _LEAST.get(name, 0), np.inf
    return -np.inf, _MOST.get(name, 0)


def fit(names: Sequence[str], measures: Floats, passed: Floats) -> Floats:
    """From [rewording, measure] and 0 or 1 for each rewording: the weights, and last the bias."""
    mean, scale = measures.mean(axis=0), np.maximum(measures.std(axis=0), 1e-6)
    rows = np.column_stack([(measures - mean) / scale, np.ones(len(passed))])

    def cost(weights: Floats) -> tuple[float, Floats]:
        odds = rows @ weights
        total = np.logaddexp(0, odds).sum() - odds @ passed + _PENALTY * weights @ weights / 2
        return total, rows.T @ (expit(odds) - passed) + _PENALTY * weights

    bounds = [*np.array(list(map(_bounds, names))) * scale[:, None], (-np.inf, np.inf)]
    found = minimize(cost, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = found[:-1] / scale
    return np.append(weights, found[-1] - weights @ mean)
