"""Linking the characters of classical lines to the words of their translations."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import rjieba
import Stemmer

from lianzi.translation.classical.glossary import Target
from lianzi.translation.phrase_based.clauses import PAUSE, split_clauses
from lianzi.translation.phrase_based.lexicon import RESERVED
from training.translation.classical.written import LinePair
from training.translation.extraction import Aligned, Phrase

Dictionary = dict[str, dict[tuple[str, ...], float]]
"""Classical words, each with the words of its senses and their shares."""


def split_words(text: str, target: Target) -> list[str]:
    """In lower case, with a comma between clauses."""
    clauses = split_clauses(
        text, target, lambda run: (t[1:] for t in rjieba.tokenize(run, hmm=False))
    )
    return [word for clause in clauses for word in (*clause.keys, PAUSE)][:-1]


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
    for source, senses in dictionary.items():
        for sense, share in senses.items():
            count = 2 * share / (len(source) ** 2 * len(sense))
            for link in ((char, stem(word)) for char in source for word in sense):
                priors[link] = max(priors.get(link, 0), count)
    links = link_words(
        [list(pair.source) for pair, _ in split],
        [list(map(stem, words)) for _, words in split],
        priors,
    )
    uses = Counter(char for pair, _ in split for char in pair.source)
    chars = {char: i for i, char in enumerate([*RESERVED, *dict(uses.most_common())])}
    keys = {key: i for i, key in enumerate(RESERVED)}
    rows = [
        Aligned(
            [chars[char] for char in pair.source],
            [keys.setdefault(word, len(keys)) for word in words],
            linked,
            pair.weight,
        )
        for (pair, words), linked in zip(split, links, strict=True)
    ]
    inside = Counter(w for pair in pairs for w in re.findall(r"(?<=\w )[A-Za-z']+", pair.target))
    usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
    return Corpus(target, list(chars), [usual.get(key, key) for key in keys], rows)
