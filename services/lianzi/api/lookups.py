"""Looking up a word, a rhyme's phrases and a draft's sources. Lines and positions count from 1."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from lianzi.api.generation import Word
from lianzi.api.request import Request
from lianzi.api.rhyme import AnalyzeRequest
from lianzi.prosody.report import BookName
from lianzi.prosody.script import Script

MOST_CLAUSES = 200
"""In a poem whose sources are sought."""


class WordOptions(Request):
    count: Annotated[int, Field(ge=1, le=100)] = 20
    """The most antitheses, phrases and precedents, of each."""
    rhyme_book: BookName = "pingshui"
    """The book that gives the tones."""
    script: Script | None = None
    """Default: as the word is written, else hans."""


class LookUpWordRequest(WordOptions):
    word: Word


class PhraseOptions(Request):
    tones: Annotated[str, Field(max_length=32, pattern="^[平仄中 ,，、。]*$")] = ""
    """How the line must end, in 平, 仄 and 中 (either): 仄平, or the whole line's pattern."""
    length: Annotated[int, Field(ge=2, le=3)] | None = None
    """Only phrases of so many characters."""
    count: Annotated[int, Field(ge=1, le=50)] = 12
    """The most phrases for each character."""
    offset: Annotated[int, Field(ge=0, le=10_000)] = 0
    """How many of the group's characters to skip."""
    limit: Annotated[int, Field(ge=1, le=50)] = 20
    """The most characters."""
    script: Script | None = None
    """Default: as the name is written, else hans."""


class ListPhrasesRequest(PhraseOptions):
    rhyme_book: BookName
    name: Word
    """A group's name, or one character to rhyme with, which then comes first."""


class FindSourcesRequest(AnalyzeRequest):
    script: Script | None = None
    """Default: as the poem is written, else hans."""


@dataclass(frozen=True, slots=True)
class Antithesis:
    word: str
    count: int
    """The couplets that set the two words against each other."""
    tones: str


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    count: int
    """The lines that end in it."""
    tones: str
    """平 or 仄 for each character, and 中 where it can be read in either."""
    sense: str
    """An allusion's gist in Chinese, or a dictionary's gloss in English, or empty."""


@dataclass(frozen=True, slots=True)
class Precedent:
    line: str
    title: str
    author: str
    dynasty: str
    context: str
    """The couplet or sentence that holds the line."""


@dataclass(frozen=True, slots=True)
class Allusion:
    name: str
    source: str
    """The book that tells the story."""
    meaning: str
    """The story and what it stands for, in Chinese. Empty if only 蒙求 names it."""


@dataclass(frozen=True, slots=True)
class WordEntry:
    word: str
    tones: str
    sense: str
    antitheses: tuple[Antithesis, ...]
    """Commonest first."""
    phrases: tuple[Phrase, ...]
    """The longer line endings that end in the word, commonest first."""
    allusions: tuple[Allusion, ...]
    precedents: tuple[Precedent, ...]
    """The best known first."""
    indexed: bool
    """Whether there is an index of the poems, without which there are no precedents."""
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RhymeCharacter:
    character: str
    tone: str
    sense: str
    """The sense in which it belongs to this rhyme, or else a dictionary's gloss, or empty."""
    phrases: tuple[Phrase, ...]
    """Commonest first."""


@dataclass(frozen=True, slots=True)
class PhraseList:
    book: str
    name: str
    characters: tuple[RhymeCharacter, ...]
    """Those that have a phrase that fits, the commonest at a line's end first."""
    next_offset: int | None
    """The `offset` that gives the next characters, if there are more."""


@dataclass(frozen=True, slots=True)
class KnownLine:
    line: int
    position: int
    text: str
    """The draft's line, or its clause that begins at `position`."""
    exact: bool
    """Whether any source has it as it is. The others differ in one character."""
    sources: tuple[Precedent, ...]


@dataclass(frozen=True, slots=True)
class AllusionUse:
    line: int
    position: int
    text: str
    """The draft's words that suggest it."""
    allusion: Allusion


@dataclass(frozen=True, slots=True)
class Sources:
    known_lines: tuple[KnownLine, ...]
    allusions: tuple[AllusionUse, ...]
    script: Script
    """The script that the sources are given in."""
    indexed: bool
    """Whether there is an index of the poems, without which no line is known."""
    notes: tuple[str, ...]
