"""Both Chinese scripts. The models read and write the simplified one."""

from threading import Condition

from cachetools import cached
from opencc import OpenCC

from lianzi.prosody.script import Script, script_of


@cached({}, condition=Condition())
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _convert(text: str, name: str) -> str:
    converted: str = _converter(name).convert(text)
    # Callers match the two texts character by character.
    return converted if len(converted) == len(text) else text


def simplify(text: str, script: Script | None) -> str:
    """`script` is that of the whole text: only in the traditional one can 著 stand for 着."""
    return _convert(text, "tw2s" if script == "hant" and "么" not in text else "t2s")


def traditionalise(text: str) -> str:
    """With 為, 裡 and 啟, where OpenCC's own standard has the bookish 爲, 裏 and 啓."""
    return _convert(text, "s2tw")


def in_script(text: str, script: Script) -> str:
    """Text that is in the script already keeps its own glyphs."""
    written = script_of(text)
    if script == "hans":
        return text if written == "hans" else simplify(text, written)
    return text if written == "hant" else traditionalise(text)
