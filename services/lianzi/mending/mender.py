"""Mending a draft, a line at a time: propose rewordings, rank them, and ask the checker."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from lianzi.mending.aims import Aim, aims_of, aims_under
from lianzi.mending.manuscript import Manuscript
from lianzi.mending.phrasebook import from_tables
from lianzi.mending.proposals import at_large, by_phrase, by_word, from_poet
from lianzi.mending.ranking import Rewording, score, shortlist
from lianzi.mending.slot import Slot
from lianzi.planning.howlers import coarse_words
from lianzi.poet.poet import Poet
from lianzi.poet.task import Subject
from lianzi.prosody.templates.template import OPEN, Template

NEIGHBOURS = 8
"""The poet reads a line among this many, so that the cost grows only as the poem does."""
_AIMS_TRIED, _ROUNDS = 3, 3


@dataclass(frozen=True)
class Terms:
    """What a mend is held to beside the draft's own rules. Text is folded."""

    template: Template | None = None
    """Tones, rhymes and fixed characters. Default: the form that the checker's findings name."""
    locked: frozenset[int] = frozenset()
    """Positions that stay as they are."""
    subject: Subject = field(default_factory=Subject)
    barred: Collection[str] = ()
    """Characters and words that are taken out, and never put in."""


def mend(
    poet: Poet,
    draft: Manuscript,
    terms: Terms | None = None,
    count: int = 1,
    cancelled: Callable[[], bool] = lambda: False,
) -> list[Manuscript]:
    """Up to `count` versions with no error and no new warning, best first: none if there is no way.

    A draft with nothing to mend is its own only version. 古体 that has the shape of a regulated
    form is recast in it, unless the request names 古体. Raises InputError for a fault that
    changing characters cannot mend, such as a line of the wrong length.
    """
    mending = _Mending(poet, draft.held_to_form(), terms or Terms(), count, cancelled)
    versions = mending.versions(mending.draft, _ROUNDS)
    return [draft.with_chars(version.chars) for version in islice(versions, count)]


