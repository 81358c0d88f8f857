"""Mending a draft, a line at a time: propose rewordings, rank them, and ask the checker."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from lianzi.mending.aims import Aim, aims_of, aims_under
from lianzi.mending.manuscript import Manuscript
from lianzi.mending.phrasebook import from_tables
from lianzi.mending.proposals import at_large, by_phrase, by_word, from_poet
from lianzi.mending.ranking import Rewording, score, shortlist
from lianzi.mending.slot import slot_of
from lianzi.planning.howlers import coarse_words
from lianzi.poet.poet import Poet
from lianzi.poet.task import Subject
from lianzi.prosody.templates.template import OPEN, Template

_AIMS_TRIED, _ROUNDS = 3, 3
_SURE = 1.5
"""Log odds of a rewording that end the search: the poet need write none."""
_DOUBTFUL = 1.0
"""Below these, an aim's rivals are tried."""
_RIVAL_MARGIN = 0.4
"""By how much a rival's log chance must be higher, since it changes a line that was not blamed."""

Options = Mapping[int, list[Rewording]]
"""For each line that changes, its rewordings, best first."""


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
            drafts = [d for found in self._tries(draft, aim) for d in self._drafts(draft, *found)]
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

    def _tries(self, draft: Manuscript, aim: Aim) -> list[tuple[Template, Options]]:
        """The aim's rewordings and, if one is doubtful, its rivals'. The likeliest come first."""
        known: dict[Hashable, list[Rewording]] = {}
        tries = [(0.0, aim.frame, first := self._towards(draft, aim, known))]
        for rival in aim.rivals:
            spared = (i for i in aim.faults if _demand(aim, i) != _demand(rival, i))
            if first is None or any(first[i][0].score < _DOUBTFUL for i in spared if i in first):
                tries.append((_RIVAL_MARGIN, rival.frame, self._towards(draft, rival, known)))
        costs = [
            (margin - sum(found[0].log_chance for found in options.values()), frame, options)
            for margin, frame, options in tries
            if options is not None
        ]
        return [(frame, options) for _, frame, options in sorted(costs, key=lambda each: each[0])]

    def _towards(
        self, draft: Manuscript, aim: Aim, known: dict[Hashable, list[Rewording]]
    ) -> Options | None:
        """None if a line has no rewording. What rivals ask alike of a line is found only once."""
        best, pending, options = draft.chars, set(aim.faults), {}
        for index in sorted(aim.faults):
            pending.remove(index)
            if aim.frame.split(best)[index] != aim.frame.split(draft.chars)[index]:
                continue  # It is a refrain, and changed with its twin.
            if (demand := _demand(aim, index)) not in known:
                known[demand] = self._rewordings(draft, aim, best, index, pending)
            if not (found := known[demand]):
                return None
            options[index] = found
            best = _with_line(aim.frame, best, index, found[0].text)
            aim = replace(aim, frame=_settled(aim.frame, index, found[0].text[-1]))
        return options

    def _drafts(self, draft: Manuscript, frame: Template, options: Options) -> Iterator[Manuscript]:
        """The best rewording of every faulty line, and then that with a runner-up for one line."""
        best = draft.chars
        for index, found in options.items():
            best = _with_line(frame, best, index, found[0].text)
        yield draft.with_chars(best)
        others = (
            (first.score - other.score, index, other.text)
            for index, (first, *rest) in options.items()
            for other in rest
        )
        for _, index, text in sorted(others)[: 2 * self.count]:
            yield draft.with_chars(_with_line(frame, best, index, text))

    def _rewordings(
        self, draft: Manuscript, aim: Aim, chars: str, index: int, pending: set[int]
    ) -> list[Rewording]:
        """The best that the checker passes, with the lines still to be mended left blank."""
        barred = frozenset([*self.terms.barred, *coarse_words()])
        frame, slot = aim.frame, slot_of(aim, chars, index, self.terms.subject, barred)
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

        def read(attempts: list[list[str]], others: Iterable[str] = ()) -> list[Rewording]:
            fit = [list(filter(is_fit, each)) for each in attempts]
            lines = shortlist(slot, fit, passes, filter(is_fit, others))
            seen.update(lines)
            return score(self.poet, slot, lines, self.cancelled)

        ranked = read([], from_tables(slot))
        if sum(found.score >= _SURE for found in ranked) < self.count:
            attempts = [*by_word(slot), *by_phrase(slot)]
            ranked += read(from_poet(self.poet, slot, attempts, self.cancelled))
        ranked = ranked or read(from_poet(self.poet, slot, at_large(slot), self.cancelled))
        return sorted(ranked, key=lambda rewording: -rewording.score)[: self.count + 1]


def _demand(aim: Aim, index: int) -> Hashable:
    """What an aim asks of a line."""
    line = aim.frame.lines[index]
    return index in aim.faults and (index, line, aim.frame.groups.get(line.rhyme or 0))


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
