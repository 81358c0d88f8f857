"""How well a run of rows scans as one poem.

Scores are rough log-likelihood ratios, in nats, of verse against prose. They come from the lengths
of the clauses, their rhymes, their diction, and whether the rows are laid out alike. A run is
scanned both as lines of one length (`EvenRun`) and as uneven verse, which may be a tune's
(`UnevenRun`).
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import log
from typing import NamedTuple

from lianzi.prosody.books.book import load_book
from lianzi.prosody.ci.patterns import load_outlines
from lianzi.prosody.glyphs import fold
from lianzi.prosody.tables import Memo, read_rows
from lianzi.prosody.text.rows import DIVIDER, LONGEST_CLAUSE, Page, Piece, Row, Style

# The share of clauses that have each length, from 1. The last is for any longer one.
_IN_PROSE = (0.02, 0.07, 0.08, 0.24, 0.14, 0.13, 0.09, 0.06, 0.05, 0.04, 0.03, 0.05)
_IN_VERSE = (0.005, 0.03, 0.17, 0.25, 0.2, 0.12, 0.2, 0.01, 0.01, 0.002, 0.002, 0.001)
_SAME_LENGTH = 0.4
"""How often a clause of uneven verse simply repeats the length of the one before."""
_LINE_COUNTS = {1: -6.0, 2: -3.5, 3: -4.0, 4: -1.0, 8: -1.0}
_RHYME = 2.5
_UNEVEN = -4.5
_COLLOQUIAL = {4: -5.0, 5: -2.0, 6: -5.0, 7: -2.0}
"""Even lines in everyday words are verse all the same, and pay this in place of their diction."""
_AS_NAMED = (6.0, 3.0, 2.0, 1.0)
"""For having the length of the tune in the title, or missing it by one to three."""
_DICTION_WEIGHT = 0.6
_LONGEST_TUNE = 240
_SENTENCE_END = re.compile(r"[^\w\n]{0,3}[。！？.!?]")

Sounds = frozenset[tuple[str, str]]
_SOUNDS: Memo[str, Sounds] = Memo(
    lambda char: frozenset((r.group, r.tone.value) for r in load_book("cilin").readings(char))
)
_ANY_SOUNDS: Memo[str, Sounds] = Memo(
    lambda char: (
        _SOUNDS[char]
        | {(f"今{r.group}", r.tone.value) for r in load_book("xinyun").readings(char)[:1]}
    )
)
"""The old sounds, and apart from them the commonest in Mandarin."""


def rhymes(first: str, second: str) -> bool:
    """By the loosest classical standard, that of 词林正韵."""
    return not _SOUNDS[first].isdisjoint(_SOUNDS[second])


def rhyme_share(lines: Sequence[str]) -> float:
    """How many of the even lines rhyme with one of the two even lines before them."""
    ends = [line[-1] for line in lines[1::2]]
    hits = sum(any(rhymes(end, e) for e in ends[max(0, i - 2) : i]) for i, end in enumerate(ends))
    return hits / max(1, len(ends) - 1)


def ends_sentence(page: Page, piece: Piece) -> bool:
    return _SENTENCE_END.match(page.text, piece.offsets[-1] + 1) is not None


def _echoes(char: str, earlier: str) -> bool:
    """Whether it rhymes with one of them, in the old sounds or in Mandarin."""
    return not all(map(_ANY_SOUNDS[char].isdisjoint, map(_ANY_SOUNDS.__getitem__, earlier)))


def _load_diction(char: str) -> tuple[float, Mapping[str, int]]:
    """The character's log-odds of being verse, and what each next character adds."""
    odds, *groups = read_rows("diction.tsv").get(char, "0").split("\t")
    return float(odds), {c: int(gain) for gain, chars in map(str.split, groups) for c in chars}


_DICTION = Memo(_load_diction)


