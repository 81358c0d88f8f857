"""Checking a ci against its tune."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from lianzi.core.errors import InputError
from lianzi.prosody.assembly import assemble
from lianzi.prosody.books.book import load_book
from lianzi.prosody.ci import form_rules, rhyme_rules
from lianzi.prosody.ci.fit import Text, TuneFit
from lianzi.prosody.ci.fit import fit as fit_to
from lianzi.prosody.ci.lines import FittedLine, lay_lines
from lianzi.prosody.ci.patterns import Pattern, load_patterns
from lianzi.prosody.ci.recognition import choose, fit_named, tunes_in_title
from lianzi.prosody.ci.tone_rules import binding_tones, tone_findings
from lianzi.prosody.glyphs import fold
from lianzi.prosody.report import Analysis, BookName, Finding, LineReport, Polyphone, TuneBook
from lianzi.prosody.shi import readings_report
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import Overrides, Scan, scan_lines
from lianzi.prosody.tunes import TuneShape, line_repeats, patterns_named, shape_with, tune_line


def analyze_ci(
    verse: Verse,
    *,
    rhyme_book: BookName | None = None,
    tune: str | None = None,
    tune_book: TuneBook | None = None,
    shape: int | None = None,
    readings: Overrides | None = None,
) -> Analysis | None:
    """None if the text is taken for no ci. With `tune` it always is.

    The lines of the analysis are those of the tune, and `readings` counts by them.
    """
    if tune:
        named = _of_ci(patterns_named(tune, tune_book, shape))
    elif len(verse.lines) == 4 and set(map(len, verse.lines)) in ({5}, {6}, {7}):
        return None
    else:
        named = _of_ci(p for t in tunes_in_title(verse.title or "") for p in load_patterns()[t])
    text = Text.of(verse, load_book(rhyme_book or "cilin"))
    if tune and (tune_book or shape):
        fit: TuneFit | None = fit_named(text, named)
    else:
        fit = choose(text, named, insist=bool(tune))
    if fit is None:
        return None
    if tune_book and all(p.book != tune_book for p in load_patterns()[fit.pattern.tune]):
        # One such ci among a class's must not have them all refused.
        analysis = analyze_ci(verse, rhyme_book=rhyme_book, readings=readings)
        note = form_rules.not_in_book(fit.pattern.tune, tune_book)
        return analysis and replace(analysis, findings=(note, *analysis.findings))
    if (tune_book or shape) and not tune:
        return analyze_ci(
            verse,
            rhyme_book=rhyme_book,
            tune=fit.pattern.tune,
            tune_book=tune_book,
            shape=shape,
            readings=readings,
        )
    names = [pattern.tune for pattern in named]
    analysis = _check(verse, fit, names, tune_book, readings or {})
    for other in () if analysis.regular else _other_fits(fit, named):
        if (second := _check(verse, other, names, tune_book, readings or {})).regular:
            return _with_advice(second, analysis)
    return analysis


def _with_advice(passed: Analysis, failed: Analysis) -> Analysis:
    """What would be an error in the likelier shape is still worth a warning, but only one."""
    if passed.lines != failed.lines or not passed.source:
        return passed
    said = {(f.rule, f.line, f.position) for f in passed.findings}
    advice = (
        replace(
            finding,
            severity="warning",
            message=f"此处合{passed.source}，不算出律。若依通行之体：{finding.message}",
            message_en=f"That is allowed by {passed.source}. The usual shape differs. "
            f"{finding.message_en}",
        )
        for finding in failed.findings
        if finding.severity == "error"
        and finding.position
        and (finding.rule, finding.line, finding.position) not in said
    )
    findings = sorted((*passed.findings, *advice), key=lambda f: (f.line, f.position or 0))
    return replace(passed, findings=tuple(findings))


def _of_ci(patterns: Iterable[Pattern]) -> list[Pattern]:
    return [pattern for pattern in patterns if pattern.book != "qu"]


def _other_fits(likeliest: TuneFit, named: Sequence[Pattern]) -> Iterator[TuneFit]:
    """Less likely shapes that may yet attest the text.

    A book's shape must be followed to the letter, in its marks too, or every slip would find one.
    """
    text = likeliest.text
    patterns = named or _of_ci(load_patterns()[likeliest.pattern.tune])
    for pattern in sorted(patterns, key=lambda p: -p.weight):
        if pattern.length != len(text.chars) or (pattern is likeliest.pattern and likeliest.exact):
            continue
        if text.can_follow(pattern.tones) if pattern.book else likeliest.pattern.book:
            yield fit_to(text, pattern, miscounts=False)


def shape_of(analysis: Analysis) -> TuneShape:
    """The shape that a ci was checked against, with one line for each of the analysis.

    A miscounted line has as many tones as the tune asks, and a line too many has only 中.
    """
    if analysis.tune is None:
        raise InputError(f"A {analysis.form} has no tune.")
    ends = list(accumulate(map(len, analysis.lines)))
    marks: dict[int, bool] = {}
    for end, line, detail in zip(ends, analysis.lines, analysis.details, strict=True):
        marks |= {end - len(line) + position: True for position in detail.pauses} | {end: False}
    text = Text(fold("".join(analysis.lines)), marks, load_book(analysis.rhyme_book))
    fit = fit_named(text, patterns_named(analysis.tune, analysis.tune_book, analysis.shape))
    places = {
        step.end: step.clause.end for step in fit.steps if step.clause and step.start < step.end
    }
    lines, spans = [], []
    for end, line, detail in zip(ends, analysis.lines, analysis.details, strict=True):
        at = places.get(end, 0) if detail.pattern else 0
        tones = detail.pattern or EITHER * len(line)
        lines.append(tune_line(tones, detail.pauses, fit.pattern.rhymes.get(at), detail.stanza))
        spans.append((at - len(line), at) if len(tones) == len(line) else (0, 0))
    return shape_with(fit.pattern, lines, tuple(line_repeats(fit.pattern, spans)))


def _check_rhymes(
    fit: TuneFit, lines: Sequence[FittedLine], scans: Sequence[Scan], held: bool
) -> tuple[dict[int, str], list[Finding]]:
    """The group that each rhyming line ends in, by its index, and the findings."""
    groups: dict[int, str] = {}
    findings: list[Finding] = []
    for words in rhyme_rules.rhyme_words(fit, lines, scans, held=held):
        if group := rhyme_rules.choose_group(words):
            for word in words:
                if not word.optional or group in word.groups():
                    word.scan.settle(len(word.scan.text) - 1, word.tone)
                    own = word.groups()
                    groups[word.line] = own[0] if own and group not in own else group
            findings += rhyme_rules.rhyme_findings(fit, words, group)
            if words[-1].line + 1 == len(lines):
                findings += rhyme_rules.entering_custom(fit, words, group)
    return groups, findings


def _check(
    verse: Verse,
    fit: TuneFit,
    named: Sequence[str],
    tune_book: TuneBook | None,
    readings: Overrides,
) -> Analysis:
    book, lines, chars = fit.text.book, lay_lines(fit), "".join(verse.lines)
    scans = scan_lines([chars[line.start : line.end] for line in lines], book, readings)
    findings = [
        *form_rules.tune_findings(fit, named),
        *form_rules.length_findings(fit, lines),
        *form_rules.stanza_findings(fit, lines, verse),
        *form_rules.repeat_findings(fit, lines, scans),
    ]
    for number, (line, scan) in enumerate(zip(lines, scans, strict=True), 1):
        for index, tone in enumerate(line.asked(fit).tones if line.exact else ""):
            if tone != EITHER:
                scan.settle(index, tone)
        findings += tone_findings(fit, number, line, scan, held=bool(tune_book))
    groups, rhyme_findings = _check_rhymes(fit, lines, scans, bool(tune_book))
    findings += rhyme_findings
    polyphones: list[Polyphone] = []
    details = []
    for i, (line, scan) in enumerate(zip(lines, scans, strict=True)):
        chosen, unlikely = readings_report.polyphones(i, scan, book, groups.get(i))
        entering = readings_report.entering(scan, book)
        polyphones += chosen
        findings += [*unlikely, *readings_report.entering_findings(i, scan, entering, book)]
        ending = readings_report.final_reading(scan, groups[i]) if i in groups else None
        rhyme, stanza = ending.group if ending else None, fit.pattern.stanza_at(line.at)
        details.append(LineReport(binding_tones(fit, line), rhyme, stanza, line.pauses, entering))
    return assemble(
        "词",
        verse,
        book,
        scans,
        findings,
        polyphones,
        details,
        rhyme=Counter(groups.values()).most_common(1)[0][0] if groups else None,
        pattern=fit.pattern,
        tune_book=tune_book,
    )
