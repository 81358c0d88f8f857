"""Stanzaization: lines joined into the sentences that they spell, with the count of lines kept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lianzi.translation.capitals import WORD as LETTERS
from lianzi.translation.capitals import Capitals, heads_are_capital
from lianzi.translation.marks import CLOSERS, OPENERS, PAUSES, STOPS, ending
from lianzi.translation.stanzas import SourcePoem
from lianzi.translation.text import HAN, WORD, count_han, count_words, join
from lianzi.translation.types import ModelLanguage

LONGEST_SENTENCE = 100
_LONGEST_UNPUNCTUATED = 30
_LONGEST_HEADING = 10

_CLOSED = rf"[{re.escape(CLOSERS)}\"']*"
_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dra?|Sra?|St|Mt|Prof|[A-HJ-Z])|\.\w)\.$")
_SENTENCE_END = re.compile(
    rf"[。！？；]++{_CLOSED}+|(?<=[{HAN}])[!?;]++{_CLOSED}+|;{_CLOSED}+(?=\s)"
    rf"|[.!?…]++{_CLOSED}+(?=\s[{re.escape(OPENERS)}\"'—]*[A-ZÀ-Þ])|(?<=\w\w)\.{_CLOSED}+(?=\s)"
)
_CUTS = tuple(
    map(re.compile, (rf"[{PAUSES}]{_CLOSED}\n", rf"[{PAUSES}]+{_CLOSED}(?!\d)", "\n", WORD.pattern))
)
"""Where a sentence that is too long is split, best first."""
_TITLE = re.compile(r"#+ .*|《.*》.{0,6}|\*\*.*\*\*|\W*[其第]?[一二三四五六七八九十]+[章首节]?\W*")
_BYLINE = re.compile(
    r"(?:[Bb]y|[Pp]or|[—–―~-]+) ?(?:(?:[A-ZÀ-Þ][\w.'’-]*|d[aeo]s?) ?){2,4}"
    rf"|(?:作者[:： ]|[—―-]+|\W?[唐宋元明清]代?\W+)[{HAN}·]{{2,4}}"
)
_LEANING = {
    "zh": "[的在和与把被是像向从给如]",
    "en": r"\b(?:the|an?|of|in|on|to|and|or|with|for|from|my|your|his|its|our|their|that|like|as)",
    "pt": r"\b(?:[ao]s?|uma?|d[aeo]s?|n[ao]s?|em|e|ou|com|por|para|que|meu|minha|teu|tua|como)",
}
"""Words that lean on the next one, so that a sentence runs on past them."""
_DEPENDENT = re.compile(r"(?:of|in|on|upon|to|with|from|that|which|d[aeo]s?|n[ao]s?|em|com|que)\b")

_GRAMMAR = re.compile(
    "i|you|s?he|it|we|they|me|her|him|us|them|am|is|are|was|were|do|does|will|not|ha(?:s|ve|d)"
    "|eu|tu|você|el[ae]s?|nós|te|se|não|é|são|está"
)


@dataclass(frozen=True)
class Unit:
    """The fewest whole lines that hold whole sentences."""

    lines: range
    """Places in the poem."""
    sentences: tuple[str, ...]
    """With a newline where a line ended. There are none if the line is kept as it is."""


def flatten(sentence: str, language: ModelLanguage) -> str:
    return join(re.sub(r"(?<=[^\W\d])-\n", "-", sentence).split("\n"), language)


def split_sentences(poem: SourcePoem) -> list[Unit]:
    reader = _Reader(poem)
    return [reader.unit(lines) for run in reader.runs() for lines in reader.shorten(run)]


def verse_lines(poem: SourcePoem) -> list[int]:
    """The places of the lines that are neither headings nor kept as they are."""
    headings = _Reader(poem).headings
    first, *rest = poem.lines
    # A row that stands alone above stanzas, with no stop, is a title whatever its capitals.
    if len(rest) > 1 and first.stanza != rest[0].stanza == rest[1].stanza:
        is_short = count_words(first.plain) <= _LONGEST_HEADING
        headings |= {0} if is_short and not ending(first.plain) else set()
    return [n for n, line in enumerate(poem.lines) if not line.kept and n not in headings]


class _Reader:
    def __init__(self, poem: SourcePoem) -> None:
        self._poem = poem
        self._language = poem.language
        self._rows = rows = [line.plain for line in poem.lines]
        verse = [line.plain for line in poem.lines if not line.kept]
        self._capital_heads = heads_are_capital(verse)
        self.headings = {index for index in range(len(rows)) if self._is_heading(index)}
        body = [row for index, row in enumerate(rows) if index not in self.headings]
        self._capitals = Capitals((row for row in body if not row.isupper()), poem.language)
        self._punctuated = sum(bool(ending(row)) for row in body[:-1]) * 5 >= max(1, len(body) - 1)
        # With a blank row after every line, the blank rows say nothing about sentences.
        self._double_spaced = len(rows) > 3 and poem.lines[-1].stanza == len(rows)
        self._sung = Counter(map(_bare, rows))

    def runs(self) -> Iterator[range]:
        ends = [index for index in range(1, len(self._rows)) if self._breaks_before(index)]
        return (range(*span) for span in pairwise((0, *ends, len(self._rows))))

    def shorten(self, run: range) -> Iterator[range]:
        """Part verse that has no punctuation to go by: into couplets, or at likely pauses."""
        rows = [self._rows[index] for index in run]
        longest = 0 if self._poem.classical else _LONGEST_UNPUNCTUATED
        if len(run) < 3 or any(map(ending, rows[:-1])) or sum(map(count_words, rows)) <= longest:
            yield run
            return
        cut = min(
            range(1, len(run)),
            key=lambda at: (self._runs_on(rows[at - 1], rows[at]), at % 2, abs(2 * at - len(run))),
        )
        yield from self.shorten(run[:cut])
        yield from self.shorten(run[cut:])

    def unit(self, lines: range) -> Unit:
        if self._poem.lines[lines[0]].kept:
            return Unit(lines, ())
        text = "\n".join(self._as_prose(index, lines) for index in lines)
        ends = [
            end.end()
            for end in _SENTENCE_END.finditer(text)
            if not _ABBREVIATION.search(text[max(0, end.end() - 6) : end.end()])
        ]
        sentences = cut_at(text, ends)
        return Unit(lines, tuple(part for sentence in sentences for part in _bounded(sentence)))

    def _as_prose(self, index: int, lines: range) -> str:
        row = self._rows[index]
        if self._language == "zh":
            row = re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "，", row)
            pauses = self._poem.classical or not (self._punctuated or self._runs_on(row, ""))
            return f"{row}，" if pauses and index != lines[-1] and not ending(row) else row
        if index in self.headings and _BYLINE.fullmatch(row):
            return row
        if (index in self.headings or row.isupper()) and len(LETTERS.findall(row)) > 1:
            row = self._capitals.lower_all(row)
        inside = self._capital_heads and index != lines[0]
        if inside and not _ABBREVIATION.search(self._rows[index - 1][-6:]):
            return self._capitals.lower_head(row)
        return row

    def _breaks_before(self, index: int) -> bool:
        before, line = self._poem.lines[index - 1 : index + 1]
        if before.kept or line.kept or self.headings & {index - 1, index}:
            return True
        if before.stanza != line.stanza and not (self._double_spaced and self._punctuated):
            return True
        mark, head = ending(before.plain), "".join(LETTERS.findall(line.plain)[:1])
        if mark and mark in STOPS and not _ABBREVIATION.search(before.plain[-6:]):
            return mark not in "!?…" or not head.islower() or before.plain.islower()
        if self._is_refrain(index - 1) or self._is_refrain(index):
            return True
        if self._stands_alone(before.plain) and self._stands_alone(line.plain):
            return True
        chosen_capital = not self._capital_heads and self._capitals.lower_head(head) != head
        return chosen_capital and not mark

    def _stands_alone(self, row: str) -> bool:
        """A line of one word that needs no other. Joined, a list of them would be reordered."""
        if self._language == "zh" or count_words(row) != 1 or row.endswith("-"):
            return False
        return not (self._runs_on(_bare(row), _bare(row)) or _GRAMMAR.fullmatch(_bare(row)))

    def _is_refrain(self, index: int) -> bool:
        """A line that recurs and can stand alone. Translated once, it recurs word for word."""
        return self._sung[_bare(self._rows[index])] > 1 and all(
            self._pauses_before(at) for at in (index, index + 1)
        )

    def _pauses_before(self, index: int) -> bool:
        if not 0 < index < len(self._rows):
            return True
        before, line = self._poem.lines[index - 1 : index + 1]
        if ending(before.plain) or before.stanza != line.stanza:
            return True
        if _bare(before.plain) == _bare(line.plain):
            return True
        return not self._punctuated and not self._runs_on(before.plain, line.plain)

    def _runs_on(self, before: str, after: str) -> bool:
        if self._poem.classical:
            return False
        leans = re.search(f"{_LEANING[self._language]}$", before[-8:].lower())
        return bool(leans or _DEPENDENT.match(after.lower()))

    def _is_heading(self, index: int) -> bool:
        """A title, an author's name or a section's number, set close above or below the verse."""
        rows, row = self._rows, self._rows[index]
        if self._poem.lines[index].heading:
            return True
        if len(rows) == 1 or count_words(row) > _LONGEST_HEADING:
            return False
        if _TITLE.fullmatch(row) or (index in (0, 1, len(rows) - 1) and _BYLINE.fullmatch(row)):
            return True
        if index > 1 or len(rows) < index + 3 or ending(row):
            return False
        if index == 1 and not self._is_heading(0):
            return False
        if _BYLINE.fullmatch(rows[index + 1]):
            return True
        if self._poem.classical:
            return bool(ending(rows[-2])) or count_han(row) != count_han(rows[-1])
        return _is_title_case(row) and not _is_title_case(rows[-1])


def _bare(row: str) -> str:
    return " ".join(WORD.findall(row.casefold()))


def _is_title_case(row: str) -> bool:
    words = LETTERS.findall(row)
    heads = [word[0] for word in words[:-1] if len(word) > 3] + [word[0] for word in words[-1:]]
    return bool(words) and all(map(str.isupper, heads)) and (len(heads) > 1 or row.isupper())


def cut_at(text: str, cuts: Sequence[int]) -> list[str]:
    """A piece with no word in it stays with its neighbour."""
    pieces: list[str] = []
    for start, end in pairwise((0, *cuts, len(text))):
        if pieces and not (WORD.search(text[start:end]) and WORD.search(pieces[-1])):
            pieces[-1] += text[start:end]
        else:
            pieces.append(text[start:end])
    return [piece.strip() for piece in pieces]


def _bounded(sentence: str) -> list[str]:
    if count_words(sentence) <= LONGEST_SENTENCE:
        return [sentence]
    starts = [word.start() for word in WORD.finditer(sentence)]
    first, middle, last = (starts[len(starts) * eighths // 8] for eighths in (1, 4, 7))
    found = ([cut.end() for cut in pattern.finditer(sentence, first, last)] for pattern in _CUTS)
    cut = min(next(filter(None, found)), key=lambda at: abs(at - middle))
    return [part for half in cut_at(sentence, [cut]) for part in _bounded(half)]
