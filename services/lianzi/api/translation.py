"""The request and reply of translating, as HTTP, gRPC and the command line all carry them."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from lianzi.api.generation import Seed
from lianzi.api.messages.catalogue import ReaderLanguage
from lianzi.api.request import Request
from lianzi.prosody.report import Analysis
from lianzi.prosody.script import Script

Language = Literal["zh", "en", "pt", "lzh"]
"""A language of the API. The models know three, and take classical Chinese as Chinese."""
RegulatedForm = Literal["五绝", "七绝", "五律", "七律"]
Term = Annotated[str, Field(min_length=1, max_length=60)]
Variety = Literal["pt-BR", "pt-PT"]
EngineName = Literal["pretrained", "online", "in-house", "user", "none"]


class TranslateRequest(Request):
    text: Annotated[str, Field(max_length=20_000)]
    """The poem, as pasted."""
    target: Language
    """lzh asks for an adaptation as a regulated classical poem."""
    source: Language | None = None
    """lzh is classical Chinese. Default: detected."""
    script: Script | None = None
    """Default: as the draft or the poem is written, else hans."""
    draft: Annotated[str, Field(max_length=40_000)] | None = None
    """Your own plain translation, in place of an engine's: in lines, in stanzas or as prose."""
    form: RegulatedForm | None = None
    """For lzh. Default: 七绝, or 七律 for eight lines or more."""
    seed: Seed | None = None
    """For lzh: the same request with the same seed gives the same poem."""
    glossary: dict[Term, Term] = Field(default_factory=dict, max_length=100)
    """Words of the poem, each with the translation that the engine's draft must have for it."""
    style: Literal["poetic", "plain"] | None = None
    """plain sets the draft's own words in lines. Default: poetic, which may reword them."""
    gloss: bool = False
    """Give each line of classical Chinese its words, with their readings and meanings."""
    rhyme: Annotated[str, Field(max_length=400)] | None = None
    """A scheme such as ABAB, with X for a free line, or source for the poem's own."""
    count: Annotated[int, Field(ge=1, le=10)] | None = None
    """How many versions. All but the first are the reply's `alternatives`. Default: 1."""
    line: Annotated[int, Field(ge=1, le=20_000)] | None = None
    """The one line in which the versions differ, from 1 as in the reply's `lines`."""
    variety: Variety | None = None
    """For pt: Brazilian or European. Default: as the engine writes."""


@dataclass(frozen=True, slots=True)
class GlossedWord:
    word: str
    """As the source writes it."""
    pinyin: str
    """A syllable for each character, or ? for one whose reading is not known."""
    meaning: str
    """In modern Chinese for the target zh, and else in English. Empty for a bare particle."""


@dataclass(frozen=True, slots=True)
class TranslatedLine:
    stanza: int
    """Counts from 1."""
    source: str
    draft: str
    """The part of the draft that goes with this line."""
    text: str
    """The poem's line. Empty in an adaptation, whose lines are its own."""
    doubtful: bool
    """Too little of the source line's meaning was found in the translation."""
    gloss: tuple[GlossedWord, ...] = ()
    """If the request asks for it, and the source is lzh."""


@dataclass(frozen=True, slots=True)
class Brief:
    """Fields of a request to compose."""

    prompt: str
    line_length: int
    line_count: int
    script: Script
    seed: int
    count: int = 1


@dataclass(frozen=True, slots=True)
class Translation:
    text: str
    """The poem, in the source's stanzas and lines."""
    draft: str
    """The plain translation, a paragraph to a stanza and a row to a sentence."""
    source: Language
    target: Language
    engine: EngineName
    """What made the draft; none if it is the source itself."""
    model: str | None
    """The engine's model or service, where it has a name."""
    notes: tuple[str, ...]
    """What a reader should know, such as why a better engine was not used."""
    lines: tuple[TranslatedLine, ...]
    """One for each line of the source."""
    adaptation: bool = False
    """Whether the poem is newly written on the source's subject, as it is for lzh."""
    brief: Brief | None = None
    """For lzh: what the generation service is asked to write."""
    analysis: Analysis | None = None
    """For lzh: the check of the adaptation. The gateway fills it in, with the text."""
    alternatives: tuple[str, ...] = ()
    """The other versions that `count` asked for, each a whole poem laid out as `text` is."""


class ExportedLine(Request):
    """A reply's line, whose other fields are passed over."""

    model_config = ConfigDict(extra="ignore")

    stanza: Annotated[int, Field(ge=1, le=20_000)] = 1
    source: str
    draft: str = ""
    text: str = ""
    doubtful: bool = False


class ExportTranslationRequest(Request):
    source: Language
    target: Language
    lines: Annotated[list[ExportedLine], Field(min_length=1, max_length=5000)]
    """A reply's lines, with any corrections."""
    notes: list[Annotated[str, Field(max_length=1000)]] = Field(default_factory=list, max_length=50)
    """To print under the page."""
    adaptation: Annotated[str, Field(max_length=400)] | None = None
    """For lzh: the reply's `text`."""
    format: Literal["html", "csv"] = "html"
    language: ReaderLanguage = "en"
    """Of the headings and notes."""


@dataclass(frozen=True, slots=True)
class SideBySide:
    document: str
    """A page that needs no other file, or a table that begins with a byte order mark."""
