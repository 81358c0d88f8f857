"""Setting the search's weights to raise the expected BLEU of held-out training pairs."""

import json
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from sacrebleu import BLEU

from lianzi.translation.phrase_based.engine import FEATURES, PhraseBasedEngine, parts, weights_path
from lianzi.translation.phrase_based.lexicon import Floats, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.writing import write
from lianzi.translation.types import ModelLanguage
from training.translation.data import read_pairs

_START = dict.fromkeys(FEATURES, 0.0) | {
    "forward": 0.3,
    "backward": 0.2,
    "words_forward": 0.2,
    "words_backward": 0.3,
    "alike": 0.4,
    "seldom": -0.2,
    "listed": 0.2,
    "borrowed": -0.8,
    "filled": -1.0,
    "lost": -1.5,
    "added": -1.0,
    "length": 3.0,
    "foreseen": 0.3,
    "accounted": 0.3,
    "fluency": 0.75,
    "regret": -0.5,
    "inversions": -0.1,
    "jumps": -0.5,
}
_SENTENCES, _CANDIDATES = 500, 40

Pool = dict[str, tuple[Floats, list[int]]]
"""Each translation of one sentence so far, with its features and its BLEU counts."""


def bleu_counts(bleu: BLEU, text: str, reference: str) -> list[int]:
    score = bleu.sentence_score(text, [reference])
    return [*score.counts, *score.totals, score.ref_len]


def _gather(
    engine: PhraseBasedEngine, bleu: BLEU, sentence: str, reference: str, pool: Pool
) -> list[int]:
    """Adds the best translation and others that differ in one clause; returns the best's counts."""
    clauses = [part for clause in engine.source.clauses(sentence) for part in parts(clause)]
    found = [list(islice(engine.candidates(sentence, c), 5 * _CANDIDATES)) for c in clauses]
    best = [candidates[0] for candidates in found]
    choices = [best] + [
        [*best[:i], other, *best[i + 1 :]]
        for i, candidates in enumerate(found)
        for other in candidates[1:10] + candidates[10 :: 5 + len(found)]
    ]
    languages = engine.source.language, engine.target.language
    texts = [write(sentence, clauses, [words for words, _ in c], *languages) for c in choices]
    for text, choice in zip(texts, choices, strict=True):
        if text not in pool:
            counts = bleu_counts(bleu, text, reference)
            pool[text] = np.sum([features for _, features in choice], axis=0), counts
    return pool[texts[0]][1]


def _log_bleu(counts: torch.Tensor) -> torch.Tensor:
    brevity = torch.nn.functional.softplus(counts[8] / counts[4] - 1, beta=50)
    return (counts[:4] / counts[4:8]).log().mean() - brevity


def fit_weights(pools: list[Pool], start: Floats) -> Floats:
    features, counts = (
        torch.nn.utils.rnn.pad_sequence(
            [
                torch.tensor(np.array([row[i] for row in pool.values()], np.float32))
                for pool in pools
            ],
            batch_first=True,
        )
        for i in (0, 1)
    )
    padding = torch.where(counts[..., -1] > 0, 0, -torch.inf)
    origin = torch.tensor(start)
    weights = origin.clone().requires_grad_()
    optimizer = torch.optim.Adam([weights], 0.02)
    for _ in range(150):
        chances = (2 * features @ weights * origin.norm() / weights.norm() + padding).softmax(1)
        expected = torch.einsum("sc,sck->k", chances, counts)
        optimizer.zero_grad()
        torch.autograd.backward(0.05 * (weights - origin).square().sum() - _log_bleu(expected))
        optimizer.step()
    return np.array((weights * origin.norm() / weights.norm()).tolist(), np.float32)


def tune_weights(
    data: Path, run: Path, source: ModelLanguage, target: ModelLanguage, rounds: int
) -> None:
    folder = run / "model"
    lexicons = Lexicon.load(folder, source), Lexicon.load(folder, target)
    path = weights_path(folder, *lexicons)
    path.write_text(json.dumps(_START), encoding="utf-8")
    engine = PhraseBasedEngine(folder, *lexicons, Ngrams.load(folder, target))
    pairs = read_pairs(data, target if source == "en" else source, held_out=True)
    pairs = pairs[:: max(1, round(len(pairs) / _SENTENCES))]
    rows = [(p.english, p.other) if source == "en" else (p.other, p.english) for p in pairs]
    bleu = BLEU(lowercase=True, tokenize="zh" if target == "zh" else "13a", effective_order=True)
    pools: list[Pool] = [{} for _ in rows]
    for turn in range(rounds):
        best = [_gather(engine, bleu, *row, pool) for row, pool in zip(rows, pools, strict=True)]
        counts = torch.tensor(best).sum(dim=0)
        print(
            f"{source}-{target} round {turn + 1}: BLEU {100 * _log_bleu(counts).exp():.1f}, "
            f"length ratio {counts[4] / counts[8]:.2f}"
        )
        engine.weights = fit_weights(pools, engine.weights)
    weights = {name: round(float(x), 3) for name, x in zip(FEATURES, engine.weights, strict=True)}
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
