"""Laying an analysis out as a marked poem: each character with its tone and its faults."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lianzi.prosody.report import Analysis, Finding

_SIGNS = {"平": "○", "仄": "●"}
_ENTERING, _UNKNOWN = "◆", "?"


class Mark(NamedTuple):
    """A character, or the number that stands for its whole line."""

    text: str
    sign: str
    """Its tone."""
    classes: str
    """Those of error, warning, rhyme, pause and padding that apply."""
    faults: str
    """The numbers of its errors and warnings, as they are listed beside the poem."""


class MarkedLine(NamedTuple):
    head: Mark
    characters: Sequence[Mark]
    opens_stanza: bool


class MarkedPoem(NamedTuple):
    lines: Sequence[MarkedLine]
    faults: Sequence[Finding]
    notes: Sequence[Finding]
    layout: str
    """To keep to one page, a 律诗 is `paired` by couplets and a `long` poem has two columns."""


def mark(analysis: Analysis) -> MarkedPoem:
    faults = [finding for finding in analysis.findings if finding.severity != "note"]
    numbers = defaultdict(list)
    for number, fault in enumerate(faults, 1):
        numbers[fault.line, fault.position].append(number)

    def marked(text: str, sign: str, place: tuple[int, int | None], classes: str = "") -> Mark:
        own = numbers.get(place, ())
        worst = min((faults[number - 1].severity for number in own), default="")  # error < warning
        return Mark(text, sign, f"{worst}{classes}".strip(), ",".join(map(str, own)))

    lines, stanza = [], 1
    rows = zip(analysis.lines, analysis.tones, analysis.details, strict=True)
    for line, (text, tones, detail) in enumerate(rows, 1):
        characters = [
            marked(
                char,
                _ENTERING if at in detail.entering else _SIGNS.get(tone, _UNKNOWN),
                (line, at),
                " rhyme" * (at == len(text) and bool(detail.rhyme))
                + " pause" * (at in detail.pauses)
                + " padding" * (at in detail.padding),
            )
            for at, (char, tone) in enumerate(zip(text, tones, strict=True), 1)
        ]
        head = marked(str(line), "", (line, None))
        lines.append(MarkedLine(head, characters, detail.stanza > stanza))
        stanza = detail.stanza
    notes = [finding for finding in analysis.findings if finding.severity == "note"]
    return MarkedPoem(lines, faults, notes, _layout(analysis))


def _layout(analysis: Analysis) -> str:
    longest = max(map(len, analysis.lines))
    if len(analysis.lines) <= 6 or longest > 11:
        return ""
    return "paired" if analysis.tune is None and longest <= 8 else "long"
