"""Checking a ci's tones. Unless one book is chosen, what a book or the poets attest is no error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lianzi.prosody.ci.fit import TuneFit
from lianzi.prosody.ci.lines import FittedLine
from lianzi.prosody.ci.patterns import Pattern, tone_mark
from lianzi.prosody.ci.rhyme_rules import STRICT_RHYME
from lianzi.prosody.report import Finding
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.shi.tone_rules import ENGLISH
from lianzi.prosody.tones.polyphones import is_fixed_by_word
from lianzi.prosody.tones.scansion import LEVEL, Scan

STRICT_ON_THE_BEAT = 97
STRICT_OFF_THE_BEAT = 99
"""Poets bend a line's first, third and fifth characters on purpose, as in 平平仄平仄."""
STRICT_IN_THE_BOOK = 97
"""Where the books fix the tone too."""
ENOUGH_TO_QUOTE = 8
"""With fewer examples a share is mostly its prior, and is not put to the writer as a count."""


class _Grounds(NamedTuple):
    """What the poets and the books say for the tone that a pattern has at one place."""

    share: int
    is_kept: bool
    """Enough poets keep it for the other tone to be an error."""
    rhymes: bool
    alike: list[Pattern]
    """The printed shapes that have this line. Their tones say nothing of one cut otherwise."""
    lenient: list[Pattern]
    """Those of them that allow the other tone."""

    @property
    def is_only_custom(self) -> bool:
        return bool(self.lenient) and not self.is_kept

    @property
    def citation(self) -> str:
        return "、".join(p.citation for p in self.lenient or self.alike)


def _grounds(fit: TuneFit, line: FittedLine, index: int, tone: str) -> _Grounds:
    share, is_last = _share(line, index, tone), index + 1 == len(line.level)
    rhyme = line.rhyme(fit) if is_last else None
    rhymes = rhyme is not None and rhyme.share >= STRICT_RHYME
    alike = [p for p in fit.pattern.printed if p is fit.pattern or line.is_phrased_as(p)]
    lenient = [p for p in alike if p.tones[line.at + index] != tone]
    place = index - max((pause for pause in line.pauses if pause <= index), default=0)
    least = STRICT_ON_THE_BEAT if is_last or place % 2 else STRICT_OFF_THE_BEAT
    if alike and not lenient:
        least = STRICT_IN_THE_BOOK
    return _Grounds(share, share >= (STRICT_RHYME if rhymes else least), rhymes, alike, lenient)


def binding_tones(fit: TuneFit, line: FittedLine) -> str:
    """The line's pattern, with 中 where a book allows what most poets only prefer to avoid."""
    tones = list(line.asked(fit).tones)
    for index, tone in enumerate(tones[:-1] if line.exact else ()):
        may_be_free = tone != EITHER and _share(line, index, tone) < STRICT_OFF_THE_BEAT
        if may_be_free and _grounds(fit, line, index, tone).is_only_custom:
            tones[index] = EITHER
    return "".join(tones)


def tone_findings(
    fit: TuneFit, number: int, line: FittedLine, scan: Scan, *, held: bool
) -> Iterator[Finding]:
    """`held` says that the writer chose the pattern's book, whose every tone then binds."""
    if not line.exact or (line.clash and line.clash.hides_rhyme):
        return
    for index, tone in enumerate(line.asked(fit).tones):
        if tone in ENGLISH:
            if not scan.can_be(index, tone):
                yield _rare_reading(fit, number, scan, index, tone) or _wrong_tone(
                    fit, number, line, scan, index, tone, held
                )
        elif (printed := fit.pattern.fixed_by_books(line.at + index)) and not scan.can_be(
            index, printed
        ):
            yield _against_the_book(fit, number, line, scan, index, printed)


def _share(line: FittedLine, index: int, tone: str) -> int:
    return min(99, line.level[index] if tone == LEVEL else 100 - line.level[index])


def _rare_reading(fit: TuneFit, number: int, scan: Scan, index: int, tone: str) -> Finding | None:
    tune, char = fit.pattern.tune, scan.text[index]
    readings = fit.text.book.attested.get(scan.folded[index], ())
    settled = index in scan.overrides or is_fixed_by_word(scan.folded, index)
    if settled or all(reading.tone != tone for reading in readings):
        return None
    text = f"「{char}」须取罕见的{tone}声读法才合《{tune}》。若非此义，请换成{tone}声字。"
    english = (
        f"{char} fits {tune} only in its rare {ENGLISH[tone]} reading. "
        "If that is not your sense, change the character."
    )
    return Finding("多音字", "warning", number, index + 1, text, english)


