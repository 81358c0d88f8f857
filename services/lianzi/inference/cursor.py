"""One candidate's way through a template: what it may write next. Knows nothing of the model."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lianzi.inference.sounds import Sounds
from lianzi.inference.vocabulary import Floats, Vocabulary
from lianzi.prosody.patterns import EITHER
from lianzi.prosody.template import OPEN, Line, Template

SPARE_RHYMES = 2
"""Rhyme words held back beyond those needed, for when one would complete a known line."""
_REPETITION = 0.55
"""Nats against a character that the poem already has, where it is allowed at all."""

Rhyme = tuple[int, str]
"""A template's number for a rhyme, and the tone that a line needs it in."""


@dataclass(frozen=True)
class Rules:
    """What holds for every candidate of a search, beside its template."""

    vocabulary: Vocabulary
    sounds: Sounds
    doubled: Container[str]
    is_known: Callable[[str], bool]
    repeats: bool = False
    """Whether a character that the poem already has may come again. A rhyme word never does."""


class Mask(NamedTuple):
    nats: Floats
    """To add to the log probabilities. It is compiled once, and shared by many cursors."""
    barred: Collection[int]
    """The few other characters that this candidate may not write here."""


@dataclass(slots=True)
class Cursor:
    """Gaps are written from left to right. No choice that it offers leads to a dead end.

    A cursor never changes, so that candidates share all that they have in common.
    """

    template: Template
    rules: Rules
    text: str
    groups: Mapping[int, tuple[str, ...]]
    _rhymes: Mapping[int, Rhyme]
    _needed: Mapping[Rhyme, int]
    """How many lines are still to end in each rhyme."""
    _used: frozenset[int]
    _patterns: tuple[str, ...] = ()
    """Those left to the line being written, or none until one of its characters rules some out."""

    @classmethod
    def start(cls, template: Template, rules: Rules) -> "Cursor":
        text = template.text
        ends = [(p, line.rhyme, line.tones[-1]) for p, line in template.rhyme_positions()]
        rhymes = {p: (number, tone) for p, number, tone in ends if number is not None}
        for position, source in template.copies.items():
            if position in rhymes:
                rhymes.setdefault(source, rhymes[position])
        needed = Counter(rhymes[p] for p in rhymes if text[p] == OPEN and p not in template.copies)
        used = {text[p] for p in rhymes} if rules.repeats else set(text)
        spellings = frozenset(i for char in used for i in rules.vocabulary.spellings(char))
        return cls(template, rules, text, template.groups, rhymes, needed, spellings)

    def is_feasible(self) -> bool:
        return all(self._usable_groups(number) for number, _ in self._needed)

    def forced(self, position: int) -> str | None:
        """The character that the template or a refrain has already put here."""
        char = self.text[position]
        if char == OPEN and position in self.template.copies:
            char = self.text[self.template.copies[position]]
        return None if char == OPEN else char

    def mask(self, position: int) -> Mask:
        if self.forced(position):
            return Mask(self.rules.sounds.tones[EITHER], ())
        index, column = self.template.places[position]
        line, sounds, ids = self.template.lines[index], self.rules.sounds, self.rules.vocabulary.ids
        barred = self._used
        for offset in _foot(column, len(line.text)):
            char = self.text[position + offset]
            if char in self.rules.doubled and self._may_double(position, char):
                barred -= {ids.get(char, 0)}
        if position in self.template.avoid:
            barred |= {ids.get(char, 0) for char in self.template.avoid[position]}
        if position in self._rhymes:
            number, tone = self._rhymes[position]
            groups = self.groups.get(number, ())
            nats = sounds.rhyming(tone, groups if len(groups) == 1 else self._usable_groups(number))
        else:
            nats = sounds.tones[_tone(self._patterns or line.patterns, column)]
            barred = self._reserving_rhymes(barred)
        if self.rules.repeats:
            nats = nats.copy()
            nats[self.rules.vocabulary.encode(self.text)] -= _REPETITION
        return Mask(nats, barred)

    def would_copy(self, position: int, char: str) -> bool:
        """Whether this would finish a line that is not new."""
        line, column = self.template.places[position]
        rest = self.template.lines[line].text[column + 1 :]
        if OPEN in rest:
            return False
        return self.rules.is_known(self.text[position - column : position] + char + rest)

    def after(self, position: int, char: str) -> "Cursor":
        if self.text[position] != OPEN:
            return self
        template, rules = self.template, self.rules
        groups, needed, used = self.groups, self._needed, self._used
        if position in self._rhymes:
            groups, needed = self._rhymed(position, char)
        if position in self._rhymes or not rules.repeats:
            used = used.union(rules.vocabulary.spellings(char))
        index, column = template.places[position]
        patterns = self._patterns_after(template.lines[index], column, char)
        text = self.text[:position] + char + self.text[position + 1 :]
        return Cursor(template, rules, text, groups, self._rhymes, needed, used, patterns)

    def _patterns_after(self, line: Line, column: int, char: str) -> tuple[str, ...]:
        if OPEN not in line.text[column + 1 :]:
            return ()
        patterns = self._patterns or line.patterns
        for reading in self.template.book.readings(char) if len(patterns) > 1 else ():
            if fitting := _fitting(patterns, column, reading.tone):
                return fitting
        return patterns

    def _rhymed(
        self, position: int, char: str
    ) -> tuple[Mapping[int, tuple[str, ...]], Mapping[Rhyme, int]]:
        number, tone = rhyme = self._rhymes[position]
        groups, needed = self.groups, dict(self._needed)
        if len(groups.get(number, ())) != 1:
            readings = sorted(self.template.book.readings(char), key=lambda r: r.tone != tone)
            own = [reading.group for reading in readings]
            usable = own if len(own) == 1 else self._usable_groups(number)
            groups = {**groups, number: (next((g for g in own if g in usable), own[0]),)}
        if position not in self.template.copies and (left := needed.pop(rhyme) - 1):
            needed[rhyme] = left
        return groups, needed

    def _usable_groups(self, number: int) -> tuple[str, ...]:
        """The groups that have enough unused characters for every line that is still to rhyme."""
        taken = {gs[0] for other, gs in self.groups.items() if other != number and len(gs) == 1}
        groups = self.groups.get(number) or [g for g in self.template.book.groups if g not in taken]
        for (other, tone), needed in self._needed.items():
            if other == number:
                members, least = self.rules.sounds.rhymes[tone], needed + SPARE_RHYMES
                groups = [
                    g
                    for g in groups
                    if g in members and len(members[g]) - len(members[g] & self._used) >= least
                ]
        return tuple(groups)

    def _reserving_rhymes(self, barred: frozenset[int]) -> frozenset[int]:
        """Keep a narrow rhyme's last few characters for the ends of lines."""
        for (number, tone), needed in self._needed.items():
            for group in self.groups.get(number, ()):
                members = self.rules.sounds.rhymes[tone].get(group, set())
                if len(members) - len(members & self._used) <= needed + SPARE_RHYMES:
                    barred |= members
        return barred

    def _may_double(self, position: int, char: str) -> bool:
        """Into a word such as 萧萧."""
        rhymes_again = position in self._rhymes and any(self.text[p] == char for p in self._rhymes)
        return self.text.count(char) == 1 and not rhymes_again


@lru_cache(maxsize=1024)
def _foot(column: int, length: int) -> tuple[int, ...]:
    """The offsets of the neighbours that a position can make one foot with."""
    firsts = {-1: column - 1, 1: column}
    return tuple(
        offset
        for offset, first in firsts.items()
        if 0 <= first < length - 1 and (first % 2 == 0 or first == length - 2)
    )


@lru_cache(maxsize=4096)
def _tone(patterns: tuple[str, ...], column: int) -> str:
    tones = {pattern[column] for pattern in patterns}
    return tones.pop() if len(tones) == 1 else EITHER


@lru_cache(maxsize=4096)
def _fitting(patterns: tuple[str, ...], column: int, tone: str) -> tuple[str, ...]:
    return tuple(pattern for pattern in patterns if pattern[column] in (tone, EITHER))
