"""Turning a file's bytes into text."""

from lianzi.core.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252")


def decode(content: bytes, name: str) -> str:
    """`name` is what a refusal calls the file."""
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, no_match_encoding=None)
    try:
        return content.decode(found["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252; save it as UTF-8"
        ) from None
