"""One candidate's way through a template: what it may write next. Knows nothing of the model."""

import copy
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass

import numpy as np

from lianzi.inference.network import Floats
from lianzi.inference.sounds import Sounds
from lianzi.inference.vocabulary import Vocabulary
from lianzi.prosody.patterns import EITHER
from lianzi.prosody.template import OPEN, Template

SPARE_RHYMES = 2
"""Rhyme words held back beyond those needed, for when one would complete a known line."""


@dataclass(frozen=True)
class Rules:
    """What holds for every candidate of a search, beside its template."""

    vocabulary: Vocabulary
    sounds: Sounds
    doubled: Container[str]
    is_known: Callable[[str], bool]
    repeat_weight: float = 0.0
    """The weight of a character that the poem already has."""


class Cursor:
    """Gaps are written from left to right. No choice that it offers leads to a dead end."""

    def __init__(self, template: Template, rules: Rules) -> None:
        self.template = template
        self.rules = rules
        self.text = list(template.text)
        self.groups = dict(template.groups)
        self._patterns = [line.patterns for line in template.lines]
        self._fresh = np.ones(len(rules.vocabulary), np.float32)
        self._fresh[rules.vocabulary.spellings(template.text)] = rules.repeat_weight
        ends = [(p, line.rhyme, line.tones[-1]) for p, line in template.rhyme_positions()]
        self._rhymes = {p: (rhyme, tone) for p, rhyme, tone in ends if rhyme is not None}
        for position, source in template.copies.items():
            if position in self._rhymes:
                self._rhymes.setdefault(source, self._rhymes[position])
        self._needed = Counter(
            self._rhymes[p]
            for p in self._rhymes
            if self.text[p] == OPEN and p not in template.copies
        )
        self._fresh[rules.vocabulary.spellings("".join(self.text[p] for p in self._rhymes))] = 0

    def fork(self) -> "Cursor":
        twin = copy.copy(self)
        twin.text, twin.groups = self.text.copy(), self.groups.copy()
        twin._patterns, twin._fresh = self._patterns.copy(), self._fresh.copy()
        twin._needed = self._needed.copy()
        return twin

    def usable_groups(self, rhyme: int) -> list[str]:
        """The groups that have enough unused characters for every line that is still to rhyme."""
        taken = {gs[0] for other, gs in self.groups.items() if other != rhyme and len(gs) == 1}
        groups = self.groups.get(rhyme) or [g for g in self.template.book.groups if g not in taken]
        needs = [(tone, n) for (number, tone), n in self._needed.items() if number == rhyme and n]
        return [g for g in groups if all(self._left(g, t) >= n + SPARE_RHYMES for t, n in needs)]

    def is_feasible(self) -> bool:
        return all(self.usable_groups(rhyme) for rhyme, _ in self._needed)

    def forced(self, position: int) -> str | None:
        """The character that the template or a refrain has already put here."""
        char = self.text[position]
        if char == OPEN:
            char = self.text[self.template.copies.get(position, position)]
        return None if char == OPEN else char

    def weights(self, position: int) -> Floats:
        """A weight for each character at an open position; 0 forbids it."""
        line, column = self.template.places[position]
        tones = {pattern[column] for pattern in self._patterns[line]}
        sounds, ids = self.rules.sounds, self.rules.vocabulary.ids
        fitting = sounds.tones[tones.pop() if len(tones) == 1 else EITHER]
        weights = fitting * self._fresh
        for char in self._doubles(position):
            if position not in self._rhymes or self._may_rhyme_on(char):
                weights[ids[char]] = fitting[ids[char]]
        for char in self.template.avoid.get(position, ""):
            weights[ids.get(char, 0)] = 0
        if position in self._rhymes:
            return self._rhyming(weights, *self._rhymes[position])
        self._reserve_rhymes(weights)
        return weights

    def would_copy(self, position: int, char: str) -> bool:
        """Whether this would finish a line that is not new."""
        line, column = self.template.places[position]
        blank = self.template.lines[line].text
        if OPEN in blank[column + 1 :]:
            return False
        start = position - column
        return self.rules.is_known("".join(self.text[start:position]) + char + blank[column + 1 :])

    def write(self, position: int, char: str) -> None:
        if self.text[position] != OPEN:
            return
        self.text[position] = char
        line, column = self.template.places[position]
        readings = self.template.book.readings(char)
        for reading in readings:
            if fitting := [p for p in self._patterns[line] if p[column] in (reading.tone, EITHER)]:
                self._patterns[line] = tuple(fitting)
                break
        if position in self._rhymes:
            rhyme, tone = self._rhymes[position]
            if len(self.groups.get(rhyme, ())) != 1:
                usable = self.usable_groups(rhyme)
                own = [r.group for r in sorted(readings, key=lambda r: r.tone != tone)]
                self.groups[rhyme] = (next((g for g in own if g in usable), own[0]),)
            self._needed[rhyme, tone] -= position not in self.template.copies
        weight = 0 if position in self._rhymes else self.rules.repeat_weight
        self._fresh[self.rules.vocabulary.spellings(char)] = weight

    def _left(self, group: str, tone: str) -> int:
        return int(np.count_nonzero(self._fresh[self.rules.sounds.members(group, tone)]))

    def _may_rhyme_on(self, char: str) -> bool:
        return all(self.text[position] != char for position in self._rhymes)

    def _doubles(self, position: int) -> list[str]:
        """Neighbours that may be doubled into a word such as 萧萧, within one foot of the line."""
        line, column = self.template.places[position]
        length = len(self.template.lines[line].text)
        chars = []
        for other in (column - 1, column + 1):
            first = min(column, other)
            if 0 <= other < length and (first % 2 == 0 or first == length - 2):
                char = self.text[position - column + other]
                if char in self.rules.doubled and self.text.count(char) == 1:
                    chars.append(char)
        return [char for char in chars if char in self.rules.vocabulary.ids]

    def _rhyming(self, weights: Floats, rhyme: int, tone: str) -> Floats:
        groups = self.groups.get(rhyme, ())
        rhyming = np.zeros_like(weights)
        for group in groups if len(groups) == 1 else self.usable_groups(rhyme):
            members = self.rules.sounds.members(group, tone)
            rhyming[members] = weights[members]
        return rhyming

    def _reserve_rhymes(self, weights: Floats) -> None:
        """Keep a narrow rhyme's last few characters for the ends of lines."""
        for (rhyme, tone), needed in self._needed.items():
            for group in self.groups.get(rhyme, ()) if needed else ():
                if self._left(group, tone) <= needed + SPARE_RHYMES:
                    weights[self.rules.sounds.members(group, tone)] = 0
