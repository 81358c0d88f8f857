"""The writer's text, and edits to it that leave every other character where it was."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from lianzi.api.polishing import PolishRequest, SuggestRequest, Target
from lianzi.api.rhyme import AnalyzeRequest, ReadingOverride
from lianzi.checking import options_of
from lianzi.core.errors import InputError
from lianzi.engine.layout import MAX_LINE_LENGTH, MAX_LINES
from lianzi.mending.unfinished import with_blanks
from lianzi.poet.rendering import spell
from lianzi.prosody.analyzer import analyze_verse
from lianzi.prosody.books.book import Tone, load_book
from lianzi.prosody.glyphs import fold
from lianzi.prosody.report import Analysis, Finding, LineReport, Severity
from lianzi.prosody.script import script_of
from lianzi.prosody.templates.template import OPEN
from lianzi.prosody.text.marks import BLANK, mark_text
from lianzi.prosody.text.paste import choose, read_poems
from lianzi.prosody.text.verse import Verse

_ENTITY = re.compile(r"&#\w{5,};")
_CLOSING_MARKS = re.compile(r"[，。！？；,.!?;]*")


def clause_lengths(line: str, detail: LineReport) -> list[int]:
    """The model takes each part of a line with 、 in it for a line."""
    return [end - start for start, end in pairwise((0, *detail.pauses, len(line)))]


@dataclass(frozen=True)
class Manuscript:
    """Positions count from 0 through the whole poem, as in a template."""

    request: AnalyzeRequest
    """The text, and the rules that the writer has it checked by."""
    known: Verse | None = None
    """The poem in an edited text. It is not looked for again, so no edit can move its bounds."""
    lines_before: int = 0
    """With `known`: the lines of earlier poems, which the targets count too."""

    @property
    def text(self) -> str:
        return self.request.text

    @cached_property
    def _meant(self) -> tuple[Verse, int]:
        """The poem to polish, and how many lines the targets count before it."""
        if self.known:
            return self.known, self.lines_before
        poems = read_poems(self.text)
        if self.request.poem or len(poems) == 1:
            return choose(poems, self.request.poem).verse, 0
        return _likeliest([Manuscript(self.request, poem.verse) for poem in poems])

    @property
    def verse(self) -> Verse:
        return self._meant[0]

    @cached_property
    def analysis(self) -> Analysis:
        return analyze_verse(self.verse, **options_of(self.request))

    @cached_property
    def _offsets(self) -> tuple[tuple[int, ...], ...]:
        """Where in the text each line's characters are."""
        flat = [offset for line in self.verse.offsets for offset in line]
        return tuple(tuple(flat[a:b]) for a, b in pairwise(self.starts))

    @cached_property
    def chars(self) -> str:
        """Folded, with □ for every kind of blank."""
        typed = "".join(self.analysis.lines)
        marked = zip(fold(typed), mark_text(typed), strict=True)
        return "".join(OPEN if mark == BLANK else char for char, mark in marked)

    @cached_property
    def starts(self) -> tuple[int, ...]:
        return tuple(accumulate(map(len, self.analysis.lines), initial=0))

    @cached_property
    def blanks(self) -> frozenset[int]:
        return frozenset(i for i, char in enumerate(self.chars) if char == OPEN)

    def findings(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.analysis.findings if finding.severity == severity]

    @cached_property
    def errors(self) -> Counter[tuple[str, int]]:
        return Counter((f.rule, f.line) for f in self.findings("error"))

    @cached_property
    def warnings(self) -> Counter[tuple[str, int]]:
        return Counter((f.rule, f.line) for f in self.findings("warning"))

    def is_faulty(self, positions: frozenset[int]) -> bool:
        """Whether these take in all that some error points to."""
        return any(
            self.starts[f.line - 1] + f.position - 1 in positions
            if f.position
            else f.rule != "字数" and positions >= set(range(*self.starts[f.line - 1 : f.line + 1]))
            for f in self.findings("error")
        )

    @cached_property
    def _script(self) -> str:
        return script_of("".join(self.analysis.lines)) or script_of(self.text) or "hans"

    def check_size(self) -> None:
        lines = list(map(clause_lengths, self.analysis.lines, self.analysis.details))
        if (count := sum(map(len, lines))) > MAX_LINES:
            raise InputError(f"The poem has {count} lines: polish at most {MAX_LINES} at a time.")
        for number, clauses in enumerate(lines, 1):
            if max(clauses) > MAX_LINE_LENGTH:
                raise InputError(
                    f"Line {number} runs on for {max(clauses)} characters: break it with "
                    f"punctuation into lines of at most {MAX_LINE_LENGTH}."
                )

    def locate(self, targets: Sequence[Target]) -> frozenset[int]:
        lines = self.analysis.lines
        owners: dict[int, int] = {}
        for number, asked in enumerate(targets, 1):
            target = asked.model_copy(update={"line": asked.line - self._meant[1]})
            if target.line > len(lines):
                raise InputError(f"There is no line {target.line}: the poem has {len(lines)}.")
            size = len(lines[target.line - 1])
            if target.position is None and target.length is not None:
                raise InputError("A target with a length needs a position too.")
            first = target.position or 1
            last = size if target.position is None else first + (target.length or 1) - 1
            if last > size:
                raise InputError(
                    f"The target reaches position {last}, but line {target.line} has {size} "
                    "characters."
                )
            for column in range(first - 1, last):
                if (
                    other := owners.setdefault(self.starts[target.line - 1] + column, number)
                ) != number:
                    raise InputError(
                        f"Targets {other} and {number} overlap at line {target.line}, position "
                        f"{column + 1}: merge them or drop one."
                    )
        return frozenset(owners)

    def facing(self, start: int, stop: int) -> str:
        """The characters opposite these, if they stand in a couplet that should be antithetical."""
        analysis = self.analysis
        length, count = len(analysis.lines[0]), len(analysis.lines)
        if analysis.form == "对联" and len(analysis.lines[1]) == length:
            return analysis.lines[start < length][start % length :][: stop - start]
        index, column = divmod(start, length)
        if analysis.form not in ("五律", "七律", "排律") or not 2 <= index < count - 2:
            return ""
        return analysis.lines[index ^ 1][column : column + stop - start]

    def spelt(self, chars: str, positions: frozenset[int]) -> dict[int, str]:
        """The glyphs, in the writer's script, for these positions of a new folded text."""
        spans = pairwise(self.starts)
        glyphs = "".join(spell(chars[a:b], self._script) for a, b in spans)
        return {position: glyphs[position] for position in sorted(positions)}

    def edited(self, glyphs: Mapping[int, str]) -> "Manuscript":
        offsets = [offset for line in self._offsets for offset in line]
        text, chars = list(self.text), list("".join(self.verse.lines))
        for position, glyph in sorted(glyphs.items(), reverse=True):
            start = offsets[position]
            # An HTML entity is replaced by one as long, so that no offset moves.
            entity = _ENTITY.match(self.text, start)
            source = f"&#{ord(glyph):0{len(entity[0]) - 3}};" if entity else glyph
            text[start : entity.end() if entity else start + 1] = source
            chars[position] = glyph
        cuts = pairwise(accumulate(map(len, self.verse.lines), initial=0))
        verse = replace(self.verse, lines=tuple("".join(chars[a:b]) for a, b in cuts))
        readings = [
            reading
            for reading in self.request.readings
            if self.starts[reading.line - 1] + reading.position - 1 not in glyphs
        ]
        update = {"text": "".join(text), "readings": readings}
        return self._changed(update, verse)

    def with_chars(self, chars: str) -> "Manuscript":
        """With this folded text. A character that only moves in its line keeps its glyph."""
        changed = frozenset(i for i, char in enumerate(chars) if char != self.chars[i])
        glyphs = self.spelt(chars, changed)
        for line, (start, stop) in zip(self.analysis.lines, pairwise(self.starts), strict=True):
            own = dict(zip(self.chars[start:stop], line, strict=True))
            glyphs |= {p: own[chars[p]] for p in changed if start <= p < stop and chars[p] in own}
        return self.edited(glyphs)

    def with_halves_exchanged(self) -> "Manuscript | None":
        """For a 对联 whose only error is that its halves are the wrong way round."""
        if self.analysis.form != "对联" or {rule for rule, _ in self.errors} != {"平仄对立"}:
            return None
        exchanged = self.edited(dict(enumerate("".join(reversed(self.analysis.lines)))))
        return None if exchanged.errors else exchanged

    def held_to_form(self) -> "Manuscript":
        """With its form or tune named in the request, so that no edit can make it another.

        古体 is held to the regulated form whose shape it has, unless it was named 古体.
        """
        analysis = self.analysis
        if analysis.tune:
            return self._changed({"tune": analysis.tune, "shape": analysis.shape}, self.verse)
        # A named form would not let an odd last line rhyme.
        if self.request.form or self.verse.form or len(analysis.lines) % 2:
            return self
        form = analysis.nearest.form if analysis.nearest else analysis.form
        readings = list(self.request.readings)
        if analysis.nearest and self.opens_in_a_level_rhyme():
            readings.append(ReadingOverride(line=2, position=len(analysis.lines[1]), tone="平"))
        return self._changed({"form": form, "readings": readings}, self.verse)

    def opens_in_a_level_rhyme(self) -> bool:
        """Whether lines 1 and 2 rhyme so, though the checker heard line 2 end in an oblique tone
        to match a later line. Not if the writer gave that reading."""
        book, size = load_book(self.analysis.rhyme_book), len(self.analysis.lines[1])
        first, second = (
            {r.group for r in book.readings(self.chars[end - 1]) if r.tone is Tone.LEVEL}
            for end in self.starts[1:3]
        )
        heard = [tones[-1] for tones in self.analysis.tones[:2]]
        is_given = any((r.line, r.position) == (2, size) for r in self.request.readings)
        return heard == [Tone.LEVEL, Tone.OBLIQUE] and bool(first & second) and not is_given

    def _changed(self, update: Mapping[str, object], verse: Verse) -> "Manuscript":
        return Manuscript(self.request.model_copy(update=update), verse, self._meant[1])

    def extended(self, line_count: int | None) -> "Manuscript":
        """A half-written poem with blanks for what it lacks. Anything else keeps its text."""
        if line_count is None and (lyric := with_blanks(self.request, self.verse, self.analysis)):
            return self._changed(*lyric)
        lengths = [len(line) for line in self.analysis.lines]
        length, written = lengths[0], len(lengths)
        is_shi = (
            self.analysis.tune is None and set(lengths[:-1]) <= {length} and lengths[-1] <= length
        )
        if line_count in (None, 2) and (self.analysis.form == "对联" or self._wants_answer()):
            return self._changed({"form": "对联"}, self.verse)
        if line_count is None:
            stops_short = lengths[-1] < length or written % 2 or written == 2
            if not (is_shi and length in (5, 7) and stops_short) or self.blanks:
                return self
            line_count = 4 if written <= 4 else max(8, written + written % 2)
        if not is_shi:
            raise InputError("line_count needs a shi with lines of one length: use □ for blanks.")
        if line_count < written:
            raise InputError(f"line_count is {line_count}, but the poem has {written} lines.")
        text, offsets = self._padded(length, line_count)
        lines = [*self.analysis.lines, *[""] * (line_count - written)]
        verse = replace(
            self.verse,
            lines=tuple(line.ljust(length, OPEN) for line in lines),
            offsets=offsets,
            pauses=((),) * line_count,
            stanzas=(1,) * line_count,
        )
        return self._changed({"text": text}, verse)

    def _wants_answer(self) -> bool:
        """Whether it is a 上联, and as many blanks for its 下联. A rhymed opening is a shi's."""
        half, tones = len(self.chars) // 2, "".join(self.analysis.tones)
        return (
            not (self.request.form or self.verse.form or self.analysis.tune)
            and half in self.starts
            and self.blanks == frozenset(range(half, 2 * half))
            and len(self.chars) == 2 * half
            and tones[half - 1] != "平"
        )

    def _padded(self, length: int, line_count: int) -> tuple[str, tuple[tuple[int, ...], ...]]:
        """The text with the blanks in it, and the offsets of all its lines."""
        offsets = self._offsets
        end = offsets[-1][-1] + 1
        closing = _CLOSING_MARKS.match(self.text, end)
        rest = closing.end() if closing else end
        body = self.text[offsets[0][0] : rest]
        marks = "，。" if len(offsets) == 1 or _CLOSING_MARKS.sub("", body) != body else ("", "")
        joints = [self.text[a[-1] : b[0]] for a, b in pairwise(offsets)]
        newline = "\r\n" if "\r\n" in self.text else "\n"
        text = self.text[:end] + OPEN * (length - len(offsets[-1]))
        padded = [*offsets[:-1], (*offsets[-1], *range(end, len(text)))]
        text += self.text[end:rest] or marks[(len(offsets) - 1) % 2]
        for i in range(len(offsets), line_count):
            like = joints[(i - 1) % 2 :: 2][-1:] or ["\n" if i % 2 == 0 else ""]
            text += newline if "\n" in like[0] or not marks[0] else ""
            padded.append(tuple(range(len(text), len(text) + length)))
            text += OPEN * length + marks[i % 2]
        return text + self.text[rest:], tuple(padded)


def _likeliest(poems: Sequence[Manuscript]) -> tuple[Verse, int]:
    """The poem with the targets, whose lines count on through the text, or else the neediest."""
    request = poems[0].request
    targets = request.targets if isinstance(request, PolishRequest) else []
    targets = [request.target] if isinstance(request, SuggestRequest) else targets
    if not targets:
        return min(poems, key=lambda poem: (not poem.blanks, not poem.errors)).verse, 0
    starts = list(accumulate((len(poem.analysis.lines) for poem in poems), initial=0))
    if (last := max(target.line for target in targets)) > starts[-1]:
        raise InputError(f"There is no line {last}: the poem has {starts[-1]}.")
    index, *others = {bisect_left(starts, target.line) - 1 for target in targets}
    if others:
        raise InputError("The targets lie in different poems: polish one poem at a time.")
    return poems[index].verse, starts[index]
