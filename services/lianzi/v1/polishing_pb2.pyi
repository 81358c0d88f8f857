from lianzi.v1 import generation_pb2 as _generation_pb2
from lianzi.v1 import rhyme_pb2 as _rhyme_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SuggestRequest(_message.Message):
    __slots__ = ("text", "prompt", "rhyme_book", "tune", "target", "count", "seed", "form", "strict", "allow_zheyao", "readings", "tune_book", "shape", "poem", "engine")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    text: str
    prompt: str
    rhyme_book: str
    tune: str
    target: Target
    count: int
    seed: int
    form: str
    strict: bool
    allow_zheyao: bool
    readings: _containers.RepeatedCompositeFieldContainer[_rhyme_pb2.ReadingOverride]
    tune_book: str
    shape: int
    poem: int
    engine: str
    def __init__(self, text: _Optional[str] = ..., prompt: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., target: _Optional[_Union[Target, _Mapping]] = ..., count: _Optional[int] = ..., seed: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., readings: _Optional[_Iterable[_Union[_rhyme_pb2.ReadingOverride, _Mapping]]] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., poem: _Optional[int] = ..., engine: _Optional[str] = ...) -> None: ...

class Target(_message.Message):
    __slots__ = ("line", "position", "length")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    length: int
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., length: _Optional[int] = ...) -> None: ...

