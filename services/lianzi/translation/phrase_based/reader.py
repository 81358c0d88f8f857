"""A small recurrent network that reads a clause and foresees its translation's words and order."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.engine.runtime import open_session
from lianzi.translation.phrase_based.beam import Fixed, JointTables, Reals
from lianzi.translation.phrase_based.clauses import SourceClause
from lianzi.translation.phrase_based.joint import JointModel, fixed_point
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids, Lexicon
from lianzi.translation.phrase_based.phrases import PhraseOptions

COMMON_SOURCES, SOURCE_ENDINGS = 3000, 1024
COMMON_TARGETS, TARGET_ENDINGS = 1536, 256
_FLOOR = 1e-4


def _endings(lexicon: Lexicon, letters: int, kinds: int) -> Ids:
    size = 1 if lexicon.language == "zh" else letters
    return np.array([zlib.crc32(key[-size:].encode()) % kinds for key in lexicon.index])


def source_endings(lexicon: Lexicon) -> Ids:
    return _endings(lexicon, 3, SOURCE_ENDINGS)


def target_classes(lexicon: Lexicon) -> Ids:
    """A common word is a class of its own. The rest go by ending, which shows their inflection."""
    classes = COMMON_TARGETS + _endings(lexicon, 2, TARGET_ENDINGS)
    ids = np.arange(len(lexicon))
    return np.where(ids < COMMON_TARGETS, ids, classes)


class ReaderScores(NamedTuple):
    fit: Floats
    """[option, 2]: how well its target words are foreseen, and its source words accounted for."""
    regrets: Floats
    """[i, j]: the log odds against word i being translated before word j, or 0."""
    places: Ids
    """[option, word]: the source word that it most likely renders."""
    joint: JointTables
    states: Fixed
    follows: Reals
    """These two are as in `beam.Clause`."""


class Outputs(NamedTuple):
    chances: Floats
    """[word, class]: what each word of the clause becomes."""
    swaps: Floats
    """[i, j]: the log odds that j, which stands later, is translated first."""
    states: Floats
    follows: Floats


class Reader:
    def __init__(self, folder: Path, source: Lexicon, target: Lexicon) -> None:
        path = folder / f"reader.{source.language}-{target.language}.onnx"
        self._session = open_session(path, threads=1, device="cpu")
        self._source = source
        self._endings, self.classes = source_endings(source), target_classes(target)
        self.joint = JointModel.load(folder, source.language, target.language)
        self._tables = self.joint.tables(self.classes)

    def outputs(self, clause: SourceClause) -> Outputs:
        ids = self._source.ids([clause.before, *clause.keys, clause.after])[None]
        inputs = {"ids": ids, "endings": self._endings[ids], "vectors": self._source.vectors[ids]}
        (foreseen,), (swaps,), (states,), (follows,) = self._session.run(None, inputs)
        return Outputs(self.joint.chances(foreseen), swaps, states, follows)

    def read(self, clause: SourceClause, options: PhraseOptions) -> ReaderScores:
        chances, swaps, states, follows = self.outputs(clause)
        swaps = np.triu(swaps, 1)
        regrets = np.maximum(swaps, 0) + np.maximum(-swaps, 0).T

        inside, written = options.places >= 0, options.words != NOTHING
        places = np.where(inside, options.places, options.starts[:, None])
        links = chances[places[:, :, None], self.classes[options.words][:, None]]
        foreseen = np.log(links.max(axis=1) + _FLOOR) * written
        accounted = (links * written[:, None]).sum(axis=2) + chances[places, NOTHING]
        accounted = np.log(np.minimum(accounted + _FLOOR, 1)) * inside
        return ReaderScores(
            np.stack([foreseen.sum(axis=1), accounted.sum(axis=1)], axis=1),
            regrets,
            options.starts[:, None] + links.argmax(axis=1),
            self._tables,
            fixed_point(states),
            follows.astype(np.float64),
        )
