"""The /v1 routes. A function's name is its operation id."""

from typing import Annotated

from fastapi import APIRouter, Query

from lianzi.api import methods
from lianzi.api.comments import Comment, CommentRequest, EngineList, ListEnginesRequest
from lianzi.api.generation import ComposeRequest, Composition, Word
from lianzi.api.lookups import (
    FindSourcesRequest,
    ListPhrasesRequest,
    LookUpWordRequest,
    PhraseList,
    PhraseOptions,
    Sources,
    WordEntry,
    WordOptions,
)
from lianzi.api.polishing import (
    Critique,
    CritiqueRequest,
    PolishRequest,
    Suggestions,
    SuggestRequest,
)
from lianzi.api.reports import ReadSubmissionsRequest, Report, ReportRequest, SubmissionList
from lianzi.api.rhyme import (
    AnalyzeRequest,
    ListGroupsRequest,
    ListTunesRequest,
    LookUpCharacterRequest,
    LookUpGroupRequest,
    LookUpTuneRequest,
    ReviewRequest,
)
from lianzi.api.translation import (
    ExportTranslationRequest,
    SideBySide,
    TranslateRequest,
    Translation,
)
from lianzi.prosody.books.lookup import CharacterEntry, GroupEntry, GroupList
from lianzi.prosody.report import Analysis, BookName, Review
from lianzi.prosody.tunes import Tune, TuneList
from lianzi.rhyme.words import read_word
from lianzi.serving.gateway.relay import Relay
from lianzi.translation import adaptation

router = APIRouter(prefix="/v1")


@router.post("/compose", tags=["generation"])
async def compose(request: ComposeRequest, relay: Relay) -> Composition:
    """Write poems that obey the form asked for."""
    return await relay.call(methods.COMPOSE, request)


@router.post("/suggest", tags=["polishing"])
async def suggest(request: SuggestRequest, relay: Relay) -> Suggestions:
    """Rank substitutes for one character, word or line, best first."""
    return await relay.call(methods.SUGGEST, request)


@router.post("/polish", tags=["polishing"])
async def polish(request: PolishRequest, relay: Relay) -> Composition:
    """Rewrite the targets together, and nothing else."""
    return await relay.call(methods.POLISH, request)


@router.post("/critique", tags=["polishing"])
async def critique(request: CritiqueRequest, relay: Relay) -> Critique:
    """Point out a poem's weakest characters."""
    return await relay.call(methods.CRITIQUE, request)


@router.post("/comment", tags=["polishing"])
async def comment(request: CommentRequest, relay: Relay) -> Comment:
    """Have the chat model explain a poem, or criticise it, line by line."""
    return await relay.call(methods.COMMENT, request)


@router.get("/engines", tags=["polishing"])
async def list_engines(relay: Relay) -> EngineList:
    """The engines that can write here: the poet, and the chat model if one is set up."""
    return await relay.call(methods.ENGINES, ListEnginesRequest())


@router.post("/translate", tags=["translation"])
async def translate(request: TranslateRequest, relay: Relay) -> Translation:
    """Translate a poem in its own stanzas and lines, or recast it as a regulated classical one."""
    translation = await relay.call(methods.TRANSLATE, request)
    if translation.brief is None:
        return translation
    composition = await relay.call(methods.COMPOSE, adaptation.commission(translation.brief))
    return adaptation.complete(translation, composition)


@router.post("/translate/export", tags=["translation"])
async def export_translation(request: ExportTranslationRequest, relay: Relay) -> SideBySide:
    """Set a translation beside its source, as a page to print or a table."""
    return await relay.call(methods.EXPORT_TRANSLATION, request)


@router.post("/analyze", tags=["rhyme"])
async def analyze(request: AnalyzeRequest, relay: Relay) -> Analysis:
    """Check a poem's form, tones and rhyme."""
    return await relay.call(methods.ANALYZE, request)


@router.post("/review", tags=["rhyme"])
async def review(request: ReviewRequest, relay: Relay) -> Review:
    """Check each poem of a text that may hold many."""
    return await relay.call(methods.REVIEW, request)


@router.post("/submissions", tags=["rhyme"])
async def read_submissions(request: ReadSubmissionsRequest, relay: Relay) -> SubmissionList:
    """Find what each writer handed in, in a text file, a table or a Word document."""
    return await relay.call(methods.SUBMISSIONS, request)


@router.post("/report", tags=["rhyme"])
async def report(request: ReportRequest, relay: Relay) -> Report:
    """Check the poems of a class or a contest against one assignment."""
    return await relay.call(methods.REPORT, request)


@router.get("/characters/{character}", tags=["rhyme"])
async def look_up_character(character: Word, relay: Relay) -> CharacterEntry | WordEntry:
    """A character's readings and groups in each rhyme book. Several are looked up as a word."""
    if len(read_word(character)) > 1:
        return await relay.find(methods.WORD, LookUpWordRequest(word=character))
    return await relay.find(methods.CHARACTER, LookUpCharacterRequest(character=character))


@router.get("/words/{word}", tags=["rhyme"])
async def look_up_word(
    word: Word, options: Annotated[WordOptions, Query()], relay: Relay
) -> WordEntry:
    """What poets set against a word, the line endings that have it, and its precedents."""
    return await relay.find(methods.WORD, LookUpWordRequest(word=word, **dict(options)))


@router.post("/sources", tags=["rhyme"])
async def find_sources(request: FindSourcesRequest, relay: Relay) -> Sources:
    """A draft's lines that are already someone's, and the allusions in it that we can name."""
    return await relay.call(methods.SOURCES, request)


@router.get("/rhyme-books/{rhyme_book}/groups", tags=["rhyme"])
async def list_groups(rhyme_book: BookName, relay: Relay) -> GroupList:
    """A rhyme book's groups."""
    return await relay.find(methods.GROUPS, ListGroupsRequest(rhyme_book=rhyme_book))


@router.get("/rhyme-books/{rhyme_book}/groups/{name}", tags=["rhyme"])
async def look_up_group(rhyme_book: BookName, name: Word, relay: Relay) -> GroupEntry:
    """The characters of a group, given its name or one character to rhyme with."""
    return await relay.find(methods.GROUP, LookUpGroupRequest(rhyme_book=rhyme_book, name=name))


@router.get("/rhyme-books/{rhyme_book}/groups/{name}/phrases", tags=["rhyme"])
async def list_phrases(
    rhyme_book: BookName, name: Word, options: Annotated[PhraseOptions, Query()], relay: Relay
) -> PhraseList:
    """The phrases that lines end in, for each character of a group, commonest first."""
    request = ListPhrasesRequest(rhyme_book=rhyme_book, name=name, **dict(options))
    return await relay.find(methods.PHRASES, request)


@router.get("/tunes", tags=["rhyme"])
async def list_tunes(relay: Relay) -> TuneList:
    """The tunes (词牌) that can be checked and composed to."""
    return await relay.find(methods.TUNES, ListTunesRequest())


@router.get("/tunes/{name}", tags=["rhyme"])
async def look_up_tune(name: Word, relay: Relay) -> Tune:
    """A tune's patterns, given any of its names."""
    return await relay.find(methods.TUNE, LookUpTuneRequest(name=name))
