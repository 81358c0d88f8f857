"""Choosing the rows that are verse, and where one poem ends and the next begins.

A beam search goes down the rows once. Each row either joins a poem, for what it adds to that
poem's score, or is set aside. The division with the best total wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from lianzi.prosody.text import heading
from lianzi.prosody.text.marks import BLANK, mark_text
from lianzi.prosody.text.rows import ADJACENT, BLANK_ROW, DIVIDER, Page, Row, Style
from lianzi.prosody.text.scanning import EvenRun, Layout, UnevenRun, diction, is_tune_shape

_BEAM = 10
_MARGIN = 25.0
_UNMARKED_EDGE = 3.5
"""For verse that begins or ends with nothing in the layout to show it."""
_UNTITLED = 3.0
_UNTITLED_FRAGMENT = 7.0
"""For two poems with no heading between them, and more for each that has no whole, fixed form."""
_QUOTATION = 8.0
"""For a poem that begins among the notes on another."""
_PROMISED = 4.0
"""For a poem under a row that is marked as a title, or is a tune's name."""
_INTERLINEAR = 3.0
_LABELLED = 12.0
_PLAIN_HEADING = 12
"""A longer row above a ci may be verse that has no marks."""


class _Poem(NamedTuple):
    """A linked list, so that extending a hypothesis copies nothing."""

    rows: "_Rows"
    whole: bool
    earlier: "_Poem | None"


class _Rows(NamedTuple):
    last: int
    earlier: "_Rows | None"


class _Between(NamedTuple):
    """A division of the rows so far, with no poem open."""

    score: float
    poem: _Poem | None = None
    headed: bool = False
    """A heading has come since the last poem."""
    in_notes: bool = False
    titled: bool = False
    """That heading is marked as one."""
    tune_lengths: frozenset[int] = frozenset()


@dataclass(slots=True)
class _Open:
    before: _Between
    score: float
    """All but what the run and the layout add."""
    run: EvenRun | UnevenRun
    layout: Layout
    rows: _Rows
    total: float = 0.0
    """With them, once the row is scored."""


def find_poems(rows: Sequence[Row], page: Page) -> list[list[int]]:
    """The indexes of each poem's rows. A text that scans nowhere is one poem under its heading."""
    if plain := _plain_poem(rows):
        return [plain]
    if couplets := _labelled_couplets(rows):
        return couplets
    unread = _Between(0.0)
    aside: _Between | None = None  # The best that has a poem, and set the last row aside.
    ended: _Between | None = None  # The best whose last poem ends with the last row.
    beam: list[_Open] = []
    edge = 0.0
    dictions = [diction(row) for row in rows]
    for index, row in enumerate(rows):
        words, sign = dictions[index], heading.sign_of(rows, index)
        as_verse = _LABELLED * bool(row.label) - sign.against_verse
        as_verse -= max(words, 0.0) * row.is_heading
        grown = [new for state in beam for new in _grow(state, rows, index, page, words)]
        grown += _begin([unread, aside, ended], rows, index, page, dictions)
        for state in grown:
            state.score += as_verse * (state.rows.last == index)
            state.total = state.score + state.run.running - state.layout.cost
        floor = max([state.total for state in grown]) - _MARGIN
        grown.sort(key=lambda state: state.total + 6 * (state.rows.earlier is None), reverse=True)
        beam = [state for state in grown[:_BEAM] if state.total > floor]
        closing = ended and ended._replace(score=ended.score - edge)
        if before := max(filter(None, (aside, closing)), key=_score, default=None):
            aside = _set_aside(before, row, sign, words)
        unread = _set_aside(unread, row, sign, words)
        ended, edge = _end(beam, rows, index, dictions)
    found = max(filter(None, (aside, ended)), key=_score)
    return _listed(found.poem) if found.score > unread.score else [_all_but_heading(rows)]


def _plain_poem(rows: Sequence[Row]) -> list[int]:
    """The usual text needs no search: a title, a name, and two or four couplets or a whole ci."""
    if len(rows) == 2 and _is_blank_answer(*rows):
        return [0, 1]
    start = next((i for i, row in enumerate(rows[:3]) if row.style is Style.STOPPED), 0)
    head, body = rows[:start], rows[start:]
    is_plain = (
        all(row.style is Style.STOPPED for row in body)
        and not any(row.gap for row in body[1:])
        and (_are_couplets(head, body) or _is_whole_ci(head, body))
        and not any(row.label or heading.is_note(row.text) for row in body)
    )
    return list(range(start, len(rows))) if is_plain else []


