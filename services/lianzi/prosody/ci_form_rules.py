"""Checking a ci's form: its tune, the lengths of its lines, its stanzas and its repeats."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from lianzi.prosody.ci_fit import Fit
from lianzi.prosody.ci_lines import Line
from lianzi.prosody.ci_patterns import load_patterns
from lianzi.prosody.paste import Verse
from lianzi.prosody.report import Finding
from lianzi.prosody.scansion import UNKNOWN, Scan
from lianzi.prosody.tunes import Repeat, line_repeats

_RARE_SHAPE = 0.1


def tune_findings(fit: Fit, named: Sequence[str]) -> Iterator[Finding]:
    tune, shapes = fit.pattern.tune, load_patterns()[fit.pattern.tune]
    if named and tune not in named:
        text = f"此词不合《{named[0]}》，而合《{tune}》，已按后者检查。请改正词牌。"
        english = f"This fits {tune} and not {named[0]}, and is checked as {tune}. Rename it."
        yield Finding("词牌", "error", 1, None, text, english)
    if fit.exact and fit.pattern.examples < _RARE_SHAPE * sum(s.examples for s in shapes):
        size, usual = fit.pattern.length, shapes[0].length
        text = f"按《{tune}》较少见的{size}字体检查；常用的是{usual}字的另一体。"
        english = f"Checked as a rare {size}-character shape of {tune}; the usual one has {usual}."
        yield Finding("变体", "note", 1, None, text, english)


def _lengths(lengths: Iterable[int]) -> str:
    return "+".join(map(str, lengths))


def length_findings(fit: Fit, lines: Sequence[Line]) -> Iterator[Finding]:
    tune = fit.pattern.tune
    for number, (before, line) in enumerate(pairwise([None, *lines]), 1):
        size, wanted = line.end - line.start, len(line.level)
        faults = []
        if count := line.missing_before:
            faults.append(
                (f"此句之前缺{count}字，请补上", f"{count} characters are missing before this line")
            )
        if not wanted and (before is None or before.level):
            faults.append(
                ("此处多出词谱所无的句子，请删去", "No line belongs here: delete what is extra")
            )
        elif wanted and size != wanted:
            verb, verb_en = ("补", "add") if size < wanted else ("删", "remove")
            gap = abs(size - wanted)
            english = f"This line has {size} characters instead of {wanted}: {verb_en} {gap}"
            faults.append((f"此句应为{wanted}字，今为{size}字，请{verb}{gap}字", english))
        if count := line.missing_after:
            faults.append(
                (f"此句之后缺{count}字，请补上", f"{count} characters are missing after this line")
            )
        for text, english in faults:
            yield Finding(
                "字数", "error", number, None, f"《{tune}》{text}。", f"{english} ({tune})."
            )
        if (clash := line.clash) and (before is None or before.clash is not clash):
            written, usual = _lengths(clash.written), _lengths(clash.wanted)
            text = f"《{tune}》此处通常断作{usual}字，今作{written}字"
            english = f"{tune} is usually divided {usual} here, not {written}"
            if clash.hides_rhyme:
                text, english = (
                    f"{text}，韵位因此不在句末。请调整各句字数。",
                    f"{english}, which moves a rhyme. Mend the lengths.",
                )
                yield Finding("字数", "error", number, None, text, english)
            else:
                text, english = (
                    f"{text}。字数与韵位不变，前人亦有此类。",
                    f"{english}. The length and the rhymes are kept.",
                )
                yield Finding("句读", "note", number, None, text, english)


def stanza_findings(fit: Fit, lines: Sequence[Line], verse: Verse) -> Iterator[Finding]:
    """Only where the writer marks as many stanzas as the tune has: other blank rows are layout."""
    if not fit.exact or verse.stanzas[-1] != len(fit.pattern.stanzas):
        return
    ends = accumulate(map(len, verse.lines))
    marked = dict(zip(verse.stanzas, ends, strict=True)).values()
    for number, line in enumerate(lines, 1):
        if line.end in fit.pattern.stanzas and line.end not in marked:
            text = f"《{fit.pattern.tune}》通常在此句之后分片。"
            english = f"A stanza of {fit.pattern.tune} usually ends after this line."
            yield Finding("分片", "note", number, None, text, english)


def laid_repeats(fit: Fit, lines: Sequence[Line]) -> tuple[Repeat, ...]:
    spans = [(line.at, line.at + len(line.level) * line.exact) for line in lines]
    return tuple(line_repeats(fit.pattern, spans))


def repeat_findings(fit: Fit, lines: Sequence[Line], scans: Sequence[Scan]) -> Iterator[Finding]:
    for repeat in laid_repeats(fit, lines):
        here, there = scans[repeat.line - 1], scans[repeat.source_line - 1]
        i, j = repeat.position - 1, repeat.source_position - 1
        if any(
            here.folded[i + k] != there.folded[j + k]
            and UNKNOWN not in (here.tones[i + k], there.tones[j + k])
            for k in range(repeat.length)
        ):
            words = there.text[j : j + repeat.length]
            text = f"《{fit.pattern.tune}》此处例叠第{repeat.source_line}句的「{words}」。"
            english = (
                f"{fit.pattern.tune} by custom repeats {words} of line {repeat.source_line} here."
            )
            yield Finding("叠句", "warning", repeat.line, repeat.position, text, english)
