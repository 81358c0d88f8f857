"""What each row may write next, so that meter and rhyme hold. Knows nothing of the model.

Gaps are written from left to right, and no choice that is offered leads to a dead end: a narrow
rhyme's last characters are kept for the ends of lines. tests/engine/reference.py says the same
slowly, with strings and sets.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.jit import Kernel, helper
from lianzi.engine.job import GAP, NONE, Constraints
from lianzi.engine.rules import (
    ALL_PATTERNS,
    EITHER,
    LEVEL,
    OBLIQUE,
    TONES,
    Rows,
    Rules,
    Turns,
    derive_rules,
    first_rows,
)
from lianzi.engine.sounds import NO_TONE, Sounds
from lianzi.engine.vocabulary import Floats, Ids

SPARE_RHYMES = 2
"""Rhyme words held back beyond those needed, for when one would complete a known line."""
REPETITION = 0.55
"""Nats against a character that the poem already has, where it is allowed at all."""

Flags = NDArray[np.bool_]


class Masks(NamedTuple):
    """Nats to add to the rows' scores: a mask that rows share, and a few cells more.

    A mask is a row of `tones` with some edits, so that no job copies the vocabulary at each turn.
    """

    tones: Floats
    """`Sounds.tones`, which all the jobs in one book share."""
    bases: Ids
    """[mask]: its row of those."""
    edits: Ids
    """[edit, 2]: a mask and an id."""
    edited: Floats
    """[edit]: the nats that it has there."""
    of_rows: Ids
    cells: Ids
    """[cell, 2]: a row and an id."""
    nats: Floats


def is_feasible(given: Constraints, sounds: Sounds) -> bool:
    """Whether the first template's rhymes have enough characters for all their lines."""
    rules, rows = derive_rules(given, sounds), first_rows(given)
    left = _left(rules, sounds, rows, 0)
    return all(
        _usable(rules.groups[0, rhyme], rows.groups[0], rhyme, rules.needed[0, 0], left).any()
        for rhyme in np.flatnonzero(rules.needed[0, :1].any(axis=(0, 2))).tolist()
    )


@helper
def _left(rules: Rules, sounds: Sounds, rows: Rows, row: int) -> Ids:
    """[sound]: how many characters are left to end a line in it."""
    text, rhymes, left = rows.text[row], rules.rhymes[rows.template[row]], rules.supply.copy()
    is_counted = np.zeros(len(sounds.twins), np.bool_)
    for position in range(len(text)):
        if text[position] != GAP and (not rules.repeats or rhymes[position] != NONE):
            own = np.int64(sounds.ids[text[position]])
            for i in (own, sounds.twins[own]):
                if not is_counted[i] and sounds.tones[EITHER, i] == 0 and not rules.is_barred[i]:
                    for reading in range(sounds.rhymes.shape[1]):
                        if sounds.rhymes[i, reading] != NONE:
                            left[sounds.rhymes[i, reading]] -= 1
                is_counted[i] = True
    return left


@helper
def _usable(choices: Ids, settled: Ids, rhyme: int, needed: Ids, left: Ids) -> Flags:
    """[group]: whether a rhyme may take it, and has enough of it for all its lines to come.

    `choices` are the template's for this rhyme, and `settled` the row's for every rhyme.
    """
    count = len(left) // TONES
    usable = np.full(count, settled[rhyme] == NONE and choices[0] == NONE)
    for group in settled:
        if group != NONE:
            usable[group] = False
    for group in choices if settled[rhyme] == NONE else settled[rhyme : rhyme + 1]:
        if group != NONE:
            usable[group] = True
    for tone in range(TONES):
        for group in range(count if needed[rhyme, tone] else 0):
            if left[tone * count + group] < needed[rhyme, tone] + SPARE_RHYMES:
                usable[group] = False
    return usable


