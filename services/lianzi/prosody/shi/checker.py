"""Checking a poem as 近体 if it is near enough to a regulated form, and otherwise as 古体."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lianzi.prosody.books.book import RhymeBook, Tone
from lianzi.prosody.couplet.antithesis import antithesis_findings
from lianzi.prosody.report import Analysis, Finding, Form, LineReport, Nearest, Polyphone
from lianzi.prosody.shi import advice, ancient, meter, readings_report, rhyme_rules
from lianzi.prosody.shi.rhyme_rules import ChosenRhyme
from lianzi.prosody.shi.shapes import Shape, shape_findings, shape_of
from lianzi.prosody.shi.tone_rules import tone_findings
from lianzi.prosody.text.scanning import rhymes
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import LEVEL, OBLIQUE, Scan, scan_line


@dataclass(frozen=True, slots=True)
class ShiOptions:
    book: RhymeBook
    form: Form | None = None
    strict: bool = False
    allow_zheyao: bool = False
    overrides: Mapping[int, Mapping[int, Tone]] = field(default_factory=dict)
    """By line and then by index, both from 0."""
    advise: bool = True
    """Without it only the form, the verdict and the errors of the analysis are complete."""


def _scan(verse: Verse, options: ShiOptions) -> list[Scan]:
    book, overrides = options.book, options.overrides
    return [scan_line(text, book, overrides.get(i, {})) for i, text in enumerate(verse.lines)]


def _evened(scans: list[Scan], length: int, book: RhymeBook) -> list[Scan]:
    """Blank out each line of the wrong length, as nobody can tell which character is where."""
    evened = list(scans)
    for line, scan in enumerate(scans):
        if len(scan.text) != length:
            unfinished = line + 1 == len(scans) and len(scan.text) < length
            evened[line] = scan_line(
                "□" * (length - 1) + ("□" if unfinished else scan.text[-1]), book, {}
            )
    return evened


def _within_line(finding: Finding, lines: Sequence[str], length: int) -> Finding:
    """Only the last character of an evened line is real, so a position there means that one."""
    own = len(lines[finding.line - 1])
    return replace(finding, position=own) if finding.position and own != length else finding


def _rhyme_tone(scans: Sequence[Scan]) -> str:
    ends = [scan for scan in scans[1::2] if scan.ending]
    if len(ends) < 2 or all(scan.tones[-1] == LEVEL for scan in ends):
        return LEVEL
    level = [set(scan.groups(LEVEL)) for scan in ends]
    if set.intersection(*level):
        return LEVEL
    if sum(not groups for groups in level) * 2 > len(ends):
        return OBLIQUE
    oblique = all(s.groups(OBLIQUE) and rhymes(s.folded[-1], ends[0].folded[-1]) for s in ends)
    return OBLIQUE if oblique else LEVEL


def _most_faults(shape: Shape, count: int) -> float:
    """A fault to every two lines of five, and fewer in a long poem, where chance evens out."""
    rate = 0.5 if shape.length == 5 else 0.75
    return max(1.5, min(rate * count, rate * (4 + count / 2)))


class _Attempt(NamedTuple):
    """A poem held to a regulated form, with the findings that can be errors."""

    scans: list[Scan]
    shape: Shape
    rhyme: ChosenRhyme
    plan: meter.Plan
    rhymed: list[int]
    findings: list[Finding]
    errors: int


def _hold_to(
    shape: Shape, scans: Sequence[Scan], lines: Sequence[str], tone: str, options: ShiOptions
) -> _Attempt:
    """Polyphones are settled in copies of the scans, so that another form can be tried."""
    book = options.book
    own = [scan.copy() if scan.chances else scan for scan in scans]
    rhyme = rhyme_rules.choose_rhyme(own, tone)
    closes = options.form is None and _closes_on_rhyme(own, rhyme)
    opening_cost = rhyme_rules.opening_cost(own[0], rhyme)
    plan = meter.plan_meter(own, tone, opening_cost, strict=options.strict)
    if closes:
        closed = meter.plan_meter(own, tone, opening_cost, strict=options.strict, closes=True)
        closes = meter.distance(own, closed) < meter.distance(own, plan)
        plan = closed if closes else plan
    rhymed = [line for line, fit in enumerate(plan.fits) if fit.kind[4] == tone]
    findings = list(rhyme_rules.rhyme_findings(own, rhymed, rhyme, book))
    meter.settle_tones(own, plan)
    findings += shape_findings(lines, shape, tone, closes=closes)
    findings += tone_findings(
        own, plan, tone, book, strict=options.strict, allow_zheyao=options.allow_zheyao
    )
    errors = sum([finding.severity == "error" for finding in findings])
    return _Attempt(own, shape, rhyme, plan, rhymed, findings, errors)


def _closes_on_rhyme(scans: Sequence[Scan], rhyme: ChosenRhyme) -> bool:
    """Whether an odd last line has a new word of the rhyme, as it has in a poem that ends there."""
    return (
        len(scans) % 2 == 1
        and len(scans) > 1
        and rhyme.group in scans[-1].groups(rhyme.tone)
        and all(scan.folded[-1] != scans[-1].folded[-1] for scan in scans[1::2])
    )


def _as_regulated(verse: Verse, scans: list[Scan], shape: Shape, options: ShiOptions) -> _Attempt:
    evened = _evened(scans, shape.length, options.book)
    attempt = _hold_to(shape, evened, verse.lines, _rhyme_tone(evened), options)
    # One rhyme word does not show the rhyme's tone, so an oblique one stands if all else fits it.
    if attempt.errors and len(scans) in (2, 3) and evened[1].groups(OBLIQUE):
        oblique = _hold_to(shape, evened, verse.lines, OBLIQUE, options)
        return attempt if oblique.errors else oblique
    return attempt


def _why_ancient(attempt: _Attempt) -> tuple[str, str] | None:
    """Why a poem that names no form is not taken for a faulty regulated one."""
    scans, rhyme = attempt.scans, attempt.rhyme
    if not attempt.errors:
        return None
    off_rhyme = sum(
        f.rule == "出韵" and bool(f.position and scans[f.line - 1].groups(rhyme.tone))
        for f in attempt.findings
    )
    distance = meter.distance(scans, attempt.plan) + off_rhyme / 2
    if rhyme.tone == OBLIQUE and (len(scans) != 4 or distance >= 1 or off_rhyme):
        return "押仄韵而不全合律绝", "The rhyme is oblique and this is no regulated quatrain"
    if distance > _most_faults(attempt.shape, len(scans)):
        return "平仄与近体相去较远", "The tones are far from every regulated pattern"
    return None


def analyze_shi(verse: Verse, options: ShiOptions) -> Analysis:
    scans, book, as_ancient = _scan(verse, options), options.book, options.form == "古体"
    shape = shape_of(verse.lines, None if as_ancient else options.form)
    if not shape:
        return _ancient(verse, scans, options, [] if as_ancient else [ancient.uneven_note()])
    attempt = _as_regulated(verse, scans, shape, options)
    why = _why_ancient(attempt) if options.form is None else None
    if why or as_ancient:
        nearest = Nearest(shape.form, attempt.errors) if len(scans) == shape.count else None
        notes = [ancient.unregulated_note(len(scans), nearest, *why)] if why else []
        return replace(_ancient(verse, scans, options, notes), nearest=nearest)
    evened, rhyme, findings = attempt.scans, attempt.rhyme, attempt.findings
    if options.advise:
        findings += _advice(evened, shape, rhyme, set(attempt.rhymed), book, findings)
    if any(len(line) != shape.length for line in verse.lines):
        findings = [_within_line(finding, verse.lines, shape.length) for finding in findings]
        evened = [e if e.text == s.text else s for e, s in zip(evened, scans, strict=True)]
    regular = len(scans) == shape.count and not attempt.errors
    patterns = [fit.pattern for fit in attempt.plan.fits]
    groups = dict.fromkeys(attempt.rhymed, rhyme.group)
    return _report(
        verse, evened, options, shape.form, regular, rhyme.group, patterns, groups, findings
    )


def _advice(
    scans: Sequence[Scan],
    shape: Shape,
    rhyme: ChosenRhyme,
    rhymed: set[int],
    book: RhymeBook,
    faults: Sequence[Finding],
) -> list[Finding]:
    found = list(antithesis_findings(scans, shape.count))
    if rhyme.group:
        for line in rhymed:
            found += advice.crowded_rhymes(line, scans[line], rhyme.group, rhyme.tone, book)
    if rhyme.tone == LEVEL:
        found += advice.clashing_ends(scans, rhymed, book)
    repeated = {(f.line, f.position) for f in (*faults, *found) if f.rule in ("重韵", "对仗")}
    return [*found, *advice.repeats(scans, repeated)]


def _ancient(
    verse: Verse, scans: list[Scan], options: ShiOptions, findings: list[Finding]
) -> Analysis:
    # Uneven lines rhyme where their sentences end, unless every one is given a full stop.
    by_sentence = 1 < len(verse.sentence_ends) < len(scans)
    due = verse.sentence_ends if by_sentence else range(1, len(scans), 2)
    runs = ancient.rhyme_runs(scans, options.book, due) if options.advise else []
    rhymed = ancient.settle_rhymes(scans, runs)
    findings += ancient.rhyme_findings(scans, runs, rhymed)
    groups = {line: rhyme.group for line, rhyme in rhymed.items()}
    main = Counter(groups.values()).most_common(1)[0][0] if groups else None
    return _report(verse, scans, options, "古体", False, main, [""] * len(scans), groups, findings)


def _report(
    verse: Verse,
    scans: Sequence[Scan],
    options: ShiOptions,
    form: Form,
    regular: bool,
    rhyme: str | None,
    patterns: Sequence[str],
    groups: Mapping[int, str | None],
    findings: list[Finding],
) -> Analysis:
    book, details = options.book, []
    polyphones: list[Polyphone] = []
    for line, scan in enumerate(scans if options.advise else ()):
        group = groups.get(line)
        if scan.chances or scan.overrides or len(scan.ending) > 1:
            chosen, unlikely = readings_report.polyphones(line, scan, book, group)
            polyphones += chosen
            if form != "古体":
                findings += unlikely
        if entering := readings_report.entering(scan, book):
            findings += readings_report.entering_findings(line, scan, entering, book)
        ending = readings_report.final_reading(scan, group) if line in groups else None
        stanza = verse.stanzas[line] if form == "古体" else 1
        details.append(
            LineReport(
                patterns[line],
                ending.group if ending else None,
                stanza,
                verse.pauses[line],
                entering,
            )
        )
    findings.sort(key=lambda finding: (finding.line, finding.position or 0))
    return Analysis(
        form=form,
        regular=regular,
        rhyme=rhyme,
        rhyme_book=book.name,
        tune=None,
        title=verse.title,
        author=verse.author,
        lines=verse.lines,
        tones=tuple([scan.tones for scan in scans]),
        findings=tuple(findings),
        polyphones=tuple(polyphones),
        details=tuple(details),
    )
