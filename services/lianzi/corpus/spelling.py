"""The one spelling that verse is searched in, and the script that it is then shown in."""

from lianzi.engine.vocabulary import ONE_SPELLING
from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import Script, script_of, to_simplified, to_traditional


def search_key(text: str) -> str:
    """As long as the text, and the same whichever script or variant glyphs it is written in."""
    return fold(text).translate(ONE_SPELLING)


def in_script(text: str, script: Script) -> str:
    """Traditional text that is wanted so keeps its own glyphs."""
    if script == "hans":
        return to_simplified(fold(text)).replace("馀", "余")
    return text if script_of(text) == "hant" else to_traditional(fold(text))
