"""Checking a 对联 by 联律通则. Its report has two lines, whose commas are given as pauses."""

from dataclasses import replace

from lianzi.prosody.assembly import assemble
from lianzi.prosody.books.book import RhymeBook, load_book
from lianzi.prosody.couplet import beats, wording
from lianzi.prosody.couplet.halves import (
    halves_of,
    is_balanced,
    shape_findings,
    shared_pauses,
    spans,
)
from lianzi.prosody.couplet.parallelism import parallelism
from lianzi.prosody.glyphs import fold
from lianzi.prosody.report import Analysis, Finding, LineReport, Polyphone
from lianzi.prosody.shi import readings_report
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import Overrides, overrides_by_line, scan_line

_TONE_RULES = ("平仄对立", "马蹄韵")
_RECOGNISED = 0.25
"""The score for each character from which two halves are a 对联 without being called one."""
_LONGEST_RECOGNISED = 600


def analyze_couplet(verse: Verse, rhyme_book: str | None, readings: Overrides) -> Analysis:
    """With no book named, by the old tones unless Mandarin's suit it better."""
    old = _by_book(verse, load_book(rhyme_book or "pingshui"), readings)
    if rhyme_book or readings or _tone_faults(old) == (0, 0):
        return old
    new = _by_book(verse, load_book("xinyun"), readings)
    if _tone_faults(new) >= _tone_faults(old):
        return old
    text = "此联按普通话声调（新声）更合律，故按新声检查。若依旧声，请选平水韵。"
    english = (
        "This couplet fits Mandarin's tones better than the old ones, and is checked by them. "
        "Choose 平水韵 to have the old tones."
    )
    return replace(new, findings=(Finding("韵书", "note", 1, None, text, english), *new.findings))


def _tone_faults(analysis: Analysis) -> tuple[int, int]:
    severities = [f.severity for f in analysis.findings if f.rule in _TONE_RULES]
    return severities.count("error"), severities.count("warning")


def _by_book(verse: Verse, book: RhymeBook, readings: Overrides) -> Analysis:
    halves = upper, lower = halves_of(verse)
    lines = (upper.text, lower.text)
    overrides = overrides_by_line(readings, lines, book)
    scans = [scan_line(text, book, overrides.get(i, {})) for i, text in enumerate(lines)]
    findings = list(shape_findings(upper, lower))
    if is_balanced(upper, lower):
        clauses = spans(shared_pauses(upper, lower), len(upper.text))
        ends = [wording.word_ends(scan, clauses) for scan in scans]
        patterns = beats.plan_tones(scans, clauses, ends[0] | ends[1])
        findings += beats.tone_findings(scans, patterns)
        findings += beats.ending_findings(scans, patterns[0], upper.stops)
        findings += wording.wording_findings(scans, clauses, ends)
        findings += wording.repeat_findings(*scans)
    else:
        patterns = beats.plan_ends(scans)
        findings += beats.tone_findings(scans, patterns)
    polyphones: list[Polyphone] = []
    details = []
    for line, scan in enumerate(scans):
        chosen, unlikely = readings_report.polyphones(line, scan, book, None)
        entering = readings_report.entering(scan, book)
        polyphones += chosen
        findings += [*unlikely, *readings_report.entering_findings(line, scan, entering, book)]
        details.append(LineReport(patterns[line], None, 1, halves[line].pauses, entering))
    return assemble("对联", verse, book, scans, findings, polyphones, details)


def looks_like_couplet(verse: Verse, tones: str) -> bool:
    """For a text that is no regulated shi and no ci. `tones` are those of all its characters."""
    half, is_odd = divmod(len(tones), 2)
    if is_odd or not 3 <= half <= _LONGEST_RECOGNISED // 2 or len(verse.lines) % 2:
        return False
    if tones[half - 1] == tones[-1] and len(verse.lines) > 2:
        return False
    upper, lower = halves_of(verse)
    if not is_balanced(upper, lower):
        return False
    clauses = spans(upper.stops, half)
    found = parallelism(*([fold(own.text[span]) for span in clauses] for own in (upper, lower)))
    return sum(score for score, _ in found) >= _RECOGNISED * half
