"""Stage I: every sentence through an engine, and again in pieces where something was lost."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from lianzi.api.translation import Variety
from lianzi.core.errors import Unavailable
from lianzi.translation import marks
from lianzi.translation.capitals import Capitals, capitalise
from lianzi.translation.classical.glossary import glossary
from lianzi.translation.engines.base import Engine, Watcher
from lianzi.translation.engines.glossed import read_into
from lianzi.translation.headings import romanise
from lianzi.translation.portuguese import InVariety
from lianzi.translation.repair import Fault, find_fault, tidy
from lianzi.translation.sentences import Unit, cut_at, flatten
from lianzi.translation.stanzas import SourcePoem, lay_out
from lianzi.translation.terms import Terms, WithTerms
from lianzi.translation.text import count_han, count_words, join
from lianzi.translation.types import ModelLanguage

_CLOSED = r"[”」』》»）)\]】]|(?<=\S)\"(?!\w)"
_AT_MARKS = re.compile(
    rf"(?:{_CLOSED}|[—–―]|--| - )+[,.;:，。；：]?|(?=[“「『《«（(\[【]|(?<!\S)\"\w)"
)
_AT_CLAUSES = re.compile(rf"{_AT_MARKS.pattern}|[,:，：](?!\d|{_CLOSED})")
_SECOND_THOUGHTS = 200
"""At most this many words are translated twice, so that a poem's time is bounded."""


@dataclass(frozen=True)
class Draft:
    text: str
    """A row for each unit."""
    doubtful: frozenset[int] = frozenset()
    """Places of the lines in whose sentences the engine lost something."""
    untranslated: frozenset[int] = frozenset()
    """Places of those for which it gave nothing, and whose own words stand in."""


class _Rendering(NamedTuple):
    text: str
    fault: Fault


def write_draft(
    poem: SourcePoem,
    units: Sequence[Unit],
    engine: Engine,
    target: ModelLanguage,
    terms: Terms,
    watcher: Watcher,
    variety: Variety | None = None,
) -> Draft:
    """`variety` is for an engine that cannot be told which Portuguese to write."""
    fixed = _headings(poem, engine, target, terms)
    engine = InVariety(engine, variety) if variety else engine
    engine = WithTerms(engine, terms, target) if terms.used else engine
    drafter = _Drafter(engine, poem.language, target, watcher)
    asked = [unit for unit in units if unit.lines[0] not in fixed]
    rendered = drafter.render_with_care(s for unit in asked for s in unit.sentences)
    rows: list[tuple[int, str]] = []
    faults: dict[int, Fault] = {}
    for unit in units:
        first = poem.lines[unit.lines[0]]
        if unit.lines[0] in fixed:
            rows.append((first.stanza, fixed[unit.lines[0]]))
            continue
        parts = [rendered[sentence] for sentence in unit.sentences]
        if parts and not _fills(drafter.run_together(parts), len(unit.lines)):
            lines = [poem.lines[index].plain for index in unit.lines]
            parts = drafter.render(lines)
        rows.append((first.stanza, drafter.run_together(parts) if parts else first.written))
        faults |= dict.fromkeys(unit.lines, max((p.fault for p in parts), default=Fault.NONE))
    return Draft(
        lay_out(rows),
        frozenset(index for index, fault in faults.items() if fault >= Fault.MEANING),
        frozenset(index for index, fault in faults.items() if fault is Fault.EMPTY),
    )


def _headings(
    poem: SourcePoem, engine: Engine, target: ModelLanguage, terms: Terms
) -> dict[int, str]:
    """By place, the classical titles and names that are not left to the engine. Only a chat model
    can read a title that is more than one word."""
    if not read_into(engine):
        return {}
    rows = {index: line.plain for index, line in enumerate(poem.lines) if line.heading}
    if target == "zh":
        return {index: terms.replace(row) for index, row in rows.items()}
    return {
        index: terms.restore(romanise(terms.hide(row), poem.authors))
        for index, row in rows.items()
        if row in poem.authors or marks.unwrap(row).core not in glossary()
    }


