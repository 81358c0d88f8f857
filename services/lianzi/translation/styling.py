"""Stage II, span by span, and which part of the draft became each line."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from lianzi.api.translation import TranslatedLine
from lianzi.core.errors import InputError
from lianzi.prosody.script import Script
from lianzi.translation import marks
from lianzi.translation.capitals import capitalise, heads_are_capital
from lianzi.translation.classical import reading
from lianzi.translation.engines.base import Watcher
from lianzi.translation.fitting import Span
from lianzi.translation.local import Models
from lianzi.translation.scripts import simplify, traditionalise
from lianzi.translation.stanzas import SourcePoem
from lianzi.translation.text import WORD, count_words
from lianzi.translation.types import ModelLanguage, Passage, StyledLine


def style(
    poem: SourcePoem,
    spans: Sequence[Span],
    target: ModelLanguage,
    script: Script,
    models: Models,
    watcher: Watcher,
    keeps_words: Callable[[str], bool],
    *,
    is_rough: bool = False,
) -> list[TranslatedLine]:
    """`is_rough` says that the draft is the in-house engine's, whose lines need stricter doubt."""
    lines = [
        TranslatedLine(line.stanza, line.written, line.written, line.written, doubtful=False)
        for line in poem.lines
    ]
    capital_heads = heads_are_capital(line.plain for line in poem.lines if not line.kept)
    refrains: dict[Passage, list[StyledLine]] = {}
    for span in spans:
        watcher.report("styling", span.lines[0] / len(lines))
        if count_words(span.draft) < len(span.lines):
            raise InputError(
                f"draft: has too few words to fill lines {span.lines[0] + 1} to "
                f"{span.lines[-1] + 1}; translate all of them"
            )
        plain = simplify(span.draft, script) if target == "zh" else span.draft
        if len(span.lines) == 1 and poem.lines[first := span.lines[0]].heading:
            lines[first] = replace(lines[first], draft=span.draft, text=span.draft)
            continue
        senses = tuple(_sense(poem, index, target) for index in span.lines)
        passage = Passage(senses, plain, is_rough=is_rough)
        # A refrain is styled once, whatever stop it ends on each time.
        refrain = Passage(tuple(map(_open, passage.lines)), _open(plain))
        if styled := refrains.get(refrain):
            last = _open(styled[-1].text) + plain.removeprefix(_open(plain))
            styled = [*styled[:-1], replace(styled[-1], text=last)]
        else:
            styled = models.style(passage, poem.language, target, watcher.cancelled)
            refrains[refrain] = styled
        texts = [line.text for line in styled]
        drafts = [span.draft[a:b].strip() for a, b in pairwise(_cuts(plain, texts))]
        for index, line, draft in zip(span.lines, styled, drafts, strict=True):
            text = line.text
            if draft and keeps_words(plain):
                text = simplify(draft, script) if target == "zh" else draft
            if target == "zh":
                text = _in_glyphs_of(draft, text, script)
            elif capital_heads and capitalise(poem.lines[index].plain) == poem.lines[index].plain:
                text = capitalise(text)
            lines[index] = replace(lines[index], draft=draft, text=text, doubtful=line.doubtful)
    return lines


def variants_of(
    poem: SourcePoem, index: int, text: str, target: ModelLanguage, models: Models, watcher: Watcher
) -> tuple[str, ...]:
    passage = Passage((_sense(poem, index, target),), text, is_set=True, wants_variants=True)
    return models.style(passage, poem.language, target, watcher.cancelled)[0].variants


def as_written(text: str, before: str, target: ModelLanguage, script: Script) -> str:
    """A new wording of a line, with the glyphs or the opening capital that it had `before`."""
    if target == "zh":
        return _in_glyphs_of(before, text, script)
    return capitalise(text) if capitalise(before) == before else text


def _sense(poem: SourcePoem, index: int, target: ModelLanguage) -> str:
    """A line in the modern words that the style model can look for in the draft."""
    line = poem.lines[index].plain
    if poem.source != "lzh":
        return line
    return reading.translate(line, "zh") if target == "zh" else reading.with_spelt_names(line)


def _open(text: str) -> str:
    return text.rstrip(marks.STOPS + marks.PAUSES)


def _cuts(draft: str, lines: Sequence[str]) -> list[int]:
    """Where in the draft each line starts, and then where the draft ends."""
    words = list(WORD.finditer(draft))
    styled = [WORD.findall(line.casefold()) for line in lines]
    matcher = SequenceMatcher(
        None, [word for line in styled for word in line], [word[0].casefold() for word in words]
    )
    places = [
        start + (index - first) * (end - start) // (last - first)
        for _, first, last, start, end in matcher.get_opcodes()
        for index in range(first, last)
    ]
    cuts = [0]
    for line, before in zip(lines[1:], accumulate(map(len, styled)), strict=False):
        place = places[before] if before < len(places) else len(words)
        start = words[place].start() if place < len(words) else len(draft)
        lead = line[: found.start()] if (found := WORD.search(line)) else line
        cuts.append(max(cuts[-1], start - len(lead) * draft.endswith(lead, 0, start)))
    return [*cuts, len(draft)]


def _in_glyphs_of(draft: str, text: str, script: Script) -> str:
    """The line in the script, with the draft's own glyphs wherever its words were kept."""
    glyphs = list(traditionalise(text) if script == "hant" else text)
    matcher = SequenceMatcher(None, text, simplify(draft, script))
    for ours, theirs, size in matcher.get_matching_blocks():
        glyphs[ours : ours + size] = draft[theirs : theirs + size]
    return "".join(glyphs)
