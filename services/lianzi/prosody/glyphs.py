"""Folding simplified, traditional and variant glyphs onto the glyph that tables are keyed by."""

import re
from functools import cache

from lianzi.prosody.tables import Memo, read_rows

_HAN = re.compile(
    "[〇\u2e80-\u2fd5\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufad9\U00020000-\U0002fa1d\U00030000-\U000323af]"
)


def is_han(char: str) -> bool:
    """Radicals count, as text copied from a PDF has them in place of characters."""
    return _HAN.fullmatch(char) is not None


@cache
def _standard_glyphs() -> Memo[int, str]:
    """With an entry for every character met, as `translate` is slow to pass over a missing one."""
    rows = read_rows("variants.tsv")
    known = {ord(variant): standard for standard, variants in rows.items() for variant in variants}
    return Memo(lambda code: known.get(code) or chr(code))


def fold_char(char: str) -> str:
    """The simplified glyph, or the traditional one where the simplified is outside the BMP."""
    return char.translate(_standard_glyphs())


def fold(text: str) -> str:
    """Fold each character. The result is as long as the text, and folds to itself."""
    return text.translate(_standard_glyphs())
