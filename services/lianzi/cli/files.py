"""Reading a poem from a file or standard input."""

import sys
from pathlib import Path

from lianzi.core.errors import InputError
from lianzi.core.text import decode

MAX_BYTES = 256 * 1024


def read_text(name: str) -> str:
    try:
        if name == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{label(name)}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{label(name)} is over {MAX_BYTES // 1024} KiB; divide it into smaller files"
        )
    return decode(content, label(name))


def label(name: str) -> str:
    return "<stdin>" if name == "-" else name
