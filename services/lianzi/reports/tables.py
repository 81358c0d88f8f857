"""Reading a table with a row for each poem, as a teacher keeps it or an online form exports it."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice, pairwise
from typing import NamedTuple

from lianzi.api.reports import LONGEST_LABEL, Submission
from lianzi.core.errors import InputError
from lianzi.prosody.glyphs import fold, is_han
from lianzi.prosody.text.heading import looks_like_name

Rows = Sequence[Sequence[str]]

_HEADINGS = {
    "text": "(?:作品|诗[词歌]?)?(?:正文|内容|全文|原文)|诗[词歌文句作]?|词|作品|习作|作业|对联"
    "|(?:poem ?)?(?:text|content|body)|poem|verse|entry|poema|texto",
    "line": r"第[一二三四五六七八1-8][句行联]|[上下首颔颈尾]联|[上下][阕片]|line ?[1-8]",
    "title": "(?:作品|诗[词歌]?)?(?:题目|标题)|诗[题名]|作品名称?|题|(?:poem ?)?title|título",
    "author": "(?:学生|作者|选手)?(?:姓名|名字)|作者|[笔署]名|学生"
    "|(?:student ?|author ?)?name|author|student|poet|nome|autor|aluno",
    "group": "班级?|班别|学校|组别|单位|class|school|group|turma",
    "number": "学号|考号|座号|(?:作品|参赛)?编号|(?:student ?)?(?:id|number|no)|número",
    "tune": "[词曲]牌名?|tune",
    "declared": "体裁|诗体|韵书|用韵|form|rhyme ?book",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _HEADINGS.items()))
_QUESTION = re.compile(r"^[\W\d]+|[(\[【].*|\W+$|请?(?:输入|填写|写下|提交|选择)|[你您]的|^your ")
"""What a form puts around a column's name: 3、请填写您的姓名（必填）."""
_ROWS_ABOVE_HEADER = 20
_SHORTEST_POEM = 16
"""The characters of a 十六字令."""
_CUT_BY_COMMAS = "The row has more cells than the header: put the poem in quotation marks."