@dataclass(frozen=True)
class _Mending:
    poet: Poet
    draft: Manuscript
    terms: Terms
    count: int
    cancelled: Callable[[], bool]

    def versions(self, draft: Manuscript, rounds: int) -> Iterator[Manuscript]:
        """From the first aim that gives any. One that leaves an error has another round."""
        for aim in self._aims(draft, is_first=rounds == _ROUNDS)[:_AIMS_TRIED]:
            drafts = list(self._towards(draft, aim))
            sound = [d for d in drafts if not (d.errors or d.warnings - self.draft.warnings)]
            if not sound and rounds > 1 and drafts and drafts[0].errors and aim.faults:
                sound = list(self.versions(drafts[0], rounds - 1))
            if sound:
                yield from sound
                return

    def _aims(self, draft: Manuscript, is_first: bool) -> list[Aim]:
        terms, template = self.terms, self.terms.template
        fixed = {i for i, char in enumerate(template.text if template else "") if char != OPEN}
        locked = terms.locked | fixed
        unwanted = _places_of(terms.barred, draft) - locked
        if not (template and is_first):
            return aims_of(draft, locked, unwanted)
        chars = enumerate(zip(draft.chars, template.text, strict=False))
        text = "".join(own if i in terms.locked else given for i, (own, given) in chars)
        return aims_under(template.with_text(text), draft, unwanted)

    def _towards(self, draft: Manuscript, aim: Aim) -> Iterator[Manuscript]:
        """The best rewording of every faulty line, and then that with a runner-up for one line."""
        frame, best, pending = aim.frame, draft.chars, set(aim.faults)
        others: list[tuple[float, int, str]] = []
        for index in sorted(aim.faults):
            pending.remove(index)
            if frame.split(best)[index] != frame.split(draft.chars)[index]:
                continue  # It is a refrain, and changed with its twin.
            found = self._rewordings(draft, replace(aim, frame=frame), best, index, pending)
            if not found:
                return
            others += [(found[0].score - other.score, index, other.text) for other in found[1:]]
            best = _with_line(frame, best, index, found[0].text)
            frame = _settled(frame, index, found[0].text[-1])
        yield draft.with_chars(best)
        for _, index, text in sorted(others)[: 2 * self.count]:
            yield draft.with_chars(_with_line(frame, best, index, text))

    def _rewordings(
        self, draft: Manuscript, aim: Aim, chars: str, index: int, pending: set[int]
    ) -> list[Rewording]:
        """The best that the checker passes, with the lines still to be mended left blank."""
        frame, slot = aim.frame, self._slot(aim, chars, index)
        texts = enumerate(frame.split(chars))
        rest = "".join(OPEN * len(text) if i in pending else text for i, text in texts)
        without = draft.with_chars(_with_line(frame, rest, index, OPEN * len(slot.old)))
        warnings, seen = self.draft.warnings | without.warnings, {slot.old}

        def is_fit(text: str) -> bool:
            is_new = text not in seen and not any(word in text for word in self.terms.barred)
            return is_new and not (slot.wrong(text) or _is_coarser(text, slot.old))

        @cache
        def passes(text: str) -> bool:
            edited = draft.with_chars(_with_line(frame, rest, index, text))
            return not (edited.errors - without.errors or edited.warnings - warnings)

        listed = list(filter(is_fit, from_tables(slot)))
        ranked: list[Rewording] = []
        for attempts in (by_word, by_phrase, at_large):
            written = from_poet(self.poet, slot, attempts(slot), self.cancelled)
            written = [list(filter(is_fit, each)) for each in written]
            lines = shortlist(slot, listed, written, passes)
            seen.update(lines)
            listed = list(filter(is_fit, listed))
            ranked += score(self.poet, slot, lines, self.cancelled)
            ranked.sort(key=lambda rewording: -rewording.score)
            if ranked and (attempts is not by_word or ranked[0].is_plain):
                break
        return ranked[: self.count + 1]

    def _slot(self, aim: Aim, chars: str, index: int) -> Slot:
        frame = aim.frame
        first = max(min(index - NEIGHBOURS // 2, len(frame.lines) - NEIGHBOURS + 1), 0) & ~1
        near = Template(frame.lines[first : first + NEIGHBOURS], frame.book, frame.groups)
        text = chars[frame.starts[first] :][: len(near.text)]
        barred = frozenset([*self.terms.barred, *coarse_words()])
        return Slot(near, text, index - first, aim.faults[index], self.terms.subject, barred)


def _places_of(words: Collection[str], draft: Manuscript) -> set[int]:
    chars = draft.chars
    return {
        position + i
        for start, stop in zip(draft.starts, draft.starts[1:], strict=False)
        for word in words
        if (position := chars.find(word, start, stop)) >= 0
        for i in range(len(word))
    }


def _is_coarser(text: str, old: str) -> bool:
    return any(word in text and word not in old for word in coarse_words())


def _with_line(frame: Template, chars: str, index: int, text: str) -> str:
    """The poem with a line replaced, and any refrain that it has a part in kept alike."""
    start, stop = frame.starts[index : index + 2]
    new = [*chars[:start], *text, *chars[stop:]]
    for pair in frame.copies.items():
        for ours, theirs in (pair, pair[::-1]):
            if start <= ours < stop and chars[theirs] in (chars[ours], OPEN):
                new[theirs] = new[ours]
    return "".join(new)


def _settled(frame: Template, index: int, last: str) -> Template:
    """A rhyme that had no word yet takes the group of its first."""
    line = frame.lines[index]
    if line.rhyme is None or line.rhyme in frame.groups:
        return frame
    groups = [r.group for r in frame.book.readings(last) if r.tone == line.tones[-1]]
    return replace(frame, groups={**frame.groups, line.rhyme: tuple(groups[:1])})
