"""Reading a poem from a file or standard input."""

import sys
from pathlib import Path

from lianzi.prosody.errors import InputError

MAX_BYTES = 256 * 1024
# cp950 is Big5 as Windows writes it. Among all encodings, a short poem is often misread.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]


def read_text(name: str) -> str:
    from charset_normalizer import from_bytes

    try:
        if name == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES // 1024} KiB; give one poem to a file")
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None:
        raise InputError("it is not text in UTF-8, UTF-16, GB18030 or Big5; save it as UTF-8")
    return str(text)


def label(name: str) -> str:
    return "<stdin>" if name == "-" else name