def diction(row: Row) -> float:
    """Positive for the words of verse, and negative for 的, 曰, 友人 and 此篇."""
    total = 0.0
    for piece in row.pieces:
        text, own = fold(piece.text), 0.0
        for char, following in zip(text, text[1:] + " ", strict=True):
            odds, pairs = _DICTION[char]
            own += _DICTION_WEIGHT * (odds + pairs.get(following, 0))
        # A long clause among others is prose, however many poetic words it has.
        most = 0.0 if len(text) > 9 and len(text) not in (10, 14) and row.pieces[1:] else 0.35
        total += max(-0.8 * len(text), min(own, most * len(text)))
    return total


class Layout(NamedTuple):
    """How alike the rows of a run are set out."""

    style: Style
    usual_gap: int = DIVIDER
    at_usual: int = 0
    cost: float = 0.0
    refund: float = 0.0
    """Given back if the run ends here: a draft's last row often lacks its mark."""

    def then(self, row: Row) -> "Layout":
        unlike = row.style != self.style
        stops = unlike and Style.STOPPED in (row.style, self.style)
        cost = self.cost + (2.5 if stops else unlike) + 7 * (row.gap == DIVIDER)
        usual, count = self.usual_gap, self.at_usual
        if row.gap < usual:
            cost, usual, count = cost + 2 * count, row.gap, 1
        elif row.gap > usual:
            cost += 2
        else:
            count += 1
        return Layout(row.style, usual, count, cost, 2.0 * (stops and self.style is Style.STOPPED))


@dataclass(slots=True)
class EvenRun:
    length: int
    count: int = 0
    meter: float = 0.0
    diction: float = 0.0
    rhyme_words: str = ""
    """The ends of the latest line and of the two latest even lines, the latest line last."""
    unfinished: float = 0.0
    broken: bool = False
    """A stanza has ended since the last even line."""
    stanza_start: int = 0

    def then(self, row: Row, page: Page, words: float, *, new_stanza: bool) -> "EvenRun":
        length, count, meter, ends = self.length, self.count, self.meter, self.rhyme_words
        # A blank row after each couplet is only layout.
        broken = self.broken or (new_stanza and count - self.stanza_start > 2)
        start, unfinished, rhymed = count if new_stanza else self.stanza_start, 0.0, False
        for text, _ in row.pieces:
            if len(text) % length:
                slip = (2.5, 4.0, 5.0)[min(abs(len(text) - length), 3) - 1]
                meter, lasts = meter - slip, text[-1]
                unfinished = slip - 1.5 if len(text) < length else 0.0
            else:
                lasts, unfinished = text[length - 1 :: length], 0.0
                meter += len(lasts) if lasts[1:] else -log(_IN_PROSE[length - 1])
            for last in lasts:
                count += 1
                if count % 2:
                    # After a quatrain and a break, only a new poem's line has its level rhyme.
                    if broken and count % 4 == 1 and ends:
                        shared = _SOUNDS[last] & _SOUNDS[ends[-1]]
                        meter -= 8.0 * any(tone == "平" for _, tone in shared)
                    ends = ends[-2:] + last
                    continue
                rhyme = self._rhyme(last, ends[:-1], ends[-1], broken=broken)
                meter, rhymed = meter + rhyme, rhyme == _RHYME
                ends, broken = ends[:-1] + last, False
        # A rhyme vouches for both its couplets, whatever their words. Prose has no such excuse.
        if rhymed and all(len(piece.text) == length for piece in row.pieces):
            diction = max(self.diction, -2.0 if self.count == 2 else self.diction) + max(
                words, -2.0
            )
        else:
            diction = self.diction + words + min(words + 3, 0.0)
        return EvenRun(length, count, meter, diction, ends, unfinished, broken, start)

    @staticmethod
    def _rhyme(char: str, earlier: str, opening: str, *, broken: bool) -> float:
        """A new rhyme, or an old rhyme word, after a break is the sign of another poem."""
        if not earlier:
            return 1.0 * _echoes(char, opening)
        if not (_SOUNDS[char] and _SOUNDS[earlier[-1]]):
            return 1.0
        if _echoes(char, earlier) and char not in earlier:
            return _RHYME
        return -6.0 if broken else 0.0 if _echoes(char, opening) else -1.5

    @property
    def running(self) -> float:
        return self.meter + max(self.diction, _COLLOQUIAL[self.length])

    def closed(self) -> tuple[float, bool]:
        """The score of a poem that ends here, and whether it has a whole, fixed form."""
        count = _LINE_COUNTS.get(self.count, -5.5 if self.count % 2 else -3.5)
        score = (
            self.running if self.count >= 4 else self.meter + max(self.diction, -2.0 - self.count)
        )
        return score + count + self.unfinished, self.count in (4, 8)


