"""Scoring and pruning a phrase table."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids, Lexicon, unit
from lianzi.translation.phrase_based.ngrams import Table
from lianzi.translation.phrase_based.phrases import SOURCE_WORDS, PhraseTable, packed
from training.translation.denial import denies, may_deny
from training.translation.tally import Tally, side_by_side, with_omissions

_POOLED = np.array([1, 1, 3, 3], np.float32)
"""How much each tally counts: the published pairs, the dictionary, the verse, and its senses."""
_IN_VERSE = np.array([0, 0, 1, 1], np.float32)
_PRIOR = 2
"""A phrase's uses in verse count as much as all its other uses, once there are this many."""
_LEAST_COUNT = np.array([0, 0, 0.65, 1.1])
_MOST_OPTIONS = np.array([0, 14, 6, 4])
_MOST_ROWS = 270_000


def _word_by_word(links: Ids, counts: Floats, given: Ids, written: Ids) -> Floats:
    """The log probability of each written word from the given word that explains it best."""
    totals = np.bincount(links[:, 0], counts) + 0.5
    table = Table.of(np.log(counts / totals[links[:, 0]] + 1e-7, dtype=np.float32), *links.T)
    given = np.pad(given, ((0, 0), (0, 1)))
    best = np.max([table.get(-12.0, *np.broadcast_arrays(x[:, None], written)) for x in given.T], 0)
    logs: Floats = (best * (written != NOTHING)).sum(axis=1)
    return logs


def meaning(lexicon: Lexicon, phrases: Ids) -> Floats:
    total = np.zeros((len(phrases), lexicon.vectors.shape[1]), np.float32)
    for words in phrases.T:
        total += lexicon.vectors[words] * lexicon.weights[words, None]
    return unit(total)


def _any(test: Callable[[str], bool], lexicon: Lexicon, phrases: Ids) -> NDArray[np.bool_]:
    # In Portuguese "no" is "in the".
    passes = [test(word) and (word, lexicon.language) != ("no", "pt") for word in lexicon.index]
    return np.asarray(np.array(passes)[phrases].any(axis=1))


def _totals(keys: Ids, counts: Floats) -> Floats:
    groups = np.unique(keys, return_inverse=True)[1]
    return np.bincount(groups, counts)[groups].astype(np.float32)


def score_phrases(tallies: list[Tally], source: Lexicon, target: Lexicon) -> PhraseTable:
    tallies = list(map(with_omissions, tallies))
    pairs, counts = side_by_side([(x.pairs, x.pair_counts) for x in tallies])
    target_totals = _totals(packed(pairs[:, SOURCE_WORDS:]), _POOLED @ counts)
    sizes = (pairs[:, :SOURCE_WORDS] != NOTHING).sum(axis=1)
    is_listed = counts[1] + counts[3] > 0
    rows = np.flatnonzero((_POOLED @ counts >= _LEAST_COUNT[sizes]) | is_listed)
    sources, targets = np.hsplit(pairs[rows], [SOURCE_WORDS])
    counts, sizes, is_listed = counts[:, rows], sizes[rows], is_listed[rows]

    phrases, uses = side_by_side([(x.sources, x.source_counts) for x in tallies])
    uses = uses[:, packed(phrases).searchsorted(packed(sources))]
    links, link_counts = side_by_side([(x.links, x.link_counts) for x in tallies])
    seen = _POOLED @ counts
    share = seen / (_POOLED @ uses + 0.5)
    verse_share = (_IN_VERSE @ counts + _PRIOR * share) / (_IN_VERSE @ uses + _PRIOR)
    likeness = (meaning(source, sources) * meaning(target, targets)).sum(axis=1)
    content = np.minimum(source.weights[sources].sum(axis=1), 2)
    features = np.stack(
        [
            np.log(share),
            np.log(verse_share / share),
            np.log(seen / (target_totals[rows] + 0.5)),
            _word_by_word(links, _POOLED @ link_counts, sources, targets),
            _word_by_word(links[:, ::-1], _POOLED @ link_counts, targets, sources),
            2 * (likeness - 1) * content,
            2 / (1 + counts.sum(axis=0)),
            counts[1] > 0,
            counts[3] > 0,
        ],
        axis=1,
        dtype=np.float32,
    )
    is_name = np.array([word[0].isupper() for word in source.spellings])[sources[:, 0]]
    # A rare name is linked to whatever stood near it. With no option it is copied instead.
    sound = ~is_name | (sizes > 1) | is_listed | ((seen > 1.5) & (share > 0.03))
    sound &= ~_any(denies, source, sources) | _any(may_deny, target, targets)
    sound &= ~_any(denies, target, targets) | _any(may_deny, source, sources) | (share > 0.3)
    rows = np.flatnonzero(sound & ((np.maximum(share, verse_share) > 0.004) | is_listed))
    merit = features[rows] @ [1, 0.7, 0.3, 0.3, 0.3, 1.4, 0, 0.5, 1]
    rows = rows[np.lexsort((-merit, packed(sources[rows])))]
    keys = packed(sources[rows])
    ranks = np.arange(len(rows)) - keys.searchsorted(keys)
    # A word's first options stay however rare it is. The rest compete by how often they were seen.
    worth = (seen[rows] + is_listed[rows]) / sizes[rows] ** 2 * np.exp(features[rows, 5] / 2)
    worth[(sizes[rows] == 1) & (ranks < 2)] = np.inf
    worth[ranks >= _MOST_OPTIONS[sizes[rows]]] = 0
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(_MOST_ROWS, np.count_nonzero(worth))])
    return PhraseTable(keys[kept], targets[rows[kept]], features[rows[kept]])