@helper
def _narrow(choices: Ids, settled: Ids, needed: Ids, left: Ids, used: int, narrow: Flags) -> bool:
    """Flag the sounds that would have none to spare with `used` more gone, and say if any."""
    count, found = len(left) // TONES, False
    for rhyme in range(len(settled)):
        for tone in range(TONES):
            for choice in range(choices.shape[1] if needed[rhyme, tone] else 0):
                group = choices[rhyme, choice] if settled[rhyme] == NONE else settled[rhyme]
                if group != NONE:
                    sound = tone * count + group
                    if left[sound] - used <= needed[rhyme, tone] + SPARE_RHYMES:
                        narrow[sound] = found = True
    return found


@helper
def _may_double(text: Ids, rhymes: Ids, here: Any, other: int) -> bool:
    """Whether the character at `other`, if it came here too, would make one foot such as 萧萧."""
    first, last = min(here["position"], other), here["stop"] - 2
    if first < here["start"] or first > last or ((first - here["start"]) % 2 and first != last):
        return False
    for position in range(len(text)):
        if position != other and text[position] == text[other]:
            return False
    return bool(here["rhyme"] == NONE or rhymes[other] == NONE)


@helper
def _edits(rules: Rules, sounds: Sounds, here: Any, tone: int, flagged: Flags) -> tuple[int, Ids]:
    """A mask's base, and the ids that it bars from that or, if that is NO_TONE, allows.

    The flagged sounds are the only ones at a rhyme, and are barred elsewhere.
    """
    rhymes, starts, chosen = here["rhyme"] != NONE, sounds.member_starts, np.flatnonzero(flagged)
    allowed = rules.allowed[here["allowed_start"] : here["allowed_stop"]]
    if not (rhymes or len(chosen) or len(allowed)):
        return tone, rules.barred
    ids, made = np.empty(len(sounds.members) + len(rules.barred) + len(allowed), np.int64), 0
    for sound in chosen:
        for member in range(starts[sound], starts[sound + 1]):
            ids[made], made = sounds.members[member], made + 1
    if len(allowed):
        is_flagged = np.zeros(len(sounds.twins), np.bool_)
        for i in ids[:made]:
            is_flagged[i] = True
        made = 0
        for i in allowed:
            ids[made], made = i, made + (is_flagged[i] == rhymes)
    elif not rhymes:
        for i in rules.barred:
            ids[made], made = i, made + 1
        return tone, ids[:made].copy()
    return NO_TONE, ids[:made].copy()


@helper
def _shared(
    rules: Rules, sounds: Sounds, turn: int, flags: Flags, kinds: list[tuple[int, int, int, int]]
) -> tuple[Ids, Ids, Floats]:
    """`Masks.bases`, `edits` and `edited`, from each mask's row, template, forced text and tone."""
    bases, listed, total = np.full(len(kinds), NO_TONE), [], 0
    for mask, (row, template, forced, tone) in enumerate(kinds):
        if forced == GAP:
            bases[mask], ids = _edits(rules, sounds, rules.turns[template, turn], tone, flags[row])
        else:
            ids = np.full(1, sounds.ids[forced], np.int64)
        listed.append(ids)
        total += len(ids)
    edits, edited, made = np.empty((total, 2), np.int64), np.zeros(total, np.float32), 0
    for mask, (_, _, forced, tone) in enumerate(kinds):
        for i in listed[mask]:
            if forced == GAP:
                is_open = bases[mask] == NO_TONE and not rules.is_barred[i]
                edited[made] = sounds.tones[tone, i] if is_open else -np.inf
            edits[made, 0], edits[made, 1], made = mask, i, made + 1
    return bases, edits, edited


