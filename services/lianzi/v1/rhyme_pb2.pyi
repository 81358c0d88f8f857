from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AnalyzeRequest(_message.Message):
    __slots__ = ("text", "rhyme_book", "tune", "form", "strict", "allow_zheyao", "readings", "tune_book", "shape", "poem")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    text: str
    rhyme_book: str
    tune: str
    form: str
    strict: bool
    allow_zheyao: bool
    readings: _containers.RepeatedCompositeFieldContainer[ReadingOverride]
    tune_book: str
    shape: int
    poem: int
    def __init__(self, text: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., readings: _Optional[_Iterable[_Union[ReadingOverride, _Mapping]]] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., poem: _Optional[int] = ...) -> None: ...

class ReadingOverride(_message.Message):
    __slots__ = ("line", "position", "tone")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TONE_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    tone: str
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., tone: _Optional[str] = ...) -> None: ...

class AnalyzeResponse(_message.Message):
    __slots__ = ("form", "regular", "rhyme", "rhyme_book", "tune", "title", "author", "lines", "tones", "findings", "polyphones", "details", "nearest", "regular_in", "banner", "tune_book", "shape", "source")
    FORM_FIELD_NUMBER: _ClassVar[int]
    REGULAR_FIELD_NUMBER: _ClassVar[int]
    RHYME_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    POLYPHONES_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    NEAREST_FIELD_NUMBER: _ClassVar[int]
    REGULAR_IN_FIELD_NUMBER: _ClassVar[int]
    BANNER_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    form: str
    regular: bool
    rhyme: str
    rhyme_book: str
    tune: str
    title: str
    author: str
    lines: _containers.RepeatedScalarFieldContainer[str]
    tones: _containers.RepeatedScalarFieldContainer[str]
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    polyphones: _containers.RepeatedCompositeFieldContainer[Polyphone]
    details: _containers.RepeatedCompositeFieldContainer[LineReport]
    nearest: Nearest
    regular_in: _containers.RepeatedScalarFieldContainer[str]
    banner: str
    tune_book: str
    shape: int
    source: str
    def __init__(self, form: _Optional[str] = ..., regular: _Optional[bool] = ..., rhyme: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., title: _Optional[str] = ..., author: _Optional[str] = ..., lines: _Optional[_Iterable[str]] = ..., tones: _Optional[_Iterable[str]] = ..., findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., polyphones: _Optional[_Iterable[_Union[Polyphone, _Mapping]]] = ..., details: _Optional[_Iterable[_Union[LineReport, _Mapping]]] = ..., nearest: _Optional[_Union[Nearest, _Mapping]] = ..., regular_in: _Optional[_Iterable[str]] = ..., banner: _Optional[str] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., source: _Optional[str] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("rule", "severity", "line", "position", "message", "message_en")
    RULE_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_EN_FIELD_NUMBER: _ClassVar[int]
    rule: str
    severity: str
    line: int
    position: int
    message: str
    message_en: str
    def __init__(self, rule: _Optional[str] = ..., severity: _Optional[str] = ..., line: _Optional[int] = ..., position: _Optional[int] = ..., message: _Optional[str] = ..., message_en: _Optional[str] = ...) -> None: ...

class Polyphone(_message.Message):
    __slots__ = ("line", "position", "tone", "group", "sense", "confidence")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TONE_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    tone: str
    group: str
    sense: str
    confidence: float
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., tone: _Optional[str] = ..., group: _Optional[str] = ..., sense: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class LineReport(_message.Message):
    __slots__ = ("pattern", "rhyme", "stanza", "pauses", "entering", "padding")
    PATTERN_FIELD_NUMBER: _ClassVar[int]
    RHYME_FIELD_NUMBER: _ClassVar[int]
    STANZA_FIELD_NUMBER: _ClassVar[int]
    PAUSES_FIELD_NUMBER: _ClassVar[int]
    ENTERING_FIELD_NUMBER: _ClassVar[int]
    PADDING_FIELD_NUMBER: _ClassVar[int]
    pattern: str
    rhyme: str
    stanza: int
    pauses: _containers.RepeatedScalarFieldContainer[int]
    entering: _containers.RepeatedScalarFieldContainer[int]
    padding: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, pattern: _Optional[str] = ..., rhyme: _Optional[str] = ..., stanza: _Optional[int] = ..., pauses: _Optional[_Iterable[int]] = ..., entering: _Optional[_Iterable[int]] = ..., padding: _Optional[_Iterable[int]] = ...) -> None: ...

