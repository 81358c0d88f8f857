"""Checking every poem of a submission against the assignment."""

from collections.abc import Iterator
from dataclasses import replace

from lianzi.api.reports import Result, Submission, Verdict
from lianzi.core.errors import InputError
from lianzi.prosody.analyzer import Options, analyze_verse, refuse_shared_readings
from lianzi.prosody.report import Analysis
from lianzi.prosody.text.heading import named_book, named_form
from lianzi.prosody.text.paste import Found, choose, read_poems
from lianzi.prosody.text.verse import Verse


def results_of(
    submission: Submission, options: Options, only: int | None = None
) -> Iterator[Result]:
    """At least one. With `only`, that of the poem with this number, from 1."""
    try:
        poems = _poems(submission, options, only)
    except InputError as error:
        yield _result(submission, None, submission.text, str(error))
        return
    for number, poem in enumerate(poems, 1):
        verse = _headed(poem.verse, submission, is_alone=len(poems) == 1)
        outcome: Analysis | str
        try:
            outcome = analyze_verse(verse, **options)
        except InputError as error:
            outcome = str(error)
        named = submission.model_copy(
            update={"title": verse.title or "", "author": verse.author or ""}
        )
        text = submission.text[poem.start : poem.end]
        yield _result(named, number if len(poems) > 1 else None, text, outcome)


def _poems(submission: Submission, options: Options, only: int | None) -> list[Found]:
    if submission.problem:
        raise InputError(submission.problem)
    if not submission.text.strip():
        raise InputError("There is no poem here.")
    poems = read_poems(submission.text)
    if only:
        return [choose(poems, only)]
    refuse_shared_readings(len(poems), options)
    return poems


def _headed(verse: Verse, submission: Submission, *, is_alone: bool) -> Verse:
    """The columns of a table win over a heading in the cell, but not over each of several."""
    if not (submission.title or submission.author or submission.declared):
        return verse
    headings = [submission.declared, submission.title]
    titles = (submission.title, verse.title) if is_alone else (verse.title, submission.title)
    return replace(
        verse,
        title=next(filter(None, titles), None),
        author=submission.author or verse.author,
        form=named_form(headings, verse.lines) or verse.form,
        rhyme_book=named_book(headings) or verse.rhyme_book,
    )


def _result(submission: Submission, poem: int | None, text: str, outcome: Analysis | str) -> Result:
    """`outcome` is the analysis, or why there is none."""
    analysis = None if isinstance(outcome, str) else outcome
    severities = [finding.severity for finding in analysis.findings] if analysis else []
    return Result(
        file=submission.file,
        row=submission.row or None,
        poem=poem,
        title=submission.title,
        author=submission.author,
        group=submission.group,
        number=submission.number,
        text=text.strip(),
        verdict="errors" if "error" in severities else _verdict(analysis),
        errors=severities.count("error"),
        warnings=severities.count("warning"),
        analysis=analysis,
        notes=(outcome,) if isinstance(outcome, str) else (),
    )


def _verdict(faultless: Analysis | None) -> Verdict:
    if faultless is None:
        return "unread"
    if faultless.form == "古体":
        return "unregulated"
    has_blanks = any("□" in line for line in faultless.lines)
    return "regular" if faultless.regular and not has_blanks else "unfinished"


def source_of(result: Result) -> str:
    """Where it came from: class.csv:7 is a row, and poems.txt#2 a file's second poem."""
    return result.file + f":{result.row}" * bool(result.row) + f"#{result.poem}" * bool(result.poem)
