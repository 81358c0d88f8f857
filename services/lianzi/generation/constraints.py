"""From a request's form, pattern and rhyme to blank templates, or to the clash between them."""

import random
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from lianzi.api.generation import ComposeRequest
from lianzi.core.errors import InputError
from lianzi.engine.sounds import COMMON_READING
from lianzi.prosody.books import pingshui
from lianzi.prosody.books.book import RhymeBook, Tone, load_book
from lianzi.prosody.ci.patterns import Pattern
from lianzi.prosody.glyphs import fold, is_han
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.templates.couplets import LONGEST_HALF
from lianzi.prosody.templates.forms import (
    ci_template,
    custom_lines,
    narrowed,
    shi_lines,
    within_group,
)
from lianzi.prosody.templates.template import Template
from lianzi.prosody.tunes import patterns_named, shape_to_write

LENGTHS, COUNTS = range(4, 10), range(2, 25)
FORMS = {"五绝": (5, 4), "七绝": (7, 4), "五律": (5, 8), "七律": (7, 8)}
"""The length and the number of lines."""
_NOT_IN_COUPLETS = ("pattern", "rhyme", "rhyme_words", "first_line_rhymes")
_OPENINGS = {"平起": Tone.LEVEL, "仄起": Tone.OBLIQUE}
_WIDE_GROUPS = {
    Tone.LEVEL: ("一东", "四支", "七虞", "十一真", "一先", "七阳", "八庚", "十一尤"),
    Tone.OBLIQUE: ("四纸", "四寘", "七遇", "十七霰", "二十三漾", "二十五有"),
}
"""Groups of 平水韵 that have many characters, and many more in the other tone of their 部."""
_USUAL_OPENING = 0.8
"""How often line 1 rhymes with seven characters, and does not with any other number."""


def han_words(text: str, field: str) -> list[str]:
    """The runs of Han characters between spaces and punctuation."""
    visible = [c for c in text if unicodedata.category(c) not in ("Cf", "Mn")]
    if stray := next((c for c in visible if c.isalnum() and not is_han(c)), None):
        raise InputError(f"{field} can hold only Han characters: remove {stray!r}.")
    return "".join(c if is_han(c) else " " for c in visible).split()


def settle_form(request: ComposeRequest) -> ComposeRequest:
    """With the line_length and line_count that its form stands for."""
    length, count = request.line_length, request.line_count
    rhymed = [name for name in _NOT_IN_COUPLETS if getattr(request, name) not in (None, "", [])]
    is_couplet = request.first_line or (count == 2 and not rhymed and not request.tune)
    form = request.form or ("对联" if is_couplet else None)
    if form != "对联" and length and length not in LENGTHS:
        raise InputError(f"line_length is {length}, but only a 对联 has more than 9.")
    if form is None:
        return request
    if request.tune:
        raise InputError(f"A {form} has no tune: give the form or the tune, not both.")
    if request.first_line and form != "对联":
        raise InputError(f"first_line is the 上联 of a 对联, but form is {form}.")
    if form == "排律":
        shape = length or 5, count or 12
        if shape[0] not in (5, 7) or shape[1] < 10 or shape[1] % 2:
            raise InputError("A 排律 has lines of 5 or 7, and an even number of them from 10.")
    elif form == "对联":
        if rhymed:
            raise InputError(f"A 对联 does not rhyme, and sets its own tones: drop {rhymed[0]}.")
        shape = _half_length(request.first_line) if request.first_line else length or 7, 2
    else:
        shape = FORMS[form]
    for field, given, own in zip(
        ("line_length", "line_count"), (length, count), shape, strict=True
    ):
        if given not in (None, own):
            raise InputError(f"{field} is {given}, but a {form} has {own}: drop one of them.")
    update = {"form": form, "line_length": shape[0], "line_count": shape[1]}
    return request.model_copy(update=update)


def _half_length(first_line: str) -> int:
    length = len("".join(han_words(first_line, "first_line")))
    if not 0 < length <= LONGEST_HALF:
        raise InputError(f"The 上联 has {length} characters, and may have 1 to {LONGEST_HALF}.")
    return length


def blank_templates(
    request: ComposeRequest, heads: str, rng: random.Random
) -> list[list[Template]]:
    """Tiers of templates, each with its preferred one first.

    A later tier takes more licence, and is for heads and keywords that fit no earlier one.
    """
    if request.tune:
        return [[_ci(request, rng)]]
    if request.shape:
        raise InputError("A shape belongs to a tune: name the tune too.")
    book = load_book(request.rhyme_book or "pingshui")
    opening, patterns = _read_pattern(request.pattern)
    length, count = _shape(request, patterns, heads)
    ending = next((Tone(line[-1]) for line in patterns[1::2] if line[-1] != EITHER), None)
    group, tone = _rhyme(request.rhyme, book, ending)
    for number, line in enumerate(patterns if group else (), 1):
        if number % 2 == 0 and line[-1] == tone.opposite:
            raise InputError(
                f"Line {number} of pattern ends in {line[-1]}, but it must rhyme, and rhyme "
                f"{request.rhyme} is {tone}."
            )
    first_rhymes = _first_line_options(request, patterns, length, tone, rng)
    openings = [opening] if opening else rng.sample(list(Tone), 2)
    tiers = []
    for licensed in (False, True):
        forms = [
            shi_lines(length, count, second, tone, rhymes, licensed)
            for rhymes, second in product(first_rhymes, openings)
        ]
        if patterns:
            even = all(len(pattern) == length for pattern in patterns)
            forms = [lines for form in forms if even and (lines := narrowed(form, patterns))]
        tiers.append(forms)
    for licensed in (False, True) if patterns else ():
        tiers.append([custom_lines(patterns, tone, rhymes, licensed) for rhymes in first_rhymes])
    groups = {1: (group,)} if group else {}
    return [[Template(lines, book, groups) for lines in tier] for tier in tiers if tier]


