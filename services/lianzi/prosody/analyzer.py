"""The checker's entry points, which decide between shi and ci."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import TypedDict, Unpack, get_args

from lianzi.core.errors import InputError
from lianzi.prosody.books.book import load_book
from lianzi.prosody.couplet.checker import analyze_couplet, looks_like_couplet
from lianzi.prosody.glyphs import fold_char
from lianzi.prosody.lyrics import analyze_lyric
from lianzi.prosody.report import Analysis, BookName, Form, Review, ReviewedPoem, TuneBook
from lianzi.prosody.shi.checker import ShiOptions, analyze_shi
from lianzi.prosody.text.heading import names_tune
from lianzi.prosody.text.paste import read_poems, read_verse
from lianzi.prosody.text.rows import is_shi_shape
from lianzi.prosody.text.scanning import rhyme_share
from lianzi.prosody.text.verse import Verse
from lianzi.prosody.tones.scansion import Overrides, overrides_by_line
from lianzi.prosody.tunes import patterns_named
from lianzi.prosody.verdicts import with_other_books, with_unknown_tune

_FORMS: Mapping[str, Form] = {form: form for form in get_args(Form)}
_LYRICS = ("词", "散曲")


class Options(TypedDict, total=False):
    """The rules to check by."""

    rhyme_book: str | None
    tune: str | None
    tune_book: TuneBook | None
    """Holds a ci to this book alone. Default: what a book or the poets attest is no error."""
    shape: int | None
    """The tune's shape, from 1, among those of `tune_book` or else among all."""
    form: str | None
    """Has the poem checked as that form, however far from it."""
    strict: bool
    """Makes 三仄尾 an error."""
    allow_zheyao: bool
    readings: Overrides | None
    """Fixes the tones of polyphones by line and position, both from 1."""


def analyze(text: str, *, poem: int | None = None, **options: Unpack[Options]) -> Analysis:
    """Check the poem in a text as it was pasted. `poem` chooses one of several, from 1."""
    return analyze_verse(read_verse(text, poem), **options)


def review(text: str, **options: Unpack[Options]) -> Review:
    """Check each poem of a text."""
    poems = read_poems(text)
    refuse_shared_readings(len(poems), options)
    return Review(
        tuple(ReviewedPoem(analyze_verse(p.verse, **options), p.start, p.end) for p in poems)
    )


def refuse_shared_readings(count: int, options: Options) -> None:
    if options.get("readings") and count > 1:
        raise InputError(
            f"Readings belong to one poem, and the text holds {count}: check that one alone."
        )


def analyze_verse(verse: Verse, **options: Unpack[Options]) -> Analysis:
    """An option that is given wins over what the poem's heading names."""
    options["rhyme_book"] = options.get("rhyme_book") or verse.rhyme_book
    if not (options.get("form") or options.get("tune")) and verse.form in _FORMS:
        options["form"] = verse.form
    analysis = _analyze(verse, **options)
    if analysis.regular or options.get("form") == "古体" or analysis.form == "散曲":
        return analysis
    if analysis.form == "古体" and looks_like_couplet(verse, "".join(analysis.tones)):
        return analyze_verse(verse, **options | Options(form="对联"))
    if analysis.form == "古体" and verse.title and not is_shi_shape(analysis.lines):
        return with_unknown_tune(analysis, verse.title)
    if options.get("readings"):
        return analysis  # They were chosen among one book's readings.

    def check_by(book: BookName) -> Analysis:
        own = options | Options(rhyme_book=book, tune=analysis.tune)
        return _analyze(verse, advise=False, **own)

    return with_other_books(analysis, check_by)


def check_options(**options: Unpack[Options]) -> None:
    """Refuses a form, tune, book or shape by which no poem could be checked."""
    _form(options.get("form"), tune := options.get("tune"))
    if tune:
        patterns_named(tune, options.get("tune_book"), options.get("shape"))


