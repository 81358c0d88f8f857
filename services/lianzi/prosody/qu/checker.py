"""Checking a 小令 against its 曲牌."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from lianzi.prosody.assembly import assemble
from lianzi.prosody.books.book import TITLES
from lianzi.prosody.ci.fit import Text
from lianzi.prosody.ci.patterns import CUSTOMARY_RHYME, Pattern, load_index, load_patterns
from lianzi.prosody.glyphs import fold
from lianzi.prosody.qu.fit import Placed, QuFit, fit_qu, lines_of
from lianzi.prosody.qu.sounds import Rhyme, Sounds, sounds_of
from lianzi.prosody.report import Analysis, BookName, Finding, LineReport, Polyphone, TuneBook
from lianzi.prosody.shi import readings_report
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.shi.tone_rules import ENGLISH
from lianzi.prosody.templates.template import OPEN
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import LEVEL, OBLIQUE, Overrides, Scan, scan_lines
from lianzi.prosody.tunes import TuneLine, TuneShape, patterns_named, shape_with

STRICT_TONE = 97
STRICT_RHYME = 90
_RECOGNISED = 0.5
"""The score for each character on which a text with no name is taken for a 小令."""


def all_qu() -> list[Pattern]:
    tunes = (tune for tune, entry in load_index().items() if "曲" in entry.kinds)
    return [pattern for tune in tunes for pattern in load_patterns()[tune] if pattern.book == "qu"]


def recognise_qu(verse: Verse, rhyme_book: BookName | None) -> Pattern | None:
    """Only a text with the tune's own number of lines and few 衬字 can do without its name."""
    sizes = list(map(len, verse.lines))
    if not 4 <= len(sizes) <= 12 or len(set(sizes)) == 1:
        return None
    patterns = [
        pattern
        for pattern in all_qu()
        if len(lines := lines_of(pattern)) == len(sizes)
        and all(line.shortest <= size for line, size in zip(lines, sizes, strict=True))
        and sum(sizes) <= 1.25 * pattern.length
    ]
    fit = _best(verse, patterns, sounds_of(rhyme_book))[1] if patterns else None
    return fit.pattern if fit and fit.score >= _RECOGNISED * sum(sizes) else None


def _best(verse: Verse, patterns: Sequence[Pattern], sounds: Sounds) -> tuple[Text, QuFit]:
    text = Text.of(verse, sounds.book)
    return text, max((fit_qu(text, p, sounds) for p in patterns), key=lambda fit: fit.score)


def analyze_qu(
    verse: Verse,
    patterns: Sequence[Pattern],
    *,
    rhyme_book: BookName | None = None,
    tune_book: TuneBook | None = None,
    readings: Overrides | None = None,
) -> Analysis:
    """Against the likeliest of these. The lines of the analysis are the tune's."""
    sounds, typed = sounds_of(rhyme_book), "".join(verse.lines)
    text, fit = _best(verse, patterns, sounds)
    pattern, steps = fit.pattern, [step for step in fit.steps if step.start < step.end]
    scans = scan_lines([typed[s.start : s.end] for s in steps], sounds.book, readings or {})
    shares = [_rhyme_share(pattern, step) for step in steps]
    rhyme = sounds.rhyme_of(
        scan.folded[-1] for scan, n in zip(scans, shares, strict=True) if n >= CUSTOMARY_RHYME
    )
    findings = list(_length_findings(fit))
    polyphones: list[Polyphone] = []
    details = []
    for i, (step, scan, share) in enumerate(zip(steps, scans, shares, strict=True)):
        findings += _tone_findings(pattern, i + 1, step, scan, sounds)
        rhymes = (
            bool(share) and bool(sounds.groups(scan.folded[-1])) and rhyme.admits(scan.folded[-1])
        )
        if share >= CUSTOMARY_RHYME and not rhyme.admits(scan.folded[-1]):
            findings.append(_off_rhyme(pattern, i + 1, scan, rhyme, share))
        group = rhyme.group if rhymes else None
        polyphones += readings_report.polyphones(i, scan, sounds.book, None)[0]
        details.append(
            LineReport(
                _asked(pattern, step),
                group,
                pattern.stanza_at(step.line.start if step.line else pattern.length),
                tuple(end - step.start for end in text.marks_inside(step.start, step.end)),
                padding=tuple(n for n, at in enumerate(step.slots, 1) if at is None),
            )
        )
    return assemble(
        "散曲",
        verse,
        sounds.book,
        scans,
        findings,
        polyphones,
        details,
        rhyme=rhyme.group,
        pattern=pattern,
        tune_book=tune_book,
    )


def _asked(pattern: Pattern, step: Placed) -> str:
    if step.line and not step.slots:
        return pattern.tones[step.line.start : step.line.end]
    return "".join(EITHER if at is None else pattern.tones[at] for at in step.slots)


def _rhyme_share(pattern: Pattern, step: Placed) -> int:
    """A short line may have lost its rhyme word, and is left out."""
    rhyme = pattern.rhymes.get(step.line.end) if step.line and step.slots else None
    return rhyme.share if rhyme else 0


