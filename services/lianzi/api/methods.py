"""Every RPC, with its request model and reply dataclass. `make protos` starts from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from lianzi.api import comments, lookups, polishing, reports, rhyme
from lianzi.api.generation import ComposeRequest, Composition
from lianzi.api.translation import (
    ExportTranslationRequest,
    SideBySide,
    TranslateRequest,
    Translation,
)
from lianzi.api.validation import Request
from lianzi.core.settings import ServiceName
from lianzi.prosody.books.lookup import CharacterEntry, GroupEntry, GroupList
from lianzi.prosody.report import Analysis, Review
from lianzi.prosody.tunes import Tune, TuneList

Reply = TypeVar("Reply")

SERVICE_SUMMARIES: dict[ServiceName, str] = {
    "rhyme": "Checks meter, and looks things up. Lines and positions count from 1.",
    "generation": "Writes poems that obey the form asked for.",
    "polishing": "Finds better words that keep the meter. Lines and positions count from 1.",
    "translation": "Translates poems: first the meaning, then the lines.",
}


@dataclass(frozen=True)
class Method(Generic[Request, Reply]):
    service: ServiceName
    name: str
    request: type[Request]
    reply: type[Reply]
    summary: str = ""
    """Its comment in the .proto file."""

    @property
    def path(self) -> str:
        return f"/lianzi.v1.{self.service.title()}Service/{self.name}"


Handlers = Mapping[Method[Any, Any], Callable[[Any, Callable[[], bool]], Any]]
"""For each method, a function of the request and of whether its caller has given up."""

METHODS: tuple[Method[Any, Any], ...] = (
    ANALYZE := Method("rhyme", "Analyze", rhyme.AnalyzeRequest, Analysis),
    REVIEW := Method("rhyme", "Review", rhyme.ReviewRequest, Review, "Checks each poem of a text."),
    CHARACTER := Method("rhyme", "LookUpCharacter", rhyme.LookUpCharacterRequest, CharacterEntry),
    GROUPS := Method("rhyme", "ListGroups", rhyme.ListGroupsRequest, GroupList),
    GROUP := Method("rhyme", "LookUpGroup", rhyme.LookUpGroupRequest, GroupEntry),
    TUNES := Method("rhyme", "ListTunes", rhyme.ListTunesRequest, TuneList),
    TUNE := Method("rhyme", "LookUpTune", rhyme.LookUpTuneRequest, Tune),
    SUBMISSIONS := Method(
        "rhyme",
        "ReadSubmissions",
        reports.ReadSubmissionsRequest,
        reports.SubmissionList,
        "Finds what each writer handed in, in a text file, a table or a Word document.",
    ),
    REPORT := Method(
        "rhyme",
        "Report",
        reports.ReportRequest,
        reports.Report,
        "Checks the poems of a class or a contest against one assignment.",
    ),
    WORD := Method(
        "rhyme",
        "LookUpWord",
        lookups.LookUpWordRequest,
        lookups.WordEntry,
        "What poets set against a word, the line endings that have it, and its precedents.",
    ),
    PHRASES := Method(
        "rhyme",
        "ListPhrases",
        lookups.ListPhrasesRequest,
        lookups.PhraseList,
        "The phrases that lines end in, for each character of a rhyme group.",
    ),
    SOURCES := Method(
        "rhyme",
        "FindSources",
        lookups.FindSourcesRequest,
        lookups.Sources,
        "A draft's lines that are already someone's, and its allusions.",
    ),
    COMPOSE := Method("generation", "Compose", ComposeRequest, Composition),
    SUGGEST := Method(
        "polishing",
        "Suggest",
        polishing.SuggestRequest,
        polishing.Suggestions,
        "Ranks substitutes for one character, word or line.",
    ),
    POLISH := Method(
        "polishing",
        "Polish",
        polishing.PolishRequest,
        Composition,
        "Rewrites the targets together, and nothing else.",
    ),
    CRITIQUE := Method(
        "polishing",
        "Critique",
        polishing.CritiqueRequest,
        polishing.Critique,
        "Points out the weakest characters.",
    ),
    COMMENT := Method(
        "polishing",
        "Comment",
        comments.CommentRequest,
        comments.Comment,
        "A chat model's explanation or criticism, line by line.",
    ),
    ENGINES := Method("polishing", "ListEngines", comments.ListEnginesRequest, comments.EngineList),
    TRANSLATE := Method(
        "translation",
        "Translate",
        TranslateRequest,
        Translation,
        "For the target lzh the reply has no text yet: send the fields of its `brief` to "
        "GenerationService.Compose, whose poem is the adaptation.",
    ),
    EXPORT_TRANSLATION := Method(
        "translation",
        "ExportTranslation",
        ExportTranslationRequest,
        SideBySide,
        "Sets a translation beside its source, as a page or a table.",
    ),
)
