"""A report as a page to print, and as a table for a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from io import StringIO
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from lianzi.api.messages.catalogue import ReaderLanguage, explain, say
from lianzi.api.reports import ReportFormat, Result, Verdict
from lianzi.api.rhyme import Rules
from lianzi.prosody.books.book import TITLES
from lianzi.prosody.ci.patterns import BOOK_TITLES
from lianzi.prosody.report import Finding
from lianzi.reports.marking import mark
from lianzi.reports.results import source_of

if TYPE_CHECKING:
    from jinja2 import Template

_VERDICTS: dict[Verdict, str] = {
    "regular": "Regular",
    "errors": "Has errors",
    "unfinished": "Unfinished",
    "unregulated": "Not regulated",
    "unread": "Not read",
}
_COLUMNS = (
    *("No.", "Class", "Number", "Author", "Title", "Form", "Rhyme", "Rhyme book", "Verdict"),
    *("Errors", "Warnings", "Rules broken", "Findings", "Poem", "Source"),
)
_GENERATOR = '<meta name="generator" content="Lianzi report">'
_FORMULA = r"\s*[-=+@＝＋－＠]"
_NUMBER_OR_DATE = r"(?![1-9][0-9]{0,10}$)(?=.*\d)[-\d\s.,:/%eE年月日]+$"
"""But for a plain integer, these come out changed: 007 as 7, and 3-2 as a day in March."""
_NOT_TAKEN_AS_TEXT = re.compile(f"{_FORMULA}|{_NUMBER_OR_DATE}")
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class _Wording:
    """The report's own words and the checker's, in one language."""

    def __init__(self, language: ReaderLanguage) -> None:
        self.language = language
        self.word: Callable[[str], str] = cache(lambda english: say(english, language) or english)
        self._explain = cache(partial(explain, language=language))

    def term(self, chinese: str) -> str:
        """The name of a form, a rule or a rhyme, which stays in Chinese."""
        return self._explain(chinese, "") if self.language == "zh-Hant" else chinese

    def message(self, finding: Finding) -> str:
        return self._explain(finding.message, finding.message_en)

    def place(self, finding: Finding) -> str:
        if finding.position is None:
            return self.word("Line %d") % finding.line
        return self.word("Line %d, character %d") % (finding.line, finding.position)

    def verdict(self, verdict: Verdict) -> str:
        return self.word(_VERDICTS[verdict])

    def form(self, result: Result) -> str:
        return self.term(result.analysis.tune or result.analysis.form) if result.analysis else ""

    def broken(self, result: Result) -> str:
        """In short, what keeps it from being regular."""
        analysis = result.analysis
        if analysis is None:
            return " ".join(map(self.word, result.notes))
        parts = [rule + f"×{count}" * (count > 1) for rule, count in _broken(result).items()]
        if (nearest := analysis.nearest) and nearest.errors:
            parts.append(self.word("Errors as a %s: %d") % (nearest.form, nearest.errors))
        if books := "、".join(TITLES[book] for book in analysis.regular_in):
            parts.append(self.word("(regular by %s)") % books)
        return self.term(" ".join(parts))


def _broken(result: Result) -> Counter[str]:
    findings = result.analysis.findings if result.analysis else ()
    return Counter(finding.rule for finding in findings if finding.severity == "error")


def write_report(
    results: Sequence[Result], rules: Rules, kind: ReportFormat, language: ReaderLanguage
) -> str:
    wording = _Wording(language)
    return _page(results, rules, wording) if kind == "html" else _table(results, wording)


def is_report(text: str) -> bool:
    start = text[:400].removeprefix("\ufeff").replace('"', "")
    return _GENERATOR in text[:400] or start.startswith(_headers())


@cache
def _headers() -> tuple[str, ...]:
    wordings = map(_Wording, get_args(ReaderLanguage))
    return tuple(",".join(map(wording.word, _COLUMNS)) for wording in wordings)


def _sources(results: Sequence[Result]) -> list[str]:
    """Without the folders that all share, which may name the teacher's own."""
    folders = (re.findall(r"[^/\\]*[/\\]", result.file) for result in results)
    shared = takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
    start = sum(len(names[0]) for names in shared)
    return [source_of(result)[start:] for result in results]


def _table(results: Sequence[Result], wording: _Wording) -> str:
    numbered = enumerate(zip(results, _sources(results), strict=True), 1)
    rows = ((number, *_cells(result, wording), source) for number, (result, source) in numbered)
    return spreadsheet([map(wording.word, _COLUMNS), *rows])


def spreadsheet(rows: Iterable[Iterable[str | int]]) -> str:
    """CSV in which no cell is a formula."""
    table = StringIO()
    table.write("\ufeff")  # Without the mark, Excel reads UTF-8 as the system's own encoding.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (_as_text(cell) if isinstance(cell, str) else cell for cell in row) for row in rows
    )
    return table.getvalue()


def _cells(result: Result, wording: _Wording) -> Iterator[str | int]:
    yield from (result.group, result.number, result.author, result.title, wording.form(result))
    analysis = result.analysis
    yield wording.term(analysis.rhyme or "") if analysis else ""
    yield wording.term(TITLES[analysis.rhyme_book]) if analysis else ""
    yield wording.verdict(result.verdict)
    yield from (result.errors, result.warnings) if analysis else ("", "")
    yield wording.broken(result)
    yield "\n".join(
        f"{wording.place(finding)} [{wording.term(finding.rule)}] {wording.message(finding)}"
        for finding in (analysis.findings if analysis else ())
        if finding.severity != "note"
    )
    yield result.text


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running it, or from taking it for a number."""
    cell = CONTROLS.sub("", cell)
    return f"'{cell}" if _NOT_TAKEN_AS_TEXT.match(cell) else cell


def _assignment(rules: Rules, wording: _Wording) -> list[str]:
    terms = (
        rules.form,
        rules.tune,
        rules.tune_book and BOOK_TITLES[rules.tune_book],
        rules.rhyme_book and TITLES[rules.rhyme_book],
        rules.shape and wording.word("Shape %d") % rules.shape,
        rules.strict and wording.word("三仄尾 is an error"),
        rules.allow_zheyao and wording.word("折腰体 is allowed"),
    )
    return [wording.term(term) for term in terms if term]


def load_template(path: Path) -> "Template":
    """One that escapes all that it is given."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(path.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template(path.name)


def _page(results: Sequence[Result], rules: Rules, wording: _Wording) -> str:
    verdicts = Counter(result.verdict for result in results)
    page = load_template(Path(__file__).with_name("report.html")).render(
        wording=wording,
        t=wording.word,
        books=TITLES,
        assignment=_assignment(rules, wording),
        verdicts=[(verdict, verdicts[verdict]) for verdict in _VERDICTS if verdicts[verdict]],
        commonest=Counter(rule for result in results for rule in _broken(result)).most_common(6),
        entries=list(zip(results, _sources(results), strict=True)),
        has_groups=any(result.group for result in results),
        has_numbers=any(result.number for result in results),
        has_authors=any(result.author for result in results),
        mark=mark,
    )
    return CONTROLS.sub("", page)
