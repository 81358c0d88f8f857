"""The search for one classical line's translation, and how far its evidence goes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.engine.runtime import open_session
from lianzi.translation.classical import phrases
from lianzi.translation.classical.glossary import Target
from lianzi.translation.classical.phrases import Phrasebook, Tokens
from lianzi.translation.phrase_based.clauses import STOP
from lianzi.translation.phrase_based.lexicon import RESERVED, UNKNOWN, Floats, Ids
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.reader import score_options
from lianzi.translation.phrase_based.search import SEARCHED, PhraseSearch
from lianzi.translation.phrase_based.writing import joined

FEATURES = (*phrases.FEATURES, "foreseen", "accounted", *SEARCHED)
EVIDENCE = (*FEATURES, "rarity", "rarest", "characters", "constant")
PLACES = 9
"""The reader tells this many places apart, counted from each end of a line."""
COMMON_TOKENS, CLASSES = 900, 964
"""The reader foresees a common token itself, and a rare one as one of a few lots."""

_STOP = RESERVED.index(STOP)


class Piece(NamedTuple):
    """A span of the line, and what it became."""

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


def settings_path(folder: Path, target: Target) -> Path:
    """The characters and tokens, commonest first, and the weights of FEATURES and of EVIDENCE."""
    return folder / f"weights.lzh-{target}.json"


def places(ids: Ids) -> tuple[Ids, Floats]:
    """For the reader's [line, place] ids: each place as a number, and from the end as a one-hot."""
    ahead = np.broadcast_to(np.minimum(np.arange(ids.shape[1]), PLACES - 1), ids.shape).copy()
    return ahead, np.eye(PLACES, dtype=np.float32)[ahead[:, ::-1]] / 4


def token_classes(count: int) -> Ids:
    ids = np.arange(count)
    return np.where(ids < COMMON_TOKENS, ids, COMMON_TOKENS + ids % (CLASSES - COMMON_TOKENS))


class ClassicalModel:
    def __init__(self, folder: Path, target: Target) -> None:
        self.target: Target = target
        settings = json.loads(settings_path(folder, target).read_bytes())
        self._chars, vocabulary = (
            {token: i for i, token in enumerate([*RESERVED, *settings[name].split()])}
            for name in ("characters", "tokens")
        )
        self._classes = token_classes(len(vocabulary))
        self._phrasebook = Phrasebook(folder, target, vocabulary)
        self._ngrams = Ngrams.load(folder, f"lzh-{target}")
        self._reader = open_session(folder / f"reader.lzh-{target}.onnx", threads=1, device="cpu")
        self.weights = np.array([settings["weights"][name] for name in FEATURES], np.float32)
        self._trust = np.array([settings["confidence"][name] for name in EVIDENCE], np.float32)

    def renderings(self, line: str) -> Iterator[Rendering]:
        """Of a folded line with no marks in it, best first."""
        options, texts = self._phrasebook.options(line)
        ids = np.array([[_STOP, *(self._chars.get(char, UNKNOWN) for char in line), _STOP]])
        ahead, behind = places(ids)
        inputs = {"ids": ids, "endings": ahead, "vectors": behind}
        (chances,), (swaps,) = self._reader.run(None, inputs)
        reading = score_options(chances, swaps, options, self._classes)
        search = PhraseSearch(options, reading, self._ngrams, self.weights)
        found = search.run(np.array([_STOP, _STOP]), _STOP)
        rarity = np.log([self._chars.get(char, len(self._chars)) for char in line])
        of_line = [rarity.mean(), rarity.max(), min(len(line), 8), 1]
        starts, ends = options.starts.tolist(), options.ends.tolist()
        for path, features in zip(found.paths, found.features, strict=True):
            pieces = tuple(Piece(starts[i], ends[i], texts[i]) for i in path.tolist() if i >= 0)
            if tokens := tuple(token for piece in pieces for token in piece.tokens):
                evidence = np.array([*features / len(line), *of_line], np.float32)
                yield Rendering(self._write(tokens), pieces, features.copy(), evidence)

    def confidence(self, rendering: Rendering) -> float:
        """The chrF, from 0 to 1, that it is expected to score against a sound translation."""
        return float(rendering.evidence @ self._trust)

    def meaning(self, word: str, tokens: Tokens) -> str:
        """What a word became, without the small words that only tie it to its neighbours."""
        parts = {tokens[i:j] for j in range(len(tokens) + 1) for i in range(j)}
        learnt = (phrase.tokens for phrase in self._phrasebook.learnt(word))
        return self._write(next((x for x in learnt if x in parts), tokens))

    def _write(self, tokens: Tokens) -> str:
        return joined(tokens, self.target).replace("can not", "cannot")