def _length_findings(fit: QuFit) -> Iterator[Finding]:
    tune, number, missing = fit.pattern.tune, 0, 0
    for step, following in zip(fit.steps, [*fit.steps[1:], None], strict=True):
        size = step.end - step.start
        number += bool(size)
        if step.line is None:
            text, english = (
                "此处多出曲谱所无的句子，请删去",
                "No line belongs here: delete what is extra",
            )
        elif not size:
            missing += len(step.line.level)
            if following and following.start == following.end:
                continue
            side, side_en = ("后", "after") if number else ("前", "before")
            text = f"此句之{side}缺{missing}字，请补上"
            english, missing = f"Add the {missing} characters missing {side_en} this line", 0
        elif not step.slots:
            least = step.line.shortest
            text = f"此句至少{least}字，今为{size}字，请补{least - size}字"
            english = f"This line has {size} characters instead of {least}: add {least - size}"
        else:
            continue
        yield Finding(
            "字数", "error", max(number, 1), None, f"《{tune}》{text}。", f"{english} ({tune})."
        )
        if step.line is None:
            return


def _tone_findings(
    pattern: Pattern, number: int, step: Placed, scan: Scan, sounds: Sounds
) -> Iterator[Finding]:
    tune = pattern.tune
    for index, at in enumerate(step.slots):
        if at is None or step.line is None:
            continue
        tone, char, is_last = pattern.tones[at], scan.text[index], index + 1 == len(scan.text)
        if pattern.words and (word := pattern.words[at]) != OPEN:
            if sounds.groups(scan.folded[index]) and scan.folded[index] != word:
                text, english = (
                    f"《{tune}》此处例用「{word}」字。",
                    f"{tune} prescribes {word} here.",
                )
                yield Finding("定格", "error", number, index + 1, text, english)
        elif tone != EITHER and scan.can_be(index, tone):
            scan.settle(index, tone)
        elif tone != EITHER and not sounds.is_free(scan.folded[index], ends_line=is_last):
            level = step.line.level[at - step.line.start]
            share, other = min(99, level if tone == LEVEL else 100 - level), scan.tones[index]
            place = at - step.line.start
            place -= step.line.pause if place >= step.line.pause else 0
            # Among 衬字 it is only a guess which character holds the beat.
            is_sure = None not in step.slots or index + 3 >= len(scan.text)
            strict = share >= STRICT_TONE and is_sure and (is_last or place % 2 == 1)
            yield Finding(
                "平仄",
                "error" if strict else "warning",
                number,
                index + 1,
                f"「{char}」是{other}声，《{tune}》此处{'应' if strict else '宜'}用{tone}声"
                f"（元人约{share}%如此）。请换成{tone}声字。",
                f"{char} is {ENGLISH[other]}, where {tune} has {ENGLISH[tone]}. "
                f"About {share}% of its poets write {ENGLISH[tone]} here. "
                "Replace it with a character of that tone.",
            )


def _off_rhyme(pattern: Pattern, number: int, scan: Scan, rhyme: Rhyme, share: int) -> Finding:
    char, own = scan.text[-1], rhyme.sounds.groups(scan.folded[-1])[0]
    book, tune = TITLES[rhyme.sounds.book.name], pattern.tune
    return Finding(
        "出韵",
        "error" if share >= STRICT_RHYME else "warning",
        number,
        len(scan.text),
        f"「{char}」在{book}属{own}，而此曲押{rhyme.group}。《{tune}》一韵到底，平仄通押，请换成同韵的字。",
        f"In {book} {char} is in {own}, but the rhyme is {rhyme.group}. "
        f"{tune} keeps one rhyme throughout, in any tone.",
    )


def qu_shape_of(analysis: Analysis) -> TuneShape:
    """The shape with the writer's 衬字 in it, and each free rhyme in the tone that it was given."""
    pattern = patterns_named(analysis.tune or "", "qu")[0]
    sounds = sounds_of(None if analysis.rhyme_book == "xinyun" else analysis.rhyme_book)
    marks = dict.fromkeys(accumulate(map(len, analysis.lines)), False)
    fit = fit_qu(Text(fold("".join(analysis.lines)), marks, sounds.book), pattern, sounds)
    slots = {s.end: pattern.rhymes.get(s.line.end) for s in fit.steps if s.line and s.start < s.end}
    lines = []
    for end, line, heard, detail in zip(
        marks, analysis.lines, analysis.tones, analysis.details, strict=True
    ):
        tones, slot = detail.pattern or EITHER * len(line), slots.get(end)
        if slot and tones[-1] == EITHER:
            usual = LEVEL if slot.level else OBLIQUE
            tones = tones[:-1] + (heard[-1] if heard[-1] in ENGLISH else usual)
        optional = slot is not None and slot.share < CUSTOMARY_RHYME
        lines.append(TuneLine(tones, detail.pauses, 1 if slot else None, optional, detail.stanza))
    return shape_with(pattern, lines, ())
