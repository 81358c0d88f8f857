"""Setting the search's weights to raise the expected BLEU of held-out training pairs."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sacrebleu import BLEU

from lianzi.translation.capitals import Capitals
from lianzi.translation.marks import ending
from lianzi.translation.phrase_based.engine import (
    FEATURES,
    PhraseBasedEngine,
    Search,
    parts,
    weights_path,
)
from lianzi.translation.phrase_based.lexicon import Floats, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.text import WORD, join
from lianzi.translation.types import ModelLanguage
from training.translation.data import Pair, read_pairs
from training.translation.written import read_verse

_START = dict.fromkeys(FEATURES, 0.0) | {
    "forward": 0.3,
    "in_verse": 0.3,
    "backward": 0.3,
    "words_forward": 0.0,
    "words_backward": 0.25,
    "alike": 0.5,
    "seldom": -0.2,
    "listed": 0.2,
    "sensed": 0.4,
    "borrowed": -0.8,
    "inflected": -1.0,
    "filled": -0.8,
    "lost": -1.2,
    "added": -0.8,
    "length": 2.8,
    "foreseen": 0.0,
    "accounted": 0.3,
    "joint": 0.45,
    "follows": 0.7,
    "fluency": 0.6,
    "regret": -0.7,
    "inversions": 0.05,
    "jumps": -0.2,
}
_VERSE_SENTENCES, _PROSE_SENTENCES = 900, 200
_ROUNDS, _JITTER = 3, 0.35
_ORDER = 1.0
"""BLEU hardly sees a phrase in the wrong place, so the share of words in order counts as well."""

Pool = dict[str, tuple[Floats, Sequence[float]]]
"""Each translation of one sentence so far, with its features and its BLEU counts. Those of
`_in_order` may follow them."""


def bleu_counts(bleu: BLEU, text: str, reference: str) -> list[int]:
    score = bleu.sentence_score(text, [reference])
    return [*score.counts, *score.totals, score.ref_len]


def held_out_sentences(
    data: Path, source: ModelLanguage, target: ModelLanguage
) -> list[tuple[str, str]]:
    """Runs of lines from the held-out verse, with some prose so that the weights suit that too."""
    other = target if source == "en" else source
    verse = [run for pair in read_verse(data, other, held_out=True) for run in _runs(pair, other)]
    prose = [pair[:2] for pair in read_pairs(data, other, held_out=True) if len(pair.english) < 150]
    pairs = verse[:_VERSE_SENTENCES] + prose[:: max(1, len(prose) // _PROSE_SENTENCES)]
    return pairs if source == "en" else [(b, a) for a, b in pairs]


def _runs(stanza: Pair, other: ModelLanguage) -> Iterator[tuple[str, str]]:
    """The fewest lines that end in a mark on both sides, as prose."""
    english, others = stanza.english.split("\n"), stanza.other.split("\n")
    english = list(map(Capitals(english, "en").lower_head, map(str.strip, english)))
    if other != "zh":
        others = list(map(Capitals(others, other).lower_head, others))
    start = 0
    for end, lines in enumerate(zip(english, others, strict=True), 1):
        if all(map(ending, lines)) or end == len(english):
            yield join(english[start:end], "en"), join(others[start:end], other)
            start = end


def _ngrams(text: str) -> list[Counter[tuple[str, ...]]]:
    words = WORD.findall(text.lower())
    return [Counter(zip(*(words[i:] for i in range(n)), strict=False)) for n in range(1, 5)]


def _in_order(text: str, reference: Counter[tuple[str, ...]]) -> tuple[float, int]:
    """Of the words that both have once: how many there are, after that number times the share of
    their pairs that keep the reference's order."""
    once = {word: i for i, ((word,), times) in enumerate(reference.items()) if times == 1}
    places = [once[word] for word in dict.fromkeys(WORD.findall(text.lower())) if word in once]
    kept = [a < b for a, b in combinations(places, 2)]
    return (len(places) * sum(kept) / len(kept), len(places)) if kept else (0, 0)


