"""Analysing a request, for the service and the command line alike."""

from lianzi.prosody.analyzer import analyze
from lianzi.prosody.books import Tone
from lianzi.prosody.report import Analysis
from lianzi.rhyme.messages import AnalyzeRequest


def check(request: AnalyzeRequest) -> Analysis:
    return analyze(
        request.text,
        rhyme_book=request.rhyme_book,
        tune=request.tune,
        form=request.form,
        strict=request.strict,
        allow_zheyao=request.allow_zheyao,
        readings={(r.line, r.position): Tone(r.tone) for r in request.readings},
    )
