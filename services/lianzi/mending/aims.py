"""The form that a draft is mended towards, and what stands against it in each line."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, product, starmap

from lianzi.core.errors import InputError
from lianzi.mending.frames import (
    as_rescuer,
    frame_of,
    is_regulated_form,
    misfits,
    rhyme_votes,
    sound_frames,
)
from lianzi.mending.manuscript import Manuscript
from lianzi.prosody.books.book import Tone
from lianzi.prosody.report import Finding
from lianzi.prosody.shi.patterns import EITHER
from lianzi.prosody.shi.rhyme_rules import are_neighbours
from lianzi.prosody.templates.template import OPEN, Line, Template

Columns = frozenset[int]
_RECASTS = ("失对", "失粘", "出韵")
"""With no position, these ask for another pattern: at a joint, or with a level rhyme."""
_RHYMES_TRIED, _RIVALS = 3, 2


@dataclass(frozen=True)
class Aim:
    frame: Template
    """With one group for each rhyme that has a word yet, and with what must stay written in."""
    faults: Mapping[int, tuple[Columns, ...]]
    """For each of its lines that must change, the ways: sets of columns, the smallest first."""
    rivals: tuple["Aim", ...] = ()
    """Other ways to answer the same findings in no more lines, in case they lose less sense."""

    @property
    def size(self) -> int:
        return sum(len(ways[0]) for ways in self.faults.values())


def aims_of(draft: Manuscript, locked: Collection[int], unwanted: Collection[int]) -> list[Aim]:
    """The pattern and rhyme that the findings name, and then the others, the nearest first.

    Those that the `locked` positions rule out are left out. The `unwanted` ones must change.
    """
    found, errors = frame_of(draft), draft.findings("error")
    for error in errors:
        if error.position is None and not (error.rule in _RECASTS and is_regulated_form(draft)):
            raise InputError(
                f"Changing characters cannot mend line {error.line}: {error.message_en} "
                "Write □ for each character that is to be added."
            )
    blamed = frozenset(draft.starts[e.line - 1] + e.position - 1 for e in errors if e.position)
    kept = "".join(char if i in locked else OPEN for i, char in enumerate(draft.chars))
    if not is_regulated_form(draft):
        frame = _tolerant(found, draft.chars, blamed).with_text(kept)
        aim = _Survey(draft, frame, blamed, unwanted).aim(next(_rhymed(frame, draft, blamed)))
        return [aim] if aim else []

    survey = _Survey(draft, found.with_text(kept), blamed, unwanted)
    joints = [error for error in errors if error.position is None]
    others = sound_frames(found, Tone.LEVEL if any(e.rule == "出韵" for e in joints) else None)
    frames = dict.fromkeys(frame.lines for frame in (others if joints else [found, *others]))
    aims = (
        survey.aim(rhymed)
        for lines in frames
        for rhymed in _rhymed(replace(found, lines=lines).with_text(kept), draft, frozenset())
    )
    ranked = sorted(filter(None, aims), key=lambda aim: (*survey.departures(aim, joints), aim.size))
    if not ranked:
        return []
    first, *rest = ranked
    rivals = (*survey.rescues(first), *(aim for aim in rest if _is_rival(aim, first, draft)))
    return [replace(first, rivals=rivals[:_RIVALS]), *rest]


def _is_rival(aim: Aim, first: Aim, draft: Manuscript) -> bool:
    """Whether it only moves the rhyme to the blamed word, or lets a blamed line 1 go unrhymed."""
    start = int(("出韵", 1) in draft.errors and 0 in aim.faults)
    is_same = aim.frame.lines[start:] == first.frame.lines[start:]
    return is_same and len(aim.faults) <= len(first.faults)


def aims_under(template: Template, draft: Manuscript, unwanted: Collection[int]) -> list[Aim]:
    """The ways to give a draft a template's tones, rhymes and fixed characters, nearest first."""
    if len(template.text) != len(draft.chars):
        return []
    survey = _Survey(draft, None, frozenset(), unwanted)
    aims = map(survey.aim, _rhymed(template, draft, frozenset()))
    return sorted(filter(None, aims), key=lambda aim: aim.size)


