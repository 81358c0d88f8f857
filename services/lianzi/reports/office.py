"""The cells of an Excel workbook, and the text of a Word document."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from lianzi.core.errors import InputError

_MOST_UNPACKED = 8 << 20
_MOST_ROWS, _MOST_COLUMNS = 50_000, 100


@contextmanager
def _opened(content: bytes) -> Iterator[BytesIO]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise InputError(
                    f"The file is over {_MOST_UNPACKED >> 20} MiB: divide it into smaller ones."
                )
        # openpyxl warns of each style and extension that it does not know.
        with warnings.catch_warnings(action="ignore"):
            yield BytesIO(content)
    except InputError:
        raise
    # Neither library has one error for a damaged file.
    except Exception:
        raise InputError("The file is damaged or has a password: save it again.") from None


def sheets_of(content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name."""
    from openpyxl import load_workbook

    sheets, room = {}, _MOST_ROWS
    with _opened(content) as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Many exporters state a wrong size.
                rows = islice(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True), room + 1)
                sheets[sheet.title] = [["" if v is None else str(v) for v in row] for row in rows]
                if (room := room - len(sheets[sheet.title])) < 0:
                    raise InputError(f"The workbook has over {_MOST_ROWS} rows: divide it.")
    return sheets


def text_of(content: bytes) -> str:
    """Each paragraph on a row, with those in tables in their places."""
    from docx import Document
    from docx.oxml.ns import qn

    with _opened(content) as file:
        paragraphs = Document(file).element.body.iter(qn("w:p"))
        return "\n".join(paragraph.text for paragraph in paragraphs)
