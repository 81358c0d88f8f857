"""A faulty line in its place, and what a rewording of it is held to."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from lianzi.mending.aims import Columns, is_rhyme
from lianzi.mending.frames import misfits
from lianzi.poet.task import Subject
from lianzi.prosody.templates.template import OPEN, Line, Template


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
        line, last = self.line, len(text) - 1
        columns = {c for c, char in enumerate(line.text) if char not in (OPEN, text[c])}
        may_stay = text[last] == self.old[last] and any(last not in way for way in self.ways)
        if line.rhyme is not None and not (may_stay or is_rhyme(self.frame, line, text[last])):
            columns.add(last)
        return min((misfits(text, p, self.frame.book) | columns for p in line.patterns), key=len)