def is_tune_shape(lengths: Sequence[int]) -> bool:
    """Whether clauses of these lengths, not all alike, are exactly those of some tune."""
    ends = list(accumulate(lengths))
    if len(set(lengths)) < 2 or ends[-1] > _LONGEST_TUNE:
        return False
    return not _strays(ends[-1], sum(1 << end for end in ends))


@lru_cache(maxsize=1 << 12)
def _strays(size: int, marks: int) -> int:
    """In how many marks a run differs from the nearest tune of its length."""
    outlines = load_outlines().get(size, ())
    return min([(marks ^ o.marks).bit_count() for o in outlines], default=_LONGEST_TUNE)


@lru_cache(maxsize=1 << 12)
def _miss(size: int, lengths: frozenset[int]) -> int:
    return min([abs(size - length) for length in lengths], default=_LONGEST_TUNE)


@dataclass(slots=True)
class UnevenRun:
    named: frozenset[int]
    """The lengths of the tune that its title names."""
    meter: float = _UNEVEN
    diction: float = 0.0
    size: int = 0
    marks: int = 0
    """A bit for the end of each clause."""
    surprise: float = 0.0
    """What its lengths have cost it, which a tune that has those lengths gives back."""
    last_length: int = 0
    ends: str = ""

    def then(self, row: Row, page: Page, words: float, *, new_stanza: bool) -> "UnevenRun":
        score, size, marks, surprise = self.meter, self.size, self.marks, self.surprise
        last, ends = self.last_length, self.ends
        for piece in row.pieces:
            length, char = len(piece.text), piece.text[-1]
            size += length
            marks |= (size <= _LONGEST_TUNE) << min(size, _LONGEST_TUNE)
            if length <= LONGEST_CLAUSE or len(row.pieces) > 1:
                index = min(length, len(_IN_VERSE)) - 1
                chance = _SAME_LENGTH * (length == last) + (1 - _SAME_LENGTH) * _IN_VERSE[index]
                score += log(chance / _IN_PROSE[index])
                surprise -= log(chance)
            if last and (last > LONGEST_CLAUSE) != (length > LONGEST_CLAUSE):
                score -= 3.0  # Nobody punctuates only part of a poem.
            if ends and _SOUNDS[char]:
                hit, miss = (1.6, -1.0) if ends_sentence(page, piece) else (0.6, -0.25)
                score += hit if _echoes(char, ends) else miss
            last, ends = length, ends[-3:] + char
        return UnevenRun(self.named, score, self.diction + words, size, marks, surprise, last, ends)

    def _score(self, *, is_tune: bool) -> float:
        """A tune may be filled with everyday words, but other uneven verse is known by its own."""
        return self.meter + max(self.diction, 0.1 * self.diction - 2 if is_tune else self.diction)

    @property
    def running(self) -> float:
        return self._score(is_tune=self.size <= (max(self.named) if self.named else 0))

    def closed(self) -> tuple[float, bool]:
        strays = _strays(self.size, self.marks)
        gain = self.surprise - 3.0 * strays - 2.0
        miss = _miss(self.size, self.named)
        gain = max(gain, 0.0) + (_AS_NAMED[miss] if miss < len(_AS_NAMED) else 0.0)
        return self._score(is_tune=miss < len(_AS_NAMED) or strays == 0) + gain, strays == 0
