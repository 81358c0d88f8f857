"""Finding the files that were handed in, and reading the submissions in each."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import BinaryIO

from lianzi.api.reports import LONGEST_LABEL, Submission
from lianzi.core.errors import InputError
from lianzi.core.text import decode
from lianzi.reports import office, tables
from lianzi.reports.writing import is_report

MAX_BYTES = 4 << 20
_UNREAD = re.compile(r"\.(?:doc|xls|wps|et|pdf|rtf|od[st]|pages|numbers|jpe?g|png|heic|zip|rar)")
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)
"""What editors and systems leave beside the files that people saved."""


def files_in(path: Path) -> list[Path]:
    """The path itself, or the files in a folder and its subfolders, with 2 before 10."""
    if not path.is_dir():
        return [path]
    found = (
        file
        for file in path.rglob("*")
        if file.is_file() and not any(map(_CLUTTER.fullmatch, file.relative_to(path).parts))
    )
    return sorted(found, key=lambda file: re.sub(r"[0-9]+", lambda n: n[0].zfill(20), str(file)))


def read_path(path: Path) -> list[Submission]:
    """Those of a file or a folder. There is at least one, if only to say what is wrong."""
    submissions = [one for file in files_in(path) for one in _read_on_disk(file)]
    return submissions or [Submission(file=_label(str(path)))]


def _read_on_disk(path: Path) -> list[Submission]:
    try:
        with path.open("rb") as file:
            return read_stream(str(path), file)
    except OSError as error:
        return [Submission(file=_label(str(path)), problem=str(error.strerror))]


def read_stream(name: str, file: BinaryIO) -> list[Submission]:
    return read_file(name, file.read(MAX_BYTES + 1))


def read_file(name: str, content: bytes) -> list[Submission]:
    """A file that cannot be read is a submission with a `problem`, so that no writer goes missing.

    One of our own reports, as an earlier run may have left in the folder, has none.
    """
    try:
        return list(_submissions(_label(name), content))
    except InputError as error:
        return [Submission(file=_label(name), problem=str(error)[:LONGEST_LABEL])]


def _label(name: str) -> str:
    """The end of a long path says the most, and a path's bytes may not be Unicode."""
    return name.encode(errors="replace").decode()[-LONGEST_LABEL:]


def _submissions(name: str, content: bytes) -> Iterator[Submission]:
    suffix = PurePath(name).suffix.lower()
    if _UNREAD.fullmatch(suffix):
        raise InputError(
            f"A {suffix} file cannot be read: save it as .docx, .xlsx, .csv or plain text."
        )
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES >> 20} MiB: divide it into smaller ones.")
    if suffix == ".xlsx":
        yield from tables.read_sheets(name, office.sheets_of(content))
        return
    text = office.text_of(content) if suffix == ".docx" else decode(content, "The file")
    if is_report(text):
        return
    if suffix in (".csv", ".tsv") or tables.has_header(text):
        yield from tables.read_table(name, tables.rows_of(text))
    else:
        yield Submission(file=name, text=text)