def size_of(request: ComposeRequest, heads: str) -> int:
    """How many characters the poem will have."""
    if request.tune:
        return pattern_of(request).length
    length, count = _shape(request, _read_pattern(request.pattern)[1], heads)
    return length * count


def pattern_of(request: ComposeRequest) -> Pattern:
    """The shape of the request's tune that is to be written."""
    return patterns_named(request.tune or "", request.tune_book, request.shape)[0]


def _ci(request: ComposeRequest, rng: random.Random) -> Template:
    pattern = pattern_of(request)
    for field in ("line_length", "line_count", "pattern", "first_line_rhymes"):
        if getattr(request, field) is not None:
            raise InputError(f"The tune {pattern.tune} sets its own lines and tones: drop {field}.")
    book = load_book(request.rhyme_book or ("xinyun" if pattern.book == "qu" else "cilin"))
    template = ci_template(shape_to_write(pattern), book)
    _, first = next(template.rhyme_positions())
    group, _ = _rhyme(request.rhyme, book, Tone(first.tones[-1]))
    if not group and pattern.entering and book.name in ("cilin", "pingshui"):
        group = book.readings(rng.choice(pingshui.ENTERING[:13])[-1])[0].group
    if template.book is not book:
        if not (group or request.rhyme_words):
            group = rng.choice(_WIDE_GROUPS[Tone(first.tones[-1])])
        return within_group(template, group) if group else template
    return replace(template, groups={first.rhyme: (group,)} if group and first.rhyme else {})


def _read_pattern(pattern: str | list[str] | None) -> tuple[Tone | None, list[str]]:
    """The tone of the second character, for a preset, or else the lines of a custom pattern."""
    lines = han_words(
        fold(pattern if isinstance(pattern, str) else " ".join(pattern or ())), "pattern"
    )
    if len(lines) == 1 and (preset := re.fullmatch("([平仄]起)式?", lines[0])):
        return _OPENINGS[preset[1]], []
    if set("".join(lines)) - set("平仄中") or (pattern and not lines):
        raise InputError(
            "pattern must be 平起, 仄起, or one string of 平, 仄 and 中 for each line."
        )
    if lines and len(lines) not in COUNTS:
        raise InputError(f"pattern needs a string for each of 2 to 24 lines, and has {len(lines)}.")
    for number, line in enumerate(lines, 1):
        if len(line) not in LENGTHS:
            raise InputError(f"Line {number} of pattern has {len(line)} tones; it needs 4 to 9.")
    return None, lines


def _shape(request: ComposeRequest, patterns: Sequence[str], heads: str) -> tuple[int, int]:
    length = request.line_length or (len(patterns[0]) if patterns else 7)
    count = request.line_count or len(patterns) or min(max(4, len(heads) + len(heads) % 2), 24)
    if patterns and len(patterns) != count:
        raise InputError(f"pattern has {len(patterns)} lines, but line_count is {count}.")
    for number, line in enumerate(patterns if request.line_length else (), 1):
        if len(line) != length:
            raise InputError(
                f"Line {number} of pattern has {len(line)} tones, but line_length is {length}."
            )
    return length, count


@cache
def _tones_of(book: RhymeBook, group: str) -> tuple[Tone, ...]:
    """Level first. Finding them reads the whole book."""
    tones = {r.tone for readings in book.entries.values() for r in readings if r.group == group}
    return tuple(tone for tone in Tone if tone in tones)


def _rhyme(name: str | None, book: RhymeBook, tone: Tone | None) -> tuple[str | None, Tone]:
    """The group asked for, if any, and the tone of the rhyme words: level unless it cannot be."""
    name = "".join(c for c in name or "" if c.isalnum())
    if not name:
        return None, tone or Tone.LEVEL
    if group := book.find_group(name):
        options = [(group, own) for own in _tones_of(book, group)]
    elif len(name) == 1 and (readings := book.readings(name)):
        likely = sorted(
            readings, key=lambda r: r.tone is not Tone.LEVEL or r.share < COMMON_READING
        )
        options = [(r.group, r.tone) for r in likely]
    else:
        raise InputError(
            f"rhyme {name!r} is not in {book.name}: give one of its groups, such as "
            f"{book.groups[0]}, or one character to rhyme with."
        )
    for option in options:
        if tone in (None, option[1]):
            return option
    raise InputError(f"rhyme {name} is {options[0][1]}, but the rhymed lines must end in {tone}.")


def _first_line_options(
    request: ComposeRequest, patterns: Sequence[str], length: int, tone: Tone, rng: random.Random
) -> list[bool]:
    asked = request.first_line_rhymes
    if patterns and patterns[0][-1] != EITHER:
        rhymes = patterns[0][-1] == tone
        if asked not in (None, rhymes):
            raise InputError(
                f"first_line_rhymes is {str(asked).lower()}, but line 1 of pattern ends in "
                f"{patterns[0][-1]} and the rhyme is {tone}."
            )
        return [rhymes]
    if asked is not None:
        return [asked]
    preferred = (length == 7) == (rng.random() < _USUAL_OPENING)
    return [preferred, not preferred]
