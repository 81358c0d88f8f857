"""A corpus's counts of phrase pairs and of word links, as arrays that can be kept and added up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED, Floats, Ids, Lexicon
from lianzi.translation.phrase_based.phrases import SOURCE_WORDS, TARGET_WORDS
from training.translation.data import Pair
from training.translation.extraction import Aligned, Counts, Phrase

_OMITTED = (150, 0.25), (1 << 16, 0.65)
"""A word within a rank of commonness may be left out if that share of its uses has no link."""
_LEAST_OMITTED = 3
_LINK_WEIGHT = 0.2


class Tally(NamedTuple):
    """Each table has rows of word ids, padded with NOTHING, and a count for each row."""

    pairs: Ids
    pair_counts: Floats
    sources: Ids
    source_counts: Floats
    links: Ids
    link_counts: Floats

    @classmethod
    def of(cls, counts: Counts) -> "Tally":
        pairs = {
            _padded(a, SOURCE_WORDS) + _padded(b, TARGET_WORDS): n
            for (a, b), n in counts.pairs.items()
        }
        sources = {_padded(source, SOURCE_WORDS): n for source, n in counts.sources.items()}
        return cls(
            *_arrays(pairs, SOURCE_WORDS + TARGET_WORDS),
            *_arrays(sources, SOURCE_WORDS),
            *_arrays(counts.links, 2),
        )

    @classmethod
    def load(cls, path: Path) -> "Tally":
        with np.load(path) as stored:
            return cls._make(stored[name] for name in cls._fields)

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **self._asdict())


def _padded(phrase: Phrase, width: int) -> Phrase:
    return phrase + (NOTHING,) * (width - len(phrase))


def _arrays(
    counts: Mapping[Phrase, float] | Mapping[tuple[int, int], float], width: int
) -> tuple[Ids, Floats]:
    return np.array(list(counts), np.int64).reshape(-1, width), np.array(
        list(counts.values()), np.float32
    )


def side_by_side(tables: Sequence[tuple[Ids, Floats]]) -> tuple[Ids, Floats]:
    """The distinct rows of all the tables in order, and [table, row] their counts."""
    rows = np.concatenate([rows for rows, _ in tables])
    keys = rows.astype(">u2").view(f"S{2 * rows.shape[1]}")[:, 0]
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    parts = np.split(groups, np.cumsum([len(counts) for _, counts in tables])[:-1])
    counts = [np.bincount(x, n, len(firsts)) for x, (_, n) in zip(parts, tables, strict=True)]
    return rows[firsts], np.array(counts, np.float32)


def tally_corpus(rows: Iterable[Aligned]) -> Tally:
    counts = Counts()
    for row in rows:
        counts.add(row)
    # Links that no phrase could hold still translate a word.
    for (source, target), count in counts.links.items():
        if source >= len(RESERVED) and target >= len(RESERVED):
            counts.pairs[(source,), (target,)] += _LINK_WEIGHT * count
    return Tally.of(counts)


def with_omissions(tally: Tally) -> Tally:
    """Adds an empty translation for each word that is often left out, as "the" or 颗."""
    unlinked = tally.links[:, 1] == NOTHING
    words, counts = tally.links[unlinked, 0], tally.link_counts[unlinked]
    singles = tally.sources[:, 1] == NOTHING
    uses = np.bincount(tally.sources[singles, 0], tally.source_counts[singles], 1 << 16)[words]
    often = np.any([(words < rank) & (counts > share * uses) for rank, share in _OMITTED], axis=0)
    often &= (words >= len(RESERVED)) & (counts >= _LEAST_OMITTED)
    pairs = np.pad(words[often, None], ((0, 0), (0, tally.pairs.shape[1] - 1)))
    return tally._replace(
        pairs=np.vstack([tally.pairs, pairs]),
        pair_counts=np.append(tally.pair_counts, counts[often]),
    )


def tally_glosses(glosses: Iterable[Pair], source: Lexicon, target: Lexicon) -> Tally:
    """A gloss counts for more the commoner its translation is, and the earlier it comes among its
    headword's. The dictionary's headwords are Chinese, and those of the senses English."""
    counts, senses = Counts(), Counter[str]()
    for gloss in glosses:
        headword = gloss.other if gloss.origin == "dictionary" else gloss.english
        if (
            gloss.origin == "dictionary"
            and headword not in source.index
            and headword not in target.index
        ):
            continue
        senses[headword] += 1
        texts = gloss[:2] if source.language == "en" else gloss[1::-1]
        given, written = map(_phrase, texts, (source, target))
        if 0 < len(given) <= SOURCE_WORDS and 0 < len(written) <= TARGET_WORDS:
            commonness = float(target.commonness[list(written)].min())
            weight = 2 / senses[headword] ** 0.7 / len(written)
            weight *= min(max((commonness + 18) / 9, 0.1), 1) ** 2
            counts.pairs[given, written] += weight
            counts.sources[given] += weight
            for link in product(given, written):
                counts.links[link] += weight / (len(given) * len(written))
    return Tally.of(counts)


def _phrase(text: str, lexicon: Lexicon) -> Phrase:
    """Empty unless it is one clause of known words."""
    if text in lexicon.index:
        return (lexicon.index[text],)
    clauses = lexicon.clauses(text)
    phrase = tuple(lexicon.ids(clauses[0].keys).tolist()) if len(clauses) == 1 else ()
    return phrase if phrase and min(phrase) >= len(RESERVED) else ()
