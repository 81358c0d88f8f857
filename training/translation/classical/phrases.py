"""The phrase table of a classical model."""

import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

from lianzi.translation.classical.glossary import Target, glossary, names, split_tokens
from lianzi.translation.classical.phrases import (
    LONGEST_TARGET,
    STEP,
    straddles,
    table_path,
)
from lianzi.translation.headings import romanise
from lianzi.translation.phrase_based.lexicon import NOTHING
from training.translation.classical.links import SMALL_WORDS, Corpus, Dictionary
from training.translation.denial import denies, may_deny
from training.translation.extraction import Counts, Phrase

Table = dict[str, dict[str, list[float]]]
"""By source, its translations with their STORED values, likeliest first."""
Links = dict[tuple[int, int], float]

_MOST_OPTIONS = {1: 14, 2: 4, 3: 2}
_MOST_SEEN_ONCE = {1: 3, 2: 1, 3: 0}
_ONCE = 1.25
"""A pair that was counted no more than this was seen in one line at most."""
_DISCOUNT, _DICTIONARY_COUNT = 0.5, 2.0
_UNEXPLAINED, _OWN = 0.03, 0.12
"""Of a word's chance given one of the characters."""
_WELL_KNOWN, _STRAY = 5, -3.7
_NAME = re.compile("[A-Z][a-z]")
_LIGHT = "兮之其矣焉乎哉也而以于相者所自一来子有是为得将却亦且然儿头"
"""Only these may be left out."""


class _Option(NamedTuple):
    cost: float
    text: str
    stored: list[float]
    is_scant: bool


def learn_phrases(corpus: Corpus, dictionary: Dictionary) -> Table:
    """The dictionary's senses count as if they had been seen, and join the corpus's vocabulary."""
    counts = _count(corpus)
    listed = _add_dictionary(counts, corpus, dictionary)
    forward = _chances(counts.links)
    backward = _chances({(word, char): n for (char, word), n in counts.links.items()})
    small = {
        word
        for (char, word), count in counts.links.items()
        if char == NOTHING and count > 30 and backward[word, NOTHING] > 0.25
    }
    totals: dict[Phrase, float] = defaultdict(float)
    for (_, words), seen in (*counts.pairs.items(), *listed.items()):
        totals[words] += seen
    feet = _feet(corpus)
    found: dict[str, list[_Option]] = defaultdict(list)
    for chars, words in counts.pairs.keys() | listed.keys():
        seen, extra = counts.pairs.get((chars, words), 0), listed.get((chars, words), 0)
        count = max(seen - _DISCOUNT, 0.3 * seen) + extra
        share = count / (counts.sources[chars] + 0.3)
        is_scant = seen < _ONCE and extra < 0.3
        if share < 0.004 or (is_scant and len(chars) > 1 and (seen < 0.9 or chars not in feet)):
            continue
        if not seen and counts.sources[chars] < _WELL_KNOWN:
            continue  # The glossary will offer it.
        explained = [max(forward.get((char, word), 1e-4) for char in chars) for word in words]
        edges = (0, -1) if len(words) > 1 and not extra else ()
        if any(
            corpus.words[words[i]].lower() in SMALL_WORDS and explained[i] < _OWN for i in edges
        ):
            continue  # The reader proposes such words.
        if words and corpus.words[words[0]] == "的" and len(words) > 1:
            continue  # It goes with the word before.
        # Such a word came from the line's other characters, or from its translator.
        invents = any(
            p < _UNEXPLAINED for w, p in zip(words, explained, strict=True) if w not in small
        )
        if invents and len(words) > 1 and seen < 2.5:
            continue
        source, text = "".join(corpus.chars[i] for i in chars), corpus.text(words)
        if _is_sound(source, text, [corpus.words[i] for i in words], share, seen):
            accounted = sum(
                log(max(backward.get((word, char), 1e-4) for word in words or (NOTHING,)))
                for char in chars
            )
            is_small = words and all(corpus.words[i].lower() in SMALL_WORDS for i in words)
            if is_small and accounted < _STRAY and not extra:
                continue  # It was linked for want of a better word, and would lose the sense.
            stored = [log(share), log(count / (totals[words] + 0.5)), accounted, log(1 + seen)]
            cost = -log(share) - 0.2 * (accounted + sum(map(log, explained)))
            if len(split_tokens(text, corpus.target)) <= LONGEST_TARGET:
                found[source].append(_Option(cost, text, stored, is_scant))
    return {source: _best(sorted(options), len(source)) for source, options in found.items()}


