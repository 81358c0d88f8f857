"""The form that a manuscript is held to, as a template with only its gaps open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from lianzi.mending.manuscript import Manuscript, clause_lengths
from lianzi.prosody.books.book import RhymeBook, Tone, load_book
from lianzi.prosody.lyrics import shape_checked
from lianzi.prosody.report import Analysis
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.templates.couplets import couplet_frame
from lianzi.prosody.templates.forms import (
    REGULATED_LENGTHS,
    ci_template,
    line_patterns,
    narrowed,
    shi_lines,
    shi_stop,
)
from lianzi.prosody.templates.template import OPEN, Line, Template, can_read
from lianzi.prosody.tunes import TuneShape

UNSEEN = "〓"
"""Stands for a blank that is not being filled."""
_FIRST_LINE_VOTE = 0.6
"""Line 1 may borrow a neighbouring rhyme, so it says less about the poem's own."""


def is_regulated_form(manuscript: Manuscript) -> bool:
    analysis = manuscript.analysis
    return (
        analysis.tune is None
        and analysis.form != "对联"
        and len(analysis.lines) > 1
        and all(
            len(line) == len(detail.pattern) and len(line) in REGULATED_LENGTHS
            for line, detail in zip(analysis.lines, analysis.details, strict=True)
        )
    )


def frame_of(manuscript: Manuscript) -> Template:
    """The blank template of the form that the checker found."""
    analysis = manuscript.analysis
    book = load_book(analysis.rhyme_book)
    if analysis.tune:
        return ci_template(_as_written(analysis), book)
    if analysis.form == "对联":
        return couplet_frame(analysis)
    if not is_regulated_form(manuscript):
        return Template(_in_its_tones(_free_lines(manuscript), manuscript.chars, book), book)
    patterns = [detail.pattern for detail in analysis.details]
    lines = (
        Line.blank(
            line_patterns(len(pattern), Tone(pattern[1]), Tone(pattern[-1]), licensed=True),
            shi_stop(i, len(patterns)),
            1 if pattern[-1] == patterns[1][-1] else None,
        )
        for i, pattern in enumerate(patterns)
    )
    return Template(tuple(lines), book)


def _as_written(analysis: Analysis) -> TuneShape:
    """The ci's shape, in which a miscounted line keeps its own length and only its rhyme."""
    shape = shape_checked(analysis)
    lines = (
        line
        if len(line.tones) == len(text)
        else replace(line, tones=EITHER * (len(text) - 1) + line.tones[-1])
        for line, text in zip(shape.lines, analysis.lines, strict=True)
    )
    return replace(shape, lines=tuple(lines))


def sound_frames(found: Template, rhyme: Tone | None = None) -> list[Template]:
    """The four regulated forms of this size. The checker's own starts afresh at a broken joint."""
    length, count = len(found.lines[0].text), len(found.lines)
    rhyme = rhyme or Tone(found.lines[1].tones[-1])
    # A draft that breaks off at an unrhymed line is the start of a longer poem.
    whole = count + (found.lines[-1].rhyme is None)
    forms = (
        shi_lines(length, whole, opening, rhyme, first_rhymes, licensed=True)
        for opening, first_rhymes in product(Tone, (True, False))
    )
    return [Template(lines[:count], found.book) for lines in forms]


def frame_for(manuscript: Manuscript, gaps: frozenset[int]) -> Template:
    """The checker's form, or a sound one if the gaps take in all that stands against it."""
    found = frame_of(manuscript)
    if not (manuscript.errors and is_regulated_form(manuscript)):
        return found
    texts = found.split("".join(OPEN if i in gaps else c for i, c in enumerate(manuscript.chars)))

    def distance(frame: Template) -> tuple[int, int]:
        lines = list(zip(frame.lines, found.lines, texts, strict=True))
        wrong = (min(len(misfits(t, p, frame.book)) for p in new.patterns) for new, _, t in lines)
        return sum(wrong), sum(new != old for new, old, _ in lines)

    nearest = min(sound_frames(found), key=distance)
    return nearest if distance(nearest)[0] <= distance(found)[0] else found


def _free_lines(manuscript: Manuscript) -> tuple[Line, ...]:
    """古体 keeps only its rhymes. An even line that has none takes that of a couplet beside it."""
    analysis = manuscript.analysis
    count = len(analysis.lines)
    sounds = {
        i: (detail.rhyme, analysis.tones[i][-1])
        for i, detail in enumerate(analysis.details)
        if detail.rhyme and analysis.tones[i][-1] in list(Tone)
    }
    numbers = {sound: number for number, sound in enumerate(dict.fromkeys(sounds.values()), 1)}
    lines = []
    for i, (text, detail) in enumerate(zip(analysis.lines, analysis.details, strict=True)):
        near = (i, i - 2, i + 2) if i % 2 else (i,)
        sound = next((sounds[j] for j in near if j in sounds), None)
        *paused, last = clause_lengths(text, detail)
        lines += [Line.blank((EITHER * size,), "、") for size in paused]
        pattern = EITHER * (last - 1) + (sound[1] if sound else EITHER)
        lines.append(Line.blank((pattern,), shi_stop(i, count), numbers[sound] if sound else None))
    return tuple(lines)