@helper
def _cells(
    rules: Rules, sounds: Sounds, rows: Rows, turn: int, is_free: Flags
) -> tuple[Ids, Floats]:
    """`Masks.cells` and `nats`: the characters that each row has, and the template's own."""
    (count, size), ids, twins = rows.text.shape, sounds.ids, sounds.twins
    most = count * (3 * size + len(rules.adjusted))
    cells, nats, made = np.empty((most, 2), np.int64), np.empty(most, np.float32), 0
    last_seen = np.zeros(len(twins) * rules.repeats, np.int64)
    for row in np.flatnonzero(is_free):
        here, text = rules.turns[rows.template[row], turn], rows.text[row]
        rhymes, first = rules.rhymes[rows.template[row]], made
        for position in range(size):
            if text[position] == GAP:
                continue
            i = np.int64(ids[text[position]])
            if not rules.repeats or rhymes[position] != NONE:
                is_beside = abs(position - here["position"]) == 1 and sounds.doubled[i]
                if not (is_beside and _may_double(text, rhymes, here, position)):
                    cells[made, 1], nats[made], made = i, -np.inf, made + 1
                if twins[i] != i:
                    cells[made, 1], nats[made], made = twins[i], -np.inf, made + 1
            if rules.repeats and last_seen[i] <= row:
                last_seen[i] = row + 1
                cells[made, 1], nats[made], made = i, -REPETITION, made + 1
        for k in range(here["adjusted_start"], here["adjusted_stop"]):
            cells[made, 1], nats[made], made = rules.adjusted[k], rules.nats[k], made + 1
        for cell in range(first, made):
            cells[cell, 0] = row
    return cells[:made], nats[:made]


@helper
def _source(here: Any) -> Any:
    """Where a row has the character that the template or a refrain puts here, or else GAP."""
    return here["source"] if here["is_gap"] and here["source"] != NONE else here["position"]


@helper
def _tone(here: Any, patterns: int) -> int:
    """The tone that the patterns left to a line ask for here."""
    if not patterns & here["level"]:
        return OBLIQUE
    return EITHER if patterns & here["oblique"] else LEVEL


@helper
def _is_like_the_last(rows: Rows, row: int) -> bool:
    """Whether a row has the template and the rhymes of the one before it."""
    is_like: bool = row > 0 and rows.template[row] == rows.template[row - 1]
    for rhyme in range(rows.groups.shape[1]):
        is_like = is_like and rows.groups[row, rhyme] == rows.groups[row - 1, rhyme]
    return is_like


@Kernel
def _masks(
    rules: Rules, sounds: Sounds, rows: Rows, turn: int
) -> tuple[Ids, Ids, Floats, Ids, Ids, Floats]:
    count, groups, size = len(rows.template), len(sounds.hints), rows.text.shape[1]
    flags, is_free = np.zeros((count, len(rules.supply)), np.bool_), np.zeros(count, np.bool_)
    of_rows, kinds = np.empty(count, np.int64), []
    last, is_short = (NONE, NONE, NONE, NONE), False
    for row in range(count):
        template = rows.template[row]
        here = rules.turns[template, turn]
        forced, rhyme, tone = rows.text[row, _source(here)], here["rhyme"], here["rhyme_tone"]
        group = NONE if rhyme == NONE else rows.groups[row, rhyme]
        is_free[row], is_alike = forced == GAP, True
        # Counting is dear, so it waits until a rhyme could be running out.
        if rhyme == NONE and not _is_like_the_last(rows, row):
            choices, needed = rules.groups[template], rules.needed[template, turn]
            is_short = _narrow(
                choices, rows.groups[row], needed, rules.supply, 2 * size, flags[row]
            )
        if forced == GAP and rhyme == NONE:
            tone = _tone(here, rows.patterns[row])
            if is_short:
                flags[row].fill(False)
                choices, needed = rules.groups[template], rules.needed[template, turn]
                left = _left(rules, sounds, rows, row)
                is_alike = not _narrow(choices, rows.groups[row], needed, left, 0, flags[row])
        elif forced == GAP and group != NONE:
            flags[row, tone * groups + group] = True
        elif forced == GAP:
            choices, needed = rules.groups[template], rules.needed[template, turn]
            left = _left(rules, sounds, rows, row)
            usable = _usable(choices[rhyme], rows.groups[row], rhyme, needed, left)
            for choice in range(groups):
                flags[row, tone * groups + choice] = usable[choice]
            is_alike = False
        # Rows with one parent are neighbours, so comparing with the last finds most that are alike.
        key = (template, forced, tone, int(is_alike) if rhyme == NONE else group)
        if key != last or not (is_alike or (flags[row] == flags[row - 1]).all()):
            kinds.append((row, template, forced, tone))
        of_rows[row], last = len(kinds) - 1, key
    bases, edits, edited = _shared(rules, sounds, turn, flags, kinds)
    cells, nats = _cells(rules, sounds, rows, turn, is_free)
    return bases, edits, edited, of_rows, cells, nats


