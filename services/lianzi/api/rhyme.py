"""The requests of checking and looking up. Lines and positions count from 1."""

from typing import Annotated, Literal

from pydantic import Field

from lianzi.api.generation import ShapeNumber, Word
from lianzi.api.request import Request
from lianzi.prosody.report import BookName, Form, TuneBook

Ordinal = Annotated[int, Field(ge=1, le=10_000)]


class ReadingOverride(Request):
    line: Ordinal
    position: Ordinal
    tone: Literal["平", "仄"]


class Rules(Request):
    rhyme_book: BookName | None = None
    """Default: pingshui for shi and cilin for ci."""
    tune: Word | None = None
    """The 词牌 or 曲牌 to check against. Default: recognised from the text."""
    tune_book: TuneBook | None = None
    """Hold a ci to this book alone. Default: what a book or the poets attest is no error."""
    shape: ShapeNumber | None = None
    """The tune's shape (体), among those of tune_book or else among all. Default: the nearest."""
    form: Form | None = None
    """The form to hold the poem to, however far it is from it. Default: the nearest."""
    strict: bool = False
    """Reject what only some authorities tolerate, such as 三仄尾."""
    allow_zheyao: bool = False
    """Accept 折腰体."""


class ReviewRequest(Rules):
    text: Annotated[str, Field(max_length=20_000)]
    """Verse as it was pasted, with any headings, prose and markup."""
    readings: list[ReadingOverride] = Field(default=[], max_length=256)
    """Tones to read characters in, in place of those chosen from the context."""


class AnalyzeRequest(ReviewRequest):
    poem: Ordinal | None = None
    """Which poem is meant, if the text holds several."""


class LookUpCharacterRequest(Request):
    character: Word


class ListGroupsRequest(Request):
    rhyme_book: BookName


class LookUpGroupRequest(Request):
    rhyme_book: BookName
    name: Word
    """A group's name, or one character to rhyme with."""


class ListTunesRequest(Request):
    pass


class LookUpTuneRequest(Request):
    name: Word