class _Row(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def filled(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if cell.strip()}


class _NoPoems(InputError):
    pass


def _roles(cells: Iterable[str]) -> dict[str, list[int]]:
    """The columns of each kind that a row names, if it is the header."""
    roles: dict[str, list[int]] = {}
    for column, cell in enumerate(cells):
        if 0 < len(cell) < 60:
            plain = " ".join(fold(unicodedata.normalize("NFKC", cell)).replace("_", " ").split())
            name = _QUESTION.sub("", plain.casefold())
            if found := _ROLE.fullmatch(name if name.isascii() else name.replace(" ", "")):
                roles.setdefault(str(found.lastgroup), []).append(column)
    return roles


def _header_score(cells: Sequence[str]) -> int:
    """A row that holds a poem is no header, even if its title is 无题 or 作业."""
    if any(_size(cell) >= _SHORTEST_POEM and "。" in cell for cell in cells):
        return 0
    roles = _roles(cells)
    return len(roles) + 2 * ("text" in roles or "line" in roles)


def _size(cell: str) -> int:
    return sum(map(is_han, cell))


def _reader(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    lines = StringIO(text, newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _layout(text: str) -> tuple[int, int, str]:
    """The best header's score and the median width, with the delimiter that gives them."""
    layouts = [(0, 0, ",")]
    for delimiter in ",;\t":
        with suppress(csv.Error):
            rows = list(islice(filter(any, _reader(text, delimiter)), _ROWS_ABOVE_HEADER)) or [[]]
            width = sorted(map(len, rows))[len(rows) // 2]
            layouts.append((max(map(_header_score, rows)), width, delimiter))
    return max(layouts)


def has_header(text: str) -> bool:
    """Whether a text is a table all the same: it names a column of poems, and another."""
    return any(mark in text for mark in ",;\t") and _layout(text)[0] > 3


def rows_of(text: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, _layout(text)[2], strict=True))
    except csv.Error:
        raise InputError(
            f"Row {len(rows) + 1} has a quotation mark that does not end its cell: "
            "mend it, or save the table from a spreadsheet."
        ) from None
    return rows


def read_sheets(name: str, sheets: Mapping[str, Rows]) -> list[Submission]:
    """A sheet with no poems, such as a class list or a key to the marks, is passed over."""
    found = {}
    for title, rows in sheets.items():
        with suppress(_NoPoems):
            found[title] = read_table(name, rows)
    if len(found) < 2:
        return next(iter(found.values()), None) or read_table(name, next(iter(sheets.values()), ()))
    return [
        submission.model_copy(update={"file": f"{name}[{title}]"[-LONGEST_LABEL:]})
        for title, submissions in found.items()
        for submission in submissions
    ]


def read_table(name: str, cells: Rows) -> list[Submission]:
    rows = [_Row(n, own) for n, own in enumerate(cells, 1) if re.search(r"[\w□]", "".join(own))]
    header = max(rows[:_ROWS_ABOVE_HEADER], key=lambda r: _header_score(r.cells), default=None)
    if header and _header_score(header.cells):
        roles = _roles(header.cells)
        rows = [r for r in rows if r.number > header.number and r.cells != header.cells]
    else:
        header, roles = None, {}
    verse = _verse_columns(rows, roles)
    if header is None:
        # What stands above the first poem is a title, or a header in words that we do not know.
        first = next(row for row in rows if _size(row.cell(verse[0])) >= _SHORTEST_POEM)
        rows = rows[rows.index(first) :]
        roles["author"] = _columns_where(rows, looks_like_name)[:1]
    width = len(header.cells) if header else None
    groups = _with_continuations(rows, verse[0])
    return [_submission(name, group, roles, verse, width) for group in groups]


def _columns_where(rows: Sequence[_Row], test: Callable[[str], bool]) -> list[int]:
    """Those in which at least half of the filled cells pass the test."""
    outcomes = defaultdict(list)
    for row in rows:
        for column in row.filled:
            outcomes[column].append(test(row.cell(column)))
    return sorted(column for column, own in outcomes.items() if 2 * sum(own) >= len(own))


def _verse_columns(rows: Sequence[_Row], roles: Mapping[str, list[int]]) -> list[int]:
    """By their names, or else the one column whose cells are as long as poems."""
    if not rows:
        raise _NoPoems("There is no poem here.")
    if len(roles.get("line", ())) > 1:
        return roles["line"]
    named = roles.get("text", [])
    long = _columns_where(rows, lambda cell: _size(cell) >= _SHORTEST_POEM)
    columns = [column for column in named if column in long] or named or long
    if not columns:
        raise _NoPoems("The table has no column of poems: head one 正文 or text.")
    if len(columns) > 1:
        numbers = ", ".join(str(column + 1) for column in columns)
        raise InputError(
            f"Columns {numbers} could each hold the poems: head only the right one 正文 or text."
        )
    return columns


def _with_continuations(rows: Sequence[_Row], verse: int) -> list[list[_Row]]:
    """A poem that is pasted into a spreadsheet takes a row for each line, and fills no others."""
    groups: list[list[_Row]] = []
    for row in rows:
        if groups and row.filled == {verse} and _size(row.cell(verse)) < _SHORTEST_POEM:
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _submission(
    name: str,
    rows: Sequence[_Row],
    roles: Mapping[str, list[int]],
    verse: Sequence[int],
    width: int | None,
) -> Submission:
    first = rows[0]

    def label(role: str) -> str:
        return " ".join(" ".join(map(first.cell, roles.get(role, ()))).split())[:LONGEST_LABEL]

    text = "\n".join(filter(None, map(first.cell, verse)))
    for above, row in pairwise(rows):
        text += "\n" * min(row.number - above.number, 2) + row.cell(verse[0])
    is_cut = width and max(first.filled) >= width and _size(text) < _SHORTEST_POEM
    tune, title = label("tune"), label("title")
    return Submission(
        file=name,
        row=first.number,
        text=text,
        title=title if tune in title else f"{tune}·{title}".strip("·")[:LONGEST_LABEL],
        author=label("author"),
        group=label("group"),
        number=label("number"),
        declared=label("declared"),
        problem=_CUT_BY_COMMAS if is_cut else "",
    )
