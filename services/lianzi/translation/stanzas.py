"""A pasted poem as stanzas and lines, and the same shape given back to its translation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from lianzi.api.translation import Language
from lianzi.core.errors import InputError
from lianzi.prosody.script import Script, script_of
from lianzi.prosody.text.heading import may_head
from lianzi.prosody.text.markup import hide_markup, shown
from lianzi.prosody.text.paste import read_poems
from lianzi.prosody.text.scanning import rhyme_share
from lianzi.translation.detection import check_source, detect, is_classical, model_language
from lianzi.translation.marks import CLOSERS
from lianzi.translation.old_english import modernise
from lianzi.translation.scripts import simplify
from lianzi.translation.text import HAN, count_words, is_written_in, read_rows
from lianzi.translation.types import ModelLanguage

MOST_LINES = 200
MOST_WORDS = 800

_NUMERAL = re.compile(r"\W*(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\W*", re.IGNORECASE)
_CLASSICAL_LINE = re.compile(rf".+?(?:[，。！？；,.!?;/|｜]+[{re.escape(CLOSERS)}]*| |$)")


@dataclass(frozen=True)
class SourceLine:
    written: str
    plain: str
    """With any Chinese in the simplified script, and English in today's forms."""
    stanza: int
    """Counts from 1."""
    kept: bool
    """Nothing in it is to be translated: ***, IV, a motto in another script, a preface."""
    heading: bool = False
    """It is a classical poem's title, or names its author."""


@dataclass(frozen=True)
class SourcePoem:
    lines: tuple[SourceLine, ...]
    source: Language
    script: Script | None
    classical: bool
    authors: frozenset[str] = frozenset()
    """Of classical poems, in the simplified script."""

    @property
    def language(self) -> ModelLanguage:
        return model_language(self.source)


class _Frame(NamedTuple):
    """What stands around classical verse: rows that are set aside, headings, and authors' names."""

    aside: frozenset[str] = frozenset()
    headings: frozenset[str] = frozenset()
    authors: frozenset[str] = frozenset()


def read_poem(text: str, target: Language, source: Language | None = None) -> SourcePoem:
    stanzas = read_rows(shown(hide_markup(text).text))
    text = "\n".join(row for stanza in stanzas for row in stanza)
    if source and any(map(str.isalpha, text)):
        check_source(text, source)
    language = model_language(source or detect(text, target))
    aside, headings, authors = _beside_classical_verse(text) if language == "zh" else _Frame()
    verse = "\n".join(row for row in text.split("\n") if row not in aside | headings)
    source = source or detect(verse, target)
    classical = source == "lzh" or (source == "zh" and is_classical(verse))
    if classical and "\n" not in text:
        stanzas = [_classical_lines(text)]
    script = script_of(text) if language == "zh" else None
    numerals = _numerals(text.split("\n"))
    lines = tuple(
        SourceLine(
            row,
            plain_row(row, language, script),
            number,
            kept=row in numerals or row in aside or not is_written_in(row, language),
            heading=row in headings,
        )
        for number, stanza in enumerate(stanzas, 1)
        for row in stanza
    )
    if all(line.kept for line in lines):
        raise InputError("text: has no words to translate; give the poem")
    return SourcePoem(
        lines, source, script, classical, frozenset(simplify(a, script) for a in authors)
    )


def plain_row(row: str, language: ModelLanguage, script: Script | None) -> str:
    if language == "zh":
        return simplify(row, script)
    return modernise(row) if language == "en" else row


def part_couplets(poem: SourcePoem) -> SourcePoem:
    """A classical poem that was typed a couplet or more to a row, with a row for each line."""
    lines: list[SourceLine] = []
    for line in poem.lines:
        parts = _classical_lines(line.written)
        is_verse = re.search("[，。,]", line.written) or min(map(len, parts), default=0) > 3
        if line.kept or line.heading or not is_verse:
            lines.append(line)
        else:
            lines += [replace(line, written=p, plain=simplify(p, poem.script)) for p in parts]
    return replace(poem, lines=tuple(lines))


def lay_out(rows: Iterable[tuple[int, str]]) -> str:
    """Rows, each with the number of its stanza, as text."""
    stanzas = groupby(rows, key=lambda row: row[0])
    return "\n\n".join("\n".join(text for _, text in stanza) for _, stanza in stanzas)


def check_size(poem: SourcePoem) -> None:
    """Refuses what the slowest local engine might not finish by the default deadline."""
    for count, most, what in (
        (len(poem.lines), MOST_LINES, "lines"),
        (
            sum(count_words(line.plain) for line in poem.lines),
            MOST_WORDS,
            "words or Chinese characters",
        ),
    ):
        if count > most:
            raise InputError(
                f"text: has {count} {what}, over the limit of {most}; translate it in parts"
            )


def _numerals(rows: Sequence[str]) -> set[str]:
    """Alone, I may be the English word and vi the Portuguese one."""
    found = {row for row in rows if _NUMERAL.fullmatch(row)}
    return found if len(found) > 1 else {row for row in found if row.isupper() and row != "I"}


def _beside_classical_verse(text: str) -> _Frame:
    """As the checker's reader finds them."""
    try:
        verses = [found.verse for found in read_poems(text)]
    except InputError:
        return _Frame()
    if not is_classical("\n".join(line for verse in verses for line in verse.lines)):
        return _Frame()
    starts = {line[0] for verse in verses for line in verse.offsets}
    names = [name for verse in verses for name in (verse.title, verse.author) if name]
    rows = list(re.finditer(".+", text))
    wanted = {row[0] for row in rows if not starts.isdisjoint(range(*row.span()))}
    # Two even clauses among many other rows are a line of a modern poem, and no couplet.
    if len(starts) <= 2 and len(wanted) == 1 and sum("，" in row[0] for row in rows) > 2:
        return _Frame()
    headings = {
        row[0] for row in rows if may_head(row[0]) and any(_shares(row[0], n) for n in names)
    }
    return _Frame(
        frozenset(row[0] for row in rows) - wanted - headings,
        frozenset(headings - wanted),
        frozenset(verse.author for verse in verses if verse.author),
    )


def _shares(row: str, name: str) -> bool:
    """A title may be made of several rows, as 绝句二首 其一 is."""
    return any(word in row for word in re.findall(r"\w+", name))


def _classical_lines(row: str) -> list[str]:
    """Classical verse is printed run together, and its lines are known by their stops or length."""
    if re.fullmatch(f"[{HAN}]{{10,}}", row):
        cuts = [re.findall(f".{{{size}}}", row) for size in (7, 5) if len(row) % size == 0]
        return max(cuts, key=rhyme_share, default=[row])
    return [line for piece in _CLASSICAL_LINE.findall(row) if (line := piece.strip(" /|｜"))]
