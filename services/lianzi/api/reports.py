"""The requests and replies of checking a class or a contest."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from lianzi.api.messages.catalogue import ReaderLanguage
from lianzi.api.request import Request
from lianzi.api.rhyme import Rules
from lianzi.prosody.report import Analysis

LONGEST_LABEL = 300
MOST_SUBMISSIONS, MOST_CHARACTERS = 2000, 100_000
"""In one request to a server."""

Label = Annotated[str, Field(max_length=LONGEST_LABEL)]
ReportFormat = Literal["html", "csv"]
Verdict = Literal["regular", "errors", "unfinished", "unregulated", "unread"]


class ReadSubmissionsRequest(Request):
    name: Label
    """The file's name, whose ending tells a table, an Excel workbook or a Word document."""
    content: str
    """Its bytes, in base64."""


class Submission(Request):
    """What one writer handed in: a file, or a row of a table."""

    text: str = ""
    """One poem or several, as they were pasted."""
    file: Label = ""
    row: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """In a table, as a spreadsheet numbers it."""
    title: Label = ""
    author: Label = ""
    group: Label = ""
    """The writer's class, school or division."""
    number: Label = ""
    """A student's or an entry's number."""
    declared: Label = ""
    """The form and the rhyme book that the writer names, such as 七律 新韵."""
    problem: Label = ""
    """Why the file or row could not be read."""


@dataclass(frozen=True)
class SubmissionList:
    submissions: tuple[Submission, ...]


class ReportRequest(Rules):
    submissions: list[Submission]
    format: ReportFormat | None = None
    """Gives the report as a `document`, in place of `results`."""
    language: ReaderLanguage = "zh-Hans"
    """Of the document."""


@dataclass(frozen=True)
class Result:
    """One poem, or one submission in which none could be read."""

    file: str
    row: int | None
    poem: int | None
    """Which of the submission's poems it is, from 1, if that has several."""
    title: str
    author: str
    group: str
    number: str
    text: str
    verdict: Verdict
    """`unregulated` is 古体, whose tones are not checked."""
    errors: int
    warnings: int
    analysis: Analysis | None
    notes: tuple[str, ...]
    """Why it is unread."""


@dataclass(frozen=True)
class Report:
    results: tuple[Result, ...]
    """In the order of the submissions."""
    document: str | None = None
    """A page that needs no other file, or a table that begins with a byte order mark."""