class Nearest(_message.Message):
    __slots__ = ("form", "errors")
    FORM_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    form: str
    errors: int
    def __init__(self, form: _Optional[str] = ..., errors: _Optional[int] = ...) -> None: ...

class ReviewRequest(_message.Message):
    __slots__ = ("rhyme_book", "tune", "tune_book", "shape", "form", "strict", "allow_zheyao", "text", "readings")
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    tune: str
    tune_book: str
    shape: int
    form: str
    strict: bool
    allow_zheyao: bool
    text: str
    readings: _containers.RepeatedCompositeFieldContainer[ReadingOverride]
    def __init__(self, rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., text: _Optional[str] = ..., readings: _Optional[_Iterable[_Union[ReadingOverride, _Mapping]]] = ...) -> None: ...

class ReviewResponse(_message.Message):
    __slots__ = ("poems",)
    POEMS_FIELD_NUMBER: _ClassVar[int]
    poems: _containers.RepeatedCompositeFieldContainer[ReviewedPoem]
    def __init__(self, poems: _Optional[_Iterable[_Union[ReviewedPoem, _Mapping]]] = ...) -> None: ...

class ReviewedPoem(_message.Message):
    __slots__ = ("analysis", "start", "end")
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    analysis: AnalyzeResponse
    start: int
    end: int
    def __init__(self, analysis: _Optional[_Union[AnalyzeResponse, _Mapping]] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class LookUpCharacterRequest(_message.Message):
    __slots__ = ("character",)
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    character: str
    def __init__(self, character: _Optional[str] = ...) -> None: ...

class LookUpCharacterResponse(_message.Message):
    __slots__ = ("character", "standard", "readings")
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    STANDARD_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    character: str
    standard: str
    readings: _containers.RepeatedCompositeFieldContainer[CharacterReading]
    def __init__(self, character: _Optional[str] = ..., standard: _Optional[str] = ..., readings: _Optional[_Iterable[_Union[CharacterReading, _Mapping]]] = ...) -> None: ...

class CharacterReading(_message.Message):
    __slots__ = ("book", "group", "tone", "contour", "pinyin", "sense", "share", "rare")
    BOOK_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    TONE_FIELD_NUMBER: _ClassVar[int]
    CONTOUR_FIELD_NUMBER: _ClassVar[int]
    PINYIN_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    RARE_FIELD_NUMBER: _ClassVar[int]
    book: str
    group: str
    tone: str
    contour: str
    pinyin: str
    sense: str
    share: float
    rare: bool
    def __init__(self, book: _Optional[str] = ..., group: _Optional[str] = ..., tone: _Optional[str] = ..., contour: _Optional[str] = ..., pinyin: _Optional[str] = ..., sense: _Optional[str] = ..., share: _Optional[float] = ..., rare: _Optional[bool] = ...) -> None: ...

class ListGroupsRequest(_message.Message):
    __slots__ = ("rhyme_book",)
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    def __init__(self, rhyme_book: _Optional[str] = ...) -> None: ...

class ListGroupsResponse(_message.Message):
    __slots__ = ("book", "title", "groups")
    BOOK_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    book: str
    title: str
    groups: _containers.RepeatedCompositeFieldContainer[GroupSummary]
    def __init__(self, book: _Optional[str] = ..., title: _Optional[str] = ..., groups: _Optional[_Iterable[_Union[GroupSummary, _Mapping]]] = ...) -> None: ...

class GroupSummary(_message.Message):
    __slots__ = ("name", "tones", "size", "examples")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    name: str
    tones: str
    size: int
    examples: str
    def __init__(self, name: _Optional[str] = ..., tones: _Optional[str] = ..., size: _Optional[int] = ..., examples: _Optional[str] = ...) -> None: ...

class LookUpGroupRequest(_message.Message):
    __slots__ = ("rhyme_book", "name")
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    name: str
    def __init__(self, rhyme_book: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class LookUpGroupResponse(_message.Message):
    __slots__ = ("book", "name", "level", "oblique", "polyphones", "other_groups")
    BOOK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    OBLIQUE_FIELD_NUMBER: _ClassVar[int]
    POLYPHONES_FIELD_NUMBER: _ClassVar[int]
    OTHER_GROUPS_FIELD_NUMBER: _ClassVar[int]
    book: str
    name: str
    level: str
    oblique: str
    polyphones: str
    other_groups: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, book: _Optional[str] = ..., name: _Optional[str] = ..., level: _Optional[str] = ..., oblique: _Optional[str] = ..., polyphones: _Optional[str] = ..., other_groups: _Optional[_Iterable[str]] = ...) -> None: ...

class ListTunesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListTunesResponse(_message.Message):
    __slots__ = ("tunes",)
    TUNES_FIELD_NUMBER: _ClassVar[int]
    tunes: _containers.RepeatedCompositeFieldContainer[TuneSummary]
    def __init__(self, tunes: _Optional[_Iterable[_Union[TuneSummary, _Mapping]]] = ...) -> None: ...

class TuneSummary(_message.Message):
    __slots__ = ("name", "aliases", "characters", "examples", "kinds")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    CHARACTERS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    name: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    characters: int
    examples: int
    kinds: str
    def __init__(self, name: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ..., characters: _Optional[int] = ..., examples: _Optional[int] = ..., kinds: _Optional[str] = ...) -> None: ...

class LookUpTuneRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class LookUpTuneResponse(_message.Message):
    __slots__ = ("name", "aliases", "shapes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    name: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    shapes: _containers.RepeatedCompositeFieldContainer[TuneShape]
    def __init__(self, name: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ..., shapes: _Optional[_Iterable[_Union[TuneShape, _Mapping]]] = ...) -> None: ...

class TuneShape(_message.Message):
    __slots__ = ("lines", "repeats", "examples", "entering", "book", "source", "author")
    LINES_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    ENTERING_FIELD_NUMBER: _ClassVar[int]
    BOOK_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    lines: _containers.RepeatedCompositeFieldContainer[TuneLine]
    repeats: _containers.RepeatedCompositeFieldContainer[Repeat]
    examples: int
    entering: bool
    book: str
    source: str
    author: str
    def __init__(self, lines: _Optional[_Iterable[_Union[TuneLine, _Mapping]]] = ..., repeats: _Optional[_Iterable[_Union[Repeat, _Mapping]]] = ..., examples: _Optional[int] = ..., entering: _Optional[bool] = ..., book: _Optional[str] = ..., source: _Optional[str] = ..., author: _Optional[str] = ...) -> None: ...

class TuneLine(_message.Message):
    __slots__ = ("tones", "pauses", "rhyme", "optional_rhyme", "stanza", "words")
    TONES_FIELD_NUMBER: _ClassVar[int]
    PAUSES_FIELD_NUMBER: _ClassVar[int]
    RHYME_FIELD_NUMBER: _ClassVar[int]
    OPTIONAL_RHYME_FIELD_NUMBER: _ClassVar[int]
    STANZA_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    tones: str
    pauses: _containers.RepeatedScalarFieldContainer[int]
    rhyme: int
    optional_rhyme: bool
    stanza: int
    words: str
    def __init__(self, tones: _Optional[str] = ..., pauses: _Optional[_Iterable[int]] = ..., rhyme: _Optional[int] = ..., optional_rhyme: _Optional[bool] = ..., stanza: _Optional[int] = ..., words: _Optional[str] = ...) -> None: ...

class Repeat(_message.Message):
    __slots__ = ("line", "position", "length", "source_line", "source_position")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LINE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_POSITION_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    length: int
    source_line: int
    source_position: int
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., length: _Optional[int] = ..., source_line: _Optional[int] = ..., source_position: _Optional[int] = ...) -> None: ...

class ReadSubmissionsRequest(_message.Message):
    __slots__ = ("name", "content")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    name: str
    content: str
    def __init__(self, name: _Optional[str] = ..., content: _Optional[str] = ...) -> None: ...

class ReadSubmissionsResponse(_message.Message):
    __slots__ = ("submissions",)
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    submissions: _containers.RepeatedCompositeFieldContainer[Submission]
    def __init__(self, submissions: _Optional[_Iterable[_Union[Submission, _Mapping]]] = ...) -> None: ...

class Submission(_message.Message):
    __slots__ = ("text", "file", "row", "title", "author", "group", "number", "declared", "problem")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    text: str
    file: str
    row: int
    title: str
    author: str
    group: str
    number: str
    declared: str
    problem: str
    def __init__(self, text: _Optional[str] = ..., file: _Optional[str] = ..., row: _Optional[int] = ..., title: _Optional[str] = ..., author: _Optional[str] = ..., group: _Optional[str] = ..., number: _Optional[str] = ..., declared: _Optional[str] = ..., problem: _Optional[str] = ...) -> None: ...

class ReportRequest(_message.Message):
    __slots__ = ("rhyme_book", "tune", "tune_book", "shape", "form", "strict", "allow_zheyao", "submissions", "format", "language")
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    tune: str
    tune_book: str
    shape: int
    form: str
    strict: bool
    allow_zheyao: bool
    submissions: _containers.RepeatedCompositeFieldContainer[Submission]
    format: str
    language: str
    def __init__(self, rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., submissions: _Optional[_Iterable[_Union[Submission, _Mapping]]] = ..., format: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class ReportResponse(_message.Message):
    __slots__ = ("results", "document")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    document: str
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., document: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("file", "row", "poem", "title", "author", "group", "number", "text", "verdict", "errors", "warnings", "analysis", "notes")
    FILE_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    file: str
    row: int
    poem: int
    title: str
    author: str
    group: str
    number: str
    text: str
    verdict: str
    errors: int
    warnings: int
    analysis: AnalyzeResponse
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[str] = ..., row: _Optional[int] = ..., poem: _Optional[int] = ..., title: _Optional[str] = ..., author: _Optional[str] = ..., group: _Optional[str] = ..., number: _Optional[str] = ..., text: _Optional[str] = ..., verdict: _Optional[str] = ..., errors: _Optional[int] = ..., warnings: _Optional[int] = ..., analysis: _Optional[_Union[AnalyzeResponse, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class LookUpWordRequest(_message.Message):
    __slots__ = ("count", "rhyme_book", "script", "word")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    count: int
    rhyme_book: str
    script: str
    word: str
    def __init__(self, count: _Optional[int] = ..., rhyme_book: _Optional[str] = ..., script: _Optional[str] = ..., word: _Optional[str] = ...) -> None: ...

class LookUpWordResponse(_message.Message):
    __slots__ = ("word", "tones", "sense", "antitheses", "phrases", "allusions", "precedents", "indexed", "notes")
    WORD_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    ANTITHESES_FIELD_NUMBER: _ClassVar[int]
    PHRASES_FIELD_NUMBER: _ClassVar[int]
    ALLUSIONS_FIELD_NUMBER: _ClassVar[int]
    PRECEDENTS_FIELD_NUMBER: _ClassVar[int]
    INDEXED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    word: str
    tones: str
    sense: str
    antitheses: _containers.RepeatedCompositeFieldContainer[Antithesis]
    phrases: _containers.RepeatedCompositeFieldContainer[Phrase]
    allusions: _containers.RepeatedCompositeFieldContainer[Allusion]
    precedents: _containers.RepeatedCompositeFieldContainer[Precedent]
    indexed: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, word: _Optional[str] = ..., tones: _Optional[str] = ..., sense: _Optional[str] = ..., antitheses: _Optional[_Iterable[_Union[Antithesis, _Mapping]]] = ..., phrases: _Optional[_Iterable[_Union[Phrase, _Mapping]]] = ..., allusions: _Optional[_Iterable[_Union[Allusion, _Mapping]]] = ..., precedents: _Optional[_Iterable[_Union[Precedent, _Mapping]]] = ..., indexed: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Antithesis(_message.Message):
    __slots__ = ("word", "count", "tones")
    WORD_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    word: str
    count: int
    tones: str
    def __init__(self, word: _Optional[str] = ..., count: _Optional[int] = ..., tones: _Optional[str] = ...) -> None: ...

class Phrase(_message.Message):
    __slots__ = ("text", "count", "tones", "sense")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    text: str
    count: int
    tones: str
    sense: str
    def __init__(self, text: _Optional[str] = ..., count: _Optional[int] = ..., tones: _Optional[str] = ..., sense: _Optional[str] = ...) -> None: ...

class Allusion(_message.Message):
    __slots__ = ("name", "source", "meaning")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    name: str
    source: str
    meaning: str
    def __init__(self, name: _Optional[str] = ..., source: _Optional[str] = ..., meaning: _Optional[str] = ...) -> None: ...

class Precedent(_message.Message):
    __slots__ = ("line", "title", "author", "dynasty", "context")
    LINE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    DYNASTY_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    line: str
    title: str
    author: str
    dynasty: str
    context: str
    def __init__(self, line: _Optional[str] = ..., title: _Optional[str] = ..., author: _Optional[str] = ..., dynasty: _Optional[str] = ..., context: _Optional[str] = ...) -> None: ...

class ListPhrasesRequest(_message.Message):
    __slots__ = ("tones", "length", "count", "offset", "limit", "script", "rhyme_book", "name")
    TONES_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    tones: str
    length: int
    count: int
    offset: int
    limit: int
    script: str
    rhyme_book: str
    name: str
    def __init__(self, tones: _Optional[str] = ..., length: _Optional[int] = ..., count: _Optional[int] = ..., offset: _Optional[int] = ..., limit: _Optional[int] = ..., script: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class ListPhrasesResponse(_message.Message):
    __slots__ = ("book", "name", "characters", "next_offset")
    BOOK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CHARACTERS_FIELD_NUMBER: _ClassVar[int]
    NEXT_OFFSET_FIELD_NUMBER: _ClassVar[int]
    book: str
    name: str
    characters: _containers.RepeatedCompositeFieldContainer[RhymeCharacter]
    next_offset: int
    def __init__(self, book: _Optional[str] = ..., name: _Optional[str] = ..., characters: _Optional[_Iterable[_Union[RhymeCharacter, _Mapping]]] = ..., next_offset: _Optional[int] = ...) -> None: ...

class RhymeCharacter(_message.Message):
    __slots__ = ("character", "tone", "sense", "phrases")
    CHARACTER_FIELD_NUMBER: _ClassVar[int]
    TONE_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    PHRASES_FIELD_NUMBER: _ClassVar[int]
    character: str
    tone: str
    sense: str
    phrases: _containers.RepeatedCompositeFieldContainer[Phrase]
    def __init__(self, character: _Optional[str] = ..., tone: _Optional[str] = ..., sense: _Optional[str] = ..., phrases: _Optional[_Iterable[_Union[Phrase, _Mapping]]] = ...) -> None: ...

class FindSourcesRequest(_message.Message):
    __slots__ = ("rhyme_book", "tune", "tune_book", "shape", "form", "strict", "allow_zheyao", "text", "readings", "poem", "script")
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    tune: str
    tune_book: str
    shape: int
    form: str
    strict: bool
    allow_zheyao: bool
    text: str
    readings: _containers.RepeatedCompositeFieldContainer[ReadingOverride]
    poem: int
    script: str
    def __init__(self, rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., text: _Optional[str] = ..., readings: _Optional[_Iterable[_Union[ReadingOverride, _Mapping]]] = ..., poem: _Optional[int] = ..., script: _Optional[str] = ...) -> None: ...

class FindSourcesResponse(_message.Message):
    __slots__ = ("known_lines", "allusions", "script", "indexed", "notes")
    KNOWN_LINES_FIELD_NUMBER: _ClassVar[int]
    ALLUSIONS_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    INDEXED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    known_lines: _containers.RepeatedCompositeFieldContainer[KnownLine]
    allusions: _containers.RepeatedCompositeFieldContainer[AllusionUse]
    script: str
    indexed: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, known_lines: _Optional[_Iterable[_Union[KnownLine, _Mapping]]] = ..., allusions: _Optional[_Iterable[_Union[AllusionUse, _Mapping]]] = ..., script: _Optional[str] = ..., indexed: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class KnownLine(_message.Message):
    __slots__ = ("line", "position", "text", "exact", "sources")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    text: str
    exact: bool
    sources: _containers.RepeatedCompositeFieldContainer[Precedent]
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., text: _Optional[str] = ..., exact: _Optional[bool] = ..., sources: _Optional[_Iterable[_Union[Precedent, _Mapping]]] = ...) -> None: ...

class AllusionUse(_message.Message):
    __slots__ = ("line", "position", "text", "allusion")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ALLUSION_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    text: str
    allusion: Allusion
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., text: _Optional[str] = ..., allusion: _Optional[_Union[Allusion, _Mapping]] = ...) -> None: ...
