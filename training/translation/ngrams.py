"""Counting a Kneser-Ney trigram model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lianzi.translation.phrase_based.clauses import STOP, running_keys
from lianzi.translation.phrase_based.lexicon import RESERVED, UNKNOWN, Floats, Ids, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams, Table
from training.translation.data import LANGUAGES, read_pairs, read_stanzas, trust

_DISCOUNT = 0.85
_GENERAL_SHARE = 0.3
_MOST_TRIPLES = 600_000
_VERSE_WEIGHT = {"en": 0.6, "zh": 1.0, "pt": 1.0}


def _grouped(keys: Ids, counts: Floats) -> tuple[Ids, Floats, Ids]:
    unique, groups = np.unique(keys, return_inverse=True)
    return unique, np.bincount(groups, counts).astype(np.float32), groups


def _discounted(keys: Ids, counts: Floats, kept: Ids) -> tuple[Floats, Floats, Ids, Floats]:
    """Each n-gram's own share and its context's rest; then each context, and its rest.

    An n-gram that is not kept leaves all its share to the rest.
    """
    contexts, totals, groups = _grouped(keys >> 16, counts)
    shares = np.zeros_like(counts)
    shares[kept] = (counts - _DISCOUNT * np.minimum(counts, 1))[kept]
    shares /= totals[groups]
    rests = 1 - np.bincount(groups, shares).astype(np.float32)
    return shares, rests[groups], contexts, rests


def count_ngrams(texts: Iterable[tuple[str, float]], lexicon: Lexicon) -> Ngrams:
    """Each text comes with the weight of its counts."""
    rows = ((lexicon.ids(running_keys(lexicon.clauses(x))).tolist(), n) for x, n in texts)
    return estimate_ngrams(rows, np.exp(lexicon.commonness), _MOST_TRIPLES)


def estimate_ngrams(
    rows: Iterable[tuple[list[int], float]],
    general: Floats,
    most_triples: int,
    most_pairs: int | None = None,
) -> Ngrams:
    """From texts as ids, with their weights. `general` is each word's share of other text."""
    stop = RESERVED.index(STOP)
    running, weights = [stop, stop], []
    for words, weight in rows:
        running += [*words, stop]
        weights += [weight] * len(words) + [0]
    ids = np.array(running)
    counted = np.flatnonzero(weights)
    packed = (ids[:-2] << 32 | ids[1:-1] << 16 | ids[2:])[counted]
    triples, counts, _ = _grouped(packed, np.array(weights, np.float32)[counted])
    pairs, pair_counts, pair_of = _grouped(triples & 0xFFFFFFFF, np.minimum(counts, 1))
    singles = np.bincount(pairs & 0xFFFF, np.minimum(pair_counts, 1), len(general))
    singles[UNKNOWN] = 1
    singles = (1 - _GENERAL_SHARE) * singles / singles.sum() + _GENERAL_SHARE * general

    kept_pairs = np.argsort(-np.bincount(pair_of, counts), kind="stable")[:most_pairs]
    shares, rests, firsts, first_rests = _discounted(pairs, pair_counts, kept_pairs)
    pair_probabilities = shares + rests * singles[pairs & 0xFFFF]
    single_rests = np.ones(len(general), np.float32)
    single_rests[firsts] = first_rests
    kept = np.argsort(-counts, kind="stable")[:most_triples]
    shares, rests, contexts, context_rests = _discounted(triples, counts, kept)
    triple_probabilities = (shares + rests * pair_probabilities[pair_of])[kept]
    triples, backing_off = triples[kept], context_rests < 0.94
    contexts = contexts[backing_off]
    pairs, pair_probabilities = pairs[kept_pairs], pair_probabilities[kept_pairs]
    return Ngrams(
        np.log(singles, dtype=np.float32),
        np.log(single_rests),
        Table.of(np.log(pair_probabilities, dtype=np.float32), pairs >> 16, pairs & 0xFFFF),
        Table.of(np.log(context_rests[backing_off]), contexts >> 16, contexts & 0xFFFF),
        Table.of(
            np.log(triple_probabilities, dtype=np.float32),
            triples >> 32,
            triples >> 16 & 0xFFFF,
            triples & 0xFFFF,
        ),
    )


def build_ngrams(data: Path, run: Path) -> None:
    for language in LANGUAGES:
        pairs = read_pairs(data, "zh" if language == "en" else language)
        texts = [(p.english if language == "en" else p.other, trust(p, language)) for p in pairs]
        texts += [(stanza, _VERSE_WEIGHT[language]) for stanza in read_stanzas(data, language)]
        count_ngrams(texts, Lexicon.load(run, language)).save(run / "model", language)
