"""A job's constraints, worked out against its book into the tables that its rows look up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.job import GAP, NONE, Constraints, Reals
from lianzi.engine.layout import TONE_IDS
from lianzi.engine.sounds import Sounds
from lianzi.engine.vocabulary import Ids

EITHER, LEVEL, OBLIQUE = (TONE_IDS[tone] for tone in "中平仄")
TONES = len(TONE_IDS)
ALL_PATTERNS = -1

Turns = NDArray[np.void]
_TURN = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("position", "is_gap", "source"),
            # Its line, where that starts and stops, and whether this is the line's last turn.
            *("line", "start", "stop", "ends_line"),
            # A bit for each of the line's patterns that admits this tone here.
            *("level", "oblique"),
            # The rhyme that the position is in, the tone that it needs, and the line's rhyme.
            *("rhyme", "rhyme_tone", "line_rhyme"),
            # Spans of `Rules.adjusted` and `Rules.allowed`.
            *("adjusted_start", "adjusted_stop", "allowed_start", "allowed_stop"),
        )
    ]
)


class Rules(NamedTuple):
    turns: Turns
    """[template, turn]: a record of what holds at the position that is written."""
    needed: Ids
    """[template, turn, rhyme, tone]: how many rhyme words are to be found from here on."""
    is_barred: NDArray[np.bool_]
    """[id]"""
    supply: Ids
    """[sound]: how many characters may end a line in it."""
    # The rest are as in `Constraints`.
    repeats: int
    rhymes: Ids
    groups: Ids
    adjusted: Ids
    nats: Reals
    allowed: Ids
    barred: Ids


class Rows(NamedTuple):
    """The state of candidates that are being written. A fork is a `take`."""

    template: Ids
    text: Ids
    """[row, position]"""
    patterns: Ids
    """A bit for each pattern that the line being written may still follow."""
    groups: Ids
    """[row, rhyme]: the group that it has settled on, or NONE."""

    def take(self, rows: Ids) -> "Rows":
        template, text, patterns, groups = self
        return Rows(template[rows], text.take(rows, 0), patterns[rows], groups.take(rows, 0))


def first_rows(given: Constraints) -> Rows:
    """A row for each template."""
    count, is_single = len(given.text), (given.groups != NONE).sum(axis=2) == 1
    groups = np.where(is_single, given.groups[:, :, 0], NONE)
    return Rows(np.arange(count), given.text.copy(), np.full(count, ALL_PATTERNS), groups)


def derive_rules(given: Constraints, sounds: Sounds) -> Rules:
    turns = _turns(given)
    due = np.zeros((*turns.shape, given.groups.shape[1], TONES), np.int64)
    at = np.nonzero(turns["is_gap"] & (turns["rhyme"] != NONE) & (turns["source"] == NONE))
    due[*at, turns["rhyme"][at], turns["rhyme_tone"][at]] = 1
    is_barred = np.zeros(len(sounds.twins), bool)
    is_barred[given.barred] = True
    lost = np.bincount(sounds.rhymes[given.barred].ravel() + 1, minlength=len(sounds.member_starts))
    return Rules(
        turns=turns,
        needed=np.ascontiguousarray(due[:, ::-1].cumsum(axis=1)[:, ::-1]),
        is_barred=is_barred,
        supply=sounds.member_starts[1:] - sounds.member_starts[:-1] - lost[1:],
        repeats=given.repeats,
        rhymes=given.rhymes,
        groups=given.groups,
        adjusted=given.adjusted,
        nats=given.nats,
        allowed=given.allowed,
        barred=given.barred,
    )


def _turns(given: Constraints) -> Turns:
    turns, order = np.empty(given.order.shape, _TURN), given.order
    templates, line = np.arange(len(order))[:, None], given.lines[order]
    at, bits = (templates, order), 1 << np.arange(given.patterns.shape[1])
    patterns = given.patterns[templates, :, order]
    turns["position"], turns["source"] = order, given.sources[at]
    turns["is_gap"] = given.text[at] == GAP
    turns["line"], turns["start"], turns["stop"] = line, given.starts[line], given.starts[line + 1]
    turns["ends_line"] = 1
    turns["ends_line"][:, :-1] = line[:, :-1] != line[:, 1:]
    turns["level"], turns["oblique"] = (patterns != OBLIQUE) @ bits, (patterns != LEVEL) @ bits
    turns["rhyme"], turns["rhyme_tone"] = given.rhymes[at], given.rhyme_tones[at]
    turns["line_rhyme"] = given.rhymes[templates, turns["stop"] - 1]
    turns["adjusted_start"], turns["adjusted_stop"] = given.adjustments[at].transpose(2, 0, 1)
    turns["allowed_start"], turns["allowed_stop"] = given.allowances[order].transpose(2, 0, 1)
    return turns