def is_rhyme(frame: Template, line: Line, char: str) -> bool:
    """Whether a character can end this rhymed line."""
    groups = frame.groups.get(line.rhyme or 0, frame.book.groups)
    return any(r.group in groups and r.tone == line.tones[-1] for r in frame.book.readings(char))


def _is_neighbour(frame: Template, line: Line, char: str) -> bool:
    """Whether a character is of a group that a first line may borrow for this rhyme."""
    own = (r.group for r in frame.book.readings(char) if r.tone == line.tones[-1])
    return any(starmap(are_neighbours, product(own, frame.groups.get(line.rhyme or 0, ()))))


def _tolerant(frame: Template, chars: str, blamed: frozenset[int]) -> Template:
    """With either tone wherever the checker lets a wrong one pass, as it may in a ci."""

    def relaxed(pattern: str, text: str, start: int) -> str:
        passed = {i for i in misfits(text[:-1], pattern, frame.book) if start + i not in blamed}
        return "".join(EITHER if i in passed else tone for i, tone in enumerate(pattern))

    lines = (
        replace(line, patterns=tuple(relaxed(pattern, text, start) for pattern in line.patterns))
        for line, text, start in zip(frame.lines, frame.split(chars), frame.starts, strict=False)
    )
    return replace(frame, lines=tuple(lines))


def _rhymed(frame: Template, draft: Manuscript, blamed: frozenset[int]) -> Iterator[Template]:
    """The frame with each likely group for its first rhyme, and the likeliest for the rest."""
    voters = "".join(OPEN if i in blamed else char for i, char in enumerate(draft.chars))
    choices = {}
    for rhyme in sorted({line.rhyme for line in frame.lines if line.rhyme is not None}):
        votes = rhyme_votes(frame, voters, rhyme)
        if draft.analysis.rhyme and draft.analysis.rhyme in votes:
            votes[draft.analysis.rhyme] += 1
        voted = [group for group, _ in votes.most_common()]
        given = frame.groups.get(rhyme, ())
        if groups := [group for group in voted if not given or group in given] or list(given):
            choices[rhyme] = groups
    best = {rhyme: (groups[0],) for rhyme, groups in choices.items()}
    yield replace(frame, groups=best)
    for group in choices.get(1, [])[1:_RHYMES_TRIED]:
        yield replace(frame, groups=best | {1: (group,)})


