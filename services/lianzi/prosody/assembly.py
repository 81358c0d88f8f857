"""Putting what a checker has found together, as the `Analysis` of a ci, a 小令 or a 对联."""

from collections.abc import Iterable, Sequence

from lianzi.prosody.books.book import RhymeBook
from lianzi.prosody.ci.patterns import Pattern
from lianzi.prosody.report import Analysis, Finding, Form, LineReport, Polyphone, TuneBook
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import Scan
from lianzi.prosody.tunes import shape_number


def assemble(
    form: Form,
    verse: Verse,
    book: RhymeBook,
    scans: Sequence[Scan],
    findings: Iterable[Finding],
    polyphones: Iterable[Polyphone],
    details: Iterable[LineReport],
    *,
    rhyme: str | None = None,
    pattern: Pattern | None = None,
    tune_book: TuneBook | None = None,
) -> Analysis:
    """`pattern` is the shape of the tune that the scans were held to."""
    in_order = tuple(sorted(findings, key=lambda f: (f.line, f.position or 0)))
    return Analysis(
        form=form,
        regular=all(finding.severity != "error" for finding in in_order),
        rhyme=rhyme,
        rhyme_book=book.name,
        tune=pattern.tune if pattern else None,
        title=verse.title,
        author=verse.author,
        lines=tuple(scan.text for scan in scans),
        tones=tuple(scan.tones for scan in scans),
        findings=in_order,
        polyphones=tuple(polyphones),
        details=tuple(details),
        banner=verse.banner if form == "对联" else None,
        tune_book=tune_book,
        shape=shape_number(pattern, tune_book) if pattern else None,
        source=(pattern.citation or None) if pattern else None,
    )