def _analyze(
    verse: Verse,
    *,
    rhyme_book: str | None = None,
    tune: str | None = None,
    tune_book: TuneBook | None = None,
    shape: int | None = None,
    form: str | None = None,
    strict: bool = False,
    allow_zheyao: bool = False,
    readings: Overrides | None = None,
    advise: bool = True,
) -> Analysis:
    book, asked = load_book(rhyme_book or "pingshui"), _form(form, tune)

    def as_ci(ci: Verse) -> Analysis | None:
        return analyze_lyric(
            ci,
            form=asked,
            rhyme_book=book.name if rhyme_book else None,
            tune=tune,
            tune_book=tune_book,
            shape=shape,
            readings=readings or {},
        )

    def as_shi(shi: Verse) -> Analysis:
        overrides = overrides_by_line(readings or {}, shi.lines, book)
        return analyze_shi(shi, ShiOptions(book, asked, strict, allow_zheyao, overrides, advise))

    if asked == "对联":
        return analyze_couplet(verse, rhyme_book, readings or {})
    if tune or asked in _LYRICS:
        if ci := as_ci(_unsplit(verse)):
            return ci
        raise InputError(
            "The text fits no tune that is known here: name its tune, or leave the form out."
        )
    if asked:
        return as_shi(_split(verse))
    if verse.title and names_tune(verse.title):
        ci = as_ci(_unsplit(verse))
        # Some tunes took their names from shi, as 江南春 did.
        plain = ShiOptions(book, advise=False)
        if ci and (ci.regular or not analyze_shi(_split(verse), plain).regular):
            return ci
        return as_shi(_split(verse))
    if len(verse.lines) == 1 and len(verse.lines[0]) > 7:
        verse = _split(verse)
    whole = _unsplit(verse)
    # Overrides count by the lines of the result, which are not known until the genre is.
    shi = analyze_shi(verse, ShiOptions(book, None, strict, allow_zheyao, advise=advise))
    if _may_be_ci(shi, unpunctuated=len(whole.lines) == 1) and (ci := as_ci(whole)):
        return ci
    return as_shi(verse) if readings else shi


def _may_be_ci(shi: Analysis, *, unpunctuated: bool) -> bool:
    count = len(shi.lines)
    if shi.form != "古体":
        faults = sum(f.severity == "error" and f.rule != "字数" for f in shi.findings)
        if faults <= (count != 6):
            return False
    if not is_shi_shape(shi.lines) or count == 6 or (count == 8 and shi.form == "古体"):
        return True
    return unpunctuated and count > 4


def _form(form: str | None, tune: str | None) -> Form | None:
    if not form:
        return None
    named = _FORMS.get("".join(map(fold_char, form[:4])))
    if named is None:
        raise InputError(f"There is no form {form[:20]!r}: choose one of {'、'.join(_FORMS)}.")
    if tune and named not in _LYRICS:
        raise InputError(f"A {named} has no tune: give the form or the tune, not both.")
    return named


def _unsplit(verse: Verse) -> Verse:
    """An unpunctuated text as one run again, since a tune may divide it otherwise than shi does."""
    first, last = verse.offsets[0][0], verse.offsets[-1][-1]
    if len(verse.lines) == 1 or last - first + 1 != sum(map(len, verse.lines)):
        return verse
    offsets = tuple(chain.from_iterable(verse.offsets))
    return replace(
        verse, lines=("".join(verse.lines),), offsets=(offsets,), pauses=((),), stanzas=(1,)
    )


def _split(verse: Verse) -> Verse:
    """A run that is no ci, cut into lines of seven or five if its length allows."""
    run, offsets = verse.lines[0], verse.offsets[0]
    lengths = [n for n in (7, 5) if len(run) % (2 * n) == 0]
    lengths.sort(key=lambda n: -rhyme_share([run[i : i + n] for i in range(0, len(run), n)]))
    if len(verse.lines) > 1 or not lengths:
        return verse
    starts = range(0, len(run), length := lengths[0])
    return replace(
        verse,
        lines=tuple(run[i : i + length] for i in starts),
        offsets=tuple(offsets[i : i + length] for i in starts),
        pauses=((),) * len(starts),
        stanzas=(1,) * len(starts),
    )