@dataclass(frozen=True)
class _Survey:
    """Holds one draft to one frame after another."""

    draft: Manuscript
    found: Template | None
    """The checker's frame. Where another is the same, only what the checker blames is a fault."""
    blamed: frozenset[int]
    unwanted: Collection[int]

    def aim(self, frame: Template) -> Aim | None:
        """None if the frame's fixed characters stand against it."""
        forced = {*self.unwanted, *self._off_rhyme(frame)}
        faults = {}
        for i, (start, stop) in enumerate(pairwise(frame.starts)):
            line, text = frame.lines[i], self.draft.chars[start:stop]
            unlike = {c for c, char in enumerate(line.text) if char not in (OPEN, text[c])}
            must = frozenset(unlike | {p - start for p in forced if start <= p < stop})
            blamed = frozenset(p - start for p in self.blamed if start <= p < stop)
            is_found = self._is_found(frame, i)
            if is_found and not (must or blamed):
                continue
            ways = {must | wrong for wrong in self._wrong_tones(frame, i, as_heard=is_found)}
            if line.rhyme is not None and (line.text[-1] != OPEN or not self._is_named(frame)):
                blamed -= {len(text) - 1}  # The rhyme is to come to this word.
            if frozenset() in ways and not (is_found and blamed):
                continue
            free = {c for c, char in enumerate(line.text) if char == OPEN} | unlike
            possible = [way for way in {way or blamed for way in ways} if way <= free]
            if not possible:
                return None
            faults[i] = tuple(sorted(possible, key=lambda way: (len(way), sorted(way))))
        return Aim(frame, faults)

    def rescues(self, aim: Aim) -> Iterator[Aim]:
        """For each line whose only fault is a 大拗, the aim that has the next line rescue it."""
        for index, ways in aim.faults.items():
            lines = list(aim.frame.lines)
            is_alone = ways[0] == {len(lines[index].text) - 2} and index + 1 < len(lines)
            if is_alone and index % 2 == 0 and ("大拗", index + 1) in self.draft.errors:
                bent = lines[index].patterns[0][:-3] + EITHER + Tone.OBLIQUE * 2
                lines[index] = replace(lines[index], patterns=(bent,))
                lines[index + 1] = as_rescuer(lines[index + 1])
                if rescued := self.aim(replace(aim.frame, lines=tuple(lines))):
                    yield rescued

    def departures(self, aim: Aim, joints: list[Finding]) -> tuple[bool, bool]:
        """Whether an aim's pattern, and its rhyme, are others than the findings name.

        One broken joint names a pattern: its line is to be recast. Several name none.
        """
        assert self.found
        other_rhyme = not self._is_named(aim.frame)
        if not joints:
            return aim.frame.lines != self.found.lines, other_rhyme
        ours, theirs = (frame.lines[joints[0].line - 1] for frame in (aim.frame, self.found))
        return len(joints) == 1 and joints[0].rule != "出韵" and ours.tones[1] == theirs.tones[
            1
        ], other_rhyme

    def _is_named(self, frame: Template) -> bool:
        """Whether the frame's rhyme is the checker's."""
        is_same = frame.groups.get(1) == (self.draft.analysis.rhyme,)
        return self.found is not None and (is_same or not is_regulated_form(self.draft))

    def _is_found(self, frame: Template, index: int) -> bool:
        """By couplets, since a line that the checker passes may be a 拗 that the other rescues."""
        couplet = slice(index & ~1, (index | 1) + 1)
        return self.found is not None and frame.lines[couplet] == self.found.lines[couplet]

    def _wrong_tones(self, frame: Template, index: int, as_heard: bool) -> Iterator[Columns]:
        """For each pattern. A polyphone has the tone that the checker heard, or else either."""
        span = slice(*frame.starts[index : index + 2])
        text, heard = self.draft.chars[span], "".join(self.draft.analysis.tones)[span]
        for pattern in frame.lines[index].patterns:
            misheard = (c for c, t in enumerate(heard) if t in list(Tone) and pattern[c] != t)
            extra = {c for c in misheard if as_heard and pattern[c] != EITHER}
            yield misfits(text, pattern, frame.book) | extra

    def _off_rhyme(self, frame: Template) -> Iterator[int]:
        """The rhyme words that are outside their group, or that come again."""
        draft, seen = self.draft, set()
        is_named = self._is_named(frame)
        may_borrow = self.found is not None and not is_named
        repeats = self.found is None or any(rule == "重韵" for rule, _ in draft.errors)
        # Of two that are alike, one that is fixed stays.
        for position, line in sorted(frame.rhyme_positions(), key=lambda p: p[1].text[-1] == OPEN):
            char, index = draft.chars[position], frame.places[position][0]
            is_passed = is_named and self._is_found(frame, index) and position not in self.blamed
            is_borrowed = index == 0 and may_borrow and _is_neighbour(frame, line, char)
            is_off = not (is_passed or is_borrowed or is_rhyme(frame, line, char))
            is_again = repeats and char in seen and position not in frame.copies
            if frame.book.readings(char) and (is_off or is_again):
                yield position
            seen.add(char)
