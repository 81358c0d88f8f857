"""Analysing a request, for the rhyme service, polishing and the command line alike."""

from lianzi.api.rhyme import AnalyzeRequest, ReviewRequest, Rules
from lianzi.prosody.analyzer import Options, analyze, review
from lianzi.prosody.books.book import Tone
from lianzi.prosody.report import Analysis, Review


def check(request: AnalyzeRequest) -> Analysis:
    return analyze(request.text, poem=request.poem, **options_of(request))


def check_each(request: ReviewRequest) -> Review:
    return review(request.text, **options_of(request))


def options_of(request: ReviewRequest) -> Options:
    readings = {(r.line, r.position): Tone(r.tone) for r in request.readings}
    return rules_of(request) | Options(readings=readings)


def rules_of(request: Rules) -> Options:
    return Options(
        rhyme_book=request.rhyme_book,
        tune=request.tune,
        tune_book=request.tune_book,
        shape=request.shape,
        form=request.form,
        strict=request.strict,
        allow_zheyao=request.allow_zheyao,
    )