def _against_the_book(
    fit: TuneFit, number: int, line: FittedLine, scan: Scan, index: int, tone: str
) -> Finding:
    char, other, cited = scan.text[index], scan.tones[index], fit.pattern.citation
    share = _share(line, index, other)
    text = f"{cited}此处作{tone}声，而「{char}」是{other}声；前人约{share}%如此，不算出律。"
    english = (
        f"{char} is {ENGLISH[other]}, against {cited}. "
        f"About {share}% of poets wrote the same, so this is no fault."
    )
    return Finding("平仄", "note", number, index + 1, text, english)


def _against_custom(
    fit: TuneFit, number: int, scan: Scan, index: int, tone: str, grounds: _Grounds
) -> Finding:
    tune, char, other = fit.pattern.tune, scan.text[index], scan.tones[index]
    cited, share = grounds.citation, grounds.share
    text = f"「{char}」是{other}声，合{cited}，不算出律；《{tune}》此处前人约{share}%用{tone}声。"
    english = (
        f"{char} is {ENGLISH[other]}. That is allowed by {cited}. "
        f"About {share}% of its poets write {ENGLISH[tone]} here."
    )
    return Finding("平仄", "note", number, index + 1, text, english)


def _is_swapped(fit: TuneFit, line: FittedLine, scan: Scan, index: int) -> bool:
    """Whether this is one of the two tones that trade places in 特拗, which shi allows too."""
    size = len(scan.text)
    return (
        size - max(line.pauses, default=0) >= 5
        and index in (size - 3, size - 2)
        and re.search("平[平中]仄仄$", line.asked(fit).tones) is not None
        and all(scan.can_be(i, tone) for i, tone in enumerate("平仄平仄", size - 4))
    )


def _binds(fit: TuneFit, line: FittedLine, index: int, tone: str) -> bool:
    """A share holds for the phrasing that it was measured on, which has to be the writer's."""
    if not fit.text.is_unmarked(line.start + index):
        return line.clash is None
    at = line.at + index
    return bool(fit.pattern.book) or all(
        tone_mark(clause.level[at - clause.start]) == tone
        for clause in fit.pattern.clauses
        if clause.start <= at < clause.end
    )


def _wrong_tone(
    fit: TuneFit, number: int, line: FittedLine, scan: Scan, index: int, tone: str, held: bool
) -> Finding:
    pattern, char, other = fit.pattern, scan.text[index], scan.tones[index]
    found = _grounds(fit, line, index, tone)
    if found.is_only_custom and index + 1 < len(scan.text):
        return _against_custom(fit, number, scan, index, tone, found)
    share, rhymes, lenient, cited = found.share, found.rhymes, found.lenient, found.citation
    strict = (held or (found.is_kept and not _is_swapped(fit, line, scan, index))) and not lenient
    forbidden = bool(found.alike) or not pattern.printed
    strict = strict and (rhymes or (forbidden and _binds(fit, line, index, tone)))

    asked = f"{'应' if strict else '宜'}{'押' if rhymes else '用'}{tone}声"
    grounds, english = (
        [],
        [f"{char} is {ENGLISH[other]}, where {pattern.tune} has {ENGLISH[tone]}."],
    )
    if cited:
        grounds.append(f"{cited}不拘" if lenient else f"据{cited}")
        english.append(f"That is allowed by {cited}." if lenient else f"See {cited}.")
    if pattern.examples >= ENOUGH_TO_QUOTE or not pattern.book:
        grounds.append(f"前人约{share}%如此")
        english.append(f"About {share}% of its poets write {ENGLISH[tone]} here.")
    return Finding(
        "出韵" if rhymes else "平仄",
        "error" if strict else "warning",
        number,
        index + 1,
        f"「{char}」是{other}声，《{pattern.tune}》此处{asked}（{'；'.join(grounds)}）。请换成{tone}声字。",
        " ".join([*english, "Replace it with a character of that tone."]),
    )
