"""The words that a translation needs and verse leaves out, such as "in the", "is" and 的.

They are never added freely: the reader proposes a few for each character, in this line.
"""

from typing import NamedTuple

import numpy as np

from lianzi.translation.classical.phrases import padded
from lianzi.translation.classical.reader import Outputs
from lianzi.translation.classical.vocabulary import Language
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids
from lianzi.translation.phrase_based.phrases import PhraseOptions

FEATURES = ("lead", "tail", "led", "trailed", "length")
"""The log odds of each run against the reader's likeliest, whether there is one, and all tokens."""
_LEADS, _TAILS = 7, 3
_LEAST = -3.3
"""Of a lead's and a tail's log odds together."""


class Filled(NamedTuple):
    """A row for each phrase with each lead and tail that it may take."""

    options: PhraseOptions
    parts: Ids
    """[option, 3]: the numbers of its lead, its phrase and its tail."""


def _proposed(logs: Floats, most: int) -> tuple[Ids, Floats]:
    """For each character, the empty run and the likeliest others, with their log odds."""
    runs = np.pad(np.argsort(-logs[:, 1:])[:, : most - 1] + 1, ((0, 0), (1, 0)))
    return runs, np.take_along_axis(logs, runs, 1) - logs.max(axis=1, keepdims=True)


class SmallWords:
    def __init__(self, language: Language) -> None:
        self._leads, self._tails = (
            padded([language.ids(run) for run in runs]) for runs in (language.leads, language.tails)
        )

    def fill(self, options: PhraseOptions, places: Ids, outputs: Outputs) -> Filled:
        """A lead goes with the character that a phrase starts with, and a tail with its last."""
        lengths = (options.words != NOTHING).sum(axis=1)
        firsts, lasts = places[:, 0], places[np.arange(len(lengths)), lengths - 1]
        leads, lead_odds = (x[firsts] for x in _proposed(outputs.leads, _LEADS))
        tails, tail_odds = (x[lasts] for x in _proposed(outputs.tails, _TAILS))
        allowed = lead_odds[:, :, None] + tail_odds[:, None] > _LEAST
        allowed[lengths == 0] = False
        allowed[:, 0, 0] = True
        rows, i, j = allowed.nonzero()
        lead, tail = leads[rows, i], tails[rows, j]
        words = np.hstack([self._leads[lead], options.words[rows], self._tails[tail]])
        words = np.take_along_axis(words, np.argsort(words == NOTHING, axis=1, kind="stable"), 1)
        added = lead_odds[rows, i], tail_odds[rows, j], i > 0, j > 0, (words != NOTHING).sum(axis=1)
        words = words[:, : max(2, added[-1].max())]
        features = np.column_stack([options.features[rows], *added]).astype(np.float32)
        return Filled(
            PhraseOptions(options.starts[rows], options.ends[rows], words, features),
            np.column_stack([lead, rows, tail]),
        )
