"""A faulty line in its place, and what a rewording of it is held to."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from lianzi.mending.aims import Aim, Columns, is_rhyme
from lianzi.mending.frames import misfits
from lianzi.poet.task import Subject
from lianzi.prosody.templates.template import OPEN, Line, Template, can_read

NEIGHBOURS = 8
"""The poet reads a line among this many, so that the cost grows only as the poem does."""


@dataclass(frozen=True)
class Slot:
    """A line to be reworded, among its neighbours."""

    frame: Template
    """The form of these lines. The line's own text has only what must stay."""
    chars: str
    """The lines as they stand."""
    index: int
    ways: tuple[Columns, ...]
    """Sets of columns, one of which must change."""
    subject: Subject
    barred: Collection[str]

    @property
    def line(self) -> Line:
        return self.frame.lines[self.index]

    @cached_property
    def span(self) -> slice:
        return slice(*self.frame.starts[self.index : self.index + 2])

    @property
    def old(self) -> str:
        return self.chars[self.span]

    def poem(self, line: str) -> str:
        return self.chars[: self.span.start] + line + self.chars[self.span.stop :]

    def template(self, text: str) -> Template:
        """The neighbours, and this text with its gaps, held to the patterns that it fits."""
        frame = self.frame
        own = [p for p in self.line.patterns if not misfits(text, p, frame.book)]
        texts = frame.split(self.poem(text))
        lines = [replace(line, text=text) for line, text in zip(frame.lines, texts, strict=True)]
        lines[self.index] = replace(lines[self.index], patterns=tuple(own) or self.line.patterns)
        return replace(frame, lines=tuple(lines))

    def opened(self, text: str, gaps: Collection[int]) -> str:
        """A rewording with gaps at these columns, but for what must stay."""
        own = (OPEN if c in gaps else char for c, char in enumerate(text))
        return "".join(a if b == OPEN else b for a, b in zip(own, self.line.text, strict=True))

    def hinted(self, hint: str) -> Subject:
        return replace(self.subject, hint=self.poem(hint))

    def wrong(self, text: str) -> Columns:
        """The fewest columns of a rewording that stand against the form."""
        return min(self.wrongs(text), key=len)

    def wrongs(self, text: str) -> list[Columns]:
        """The columns of a rewording that stand against the form, by each of its patterns."""
        found = [frozenset[int]()] * len(self.line.patterns)
        for column, char in enumerate(text):
            if (column, char) not in self._verdicts:
                self._verdicts[column, char] = self._broken(column, char)
            for pattern in self._verdicts[column, char]:
                found[pattern] |= {column}
        return found

    @cached_property
    def _verdicts(self) -> dict[tuple[int, str], list[int]]:
        """`_broken` so far, which thousands of rewordings ask about the same characters."""
        return {}

    def _broken(self, column: int, char: str) -> list[int]:
        """The patterns, by index, that cannot have this character in this column."""
        line, frame = self.line, self.frame
        is_out = line.text[column] not in (OPEN, char)
        if column == len(line.text) - 1 and line.rhyme is not None:
            may_stay = char == self.old[-1] and any(column not in way for way in self.ways)
            is_out |= not (may_stay or is_rhyme(frame, line, char))
        patterns = enumerate(line.patterns)
        return [i for i, own in patterns if is_out or not can_read(frame.book, char, own[column])]


def slot_of(aim: Aim, chars: str, index: int, subject: Subject, barred: Collection[str]) -> Slot:
    """One of an aim's faulty lines, in the poem as it stands."""
    frame = aim.frame
    first = max(min(index - NEIGHBOURS // 2, len(frame.lines) - NEIGHBOURS + 1), 0) & ~1
    near = Template(frame.lines[first : first + NEIGHBOURS], frame.book, frame.groups)
    text = chars[frame.starts[first] :][: len(near.text)]
    return Slot(near, text, index - first, aim.faults[index], subject, barred)
