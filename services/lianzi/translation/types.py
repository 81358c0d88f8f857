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


@dataclass(frozen=True)
class StyledLine:
    text: str
    doubtful: bool
    """Too little of the source line can be found in or near it."""
    kept: float = 1
    """The share of the source line's meaning that is found in or near it."""
    risk: float = 0
    """Above 0 it is doubtful, if the in-house engine wrote it."""
    variants: tuple[str, ...] = ()
    """Other wordings that say as much, best first, if they were asked for."""
