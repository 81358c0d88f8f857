"""Linking the characters of classical lines to the words of their translations."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import rjieba
import Stemmer

from lianzi.translation.classical.glossary import Target, glossary, senses
from lianzi.translation.phrase_based.clauses import PAUSE, split_clauses
from lianzi.translation.phrase_based.lexicon import RESERVED
from training.translation.classical.written import LinePair
from training.translation.extraction import Aligned, Links, Phrase

Dictionary = dict[str, dict[tuple[str, ...], float]]
"""Classical words, each with the words of its senses and their shares."""

_SMALL_WORDS = """
    a an the 's is are am was were be been has have had do does did will would of and to in on at
    by with for from as that i my me it its they their he his she her we our you your there
    的 了 着 地 得 在 中 里 上 把 是 我 和 就 都 也 又 却 还 而 被 让 从 向 对 到 有 很 像 一
"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
"""What a translator supplies, though the verse seldom has a character for it."""
_NEVER_LINKED = {"a", "an", "the", "'s", PAUSE}


def split_words(text: str, target: Target) -> list[str]:
    """In lower case, with a comma between clauses."""
    clauses = split_clauses(
        text, target, lambda run: (t[1:] for t in rjieba.tokenize(run, hmm=False))
    )
    return [word for clause in clauses for word in (*clause.keys, PAUSE)][:-1]


def read_dictionary(target: Target) -> Dictionary:
    """The glossary in the words of the links. Each sense has half the share of the one before."""
    space = "" if target == "zh" else " "
    return {
        word: {
            tuple(split_words(space.join(sense).replace(" 's", "'s"), target)): 0.5**rank
            for rank, sense in enumerate(senses(word, target))
        }
        for word in glossary()
    }


@dataclass
class Corpus:
    """Lines with their characters linked to words. Ids index `chars` and `words`."""

    target: Target
    chars: list[str]
    """After RESERVED, the commonest first."""
    words: list[str]
    """Each in its usual case."""
    rows: list[Aligned]

    def text(self, phrase: Phrase) -> str:
        return ("" if self.target == "zh" else " ").join(self.words[i] for i in phrase)


def align(pairs: Sequence[LinePair], target: Target, dictionary: Dictionary) -> Corpus:
    """A character is expected to link to a word that holds it, or that is in its gloss."""
    from training.translation.alignment import link_words

    split = [(pair, words) for pair in pairs if (words := split_words(pair.target, target))]
    split = [(pair, words) for pair, words in split if pair.source]
    stem = Stemmer.Stemmer("en").stemWord
    held = ((char, word) for _, words in split for word in words for char in word)
    priors = dict.fromkeys(held if target == "zh" else (), 3.0)
    glossed: dict[str, set[str]] = {}
    for source, shares in dictionary.items():
        for sense, share in shares.items():
            stems = [stem(word) for word in sense if word not in SMALL_WORDS or len(sense) == 1]
            glossed.setdefault(source, set()).update(stems)
            for link in ((char, word) for char in source for word in stems):
                priors[link] = max(priors.get(link, 0), 3 * share / (len(source) ** 2 * len(stems)))
    stemmed = [list(map(stem, words)) for _, words in split]
    links = link_words([list(pair.source) for pair, _ in split], stemmed, priors)
    uses = Counter(char for pair, _ in split for char in pair.source)
    chars = {char: i for i, char in enumerate([*RESERVED, *dict(uses.most_common())])}
    keys = {key: i for i, key in enumerate(RESERVED)}
    rows = [
        Aligned(
            [chars[char] for char in pair.source],
            [keys.setdefault(word, len(keys)) for word in words],
            without_small_words(
                with_glosses(linked, pair.source, stems, glossed), pair.source, words
            ),
            pair.weight,
        )
        for (pair, words), stems, linked in zip(split, stemmed, links, strict=True)
    ]
    inside = Counter(w for pair in pairs for w in re.findall(r"(?<=\w )[A-Za-z']+", pair.target))
    usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
    return Corpus(target, list(chars), [usual.get(key, key) for key in keys], rows)


def with_glosses(links: Links, line: str, stems: list[str], glossed: dict[str, set[str]]) -> Links:
    """Adds the links that the glossary bears out, where one of their ends has none."""
    links = set(links)
    for size in (1, 2):
        chars, words = {i for i, _ in links}, {j for _, j in links}
        for start in range(len(line) - size + 1):
            span, listed = range(start, start + size), glossed.get(line[start : start + size], ())
            for j, stem in enumerate(stems):
                if (stem in listed or line[start : start + size] in stem) and stems.count(stem) < 2:
                    links |= {(i, j) for i in span if i not in chars or j not in words}
    return links


def without_small_words(links: Links, line: str, words: list[str]) -> Links:
    """A small word stays linked only to a character that is that word, or has no weightier one."""
    links = {(i, j) for i, j in links if words[j] not in _NEVER_LINKED}
    weighty = {i for i, j in links if words[j] not in SMALL_WORDS}
    return {
        (i, j)
        for i, j in links
        if words[j] not in SMALL_WORDS or i not in weighty or line[i] == words[j]
    }
