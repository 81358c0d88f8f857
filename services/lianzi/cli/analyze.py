"""`lianzi analyze`."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from lianzi.cli import files, output
from lianzi.cli.options import (
    AllowZheyao,
    AsForm,
    Book,
    ByTuneBook,
    Poem,
    Shape,
    Strict,
    Tune,
    build,
)
from lianzi.cli.report import say_analysis
from lianzi.core.errors import InputError

if TYPE_CHECKING:
    from lianzi.api.reports import ReportFormat, Result, Submission
    from lianzi.api.rhyme import AnalyzeRequest

_FORMATS: "dict[str, ReportFormat]" = {".html": "html", ".htm": "html", ".csv": "csv"}


def analyze(
    names: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Text, a table, or a folder. - is standard input."),
    ],
    poem: Poem = None,
    rhyme_book: Book = None,
    tune: Tune = None,
    tune_book: ByTuneBook = None,
    shape: Shape = None,
    form: AsForm = None,
    strict: Strict = False,
    allow_zheyao: AllowZheyao = False,
    readings: Annotated[
        list[str] | None,
        Option("--reading", metavar="LINE:POSITION=TONE", help="Such as 3:4=仄. Repeatable."),
    ] = None,
    english: Annotated[bool, Option("--english", help="Explain findings in English.")] = False,
    as_json: Annotated[
        bool, Option("--json", help="Print each poem's analysis, with its file, on a line.")
    ] = False,
    reports: Annotated[
        list[Path] | None,
        Option("--report", metavar="FILE", help="Write a .html to print, or a .csv. Repeatable."),
    ] = None,
    language: Annotated[
        Literal["zh-Hans", "zh-Hant", "en", "pt"] | None,
        Option(help="Of the report. Default: zh-Hans, or en with --english."),
    ] = None,
) -> None:
    """Check the form, tones and rhyme of every poem in the files.

    Exits with 1 if a poem has an error, and with 2 if a file or a row cannot be checked.
    """
    from lianzi.api.rhyme import AnalyzeRequest
    from lianzi.reports.results import source_of
    from lianzi.reports.writing import write_report

    request = build(
        AnalyzeRequest,
        text="",
        poem=poem,
        rhyme_book=rhyme_book,
        tune=tune,
        tune_book=tune_book,
        shape=shape,
        form=form,
        strict=strict,
        allow_zheyao=allow_zheyao,
        readings=[_reading(reading) for reading in readings or ()],
    )
    formats = {path: _format_of(path, names) for path in reports or ()}
    results: list[Result] = []
    for result in _results(names, request):
        if result.analysis is None:
            output.complain(f"{source_of(result)}: {result.notes[0]}")
        elif as_json:
            place = {"file": result.file, "row": result.row, "poem": result.poem}
            output.say_data(place | asdict(result.analysis))
        elif not formats:
            if any(earlier.analysis for earlier in results):
                output.say()
            say_analysis(source_of(result), result.analysis, english)
        results.append(result)
    verdicts = Counter(result.verdict for result in results)
    # A mistyped name must not replace the last report with an empty one.
    for path, kind in formats.items() if verdicts["unread"] < len(results) else ():
        document = write_report(
            results, request, kind, language or ("en" if english else "zh-Hans")
        )
        path.write_text(document, encoding="utf-8", newline="")
        counts = ", ".join(f"{verdict} {count}" for verdict, count in sorted(verdicts.items()))
        output.remark(f"{path}: {len(results)} in all, {counts}")
    raise Exit(
        output.BAD_INPUT if verdicts["unread"] else output.FAULTS_FOUND if verdicts["errors"] else 0
    )


def _results(names: Sequence[str], request: "AnalyzeRequest") -> "Iterator[Result]":
    from lianzi.checking import options_of
    from lianzi.prosody.analyzer import check_options
    from lianzi.reports.results import results_of

    options = options_of(request)
    check_options(**options)
    for name in names:
        for submission in _submissions(name):
            yield from results_of(submission, options, request.poem)


def _submissions(name: str) -> "list[Submission]":
    from lianzi.reports.files import read_path, read_stream

    return (
        read_stream(files.label(name), sys.stdin.buffer) if name == "-" else read_path(Path(name))
    )


def _format_of(report: Path, names: Sequence[str]) -> "ReportFormat":
    from lianzi.reports.files import files_in, read_file

    if report.suffix.lower() not in _FORMATS:
        raise BadParameter("its name must end in .html or .csv", param_hint="--report")
    if report.is_file():
        checked = (file for name in names for file in files_in(Path(name)) if file.exists())
        if any(map(report.samefile, checked)) and read_file(report.name, report.read_bytes()):
            raise InputError(f"{report} is among the files to check: give the report another name.")
    return _FORMATS[report.suffix.lower()]


def _reading(option: str) -> dict[str, str]:
    found = re.fullmatch(r"(?P<line>[0-9]+)[:.](?P<position>[0-9]+)=(?P<tone>[平仄])", option)
    if not found:
        raise BadParameter("write LINE:POSITION=TONE, such as 3:4=仄", param_hint="--reading")
    return found.groupdict()
