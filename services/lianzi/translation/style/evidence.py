"""What can be seen of whether a line of the in-house engine's says what its source says."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lianzi.translation.capitals import TABLES
from lianzi.translation.meaning import Words, left_untranslated
from lianzi.translation.phrase_based import phrases
from lianzi.translation.phrase_based.clauses import STOP, SourceClause
from lianzi.translation.phrase_based.engine import PhraseBasedEngine
from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN, Ids, Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.reader import Reader
from lianzi.translation.phrase_based.search import LONGEST_CLAUSE

CALIBRATION = TABLES / "doubt.json"
_LEAST_LOG = -6.0

Evidence = dict[str, float]


@dataclass(frozen=True)
class RiskModel:
    """For one direction. Chinese and Portuguese have no engine or reader between them."""

    source: Lexicon
    target: Lexicon
    ngrams: Ngrams
    engine: PhraseBasedEngine | None
    back: Reader | None
    """The reader of the other direction."""

    def risk(self, original: str, line: str) -> float:
        """Above 0, the line is doubtful."""
        weights, evidence = _calibration(), self.evidence(original, line)
        return weights["bias"] + sum(weights[name] * value for name, value in evidence.items())

    def evidence(self, original: str, line: str) -> Evidence:
        source, target = self.source, self.target
        theirs, ours = Words.read(original, source), Words.read(line, target)
        given, written = _opening(source.clauses(original)), _opening(target.clauses(line))
        lost = (1 - theirs.found_in(ours)) * theirs.weights
        ids = _ids(written, target)
        surprise = self.ngrams.singles[ids[1:]] - self.ngrams.score_pair(ids[:-1], ids[1:])
        found = {
            "lost": lost.sum(),
            "added": (1 - ours.found_in(theirs)) @ ours.weights,
            "worst": lost.max(initial=0),
            "length": theirs.weights.sum(),
            "untranslated": left_untranslated(line, source, target, original),
            # How much less likely its words are in this order than by themselves.
            "strangeness": surprise[ids[1:] != UNKNOWN].sum() / max(len(surprise), 1),
            "from_chinese": source.language == "zh",
            "into_chinese": target.language == "zh",
            "by_way_of_english": not self.engine,
        }
        if self.engine and self.back and given and written:
            found |= _read(self.engine.reader, given, ids, target, "")
            found |= _read(self.back, written, _ids(given, source), source, "back_")
            found |= self._looked_up(self.engine, given, ids)
        return {name: float(value) for name, value in found.items()}

    def _looked_up(
        self, engine: PhraseBasedEngine, given: list[SourceClause], written: Ids
    ) -> Evidence:
        """How unlikely the phrase table finds each word's rendering, and on how little evidence."""
        forward, verse, seldom = map(phrases.FEATURES.index, ("forward", "in_verse", "seldom"))
        guessed, thin = [], []
        for clause in given:
            options = engine.phrasebook.options(clause.keys, [False] * len(clause.keys))
            is_used = np.isin(options.words, [NOTHING, *written]).all(axis=1)
            logs = options.features[:, [forward, verse]].sum(axis=1)
            for place, weight in enumerate(self.source.weights[self.source.ids(clause.keys)]):
                rows = is_used & (options.starts <= place) & (place < options.ends)
                guessed.append(-weight * logs[rows].max(initial=_LEAST_LOG))
                thin.append(weight * options.features[rows, seldom].min(initial=2))
        return {"guessed": sum(guessed), "worst_guess": max(guessed), "thin": sum(thin)}


def _opening(clauses: list[SourceClause]) -> list[SourceClause]:
    """The first words, which are enough to doubt a line as long as a paragraph."""
    kept, room = [], LONGEST_CLAUSE
    for clause in clauses:
        if room > 0:
            kept.append(replace(clause, words=clause.words[:room]))
            room -= len(clause.words)
    return kept


def _ids(clauses: Iterable[SourceClause], lexicon: Lexicon) -> Ids:
    return lexicon.ids(key for clause in clauses for key in clause.keys)


def _read(
    reader: Reader, given: list[SourceClause], written: Ids, target: Lexicon, prefix: str
) -> Evidence:
    """How little a reader foresees the written words, and how unsure it is of their order."""
    outputs = list(map(reader.outputs, given))
    classes = reader.classes[np.append(target.ids([STOP, STOP]), written)]
    logs = reader.joint.score(np.vstack([x.states for x in outputs]), classes).max(axis=1)
    chances = np.vstack([x.chances for x in outputs])
    swaps = np.concatenate([x.swaps[np.triu_indices(len(x.swaps), 1)] for x in outputs])
    return {
        f"{prefix}unforeseen": -logs.sum(),
        f"{prefix}least_foreseen": -logs.min(),
        f"{prefix}ambiguity": -np.log(chances.max(axis=1)).sum(),
        f"{prefix}disorder": np.log1p((1 / (1 + np.exp(np.abs(swaps)))).sum()),
    }


@cache
def _calibration() -> dict[str, float]:
    weights: dict[str, float] = json.loads(CALIBRATION.read_bytes())
    return weights
