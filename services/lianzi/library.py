"""The Python API. Keywords are the HTTP API's fields, and replies have its names."""

import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lianzi.api import methods
from lianzi.api.comments import Comment, CommentRequest
from lianzi.api.generation import ComposeRequest, Composition
from lianzi.api.lookups import (
    FindSourcesRequest,
    ListPhrasesRequest,
    LookUpWordRequest,
    PhraseList,
    Sources,
    WordEntry,
)
from lianzi.api.polishing import PolishRequest, Suggestions, SuggestRequest
from lianzi.api.reports import Report, ReportRequest
from lianzi.api.rhyme import AnalyzeRequest, ReviewRequest
from lianzi.api.translation import ExportTranslationRequest, TranslateRequest, Translation
from lianzi.api.validation import validate
from lianzi.checking import check, check_each
from lianzi.core.settings import load_settings
from lianzi.prosody.report import Analysis, Review
from lianzi.reports.files import read_path
from lianzi.reports.requests import report_on
from lianzi.serving.local import LocalServices

if TYPE_CHECKING:
    from lianzi.translation.translator import Translator


def analyze(text: str, **fields: Any) -> Analysis:
    """Check a poem's form, tones and rhyme: `analyze(text, rhyme_book="xinyun").regular`."""
    return check(validate(AnalyzeRequest, {"text": text, **fields}))


def review(text: str, **fields: Any) -> Review:
    """Check each poem of a text that may hold many."""
    return check_each(validate(ReviewRequest, {"text": text, **fields}))


def report(*paths: str | os.PathLike[str], **fields: Any) -> Report:
    """Check a class's files, tables or folders: `report("class.csv", form="七绝").results`."""
    request = validate(ReportRequest, {"submissions": [], **fields})
    read = (submission for path in paths for submission in read_path(Path(path)))
    return report_on([*read, *request.submissions], request)


def look_up_word(word: str, **fields: Any) -> WordEntry:
    """What poets set against a word, and its precedents: `look_up_word("明月").antitheses`."""
    from lianzi.rhyme import words

    request = validate(LookUpWordRequest, {"word": word, **fields})
    return words.look_up_word(request, _models().settings.corpus_dir)


def look_up_phrases(name: str, rhyme_book: str = "pingshui", **fields: Any) -> PhraseList:
    """The phrases that end lines in a rhyme: `look_up_phrases("十一尤", tones="仄平")`."""
    from lianzi.rhyme import phrases

    request = validate(ListPhrasesRequest, {"name": name, "rhyme_book": rhyme_book, **fields})
    return phrases.list_phrases(request)


def find_sources(text: str, **fields: Any) -> Sources:
    """A draft's lines that are already someone's, and the allusions in it that we can name."""
    from lianzi.rhyme import sources

    request = validate(FindSourcesRequest, {"text": text, **fields})
    return sources.find_sources(request, _models().settings.corpus_dir)


def compose(prompt: str = "", **fields: Any) -> Composition:
    """Write poems in the form asked for: `compose("秋夜", form="五绝").poems[0].text`."""
    request = validate(ComposeRequest, {"prompt": prompt, **fields})
    return _models().services.run(methods.COMPOSE, request)


def polish(text: str, **fields: Any) -> Composition:
    """Rewrite `targets`, such as `[{"line": 3}]`. With none, fill blanks and mend errors."""
    request = validate(PolishRequest, {"text": text, **fields})
    return _models().services.run(methods.POLISH, request)


def suggest(text: str, **fields: Any) -> Suggestions:
    """Rank substitutes for `target`, such as `{"line": 1, "position": 3}`, best first."""
    request = validate(SuggestRequest, {"text": text, **fields})
    return _models().services.run(methods.SUGGEST, request)


def comment(text: str, **fields: Any) -> Comment:
    """Have the chat model explain a poem, or with `kind="criticise"` criticise it."""
    from lianzi.chat import client, comments

    request = validate(CommentRequest, {"text": text, **fields})
    return comments.comment(client.open_chat(_models().settings), request)


def translate(text: str, target: str, **fields: Any) -> Translation:
    """Translate a poem into `zh`, `en` or `pt`, or with `lzh` recast it as a classical one."""
    from lianzi.translation import adaptation

    request, models = (
        validate(TranslateRequest, {"text": text, "target": target, **fields}),
        _models(),
    )
    translation = models.translator.translate(request)
    if translation.brief is None:
        return translation
    composition = models.services.run(methods.COMPOSE, adaptation.commission(translation.brief))
    return adaptation.complete(translation, composition)


def export_translation(translation: Translation, **fields: Any) -> str:
    """A translation beside its source, as a page, or with `format="csv"` as a table."""
    from lianzi.translation.export import export, request_for

    return export(validate(ExportTranslationRequest, request_for(translation, **fields))).document


class _Models:
    def __init__(self) -> None:
        self.settings = load_settings()
        self.services = LocalServices(self.settings)

    @cached_property
    def translator(self) -> "Translator":
        """Unlike the service's, it has no deadline, and so waits for a download."""
        from lianzi.serving.wiring import open_models
        from lianzi.translation.translator import Translator

        return Translator(self.settings, open_models(self.settings))


def _models() -> _Models:
    """Loaded once, and again if a LIANZI_* variable has changed."""
    return _models_for(frozenset(p for p in os.environ.items() if p[0].startswith("LIANZI_")))


@lru_cache(maxsize=1)
def _models_for(_environment: frozenset[tuple[str, str]]) -> _Models:
    return _Models()
