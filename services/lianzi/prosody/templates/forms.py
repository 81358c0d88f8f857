"""Blank templates for regulated shi, custom shapes and patterns, and ci."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from lianzi.prosody.books import cilin
from lianzi.prosody.books.book import RhymeBook, Tone, load_book
from lianzi.prosody.shi.patterns import EITHER, PLAIN_CORES, LineType
from lianzi.prosody.templates.template import OPEN, Line, Template, merge
from lianzi.prosody.tunes import TuneShape

REGULATED_LENGTHS = (5, 7)
_LICENSED_CORES = {LineType.a: ("中仄仄平仄",), LineType.b: ("平平仄平仄", "中平仄仄仄")}
"""小拗, 特拗 and 三仄尾: legal, and needing no rescue from another line."""


def line_patterns(length: int, second: Tone, last: Tone, licensed: bool = False) -> tuple[str, ...]:
    """The patterns for a line with these second and last tones.

    Lengths that have no regulated form alternate their even positions as the regulated ones do,
    and never end in three tones alike.
    """
    if length in REGULATED_LENGTHS:
        kind = LineType.of(second if length == 5 else second.opposite, last)
        cores = PLAIN_CORES[kind] + (_LICENSED_CORES.get(kind, ()) if licensed else ())
        return tuple(kind.widen(core, length) for core in cores)
    if length % 2:
        head = EITHER + second
        return tuple(head + p for p in line_patterns(length - 2, second.opposite, last, licensed))
    body = ((EITHER + second + EITHER + second.opposite) * length)[: length - 2]
    return (body + (EITHER if licensed else Tone(body[-1]).opposite) + last,)


def shi_stop(index: int, count: int) -> str:
    return "¶" if index == count - 1 else "，。"[index % 2]


def shi_lines(
    length: int, count: int, opening: Tone, rhyme: Tone, first_rhymes: bool, licensed: bool = False
) -> tuple[Line, ...]:
    """Lines joined by 对 and 粘. `opening` is the tone of the poem's second character."""
    lines = []
    for i in range(count):
        rhymes = first_rhymes if i == 0 else i % 2 == 1 or i == count - 1
        second = opening if i % 4 in (0, 3) else opening.opposite
        patterns = line_patterns(length, second, rhyme if rhymes else rhyme.opposite, licensed)
        lines.append(Line.blank(patterns, shi_stop(i, count), 1 if rhymes else None))
    return tuple(lines)


def narrowed(lines: Sequence[Line], patterns: Sequence[str]) -> tuple[Line, ...] | None:
    """The lines held to the user's patterns as well as their own, if the two agree."""
    result = tuple(
        replace(line, patterns=tuple(filter(None, (merge(own, asked) for own in line.patterns))))
        for line, asked in zip(lines, patterns, strict=True)
    )
    return result if all(line.patterns for line in result) else None


def custom_lines(
    patterns: Sequence[str], rhyme: Tone, first_rhymes: bool, licensed: bool
) -> tuple[Line, ...]:
    """Lines in the user's patterns. What those leave open follows a regulated line if it can.

    The even lines and the last one rhyme; those that end in the other tone share a second rhyme.
    """
    lines = []
    for i, pattern in enumerate(patterns):
        rhymes = first_rhymes if i == 0 else i % 2 == 1 or i == len(patterns) - 1
        usual = rhyme if rhymes else rhyme.opposite
        last = usual if pattern[-1] == EITHER else Tone(pattern[-1])
        asked = pattern[:-1] + last
        sound = (merge(asked, p) for tone in Tone for p in line_patterns(len(asked), tone, last))
        choices = () if licensed else tuple(filter(None, sound))
        number = (1 if last is rhyme else 2) if rhymes else None
        lines.append(Line.blank(choices or (asked,), shi_stop(i, len(patterns)), number))
    return tuple(lines)


def ci_template(shape: TuneShape, book: RhymeBook) -> Template:
    """A template line for each clause: a line of the tune with a 、 in it makes two.

    A group of 平水韵 has one tone. A tune that rhymes across tones, as 西江月 does, gets a template
    in 词林正韵 in its place, which has the same tones and joins the groups.
    """
    starts = list(accumulate((len(line.tones) for line in shape.lines), initial=0))
    tones = list("".join(line.tones for line in shape.lines))
    copies: dict[int, int] = {}
    for repeat in sorted(shape.repeats, key=lambda r: (r.line, r.position)):
        for i in range(repeat.length):
            target = starts[repeat.line - 1] + repeat.position - 1 + i
            source = starts[repeat.source_line - 1] + repeat.source_position - 1 + i
            source = copies[target] = copies.get(source, source)
            tones[source] = merge(tones[source], tones[target]) or tones[source]
    lines = []
    for i, line in enumerate(shape.lines):
        rhyme = None if line.optional_rhyme else line.rhyme
        ends_stanza = i + 1 == len(shape.lines) or shape.lines[i + 1].stanza != line.stanza
        cuts = [starts[i], *(starts[i] + pause for pause in line.pauses), starts[i + 1]]
        *paused, last = ("".join(tones[a:b]) for a, b in pairwise(cuts))
        lines += [Line.blank((pattern,), "、") for pattern in paused]
        lines.append(Line.blank((last,), "¶" if ends_stanza else "。" if rhyme else "，", rhyme))
    words = "".join(line.words or OPEN * len(line.tones) for line in shape.lines)
    sounds = {(line.rhyme, line.tones[-1]) for line in lines if line.rhyme}
    if book.name == "pingshui" and len(sounds) > len(dict(sounds)):
        book = load_book("cilin")
    return Template(tuple(lines), book, copies=copies).with_text(words)


def within_group(template: Template, group: str) -> Template:
    """A template in 词林正韵 whose first rhyme keeps, in its first tone, to a group of 平水韵."""
    _, first = next(template.rhyme_positions())
    sound = first.rhyme, first.tones[-1]
    joined = cilin.GROUP_OF_HEAD[group[-1]]
    entries = load_book("pingshui").entries
    others = "".join(
        char
        for char, readings in template.book.entries.items()
        if any((r.group, r.tone) == (joined, sound[1]) for r in readings)
        and all(r.group != group for r in entries[char])
    )
    ends = (at for at, line in template.rhyme_positions() if (line.rhyme, line.tones[-1]) == sound)
    return replace(
        template, groups={first.rhyme or 1: (joined,)}, avoid=dict.fromkeys(ends, others)
    )
