"""What follows the setting of the draft in lines: verse, rhyme, and the poem's other versions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lianzi.api.translation import TranslatedLine, TranslateRequest
from lianzi.chat.client import Session, report_fallback
from lianzi.chat.endpoint import ChatFailure
from lianzi.core.errors import InputError
from lianzi.prosody.script import Script
from lianzi.translation.engines.base import Watcher
from lianzi.translation.engines.online import Direction
from lianzi.translation.fitting import Span
from lianzi.translation.local import Models
from lianzi.translation.portuguese import in_variety
from lianzi.translation.rhyming.scheme import Scheme, Version
from lianzi.translation.scripts import simplify
from lianzi.translation.stanzas import MOST_LINES, SourcePoem, lay_out
from lianzi.translation.styling import as_written, variants_of
from lianzi.translation.types import DOUBTFUL_BELOW, Passage
from lianzi.translation.verse import Verse, Versifier


def numbers(places: Iterable[int]) -> str:
    return ", ".join(str(place + 1) for place in sorted(places))


def check_line(request: TranslateRequest, verse: Sequence[int]) -> None:
    if request.line is not None and request.line - 1 not in verse:
        raise InputError(f"line: the poem has no line of verse numbered {request.line}")


@dataclass
class Versions:
    """Works on the lines of verse alone, with Chinese in the simplified script."""

    request: TranslateRequest
    poem: SourcePoem
    styled: Sequence[TranslatedLine]
    spans: Sequence[Span]
    scheme: Scheme
    terms: frozenset[str]
    direction: Direction
    script: Script
    models: Models
    watcher: Watcher
    notes: list[str]
    _found: dict[int, list[str]] = field(default_factory=dict)

    def write(self, chat: Session | None) -> tuple[list[TranslatedLine], list[str]]:
        """The poem's lines, and the text of each other version. Adds to `notes`."""
        version: Version = self._set
        others: list[Version] = []
        doubts: set[int] = set()
        if chat and len(version) > MOST_LINES:
            chat = None
            self.notes.append(f"A chat model makes verse of at most {MOST_LINES} lines at once.")
        versifier = self._versifier(chat) if chat and version else None
        if versifier and self.request.style != "plain":
            try:
                version, doubts = self._from_chat(versifier)
            except ChatFailure as failure:
                versifier = None
                self.notes += [report_fallback(failure), "The draft was only set in lines."]
        if not versifier and self.request.style != "plain":
            version = self._rhymed()
        if self._wanted and versifier:
            try:
                self._ask_for_others(versifier, version, others)
            except ChatFailure as failure:
                self.notes.append(report_fallback(failure))
        if self._wanted and not others:
            others = self._reworded(version)
        lines = self._lines(version)
        texts = dict.fromkeys(map(_text, [lines, *map(self._lines, others)]))
        self._remark(version, len(texts))
        lines = [replace(x, doubtful=x.doubtful or n in doubts) for n, x in enumerate(lines)]
        return lines, list(texts)[1:]

    @property
    def _wanted(self) -> int:
        return (self.request.count or 1) - 1

    @cached_property
    def _set(self) -> dict[int, str]:
        return {place: self._simple(self.styled[place].text) for place in self.scheme.source_ends}

    def _simple(self, text: str) -> str:
        return simplify(text, self.script) if self.direction.target == "zh" else text

    def _terms_in(self, text: str) -> list[str]:
        return sorted(x for x in map(self._simple, self.terms) if x.lower() in text.lower())

    def _lines(self, version: Version) -> list[TranslatedLine]:
        lines = list(self.styled)
        for place, text in version.items():
            if text != self._set[place]:
                line = lines[place]
                text = as_written(text, line.text, self.direction.target, self.script)
                lines[place] = replace(line, text=text)
        return lines

    def _remark(self, version: Version, count: int) -> None:
        if misses := self.scheme.misses(version):
            self.notes.append(f"The rhyme was not met in line {numbers(misses)}.")
        elif self.request.rhyme and not self.scheme.groups:
            self.notes.append("No two lines were found that should rhyme.")
        if count <= self._wanted:
            self.notes.append(f"Versions found: {count} of {self._wanted + 1}.")

    def _versifier(self, chat: Session) -> Versifier:
        target = self.direction.target

        def measure(drafts: Sequence[str], texts: Sequence[str]) -> list[float]:
            passage = Passage(tuple(drafts), "\n".join(texts), is_set=True)
            judged = self.models.style(passage, target, target, self.watcher.cancelled)
            return [line.kept for line in judged]

        return Versifier(
            chat,
            self.direction,
            " / ".join(line.written for line in self.poem.lines[: min(self._set)]),
            {place: self.styled[place] for place in self._set},
            self._set,
            {place: self._terms_in(text) for place, text in self._set.items()},
            self.scheme,
            measure,
        )

    def _from_chat(self, versifier: Versifier) -> tuple[Version, set[int]]:
        self.watcher.report("styling", 0)
        verse = versifier.write()
        version, spoilt = self._unspoilt(verse)
        if spoilt:
            self.notes.append(
                "The chat model's verse strayed from the draft, which stands in line "
                f"{numbers(spoilt)}."
            )
        return version, {x for x, kept in verse.kept.items() if kept < DOUBTFUL_BELOW} - spoilt

    def _unspoilt(self, verse: Verse) -> tuple[Version, set[int]]:
        """Words move between a sentence's lines, so the draft stands for the whole of one that has
        a faulty line. Also gives the places where it does."""
        faulty = (x.lines for x in self.spans if not verse.faults.keys().isdisjoint(x.lines))
        spoilt = {place for lines in faulty for place in lines if place in self._set}
        return verse.lines | {place: self._set[place] for place in spoilt}, spoilt

    def _ask_for_others(self, versifier: Versifier, first: Version, others: list[Version]) -> None:
        """Those that came before a failure stay in `others`."""
        if self.request.line:
            place = self.request.line - 1
            texts = versifier.rewrite(first, place, self._wanted)
            others += self._with_line(first, place, texts)
            return
        for number in range(self._wanted):
            self.watcher.report("styling", number / self._wanted)
            others.append(self._unspoilt(versifier.write([first, *others]))[0])

    def _with_line(self, version: Version, place: int, texts: Iterable[str]) -> list[Version]:
        """Those that rhyme best come first."""
        others: list[Version] = [{**version, place: x} for x in texts if x != version[place]]
        return sorted(others, key=lambda other: len(self.scheme.misses(other)))[: self._wanted]

    def _wordings(self, place: int) -> list[str]:
        """A line as it was set, and then its variants."""
        if place not in self._found:
            self.watcher.report("styling", place / len(self.styled))
            text, target = self._set[place], self.direction.target
            variants = variants_of(self.poem, place, text, target, self.models, self.watcher)
            local = (in_variety(x, self.direction.variety) for x in variants)
            kept = (x for x in local if self._terms_in(x) == self._terms_in(text))
            self._found[place] = list(dict.fromkeys([text, *kept]))
        return self._found[place]

    def _rhymed(self) -> Version:
        misses = self.scheme.misses(self._set)
        unmet = {x for group in self.scheme.groups if misses.keys() & group for x in group}
        return self.scheme.best_of(
            {x: self._wordings(x) if x in unmet else [text] for x, text in self._set.items()}
        )

    def _reworded(self, version: Version) -> list[Version]:
        """The nth version has each line's nth wording, of those that spoil no rhyme."""
        if self.request.line:
            place = self.request.line - 1
            return self._with_line(version, place, self._wordings(place))
        misses = self.scheme.misses(version)
        rhymed = {x for g in self.scheme.groups if len(set(g) - misses.keys()) > 1 for x in g}
        rhymed -= misses.keys()
        spare = {
            place: [
                other
                for other in self._wordings(place)
                if other != text
                and (place not in rhymed or self.scheme.rhyme((place, text), (place, other)))
            ]
            for place, text in version.items()
        }
        return [
            {place: [*spare[place][n:], text][0] for place, text in version.items()}
            for n in range(self._wanted)
        ]


def _text(lines: Iterable[TranslatedLine]) -> str:
    return lay_out((line.stanza, line.text) for line in lines)
