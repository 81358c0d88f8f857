"""Classical text through the shipped models, clause by clause."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from lianzi.prosody.glyphs import fold
from lianzi.translation.classical.glossary import Target, names
from lianzi.translation.text import HAN

if TYPE_CHECKING:
    from lianzi.translation.classical.model import ClassicalModel, Rendering
    from lianzi.translation.classical.reader import Reader

CLAUSE = re.compile(f"[{HAN}]{{1,14}}")
"""A longer run has lost its stops, and is cut where couplets of seven would end."""
_DOUBTFUL_BELOW: dict[Target, float] = {"zh": 0.49, "en": 0.516}
"""Of a rendering's confidence. The model card says how these were chosen."""


@cache
def _load_reader() -> "Reader":
    from lianzi.translation.classical.reader import Reader
    from lianzi.translation.models import shipped_folder

    return Reader(shipped_folder())


@cache
def load_model(target: Target) -> "ClassicalModel":
    from lianzi.translation.classical.model import ClassicalModel
    from lianzi.translation.models import shipped_folder

    return ClassicalModel(shipped_folder(), target, _load_reader())


@lru_cache(maxsize=2048)
def render(clause: str, target: Target) -> "Rendering":
    """One search serves a line's draft, its doubt and its gloss."""
    return load_model(target).render(fold(clause))


def translate(text: str, target: Target) -> str:
    """Marks and Latin letters stay as they are."""
    space = "" if target == "zh" else " "
    return CLAUSE.sub(lambda clause: space + render(clause[0], target).text, text).strip()


def with_spelt_names(text: str) -> str:
    """Modern Chinese with places and people in Latin letters, so that an engine copies them."""
    modern = translate(text, "zh")
    for name in sorted(filter(text.__contains__, names()), key=len, reverse=True):
        modern = modern.replace(name, f" {names()[name]} ")
    return " ".join(re.sub(r" (?=[，。！？；])", "", modern).split())


def is_doubtful(text: str, target: Target) -> bool:
    confidences = (load_model(target).confidence(render(x, target)) for x in CLAUSE.findall(text))
    return min(confidences, default=1) < _DOUBTFUL_BELOW[target]
