"""The phrase table of a classical model."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path

from lianzi.translation.classical.glossary import Target, glossary, names
from lianzi.translation.classical.phrases import (
    LONGEST_TARGET,
    STEP,
    split_tokens,
    straddles,
    table_path,
)
from lianzi.translation.headings import romanise
from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED
from training.translation.classical.links import Corpus, Dictionary, split_words
from training.translation.denial import denies, may_deny
from training.translation.extraction import Counts, Phrase

Table = dict[str, dict[str, list[float]]]
"""By source, its translations with their STORED values, likeliest first."""

_MOST_OPTIONS = {1: 14, 2: 4, 3: 2}
_MOST_SEEN_ONCE = {1: 4, 2: 1, 3: 0}
_LEAST_SEEN = {1: 0.1, 2: 0.9, 3: 1.1}
_NAME = re.compile("[A-Z][a-z]")
_PARTICLES = "兮之其矣焉乎哉也而以于相"
"""Only these may be left out."""


def _word_by_word(chances: dict[tuple[int, int], float], given: Phrase, written: Phrase) -> float:
    """The log probability of each written word from the given word that explains it best."""
    return sum(log(max(chances.get((g, w), 1e-4) for g in (*given, NOTHING))) for w in written)


def _chances(links: dict[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    totals: dict[int, float] = defaultdict(float)
    for (given, _), count in links.items():
        totals[given] += count
    return {link: count / (totals[link[0]] + 0.5) for link, count in links.items() if count}


def _keeps_denial(source: str, words: Sequence[str], share: float, seen: float) -> bool:
    """A "not" may come or go only where that is usual, as in 无数 and "countless"."""
    if any(map(denies, source)):
        return any(map(may_deny, words)) or (len(source) > 1 and seen > 1)
    return may_deny(source) or not any(map(denies, words)) or (share > 0.1 and seen > 1)


def _spells(text: str, source: str) -> bool:
    return romanise(source, ()).replace(" ", "").lower() in text.replace(" ", "").lower()


def learn_phrases(corpus: Corpus) -> Table:
    counts = Counts()
    for row in corpus.rows:
        counts.add(row)
    for (char, word), count in list(counts.links.items()):
        if char != NOTHING and word >= len(RESERVED):
            counts.pairs[(char,), (word,)] += 0.2 * count
        elif word == NOTHING and corpus.chars[char] in _PARTICLES:
            counts.pairs[(char,), ()] = count
    forward = _chances(counts.links)
    backward = _chances({(word, char): n for (char, word), n in counts.links.items()})
    totals: dict[Phrase, float] = defaultdict(float)
    for (_, words), seen in counts.pairs.items():
        totals[words] += seen
    feet = {
        (row.source[i], row.source[i + 1])
        for row in corpus.rows
        for i in range(len(row.source) - 1)
        if not straddles(i, i + 2, len(row.source))
    }
    found: dict[str, list[tuple[float, str, list[float]]]] = defaultdict(list)
    for (chars, words), seen in counts.pairs.items():
        share = seen / (counts.sources[chars] + 0.5)
        if share < 0.004 or seen < _LEAST_SEEN[len(chars)]:
            continue
        if seen < 1.1 and len(chars) > 1 and chars not in feet:
            continue
        source, text = "".join(corpus.chars[i] for i in chars), corpus.text(words)
        if len(split_tokens(text, corpus.target)) > LONGEST_TARGET:
            continue
        if not _keeps_denial(source, [corpus.words[i] for i in words], share, seen):
            continue
        # A rare name is linked to whatever stood near it.
        if seen < 2.5 and _NAME.search(text) and not _spells(text, source):
            continue
        stored = [
            log(share),
            log(seen / (totals[words] + 0.5)),
            _word_by_word(forward, chars, words),
            _word_by_word(backward, words, chars),
            log(1 + seen),
        ]
        found[source].append((-stored[0] - 0.2 * (stored[2] + stored[3]), text, stored))
    return {source: _best(sorted(rows), len(source)) for source, rows in found.items()}


def _best(rows: list[tuple[float, str, list[float]]], size: int) -> dict[str, list[float]]:
    """What was seen only once is kept only if little else is known."""
    return {
        text: stored
        for rank, (_, text, stored) in enumerate(rows[: _MOST_OPTIONS[size]])
        if stored[-1] > log(2.1) or rank < _MOST_SEEN_ONCE[size]
    }


def english_dictionary(glosses: dict[str, list[str]], modern: Table) -> Dictionary:
    """A dictionary's English for each classical word, by way of its modern Chinese if need be."""
    found: Dictionary = {name: [split_words(spelt, "en")] for name, spelt in names().items()}
    for source in {*modern, *glossary(), *(word for word in glosses if len(word) == 1)} - {*found}:
        words = [*list(modern.get(source, ()))[:1], glossary().get(source, ""), source]
        # A capital marks a modern name, which is seldom what a poet meant.
        english = filter(str.islower, next((glosses[x] for x in words if x in glosses), []))
        if senses := [x for gloss in english if 0 < len(x := split_words(gloss, "en")) <= 2]:
            found[source] = senses
    return found


def add_glosses(table: Table, dictionary: Dictionary, corpus: Corpus) -> None:
    """A word that was seldom seen also gets the two glosses whose words verse uses most."""
    uses = Counter(corpus.words[i].lower() for row in corpus.rows for i in row.target)
    for source, senses in dictionary.items():
        known = table.get(source, {})
        if source not in names() and all(stored[-1] < 1.2 for stored in known.values()):
            ranked = sorted(senses[:4], key=lambda words: min(map(uses.__getitem__, words)) < 2)
            for rank, words in enumerate(ranked[: 3 - min(len(source), 2)]):
                known.setdefault(" ".join(words), [-1.0 - rank, -1.0, -2.0, -2.0, 0.0])
            table[source] = known


def save_phrases(table: Table, folder: Path, target: Target) -> None:
    def cells(source: str) -> Iterator[str]:
        yield source
        for text, stored in table[source].items():
            yield f"{text}\t{' '.join(str(round(x * STEP)) for x in stored)}"

    rows = "\n".join("\t".join(cells(source)) for source in sorted(table) if table[source])
    table_path(folder, target).write_bytes(lzma.compress(rows.encode()))
