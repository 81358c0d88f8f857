"""The requests of checking and looking up. Lines and positions count from 1."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from lianzi.generation.messages import Word
from lianzi.polishing.messages import Ordinal
from lianzi.prosody.report import BookName


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class ReadingOverride(_Request):
    line: Ordinal
    position: Ordinal
    tone: Literal["平", "仄"]


class AnalyzeRequest(_Request):
    text: Annotated[str, Field(max_length=20_000)]
    """The poem as it was pasted."""
    rhyme_book: BookName | None = None
    """Default: pingshui for shi and cilin for ci."""
    tune: Word | None = None
    """The 词牌 to check against. Default: recognised from the text."""
    form: Literal["古体"] | None = None
    """Says that the poem is not meant to be regulated."""
    strict: bool = False
    """Reject what only some authorities tolerate, such as 三仄尾."""
    allow_zheyao: bool = False
    """Accept 折腰体."""
    readings: Annotated[list[ReadingOverride], Field(max_length=256)] = []
    """Tones to read characters in, in place of those chosen from the context."""


class LookUpCharacterRequest(_Request):
    character: Word


class ListGroupsRequest(_Request):
    rhyme_book: BookName


class LookUpGroupRequest(_Request):
    rhyme_book: BookName
    name: Word


class ListTunesRequest(_Request):
    pass


class LookUpTuneRequest(_Request):
    name: Word
