"""Setting a classical model's weights, and its confidence, on the held-out poems."""

from collections.abc import Sequence

import numpy as np
from sacrebleu import BLEU, CHRF

from lianzi.translation.classical.glossary import Target
from lianzi.translation.classical.model import EVIDENCE, FEATURES, ClassicalModel, Rendering
from lianzi.translation.phrase_based.lexicon import Floats
from training.translation.classical.written import LinePair
from training.translation.tuning import Pool, bleu_counts, fit_weights

Weights = dict[str, float]

_RIDGE = 3.0
_LENGTH = FEATURES.index("length")
_BOUNDS: dict[Target, dict[str, tuple[float, float]]] = {
    "zh": {
        "accounted": (0.4, 1),
        "words_backward": (0.25, 1),
        "kept": (0.2, 1),
        "listed_pair": (2, 4),
        "jumps": (-2, -0.9),
    },
    "en": {},
}
"""BLEU rewards a smooth run of words even where the swap or rare sense that made it is wrong."""
_LENGTH_RATIO = {"zh": 0.97, "en": 1.0}
"""To the references'. What would make Chinese any longer is mostly padding."""


def first_weights(target: Target) -> dict[str, Weights]:
    search = {
        "forward": 0.6,
        "backward": 0.35,
        "words_backward": 0.4,
        "once": -0.2,
        "listed": 0.2,
        "listed_pair": 1.0,
        "copied_pair": 0.3,
        "named": 1.5,
        "inflected": -0.7,
        "kept": 0.2,
        "dropped": 1.5,
        "straddles": -0.7,
        "lead": 0.2,
        "tail": 0.5,
        "length": {"zh": 2.4, "en": 1.8}[target],
        "foreseen": 0.2,
        "accounted": 0.3,
        "written": 0.9,
        "moves": 0.9,
        "fluency": 0.3,
        "jumps": -0.1,
    }
    return {
        "weights": dict.fromkeys(FEATURES, 0.0) | search,
        "confidence": dict.fromkeys(EVIDENCE, 0.0),
    }


def tune(model: ClassicalModel, pairs: Sequence[LinePair], rounds: int) -> dict[str, Weights]:
    tokenize = "zh" if model.target == "zh" else "13a"
    bleu = BLEU(lowercase=True, tokenize=tokenize, effective_order=True)
    pools: list[Pool] = [{} for _ in pairs]
    searches = [model.prepare(pair.source) for pair in pairs]
    best: list[Rendering] = []
    for turn in range(rounds):
        best.clear()
        for pair, search, pool in zip(pairs, searches, pools, strict=True):
            found = list(search(model.weights))
            best.append(found[0])
            for rendering in found[:12] + found[12::3]:
                if rendering.text not in pool:
                    counts = bleu_counts(bleu, rendering.text, pair.target)
                    pool[rendering.text] = rendering.features, counts
        score = bleu.corpus_score([x.text for x in best], [[pair.target for pair in pairs]])
        print(f"lzh-{model.target} round {turn + 1}: {score}", flush=True)
        bounds = np.array([_BOUNDS[model.target].get(x, (-np.inf, np.inf)) for x in FEATURES])
        model.weights = fit_weights(pools, model.weights).clip(*bounds.T).astype(np.float32)
        model.weights[_LENGTH] += _lengthening(pools, model.weights, _LENGTH_RATIO[model.target])
    return {
        "weights": _named(FEATURES, model.weights.tolist()),
        "confidence": _named(EVIDENCE, _fit_confidence(best, pairs, model.target)),
    }


def _lengthening(pools: Sequence[Pool], weights: Floats, ratio: float) -> float:
    """What to add to the weight of length to make translations so long beside their references."""
    steps = np.linspace(-0.5, 0.5, 51)
    excess = np.zeros(len(steps))
    for pool in pools:
        features, counts = (np.array(column) for column in zip(*pool.values(), strict=True))
        best = (features @ weights + steps[:, None] * features[:, _LENGTH]).argmax(axis=1)
        excess += counts[best, 4] - ratio * counts[best, 8]
    return float(steps[np.abs(excess).argmin()])


def _fit_confidence(
    renderings: Sequence[Rendering], pairs: Sequence[LinePair], target: Target
) -> list[float]:
    """A ridge regression from each rendering's evidence to its chrF."""
    chrf = CHRF(char_order=2 if target == "zh" else 5, beta=1, lowercase=True)
    scores = [
        chrf.sentence_score(rendering.text, [pair.target]).score / 100
        for rendering, pair in zip(renderings, pairs, strict=True)
    ]
    evidence = np.array([rendering.evidence for rendering in renderings], np.float64)
    ridge = np.diag([_RIDGE * (name != "constant") for name in EVIDENCE])
    weights: list[float] = np.linalg.solve(
        evidence.T @ evidence + ridge, evidence.T @ scores
    ).tolist()
    return weights


def _named(names: Sequence[str], weights: Sequence[float]) -> Weights:
    return {name: round(weight, 4) for name, weight in zip(names, weights, strict=True)}
