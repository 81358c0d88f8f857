"""What can be seen of whether a line says what its source says, and how likely it is not to."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from lianzi.translation.capitals import TABLES
from lianzi.translation.meaning import Words, left_untranslated
from lianzi.translation.phrase_based.lexicon import UNKNOWN, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams

CALIBRATION = TABLES / "doubt.json"


class Evidence(NamedTuple):
    """Each grows with the chance that the line is wrong."""

    lost: float
    """The weight of the source's words that the line lacks."""
    added: float
    """The weight of the line's words that the source lacks."""
    worst: float
    """The most that one word has lost."""
    length: float
    """The weight of all the source's words: each is a chance to go wrong."""
    untranslated: float
    """1 if a word of the source stands in the line."""
    strangeness: float
    """How much less likely its words are in this order than by themselves, on average."""
    chinese: float
    """1 if either side is Chinese, whose word order is far from the others'."""

    @classmethod
    def of(
        cls, original: str, line: str, source: Lexicon, target: Lexicon, ngrams: Ngrams
    ) -> "Evidence":
        theirs, ours = Words.read(original, source), Words.read(line, target)
        lost = (1 - theirs.found_in(ours)) * theirs.weights
        ids = target.ids(key for clause in target.clauses(line) for key in clause.keys)
        surprise = ngrams.singles[ids[1:]] - ngrams.score_pair(ids[:-1], ids[1:])
        return cls(
            float(lost.sum()),
            float((1 - ours.found_in(theirs)) @ ours.weights),
            float(lost.max(initial=0)),
            float(theirs.weights.sum()),
            float(left_untranslated(line, source, target, original)),
            float(surprise[ids[1:] != UNKNOWN].sum() / max(len(surprise), 1)),
            float("zh" in (source.language, target.language)),
        )

    def risk(self) -> float:
        """Above 0, a line of the in-house engine's is doubtful."""
        weights = _calibration()
        return float(np.dot(self, [weights[name] for name in self._fields]) + weights["bias"])


@cache
def _calibration() -> dict[str, float]:
    weights: dict[str, float] = json.loads(CALIBRATION.read_bytes())
    return weights