def _are_couplets(head: Sequence[Row], body: Sequence[Row]) -> bool:
    lengths = {len(piece.text) for row in body for piece in row.pieces}
    return (
        len(body) in (2, 4)
        and len(lengths) == 1
        and all(map(heading.is_couplet, body))
        and not any({len(piece.text) for piece in row.pieces} == lengths for row in head)
    )


def _is_whole_ci(head: Sequence[Row], body: Sequence[Row]) -> bool:
    """Two paragraphs may be two ci of one stanza, which is for the search to say."""
    return (
        is_tune_shape([len(piece.text) for row in body for piece in row.pieces])
        and not any(_is_paragraph(a) and _is_paragraph(b) for a, b in pairwise(body))
        and all(heading.may_head(row.text) and len(row.text) <= _PLAIN_HEADING for row in head)
    )


def _labelled_couplets(rows: Sequence[Row]) -> list[list[int]]:
    """If the labels 上联 and 下联 mark all the verse, they need no search, whatever its words."""
    couplets = [
        [index, index + 1]
        for index, (upper, lower) in enumerate(pairwise(rows))
        if upper.label in heading.FIRST_HALF and lower.label in heading.SECOND_HALF
    ]
    taken = {index for couplet in couplets for index in couplet}
    others = (row for index, row in enumerate(rows) if index not in taken)
    is_all = all(
        heading.is_note(row.text) or heading.banner_in([row.text]) or _is_short_heading(row)
        for row in others
    )
    return couplets if is_all else []


def _is_short_heading(row: Row) -> bool:
    return not row.label and len(row.pieces) == 1 and len(row.pieces[0].text) < 5


def _is_blank_answer(first: Row, second: Row) -> bool:
    """Whether the second row is only blanks, one for each character of the first."""
    line, blanks = ("".join(piece.text for piece in row.pieces) for row in (first, second))
    return mark_text(blanks) == BLANK * len(line)


def _score(state: _Between) -> float:
    return state.score


def _all_but_heading(rows: Sequence[Row]) -> list[int]:
    kept = [i for i in range(len(rows)) if heading.sign_of(rows, i).against_verse < 2]
    stopped = [n for n, i in enumerate(kept[:3]) if rows[i].style is Style.STOPPED]
    return kept[stopped[0] if stopped else 0 :] or [len(rows) - 1]


def _set_aside(state: _Between, row: Row, sign: heading.Sign, words: float) -> _Between:
    score = state.score - 0.5 + sign.for_heading
    if heading.is_couplet(row) and words > -3:
        score -= 3.0  # A couplet is no title, however the rows under it are punctuated.
    elif sign.may_head:
        score += 0.7 * min(max(words, 0.0), 2.5)  # Titles are in the words of verse too.
    titled = state.titled or (
        sign.against_verse == heading.CERTAIN and not heading.is_closing(row.text)
    )
    lengths = sign.tune_lengths or state.tune_lengths
    in_notes = sign.opens_notes or (state.in_notes and not sign.may_head)
    return _Between(score, state.poem, sign.may_head or state.headed, in_notes, titled, lengths)


def _edge_cost(inside: float, outside: float) -> float:
    """A fall in diction marks the edge of a poem where its layout does not."""
    return max(0.0, _UNMARKED_EDGE + min(outside, 0.0) * (inside > 0))


def _is_paragraph(row: Row) -> bool:
    return len(row.pieces) >= 4


def _opens_couplet(row: Row) -> bool:
    return row.label in heading.FIRST_HALF


