"""The rhyme service's handlers. All but a report are too quick to be worth cancelling."""

from typing import get_args

from lianzi.api import methods
from lianzi.api.methods import Handlers
from lianzi.api.rhyme import AnalyzeRequest
from lianzi.checking import check, check_each
from lianzi.core.settings import Settings
from lianzi.prosody.books.lookup import list_groups, look_up_character, look_up_group
from lianzi.prosody.report import BookName
from lianzi.prosody.tunes import find_tune, list_tunes
from lianzi.reports.requests import read_submissions, report
from lianzi.rhyme import tables
from lianzi.rhyme.phrases import list_phrases
from lianzi.rhyme.sources import find_sources
from lianzi.rhyme.words import look_up_word


def load(settings: Settings) -> Handlers:
    corpus = settings.corpus_dir
    # Tables are read on first use.
    for book in get_args(BookName):
        list_groups(book)
    list_tunes()
    check(AnalyzeRequest(text="白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"))
    check(AnalyzeRequest(text="春回大地千山秀，日照神州百业兴。", form="对联"))
    tables.load()
    return {
        methods.ANALYZE: lambda request, _: check(request),
        methods.REVIEW: lambda request, _: check_each(request),
        methods.SUBMISSIONS: lambda request, _: read_submissions(request),
        methods.REPORT: report,
        methods.CHARACTER: lambda request, _: look_up_character(request.character),
        methods.GROUPS: lambda request, _: list_groups(request.rhyme_book),
        methods.GROUP: lambda request, _: look_up_group(request.rhyme_book, request.name),
        methods.TUNES: lambda _request, _: list_tunes(),
        methods.TUNE: lambda request, _: find_tune(request.name),
        methods.WORD: lambda request, _: look_up_word(request, corpus),
        methods.PHRASES: lambda request, _: list_phrases(request),
        methods.SOURCES: lambda request, _: find_sources(request, corpus),
    }
