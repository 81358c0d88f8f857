"""Lianzi (炼字): check, compose and polish classical Chinese verse, and translate poems.

>>> import lianzi
>>> lianzi.analyze("白日依山尽，黄河入海流。欲穷千里目，更上一层楼。").form
'五绝'
"""

from lianzi.core.errors import InputError, Unavailable

# Importing `typing` for this would be most of the time that importing the package takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from lianzi.library import (
        analyze,
        comment,
        compose,
        export_translation,
        find_sources,
        look_up_phrases,
        look_up_word,
        polish,
        report,
        review,
        suggest,
        translate,
    )

    __version__: str

__all__ = [
    "InputError",
    "Unavailable",
    "analyze",
    "comment",
    "compose",
    "export_translation",
    "find_sources",
    "look_up_phrases",
    "look_up_word",
    "polish",
    "report",
    "review",
    "suggest",
    "translate",
]


def __getattr__(name: str) -> object:
    """Nothing heavy is imported until it is used."""
    if name == "__version__":
        from importlib.metadata import version

        return version("lianzi")
    if name in __all__:
        from lianzi import library

        return getattr(library, name)
    raise AttributeError(f"module 'lianzi' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