class _Drafter:
    def __init__(
        self, engine: Engine, source: ModelLanguage, target: ModelLanguage, watcher: Watcher
    ) -> None:
        self._engine = engine
        self._source: ModelLanguage = source
        self._target: ModelLanguage = target
        self._watcher = watcher
        self._capitals = Capitals((), target)
        self._replies: dict[str, str] = {}
        """By `_key`, so that a refrain is translated once, however it is punctuated."""

    def render_with_care(self, sentences: Iterable[str]) -> dict[str, _Rendering]:
        distinct = list(dict.fromkeys(sentences))
        rendered = dict(zip(distinct, self.render(distinct), strict=True))
        pieces: dict[str, list[str]] = {}
        budget = _SECOND_THOUGHTS
        for sentence in sorted(distinct, key=lambda sentence: -rendered[sentence].fault):
            split = _split(sentence, rendered[sentence].fault)
            if len(split) > 1 and (budget := budget - count_words(sentence)) >= 0:
                pieces[sentence] = split
        with suppress(Unavailable):  # What the engine gave at first is still worth having.
            self._ask([piece for split in pieces.values() for piece in split])
            for sentence, split in pieces.items():
                parts = self.render(split)
                text = self.run_together(parts)
                fault = max(find_fault(text, sentence, self._target), *(p.fault for p in parts))
                if fault < rendered[sentence].fault:
                    rendered[sentence] = _Rendering(text, fault)
        return rendered

    def render(self, sentences: Sequence[str]) -> list[_Rendering]:
        self._ask(sentences)
        return [self._rendering(flatten(sentence, self._source)) for sentence in sentences]

    def run_together(self, parts: Sequence[_Rendering]) -> str:
        texts = [parts[0].text]
        for part in parts[1:]:
            starts_anew = marks.ending(texts[-1]) in tuple(".!?…")
            texts.append(part.text if starts_anew else self._capitals.lower_head(part.text))
        return join(texts, self._target)

    def _ask(self, sentences: Iterable[str]) -> None:
        questions: dict[str, str] = {}
        for sentence in sentences:
            wrapped = marks.unwrap(flatten(sentence, self._source))
            if _key(wrapped) not in self._replies:
                questions.setdefault(_key(wrapped), self._question(wrapped))
        if questions:
            replies = self._engine.translate(list(questions.values()), self._watcher)
            for (key, question), reply in zip(questions.items(), replies, strict=True):
                self._replies[key] = tidy(reply, question, self._target)

    def _question(self, wrapped: marks.Wrapped) -> str:
        """A whole sentence, as engines were trained on."""
        stop = "" if marks.ending(wrapped.core) else _mood(wrapped)
        return marks.wrap("", capitalise(wrapped.core), stop, self._source)

    def _rendering(self, sentence: str) -> _Rendering:
        wrapped = marks.unwrap(sentence)
        core = _core(self._replies[_key(wrapped)], wrapped.core)
        fault = find_fault(core, wrapped.core, self._target)
        if fault is Fault.EMPTY:
            return _Rendering(sentence, fault)
        core = self._capitals.lower_head(core) if wrapped.core[:1].islower() else capitalise(core)
        return _Rendering(marks.wrap(wrapped.lead, core, wrapped.tail, self._target), fault)


def _fills(draft: str, lines: int) -> bool:
    """A line can start only after a space, or at a Chinese character."""
    return min(count_words(draft), max(len(draft.split()), count_han(draft))) >= lines


def _mood(wrapped: marks.Wrapped) -> str:
    return next((mark for mark in "?!" if mark in marks.latin(wrapped.tail)), ".")


def _key(wrapped: marks.Wrapped) -> str:
    return wrapped.core.casefold() + "?" * (_mood(wrapped) == "?")


def _core(reply: str, asked: str) -> str:
    """The reply without the marks that it has of its own around it."""
    wrapped = marks.unwrap(reply)
    if marks.QUOTES.search(asked) or marks.BRACKETS.search(asked):
        return reply.rstrip(f"{marks.STOPS}{marks.PAUSES} ")
    return wrapped.core


def _split(sentence: str, fault: Fault) -> list[str]:
    if fault is Fault.NONE:
        return [sentence]
    pattern = _AT_MARKS if fault is Fault.MARKS else _AT_CLAUSES
    pieces = cut_at(sentence, [cut.end() for cut in pattern.finditer(sentence)])
    return pieces if len(pieces) > 1 or fault is Fault.MARKS else sentence.split("\n")