def masks(rules: Rules, sounds: Sounds, rows: Rows, turn: int) -> Masks:
    return Masks(sounds.tones, *_masks(rules, sounds, rows, turn))


@helper
def _group_of(readings: Ids, tone: int, usable: Flags) -> int:
    """The group that a rhyme word settles its rhyme on: its first usable, the tone needed first."""
    count, first = len(usable), NONE
    for in_tone in (True, False):
        for sound in readings:
            if sound != NONE and (sound // count == tone) == in_tone:
                if usable[sound % count]:
                    return int(sound % count)
                first = sound % count if first == NONE else first
    return first


@helper
def _narrowed(here: Any, patterns: int, tone: int) -> int:
    """The patterns that admit a character's likeliest tone. If none does, it has the other."""
    fitting: int = patterns & here["level"]
    if tone == OBLIQUE:
        fitting = patterns & here["oblique"]
    return fitting or patterns


def advance(rules: Rules, sounds: Sounds, rows: Rows, turn: int, chars: Ids) -> None:
    """Write a code point into each row, or the character that is forced there."""
    # A kernel's call costs by its arguments, so whole tables go only to the one seldom needed.
    if _write(rules.turns, sounds.ids, sounds.likeliest_tones, *rows, turn, chars):
        _settle(rules, sounds, rows, turn)


@Kernel
def _write(
    turns: Turns,
    ids: NDArray[np.int16],
    tones: NDArray[np.int8],
    template: Ids,
    text: Ids,
    patterns: Ids,
    groups: Ids,
    turn: int,
    chars: Ids,
) -> bool:
    """Says whether any of them is the first word of a rhyme whose group is open."""
    settles = False
    for row in range(len(chars)):
        here = turns[template[row], turn]
        if not here["is_gap"]:
            continue
        forced = text[row, _source(here)]
        text[row, here["position"]] = char = chars[row] if forced == GAP else forced
        settles |= here["rhyme"] != NONE and groups[row, here["rhyme"]] == NONE
        if here["ends_line"]:
            patterns[row] = ALL_PATTERNS
        elif tones[ids[char]] != NONE:
            patterns[row] = _narrowed(here, patterns[row], tones[ids[char]])
    return settles


@Kernel
def _settle(rules: Rules, sounds: Sounds, rows: Rows, turn: int) -> None:
    for row in range(len(rows.text)):
        template, text, settled = rows.template[row], rows.text[row], rows.groups[row]
        here = rules.turns[template, turn]
        rhyme, char = here["rhyme"], text[here["position"]]
        if here["is_gap"] and rhyme != NONE and settled[rhyme] == NONE:
            text[here["position"]] = GAP  # It is one of the words that `needed` counts.
            needed, left = rules.needed[template, turn], _left(rules, sounds, rows, row)
            usable = _usable(rules.groups[template, rhyme], settled, rhyme, needed, left)
            readings, text[here["position"]] = sounds.readings[sounds.ids[char]], char
            settled[rhyme] = _group_of(readings, here["rhyme_tone"], usable)
