"""Answering the API's two requests, for the rhyme service and the Python API alike."""

from base64 import b64decode
from collections.abc import Callable, Iterable, Sequence

from lianzi.api.reports import (
    MOST_CHARACTERS,
    MOST_SUBMISSIONS,
    ReadSubmissionsRequest,
    Report,
    ReportRequest,
    Submission,
    SubmissionList,
)
from lianzi.checking import rules_of
from lianzi.core.errors import Cancelled, InputError
from lianzi.prosody.analyzer import check_options
from lianzi.reports.files import read_file
from lianzi.reports.results import results_of
from lianzi.reports.writing import write_report


def read_submissions(request: ReadSubmissionsRequest) -> SubmissionList:
    try:
        content = b64decode("".join(request.content.split()), validate=True)
    except ValueError:
        raise InputError("The file's content is not in base64.") from None
    submissions = read_file(request.name, content)
    _refuse_too_much(submissions)
    return SubmissionList(tuple(submissions))


def report(request: ReportRequest, is_cancelled: Callable[[], bool]) -> Report:
    _refuse_too_much(request.submissions)
    return report_on(request.submissions, request, is_cancelled)


def _refuse_too_much(submissions: Sequence[Submission]) -> None:
    characters = sum(len(submission.text) for submission in submissions)
    if characters > MOST_CHARACTERS or len(submissions) > MOST_SUBMISSIONS:
        raise InputError(
            f"A server takes up to {MOST_SUBMISSIONS} submissions and {MOST_CHARACTERS} characters "
            "at a time: divide them, or use the lianzi command."
        )


def report_on(
    submissions: Iterable[Submission],
    request: ReportRequest,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Report:
    """By the request's rules and in its format, with no limit."""
    options, results = rules_of(request), []
    check_options(**options)
    for submission in submissions:
        for result in results_of(submission, options):
            if is_cancelled():
                raise Cancelled
            results.append(result)
    if request.format:
        return Report((), write_report(results, request, request.format, request.language))
    return Report(tuple(results))
