"""What the two stages take and give."""

from dataclasses import dataclass
from typing import Literal

ModelLanguage = Literal["zh", "en", "pt"]
DOUBTFUL_BELOW = 0.5
"""Of `StyledLine.kept`."""


@dataclass(frozen=True)
class Passage:
    """Source lines, and their translation as running text. Chinese is in simplified script."""

    lines: tuple[str, ...]
    draft: str
    is_set: bool = False
    """The draft has a row for each line already, and is only to be judged."""
    wants_variants: bool = False
    is_rough: bool = False
    """The draft is the in-house engine's, whose lines need stricter doubt."""


@dataclass(frozen=True)
class StyledLine:
    text: str
    doubtful: bool
    """Too little of the source line can be found in or near it, or it is rough and risky."""
    kept: float = 1
    """The share of the source line's meaning that is found in or near it."""
    variants: tuple[str, ...] = ()
    """Other wordings that say as much, best first, if they were asked for."""
