"""Counting a Kneser-Ney trigram model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lianzi.translation.phrase_based.clauses import STOP, running_keys
from lianzi.translation.phrase_based.lexicon import RESERVED, UNKNOWN, Floats, Ids, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams, Table
from lianzi.translation.text import join
from lianzi.translation.types import ModelLanguage
from training.translation.data import read_pairs, read_stanzas, trust
from training.translation.written import is_held_out, read_verse, stanza_key

_DISCOUNT = 0.85
_GENERAL_SHARE = 0.3
_MOST_TRIPLES, _MOST_PAIRS = 330_000, 380_000
_PROSE_WEIGHT = 0.4
_POEM_WEIGHT = {"en": 0.5, "zh": 1.0, "pt": 0.5}
"""Each against the model-written verse."""


def _grouped(keys: Ids, counts: Floats) -> tuple[Ids, Floats, Ids]:
    unique, groups = np.unique(keys, return_inverse=True)
    return unique, np.bincount(groups, counts).astype(np.float32), groups


def _discounted(
    keys: Ids, counts: Floats, times: Floats, lower: Floats, uses: Floats, most: int | None
) -> tuple[Ids, Floats, Ids, Floats]:
    """The n-grams that are kept and their probabilities; then each context, and its rest.

    `counts` are weighted and `times` are not, so each discount is of one average occurrence.
    Those that add least to the `lower` order over all their `uses` leave their share to the rest.
    """
    contexts, totals, groups = _grouped(keys >> 16, counts)
    shares = counts * (1 - _DISCOUNT / times) / totals[groups]
    gains = uses * (1 - _DISCOUNT / times) * np.log1p(shares / lower)
    kept = np.argsort(-gains, kind="stable")[:most]
    rests = 1 - np.bincount(groups[kept], shares[kept], len(contexts)).astype(np.float32)
    return kept, (shares + rests[groups] * lower)[kept], contexts, rests


def count_ngrams(texts: Iterable[tuple[str, float]], lexicon: Lexicon) -> Ngrams:
    """Each text comes with the weight of its counts."""
    rows = ((lexicon.ids(running_keys(lexicon.clauses(x))).tolist(), n) for x, n in texts)
    return estimate_ngrams(rows, np.exp(lexicon.commonness), _MOST_TRIPLES, _MOST_PAIRS)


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
    triples, counts, triple_of = _grouped(packed, np.array(weights, np.float32)[counted])
    times = np.bincount(triple_of).astype(np.float32)
    pairs, pair_counts, pair_of = _grouped(triples & 0xFFFFFFFF, counts / times)
    pair_times = np.bincount(pair_of).astype(np.float32)
    singles = np.bincount(pairs & 0xFFFF, pair_counts / pair_times, len(general))
    singles[UNKNOWN] = 1
    singles = (1 - _GENERAL_SHARE) * singles / singles.sum() + _GENERAL_SHARE * general

    lower = singles[pairs & 0xFFFF].astype(np.float32)
    kept, pair_probabilities, firsts, first_rests = _discounted(
        pairs, pair_counts, pair_times, lower, pair_counts, most_pairs
    )
    single_rests = np.ones(len(general), np.float32)
    single_rests[firsts] = first_rests
    lower *= single_rests[pairs >> 16]
    lower[kept], pairs = pair_probabilities, pairs[kept]
    kept, triple_probabilities, contexts, context_rests = _discounted(
        triples, counts, times, lower[pair_of], counts, most_triples
    )
    triples, backing_off = triples[kept], context_rests < 0.94
    contexts = contexts[backing_off]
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


def build_ngrams(data: Path, folder: Path, language: ModelLanguage) -> None:
    other = "zh" if language == "en" else language
    side = 0 if language == "en" else 1
    pairs = read_pairs(data, other)
    if language == "en":
        pairs += [pair for pair in read_pairs(data, "pt") if pair.origin == "tatoeba"]
    texts = {pair[side]: _PROSE_WEIGHT * trust(pair.origin, language) for pair in pairs}
    for stanza in read_stanzas(data, language):
        # The search's weights are set on those that were translated and held out.
        if not is_held_out(stanza_key(stanza)):
            texts[stanza] = _POEM_WEIGHT[language]
    for pair in read_verse(data, other):
        if pair.origin != language:
            texts[join(pair[side].split("\n"), language)] = 1
    count_ngrams(texts.items(), Lexicon.load(folder, language)).save(folder, language)
