"""The search for one classical line's translation, and how far its evidence goes."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.translation.classical import phrases, search, small_words
from lianzi.translation.classical.glossary import Target, Tokens
from lianzi.translation.classical.reader import Reader
from lianzi.translation.phrase_based.lexicon import Floats
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.writing import joined

FEATURES = (*phrases.FEATURES, "foreseen", "accounted", *small_words.FEATURES, *search.FEATURES)
EVIDENCE = (
    *FEATURES,
    *("least_foreseen", "least_accounted", "least_forward"),
    *("rarity", "rarest", "known_pairs", "characters", "constant"),
)

_ARTICLE = re.compile(r"\ban? (?=(\w+))")
_VOWEL_SOUND = re.compile("(?!one$|once|eu|uni|us[eu])[aeiou]|hour|hono|hones|heir", re.IGNORECASE)


class Piece(NamedTuple):
    """A span of the line, and what it became, less the small words that tie it to the others."""

    start: int
    end: int
    tokens: Tokens


@dataclass(frozen=True)
class Rendering:
    text: str
    pieces: tuple[Piece, ...]
    """In the order of the translation."""
    features: Floats
    evidence: Floats
    """The features for each character, and the rest of EVIDENCE."""


Search = Callable[[Floats], Iterator[Rendering]]
"""From weights of FEATURES to a line's renderings, best first."""


def settings_path(folder: Path, target: Target) -> Path:
    """The weights of FEATURES and of EVIDENCE."""
    return folder / f"weights.lzh-{target}.json"


def write(tokens: Tokens, target: Target) -> str:
    text = re.sub(r"\bcan not\b", "cannot", joined(tokens, target))
    return _ARTICLE.sub(lambda found: "an " if _VOWEL_SOUND.match(found[1]) else "a ", text)


class ClassicalModel:
    def __init__(self, folder: Path, target: Target, reader: Reader) -> None:
        self.target: Target = target
        self._reader, self._language = reader, reader.vocabulary.languages[target]
        self._phrasebook = phrases.Phrasebook(folder, self._language)
        self._small_words = small_words.SmallWords(self._language)
        self._ngrams = Ngrams.load(folder, f"lzh-{target}")
        settings = json.loads(settings_path(folder, target).read_bytes())
        self.weights = np.array([settings["weights"][name] for name in FEATURES], np.float32)
        self._trust = np.array([settings["confidence"][name] for name in EVIDENCE], np.float32)

    def render(self, line: str) -> Rendering:
        """Of a folded line with no marks in it."""
        return next(self.prepare(line)(self.weights))

    def prepare(self, line: str) -> Search:
        """Reads a line once, so that it can be searched under any weights."""
        bare, texts = self._phrasebook.options(line)
        read = self._reader.read(line, self.target)
        fit, places = read.fit(bare)
        weakest = np.column_stack([fit, bare.features[:, 0]])
        bare = replace(bare, features=np.hstack([bare.features, fit]))
        options, parts = self._small_words.fill(bare, places, read.outputs)
        searcher = search.LineSearch(options, read, self._ngrams)
        language, starts, ends = self._language, bare.starts.tolist(), bare.ends.tolist()
        of_line = self._familiarity(line)

        def run(weights: Floats) -> Iterator[Rendering]:
            for path, features in zip(*searcher.run(weights), strict=True):
                taken = parts[path[path >= 0]].tolist()
                runs = (language.leads[a] + texts[i] + language.tails[b] for a, i, b in taken)
                if tokens := sum(runs, ()):
                    rows = [i for _, i, _ in taken]
                    pieces = tuple(Piece(starts[i], ends[i], texts[i]) for i in rows)
                    evidence = np.r_[features / len(line), weakest[rows].min(axis=0), of_line]
                    yield Rendering(write(tokens, self.target), pieces, features.copy(), evidence)

        return run

    def _familiarity(self, line: str) -> list[float]:
        """The last five of EVIDENCE."""
        chars = self._reader.vocabulary.chars
        rarity = np.log([chars.get(char, 2 * len(chars)) for char in line])
        known = sum(self._phrasebook.knows(line[i : i + 2]) for i in range(len(line) - 1))
        return [rarity.mean(), rarity.max(), known / len(line), min(len(line), 8), 1]

    def confidence(self, rendering: Rendering) -> float:
        """The chrF, from 0 to 1, that it is expected to score against a sound translation."""
        return float(rendering.evidence @ self._trust)
