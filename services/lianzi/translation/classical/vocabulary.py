"""What the classical models have ids for, and what the glossary tells their reader of a line."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from lianzi.translation.classical.glossary import Target, Tokens, glossary, senses
from lianzi.translation.phrase_based.clauses import STOP
from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED, UNKNOWN, Floats, Ids

HINT_KINDS, HINT_SLOTS = 4, 6
"""A character hints at itself (in English, at its senses' inflections), at its own senses, and at
those of the word that it starts and of the word that it ends."""
_PLACES = 9
"""The reader tells this many places apart, counted from each end of a line."""
SHAPES = 2 * _PLACES + 2
STOP_ID = RESERVED.index(STOP)


def inflections(word: str, endings: Iterable[str] = ("s", "ed", "ing")) -> list[str]:
    """Spellings that may be other forms of an English word. Most are no words at all."""
    stem = word.removesuffix("e")
    found = [word[:-1]] if word.endswith("s") else []
    for ending in endings:
        if ending == "s":
            found += [f"{word}s", f"{word}es", *[f"{word[:-1]}ies"] * word.endswith("y")]
        else:
            found.append(stem + ending)
    return found if len(word) > 3 or word in {"go", "fly", "see", "cry", "sit", "ask"} else []


class Language:
    """A target's tokens, and the runs of small words that may lead or trail a phrase in it."""

    def __init__(self, target: Target, lists: Mapping[str, Sequence[str]]) -> None:
        self.target: Target = target
        self.tokens = [*RESERVED, *lists["tokens"]]
        self.index = {token.lower(): i for i, token in enumerate(self.tokens)}
        self.leads, self.tails = ([tuple(x.split()) for x in lists[k]] for k in ("leads", "tails"))
        self._glossed = lru_cache(maxsize=2**15)(self._gloss)

    def ids(self, tokens: Tokens) -> list[int]:
        return [self.index.get(token.lower(), UNKNOWN) for token in tokens]

    def _gloss(self, word: str) -> tuple[list[int], list[int]]:
        """The ids of a word's senses, and of their inflections."""
        tokens = tuple(token for sense in senses(word, self.target) for token in sense)
        forms = (self.index.get(form) for token in tokens for form in inflections(token))
        return self.ids(tokens), [form for form in forms if form]

    def hints(self, line: str) -> Ids:
        """[character, kind, slot]: tokens that it is likely to become, each once, then NOTHING."""
        found = np.full((len(line), HINT_KINDS, HINT_SLOTS), NOTHING)
        pairs = [self._glossed(line[i : i + 2]) for i in range(len(line) - 1)]
        pairs.append(([], []))
        for place, char in enumerate(line):
            words = self._glossed(char), pairs[place], pairs[place - 1]
            kinds = list(enumerate((ids for ids, _ in words), 1))
            if self.target == "zh":
                kinds.insert(0, (0, self.ids((char,))))
            else:
                kinds.append((0, [form for _, forms in words for form in forms]))
            taken: set[int] = set()
            for kind, ids in kinds:
                if new := [i for i in dict.fromkeys(ids) if i not in taken][:HINT_SLOTS]:
                    found[place, kind, : len(new)] = new
                    taken.update(new)
        return found


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        lists = json.loads(vocabulary_path(folder).read_bytes())
        self.chars = {char: i for i, char in enumerate([*RESERVED, *lists["characters"]])}
        """Those of classical lines, commonest first."""
        self.languages: dict[Target, Language] = {
            target: Language(target, lists[target]) for target in ("zh", "en")
        }

    def ids(self, line: str) -> list[int]:
        """With a stop on either side."""
        return [STOP_ID, *(self.chars.get(char, UNKNOWN) for char in line), STOP_ID]


def vocabulary_path(folder: Path) -> Path:
    return folder / "vocabulary.lzh.json"


def shapes(line: str) -> Floats:
    """[character, SHAPES]: its place from each end, and whether it starts or ends a listed word."""
    places = np.eye(_PLACES)[np.minimum(np.arange(len(line)), _PLACES - 1)]
    starts = [line[i : i + 2] in glossary() for i in range(len(line) - 1)]
    return np.column_stack([places, places[::-1], [*starts, 0], [0, *starts]]).astype(np.float32)
