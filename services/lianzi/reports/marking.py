"""Laying an analysis out as a marked poem: each character with its tone and its faults."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from lianzi.prosody.report import Analysis, Finding

_SIGNS = {"平": "○", "仄": "●"}
_ENTERING, _UNKNOWN = "◆", "?"


class MarkedPoem(NamedTuple):
    html: str
    """A paragraph for each line. A loop in the template would take as long as the checking."""
    faults: Sequence[Finding]
    notes: Sequence[Finding]
    layout: str
    """To keep to one page, a 律诗 is `paired` by couplets and a `long` poem has two columns."""


def mark(analysis: Analysis) -> MarkedPoem:
    faults = [finding for finding in analysis.findings if finding.severity != "note"]
    numbers = defaultdict(list)
    for number, fault in enumerate(faults, 1):
        numbers[fault.line, fault.position].append(number)

    def cell(text: str, sign: str, place: tuple[int, int | None], classes: str = "") -> str:
        """A character, or the number that stands for its whole line."""
        inside = f"<i>{sign}</i><b>{escape(text)}</b>"
        if own := numbers.get(place):
            is_error = any(faults[number - 1].severity == "error" for number in own)
            classes += " error" if is_error else " warning"
            inside += f"<sup>{','.join(map(str, own))}</sup>"
        return (
            f'<span class="{classes[1:]}">{inside}</span>' if classes else f"<span>{inside}</span>"
        )

    parts, stanza = [], 1
    rows = zip(analysis.lines, analysis.tones, analysis.details, strict=True)
    for line, (text, tones, detail) in enumerate(rows, 1):
        parts.append('<p class="stanza">' if detail.stanza > stanza else "<p>")
        parts.append(cell(str(line), "", (line, None)))
        for at, (char, tone) in enumerate(zip(text, tones, strict=True), 1):
            sign = _ENTERING if at in detail.entering else _SIGNS.get(tone, _UNKNOWN)
            classes = " rhyme" * (at == len(text) and bool(detail.rhyme))
            classes += " pause" * (at in detail.pauses) + " padding" * (at in detail.padding)
            parts.append(cell(char, sign, (line, at), classes))
        parts.append("</p>\n")
        stanza = detail.stanza
    notes = [finding for finding in analysis.findings if finding.severity == "note"]
    return MarkedPoem("".join(parts), faults, notes, _layout(analysis))


def _layout(analysis: Analysis) -> str:
    longest = max(map(len, analysis.lines))
    if len(analysis.lines) <= 6 or longest > 11:
        return ""
    return "paired" if analysis.tune is None and longest <= 8 else "long"