def _begin(
    states: Sequence[_Between | None],
    rows: Sequence[Row],
    index: int,
    page: Page,
    dictions: Sequence[float],
) -> Iterator[_Open]:
    row, previous, words = rows[index], rows[index - 1], dictions[index]
    options = []
    for state in filter(None, states):
        cost = 0.0
        if state.poem:
            cost = _QUOTATION * (state.in_notes and row.gap != DIVIDER)
            cost += _LABELLED * bool(heading.SECOND_STANZA.match(row.label))
            headed = state.headed or row.gap == DIVIDER or _opens_couplet(row)
            if not headed:
                cost += _UNTITLED + _UNTITLED_FRAGMENT * (not state.poem.whole)
            state = state._replace(headed=headed)
        if state.poem and state.poem.rows.last + 1 == index:
            parted = (
                row.gap or _opens_couplet(row) or (_is_paragraph(previous) and _is_paragraph(row))
            )
            if not parted:
                continue
        elif index and previous.style == row.style and row.gap == ADJACENT:
            under_tune = bool(state.tune_lengths) and row.style is Style.BARE
            cost += _edge_cost(words, dictions[index - 1]) / (1 + 2 * under_tune)
        if index and previous.text.endswith(("，", ",", "、")) and row.gap == ADJACENT:
            cost += _UNMARKED_EDGE  # The sentence began in the row before.
        stands_out = row.style is not Style.BARE or row.gap != ADJACENT
        promised = state.titled or (bool(state.tune_lengths) and stands_out)
        options.append((state.score - cost + _PROMISED * promised, state))
    score, before = max(options, key=lambda option: option[0])
    runs: list[EvenRun | UnevenRun] = [UnevenRun(before.tune_lengths), EvenRun(5), EvenRun(7)]
    runs += [EvenRun(n) for n in (4, 6) if all(len(piece.text) == n for piece in row.pieces)]
    layout, own = Layout(row.style), _Rows(index, None)
    for run in runs:
        begun = run.then(row, page, words, new_stanza=False)
        yield _Open(before, score, begun, layout, own)


def _grow(
    state: _Open, rows: Sequence[Row], index: int, page: Page, words: float
) -> Iterator[_Open]:
    row, last = rows[index], rows[state.rows.last]
    if _opens_couplet(row) or (last.label in heading.SECOND_HALF and row.gap):
        return
    skipped = state.rows.last + 1 < index
    new_stanza = skipped or row.gap > state.layout.usual_gap or _is_paragraph(last)
    run = state.run.then(row, page, words, new_stanza=new_stanza)
    yield _Open(state.before, state.score, run, state.layout.then(row), _Rows(index, state.rows))
    if (
        not skipped
        and row.gap <= min(state.layout.usual_gap, BLANK_ROW)
        and _is_gloss(row, words, state.run)
    ):
        yield replace(state, score=state.score - _INTERLINEAR)


def _is_gloss(row: Row, words: float, run: EvenRun | UnevenRun) -> bool:
    """A note or a modern rendering between two rows of verse, too unlike it to be a faulty line."""
    prosy = words <= 0 < run.diction and min(len(piece.text) for piece in row.pieces[:2]) > 8
    return prosy or (len(row.pieces) > 1 and heading.is_note(row.text))


def _end(
    beam: Sequence[_Open], rows: Sequence[Row], index: int, dictions: Sequence[float]
) -> tuple[_Between, float]:
    """The best poem to end with this row, and what it costs to set the next row aside after it."""
    following = rows[index + 1] if index + 1 < len(rows) else None
    edge = _edge_cost(dictions[index], dictions[index + 1]) if following else 0.0
    bare = rows[index].style is Style.BARE
    options = []
    for state in beam:
        score, whole = state.run.closed()
        stray = bare and (dictions[index] < 0 or isinstance(state.run, UnevenRun))
        score += state.score - state.layout.cost + state.layout.refund * (not stray)
        score -= _UNTITLED_FRAGMENT * bool(state.before.poem and not (state.before.headed or whole))
        spacing = state.layout.usual_gap if state.rows.earlier else ADJACENT
        runs_on = following is not None and following.gap <= min(spacing, DIVIDER - 1)
        options.append((score, edge * runs_on, whole, state))
    score, cost, whole, state = max(options, key=lambda option: option[0] - option[1])
    return _Between(score, _Poem(state.rows, whole, state.before.poem)), cost


def _listed(poem: _Poem | None) -> list[list[int]]:
    poems = []
    while poem:
        rows: _Rows | None = poem.rows
        indexes = []
        while rows:
            indexes.append(rows.last)
            rows = rows.earlier
        poems.append(indexes[::-1])
        poem = poem.earlier
    return poems[::-1]
