"""Telling whether words say no. To lose a "not" is the worst that a translation can do."""

import re

_WORDS = """
    not no never nor neither none nothing nobody nowhere without
    não nem nunca jamais nada ninguém nenhum nenhuma sem
    不 没 没有 无 未 莫 勿 不是 不会 不能 不要 不再 不曾 不用 不必
    不可 不知 不见 不到 无法 从不 从未 永不 并不
"""
_DENIALS = frozenset(_WORDS.split())
_HINT = re.compile(r"[不没无未别非莫勿否]|^(?:un|non|dis|des|i[mn])\w{4}|less(?:ly)?$")


def denies(word: str) -> bool:
    return word in _DENIALS


def may_deny(word: str) -> bool:
    """True of "unseen" and 不朽, but also of "inside" and 非常."""
    return denies(word) or bool(_HINT.search(word))