def _count(corpus: Corpus) -> Counts:
    """A link that no phrase could hold still translates a character, if the word is its alone."""
    counts = Counts()
    for row in corpus.rows:
        counts.add(row)
        uses = Counter(j for _, j in row.links)
        for i, j in row.links:
            beside = {(i, j - 1), (i, j + 1)} & row.links
            is_own = uses[j] == 1 and not beside
            if is_own or corpus.chars[row.source[i]] not in glossary():
                counts.pairs[(row.source[i],), (row.target[j],)] += 0.2 * row.weight
    for (char, word), count in counts.links.items():
        if word == NOTHING and corpus.chars[char] in _LIGHT:
            counts.pairs[(char,), ()] = count
    return counts


def _add_dictionary(
    counts: Counts, corpus: Corpus, dictionary: Dictionary
) -> dict[tuple[Phrase, Phrase], float]:
    """Returns each entry's count. Names are left out, as the model reads them from their list."""
    char_ids = {char: i for i, char in enumerate(corpus.chars)}
    word_ids = {word.lower(): i for i, word in enumerate(corpus.words)}
    listed = {}
    for source in sorted(dictionary.keys() - names().keys()):
        chars = tuple(char_ids.setdefault(char, len(char_ids)) for char in source)
        for sense, share in dictionary[source].items():
            words = tuple(word_ids.setdefault(word, len(word_ids)) for word in sense)
            listed[chars, words] = count = _DICTIONARY_COUNT * share
            counts.sources[chars] += count
            for link in ((char, word) for char in chars for word in words):
                counts.links[link] += count / (len(chars) ** 2 * len(words))
    corpus.chars += list(char_ids)[len(corpus.chars) :]
    corpus.words += list(word_ids)[len(corpus.words) :]
    return listed


def _chances(links: Links) -> Links:
    """Of each link's second word, given its first."""
    totals: dict[int, float] = defaultdict(float)
    for (given, _), count in links.items():
        totals[given] += count
    return {link: count / (totals[link[0]] + 0.5) for link, count in links.items() if count}


def _feet(corpus: Corpus) -> set[Phrase]:
    """The pairs of characters that were seen with no pause between them."""
    return {
        (row.source[i], row.source[i + 1])
        for row in corpus.rows
        for i in range(len(row.source) - 1)
        if not straddles(i, i + 2, len(row.source))
    }


def _is_sound(source: str, text: str, words: Sequence[str], share: float, seen: float) -> bool:
    """A rare name is linked to whatever stood near it. A "not" may come or go only where that is
    usual, as in 无数 and "countless"."""
    if seen < 4 and _NAME.search(text):
        spelt = romanise(source, ()).replace(" ", "").lower()
        if spelt not in re.split("[ ']", text.lower()):
            return False
    if any(map(denies, source)):
        return any(map(may_deny, words)) or (len(source) > 1 and seen > _ONCE)
    return may_deny(source) or not any(map(denies, words)) or (share > 0.1 and seen > _ONCE)


def _best(options: list[_Option], size: int) -> dict[str, list[float]]:
    """What was seen only once is kept only if little else is known."""
    return {
        option.text: option.stored
        for rank, option in enumerate(options[: _MOST_OPTIONS[size]])
        if not option.is_scant or rank < _MOST_SEEN_ONCE[size]
        if option.stored[0] > options[0].stored[0] - 3.5
    }


def save_phrases(table: Table, folder: Path, target: Target) -> None:
    def cells(source: str) -> Iterator[str]:
        yield source
        for text, stored in table[source].items():
            yield f"{text}\t{' '.join(str(round(x * STEP)) for x in stored)}"

    rows = "\n".join("\t".join(cells(source)) for source in sorted(table) if table[source])
    table_path(folder, target).write_bytes(lzma.compress(rows.encode()))