class SuggestResponse(_message.Message):
    __slots__ = ("suggestions", "seed", "notes", "engine", "model")
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    suggestions: _containers.RepeatedCompositeFieldContainer[Suggestion]
    seed: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    engine: str
    model: str
    def __init__(self, suggestions: _Optional[_Iterable[_Union[Suggestion, _Mapping]]] = ..., seed: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ..., engine: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class Suggestion(_message.Message):
    __slots__ = ("text", "score", "tones", "rhyme_group", "reason", "reason_en")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    TONES_FIELD_NUMBER: _ClassVar[int]
    RHYME_GROUP_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REASON_EN_FIELD_NUMBER: _ClassVar[int]
    text: str
    score: float
    tones: str
    rhyme_group: str
    reason: str
    reason_en: str
    def __init__(self, text: _Optional[str] = ..., score: _Optional[float] = ..., tones: _Optional[str] = ..., rhyme_group: _Optional[str] = ..., reason: _Optional[str] = ..., reason_en: _Optional[str] = ...) -> None: ...

class PolishRequest(_message.Message):
    __slots__ = ("text", "prompt", "rhyme_book", "tune", "targets", "line_count", "count", "seed", "form", "strict", "allow_zheyao", "readings", "tune_book", "shape", "poem", "locked", "engine")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    LINE_COUNT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    LOCKED_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    text: str
    prompt: str
    rhyme_book: str
    tune: str
    targets: _containers.RepeatedCompositeFieldContainer[Target]
    line_count: int
    count: int
    seed: int
    form: str
    strict: bool
    allow_zheyao: bool
    readings: _containers.RepeatedCompositeFieldContainer[_rhyme_pb2.ReadingOverride]
    tune_book: str
    shape: int
    poem: int
    locked: _containers.RepeatedCompositeFieldContainer[Target]
    engine: str
    def __init__(self, text: _Optional[str] = ..., prompt: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., targets: _Optional[_Iterable[_Union[Target, _Mapping]]] = ..., line_count: _Optional[int] = ..., count: _Optional[int] = ..., seed: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., readings: _Optional[_Iterable[_Union[_rhyme_pb2.ReadingOverride, _Mapping]]] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., poem: _Optional[int] = ..., locked: _Optional[_Iterable[_Union[Target, _Mapping]]] = ..., engine: _Optional[str] = ...) -> None: ...

class PolishResponse(_message.Message):
    __slots__ = ("poems", "seed", "imagery", "notes", "plan", "engine", "model")
    POEMS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    IMAGERY_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    poems: _containers.RepeatedCompositeFieldContainer[_generation_pb2.Poem]
    seed: int
    imagery: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    plan: _generation_pb2.Plan
    engine: str
    model: str
    def __init__(self, poems: _Optional[_Iterable[_Union[_generation_pb2.Poem, _Mapping]]] = ..., seed: _Optional[int] = ..., imagery: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., plan: _Optional[_Union[_generation_pb2.Plan, _Mapping]] = ..., engine: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class CritiqueRequest(_message.Message):
    __slots__ = ("text", "prompt", "rhyme_book", "tune", "count", "form", "strict", "allow_zheyao", "readings", "tune_book", "shape", "poem")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    RHYME_BOOK_FIELD_NUMBER: _ClassVar[int]
    TUNE_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_ZHEYAO_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    TUNE_BOOK_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    POEM_FIELD_NUMBER: _ClassVar[int]
    text: str
    prompt: str
    rhyme_book: str
    tune: str
    count: int
    form: str
    strict: bool
    allow_zheyao: bool
    readings: _containers.RepeatedCompositeFieldContainer[_rhyme_pb2.ReadingOverride]
    tune_book: str
    shape: int
    poem: int
    def __init__(self, text: _Optional[str] = ..., prompt: _Optional[str] = ..., rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., count: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., readings: _Optional[_Iterable[_Union[_rhyme_pb2.ReadingOverride, _Mapping]]] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., poem: _Optional[int] = ...) -> None: ...

class CritiqueResponse(_message.Message):
    __slots__ = ("weakest",)
    WEAKEST_FIELD_NUMBER: _ClassVar[int]
    weakest: _containers.RepeatedCompositeFieldContainer[WeakPlace]
    def __init__(self, weakest: _Optional[_Iterable[_Union[WeakPlace, _Mapping]]] = ...) -> None: ...

class WeakPlace(_message.Message):
    __slots__ = ("line", "position", "text", "better", "gain")
    LINE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BETTER_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    line: int
    position: int
    text: str
    better: str
    gain: float
    def __init__(self, line: _Optional[int] = ..., position: _Optional[int] = ..., text: _Optional[str] = ..., better: _Optional[str] = ..., gain: _Optional[float] = ...) -> None: ...

class CommentRequest(_message.Message):
    __slots__ = ("rhyme_book", "tune", "tune_book", "shape", "form", "strict", "allow_zheyao", "text", "readings", "poem", "kind", "language")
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
    KIND_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    rhyme_book: str
    tune: str
    tune_book: str
    shape: int
    form: str
    strict: bool
    allow_zheyao: bool
    text: str
    readings: _containers.RepeatedCompositeFieldContainer[_rhyme_pb2.ReadingOverride]
    poem: int
    kind: str
    language: str
    def __init__(self, rhyme_book: _Optional[str] = ..., tune: _Optional[str] = ..., tune_book: _Optional[str] = ..., shape: _Optional[int] = ..., form: _Optional[str] = ..., strict: _Optional[bool] = ..., allow_zheyao: _Optional[bool] = ..., text: _Optional[str] = ..., readings: _Optional[_Iterable[_Union[_rhyme_pb2.ReadingOverride, _Mapping]]] = ..., poem: _Optional[int] = ..., kind: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class CommentResponse(_message.Message):
    __slots__ = ("summary", "lines", "model", "notes", "engine")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    summary: str
    lines: _containers.RepeatedCompositeFieldContainer[LineComment]
    model: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    engine: str
    def __init__(self, summary: _Optional[str] = ..., lines: _Optional[_Iterable[_Union[LineComment, _Mapping]]] = ..., model: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ..., engine: _Optional[str] = ...) -> None: ...

class LineComment(_message.Message):
    __slots__ = ("line", "comment")
    LINE_FIELD_NUMBER: _ClassVar[int]
    COMMENT_FIELD_NUMBER: _ClassVar[int]
    line: str
    comment: str
    def __init__(self, line: _Optional[str] = ..., comment: _Optional[str] = ...) -> None: ...

class ListEnginesRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListEnginesResponse(_message.Message):
    __slots__ = ("engines",)
    ENGINES_FIELD_NUMBER: _ClassVar[int]
    engines: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, engines: _Optional[_Iterable[str]] = ...) -> None: ...
