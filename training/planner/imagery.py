"""Counting in the corpus which images go with which subject."""

import json
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lianzi.planning.imagery import FILE
from lianzi.prosody.glyphs import fold, is_han
from training.planner.dictionaries import jieba_tags
from training.poet.data.records import Records
from training.poet.data.written import read_written_poems

IMAGES, LEAST_IMAGES = 8, 3
LEAST_USES, LEAST_OFFERED_USES, LEAST_TITLES = 40, 60, 6
LONGEST_KEY, LEAST_POEMS = 4, 8
LONGEST_TITLE = 12
"""A longer one is a preface, and names much that the poem is not about."""
TITLE_WEIGHT = 6
"""How many poems that only have a word count as one that has it for its title."""
# A pair with one of these is grammar (何处, 不知), not imagery.
_GRAMMAR = frozenset(
    "不何无莫未岂谁亦之其而以于乎者也矣哉所乃此是我吾汝尔已且又犹便却只但若则与为在有可"
)

Poems = Sequence[tuple[str, list[str]]]
"""Each poem's title, and the pairs of characters in its lines."""


def _pairs(lines: Iterable[str]) -> list[str]:
    """Pairs of characters where the rhythm of a line lets a word stand."""
    return [x[i : i + 2] for x in lines for i in (*range(0, len(x) - 2, 2), len(x) - 2) if i >= 0]


def _spans(title: str) -> set[str]:
    return {title[i : i + n] for n in range(1, LONGEST_KEY + 1) for i in range(len(title) - n + 1)}


def _collocations(pairs: Counter[str], least: int) -> dict[str, float]:
    """How many times more often than by chance the two characters of each pair stand together."""
    firsts, seconds = Counter[str](), Counter[str]()
    for pair, n in pairs.items():
        firsts[pair[0]] += n
        seconds[pair[1]] += n
    total = pairs.total()
    return {p: n * total / (firsts[p[0]] * seconds[p[1]]) for p, n in pairs.items() if n >= least}


def _incidence(poems: Iterable[Iterable[str]], keys: Sequence[str]) -> csr_array:
    """A row for each poem, with a 1 for each of the keys that it holds."""
    ids = {key: i for i, key in enumerate(keys)}
    columns: list[int] = []
    ends = [0]
    for poem in poems:
        columns += map(ids.__getitem__, ids.keys() & poem)
        ends.append(len(columns))
    ones = np.ones(len(columns), dtype=np.float32)
    return csr_array((ones, columns, ends), shape=(len(ends) - 1, len(keys)))


def associate(held: csr_array, offered: csr_array) -> Iterator[list[int]]:
    """For each column of `held`, the columns of `offered` most over-represented in its poems."""
    shares = offered.sum(axis=0) / offered.sum()
    by_key = held.T.tocsr()
    for start in range(0, by_key.shape[0], 1000):
        together = by_key[start : start + 1000] @ offered
        for a, b in zip(together.indptr, together.indptr[1:], strict=False):
            words, n = together.indices[a:b], together.data[a:b] / TITLE_WEIGHT
            lift = n / (n.sum() * shares[words] + 0.5)
            scores = np.sqrt(n) * np.log(lift / 2) * (n >= 2.5)
            best = np.argsort(-scores, kind="stable")[: 3 * IMAGES]
            yield words[best[scores[best] > 0]].tolist()


def _themed(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The anthologies' poems, once under each theme that an old editor filed them by."""
    with lzma.open(path, "rt", encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            for theme in row["themes"]:
                yield "".join(filter(is_han, fold(theme["theme"]))), _pairs(map(fold, row["lines"]))


def build(run: Path, themes: Path) -> None:
    """Write each word, its uses in verse and in titles, and the images that go with it."""
    poems, chars, leading = list(_themed(themes)), Counter[str](), Counter[str]()
    for record in Records(run / "corpus.npz"):
        poems.append((record.title * (len(record.title) <= LONGEST_TITLE), _pairs(record.lines)))
        chars.update("".join(record.lines))
        leading.update(x[i : i + 2] for x in record.lines for i in range(0, len(x) - 3, 2))
    uses = Counter(pair for _, pairs in poems for pair in pairs)
    # Those that seldom lead only straddle the last three characters of a line.
    words = {
        pair: lift
        for pair, lift in _collocations(uses, LEAST_USES).items()
        if lift >= (3 if uses[pair] < 200 else 1.5) and leading[pair] >= 0.15 * uses[pair]
    }
    # A long series under one title counts once.
    in_titles = Counter(span for title in {title for title, _ in poems} for span in _spans(title))
    title_pairs = Counter({span: n for span, n in in_titles.items() if len(span) == 2})
    subjects = {pair for pair, lift in _collocations(title_pairs, 20).items() if lift >= 4}
    subjects |= {s for s, n in in_titles.items() if n >= LEAST_TITLES and s in jieba_tags()}
    whole = Counter(title for title, _ in poems if 1 < len(title) <= LONGEST_KEY)
    subjects |= {title for title, n in whole.items() if n >= LEAST_POEMS}
    written = Counter(fold("".join(row["text"] for row in read_written_poems())))
    known = {c for c in chars | written if is_han(c) and (chars[c] >= 20 or written[c] >= 2)}
    keys = sorted(key for key in {*words, *subjects, *known} if known.issuperset(key))
    offered = sorted(
        word
        for word, lift in words.items()
        if lift >= 3 and uses[word] >= LEAST_OFFERED_USES and _GRAMMAR.isdisjoint(word)
    )
    held = _incidence((pairs for _, pairs in poems), keys)
    held += TITLE_WEIGHT * _incidence((_spans(title) for title, _ in poems), keys)
    found = associate(held, _incidence((pairs for _, pairs in poems), offered))
    rows = []
    for key, ids in zip(keys, found, strict=True):
        # A word's own characters bring in pairs that merely overlap it.
        near = [offered[i] for i in ids if len(key) == 1 or set(key).isdisjoint(offered[i])]
        images = "".join(near[:IMAGES]) if len(near) >= LEAST_IMAGES else ""
        rows.append(f"{key}\t{uses[key] + chars[key]}\t{in_titles[key]}\t{images}\n")
    FILE.write_text("".join(rows), encoding="utf-8")
    print(f"{len(rows):,} words and characters, {len(offered):,} images on offer")