def _in_its_tones(free: tuple[Line, ...], chars: str, book: RhymeBook) -> tuple[Line, ...]:
    """A 古体 that keeps 对 and 粘 throughout, as a 仄韵 or 六言 poem may, goes on keeping them."""
    length, count = len(free[0].text), len(free)
    if min(length, count) < 4 or any(len(line.text) != length for line in free):
        return free
    texts = Template(free, book).split(chars)
    for opening, rhyme, first_rhymes in product(Tone, Tone, (True, False)):
        strict = shi_lines(length, count, opening, rhyme, first_rhymes, licensed=True)
        lines = narrowed(strict, [line.tones for line in free])
        if lines and all(
            any(not misfits(text, pattern, book) for pattern in line.patterns)
            for line, text in zip(lines, texts, strict=True)
        ):
            return tuple(replace(x, patterns=y.patterns) for x, y in zip(free, lines, strict=True))
    return free


def misfits(text: str, pattern: str, book: RhymeBook) -> frozenset[int]:
    """The columns whose characters cannot be read as the pattern asks."""
    return frozenset(i for i, char in enumerate(text) if not can_read(book, char, pattern[i]))


def rhyme_votes(frame: Template, chars: str, rhyme: int) -> Counter[str]:
    votes = Counter[str]()
    for position, line in frame.rhyme_positions():
        readings = frame.book.readings(chars[position]) if line.rhyme == rhyme else ()
        weight = _FIRST_LINE_VOTE if position < frame.starts[1] else 1
        for reading in readings:
            if reading.tone == line.tones[-1]:
                votes[reading.group] += round(weight * (100 + reading.share * 10))
    return votes


def with_gaps(frame: Template, manuscript: Manuscript, gaps: frozenset[int]) -> Template:
    """The frame with the rest of the poem written in, faults and all."""
    chars = "".join(
        OPEN if i in gaps else UNSEEN if char == OPEN else char
        for i, char in enumerate(manuscript.chars)
    )
    texts = frame.split(chars)
    heard = frame.split("".join(manuscript.analysis.tones))
    lines = [
        replace(line, text=text, patterns=_nearest(line.patterns, text, tones, frame.book))
        for line, text, tones in zip(frame.lines, texts, heard, strict=True)
    ]
    if is_regulated_form(manuscript):
        lines[1::2] = map(_rescuing, lines[::2], lines[1::2], heard[::2])
    # In a sound poem even the rhyme words that are to be replaced say what its rhyme is.
    groups, voters = {}, chars if manuscript.errors else manuscript.chars
    for rhyme in {line.rhyme for line in lines if line.rhyme is not None}:
        if votes := rhyme_votes(frame, voters, rhyme):
            groups[rhyme] = (votes.most_common(1)[0][0],)
    copies = {
        position: source
        for position, source in frame.copies.items()
        if position in gaps and (source in gaps or position in manuscript.blanks)
    }
    return Template(tuple(lines), frame.book, groups, copies)


def _nearest(patterns: Sequence[str], text: str, tones: str, book: RhymeBook) -> tuple[str, ...]:
    """The patterns that the kept characters break least, as they can be read and as they are."""

    def distance(pattern: str) -> tuple[int, int]:
        pairs = zip(text, tones, pattern, strict=True)
        misheard = sum(c != OPEN and t in list(Tone) and p not in (t, EITHER) for c, t, p in pairs)
        return len(misfits(text, pattern, book)), misheard

    least = min(map(distance, patterns))
    return tuple(pattern for pattern in patterns if distance(pattern) == least)


def _rescuing(first: Line, second: Line, first_tones: str) -> Line:
    """A 大拗 that stays in a couplet's first line needs a level character in the second."""
    if first.tones[-4] != Tone.OBLIQUE or first.text[-2] == OPEN or first_tones[-2:] != "仄仄":
        return second
    if second.tones[-4] != Tone.LEVEL or second.text[-3] != OPEN:
        return second
    return as_rescuer(second)


def as_rescuer(line: Line) -> Line:
    """With a level tone third from its end, which rescues a 大拗 in the line before."""
    patterns = (pattern[:-3] + Tone.LEVEL + pattern[-2:] for pattern in line.patterns)
    return replace(line, patterns=tuple(dict.fromkeys(patterns)))