class _Clause(NamedTuple):
    """Scored by itself against its sentence's reference, of whose length it answers for a share."""

    search: Search
    reference: list[Counter[tuple[str, ...]]]
    length: float
    pool: Pool

    def gather(self, weights: Floats) -> Sequence[float]:
        """Adds some of its best translations to the pool, and returns the best one's counts."""
        found = [(" ".join(words), x) for words, x in islice(self.search(weights), 30)]
        for text, features in found[:6] + found[6::4]:
            if text not in self.pool:
                ours = _ngrams(text)
                hits = [(a & b).total() for a, b in zip(ours, self.reference, strict=True)]
                counts = [*hits, *(x.total() for x in ours), self.length]
                self.pool[text] = features.copy(), [*counts, *_in_order(text, self.reference[0])]
        return self.pool[found[0][0]][1]


def _clauses(engine: PhraseBasedEngine, sentence: str, reference: str) -> Iterator[_Clause]:
    clauses = [part for clause in engine.source.clauses(sentence) for part in parts(clause)]
    wanted, words = _ngrams(reference), sum(len(clause.words) for clause in clauses)
    for clause in clauses if wanted[0] else ():
        length = wanted[0].total() * len(clause.words) / words
        search = engine.prepare(sentence, clause)
        if next(search(engine.weights), None):
            yield _Clause(search, wanted, length, {})


def _log_bleu(counts: torch.Tensor) -> torch.Tensor:
    brevity = torch.nn.functional.softplus(counts[8] / counts[4] - 1, beta=50)
    return (counts[:4] / counts[4:8]).log().mean() - brevity


def _merit(counts: torch.Tensor) -> torch.Tensor:
    order = _ORDER * (counts[9] / counts[10]).log() if len(counts) > 9 else 0
    return _log_bleu(counts) + order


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
    padding = torch.where(counts[..., 8] > 0, 0, -torch.inf)
    origin = torch.tensor(start)
    weights = origin.clone().requires_grad_()
    optimizer = torch.optim.Adam([weights], 0.02)
    for _ in range(150):
        chances = (2 * features @ weights * origin.norm() / weights.norm() + padding).softmax(1)
        expected = torch.einsum("sc,sck->k", chances, counts)
        optimizer.zero_grad()
        torch.autograd.backward(0.05 * (weights - origin).square().sum() - _merit(expected))
        optimizer.step()
    return np.array((weights * origin.norm() / weights.norm()).tolist(), np.float32)


def tune_weights(data: Path, folder: Path, source: ModelLanguage, target: ModelLanguage) -> None:
    lexicons = Lexicon.load(folder, source), Lexicon.load(folder, target)
    weights = np.array([_START[name] for name in FEATURES], np.float32)
    engine = PhraseBasedEngine(folder, *lexicons, Ngrams.load(folder, target), weights)
    sentences = held_out_sentences(data, source, target)
    clauses = [clause for pair in sentences for clause in _clauses(engine, *pair)]
    rng, tried = np.random.default_rng(0), {}
    for turn in range(_ROUNDS + 1):
        counts = torch.tensor([clause.gather(weights) for clause in clauses]).sum(dim=0)
        tried[float(_merit(counts))] = weights
        print(
            f"{source}-{target} after {turn} rounds: BLEU {100 * _log_bleu(counts).exp():.1f}, "
            f"length ratio {counts[4] / counts[8]:.2f}, in order {counts[9] / counts[10]:.1%}",
            flush=True,
        )
        if turn < _ROUNDS:
            # The best translations under one set of weights differ only near their ends.
            for clause in clauses:
                clause.gather(weights * rng.lognormal(0, _JITTER, len(weights)).astype(np.float32))
            weights = fit_weights([clause.pool for clause in clauses], weights)
    named = {name: round(float(x), 3) for name, x in zip(FEATURES, tried[max(tried)], strict=True)}
    weights_path(folder, *lexicons).write_text(json.dumps(named, indent=1) + "\n", encoding="utf-8")
