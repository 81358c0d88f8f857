from lianzi.v1 import rhyme_pb2 as _rhyme_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TranslateRequest(_message.Message):
    __slots__ = ("text", "target", "source", "script", "draft", "form", "seed", "glossary", "style", "gloss", "rhyme", "count", "line", "variety")
    class GlossaryEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    GLOSSARY_FIELD_NUMBER: _ClassVar[int]
    STYLE_FIELD_NUMBER: _ClassVar[int]
    GLOSS_FIELD_NUMBER: _ClassVar[int]
    RHYME_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    VARIETY_FIELD_NUMBER: _ClassVar[int]
    text: str
    target: str
    source: str
    script: str
    draft: str
    form: str
    seed: int
    glossary: _containers.ScalarMap[str, str]
    style: str
    gloss: bool
    rhyme: str
    count: int
    line: int
    variety: str
    def __init__(self, text: _Optional[str] = ..., target: _Optional[str] = ..., source: _Optional[str] = ..., script: _Optional[str] = ..., draft: _Optional[str] = ..., form: _Optional[str] = ..., seed: _Optional[int] = ..., glossary: _Optional[_Mapping[str, str]] = ..., style: _Optional[str] = ..., gloss: _Optional[bool] = ..., rhyme: _Optional[str] = ..., count: _Optional[int] = ..., line: _Optional[int] = ..., variety: _Optional[str] = ...) -> None: ...

class TranslateResponse(_message.Message):
    __slots__ = ("text", "draft", "source", "target", "engine", "model", "notes", "lines", "adaptation", "brief", "analysis", "alternatives")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    ADAPTATION_FIELD_NUMBER: _ClassVar[int]
    BRIEF_FIELD_NUMBER: _ClassVar[int]
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    ALTERNATIVES_FIELD_NUMBER: _ClassVar[int]
    text: str
    draft: str
    source: str
    target: str
    engine: str
    model: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    lines: _containers.RepeatedCompositeFieldContainer[TranslatedLine]
    adaptation: bool
    brief: Brief
    analysis: _rhyme_pb2.AnalyzeResponse
    alternatives: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, text: _Optional[str] = ..., draft: _Optional[str] = ..., source: _Optional[str] = ..., target: _Optional[str] = ..., engine: _Optional[str] = ..., model: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., lines: _Optional[_Iterable[_Union[TranslatedLine, _Mapping]]] = ..., adaptation: _Optional[bool] = ..., brief: _Optional[_Union[Brief, _Mapping]] = ..., analysis: _Optional[_Union[_rhyme_pb2.AnalyzeResponse, _Mapping]] = ..., alternatives: _Optional[_Iterable[str]] = ...) -> None: ...

class TranslatedLine(_message.Message):
    __slots__ = ("stanza", "source", "draft", "text", "doubtful", "gloss")
    STANZA_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    GLOSS_FIELD_NUMBER: _ClassVar[int]
    stanza: int
    source: str
    draft: str
    text: str
    doubtful: bool
    gloss: _containers.RepeatedCompositeFieldContainer[GlossedWord]
    def __init__(self, stanza: _Optional[int] = ..., source: _Optional[str] = ..., draft: _Optional[str] = ..., text: _Optional[str] = ..., doubtful: _Optional[bool] = ..., gloss: _Optional[_Iterable[_Union[GlossedWord, _Mapping]]] = ...) -> None: ...

class GlossedWord(_message.Message):
    __slots__ = ("word", "pinyin", "meaning")
    WORD_FIELD_NUMBER: _ClassVar[int]
    PINYIN_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    word: str
    pinyin: str
    meaning: str
    def __init__(self, word: _Optional[str] = ..., pinyin: _Optional[str] = ..., meaning: _Optional[str] = ...) -> None: ...

class Brief(_message.Message):
    __slots__ = ("prompt", "line_length", "line_count", "script", "seed", "count")
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    LINE_LENGTH_FIELD_NUMBER: _ClassVar[int]
    LINE_COUNT_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    prompt: str
    line_length: int
    line_count: int
    script: str
    seed: int
    count: int
    def __init__(self, prompt: _Optional[str] = ..., line_length: _Optional[int] = ..., line_count: _Optional[int] = ..., script: _Optional[str] = ..., seed: _Optional[int] = ..., count: _Optional[int] = ...) -> None: ...

class ExportTranslationRequest(_message.Message):
    __slots__ = ("source", "target", "lines", "notes", "adaptation", "format", "language")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ADAPTATION_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    lines: _containers.RepeatedCompositeFieldContainer[ExportedLine]
    notes: _containers.RepeatedScalarFieldContainer[str]
    adaptation: str
    format: str
    language: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., lines: _Optional[_Iterable[_Union[ExportedLine, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., adaptation: _Optional[str] = ..., format: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class ExportedLine(_message.Message):
    __slots__ = ("stanza", "source", "draft", "text", "doubtful")
    STANZA_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    stanza: int
    source: str
    draft: str
    text: str
    doubtful: bool
    def __init__(self, stanza: _Optional[int] = ..., source: _Optional[str] = ..., draft: _Optional[str] = ..., text: _Optional[str] = ..., doubtful: _Optional[bool] = ...) -> None: ...

class ExportTranslationResponse(_message.Message):
    __slots__ = ("document",)
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    document: str
    def __init__(self, document: _Optional[str] = ...) -> None: ...
