"""Poem → sentences → draft → lines."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from lianzi.api.translation import EngineName, TranslateRequest, Translation
from lianzi.chat.client import report_fallback
from lianzi.chat.endpoint import ChatFailure
from lianzi.core.errors import InputError
from lianzi.core.settings import Settings
from lianzi.prosody.script import Script, script_of
from lianzi.translation.brief import write_brief
from lianzi.translation.classical.gloss import with_gloss
from lianzi.translation.detection import NAMES, is_classical, model_language
from lianzi.translation.doubt import beyond_the_engine, warning
from lianzi.translation.drafting import Draft, write_draft
from lianzi.translation.engines.base import UNWATCHED, Engine, Task, Watcher
from lianzi.translation.engines.glossed import Classical
from lianzi.translation.engines.online import Direction
from lianzi.translation.engines.selection import Engines
from lianzi.translation.fitting import check_draft, fit, in_lines_of
from lianzi.translation.local import Models
from lianzi.translation.rhyming.scheme import read_letters, read_scheme
from lianzi.translation.scripts import in_script, simplify
from lianzi.translation.sentences import Unit, split_sentences, verse_lines
from lianzi.translation.stanzas import (
    MOST_WORDS,
    SourcePoem,
    check_size,
    lay_out,
    part_couplets,
    read_poem,
)
from lianzi.translation.styling import style
from lianzi.translation.terms import Terms
from lianzi.translation.text import count_words, read_rows
from lianzi.translation.versions import Versions, check_line, numbers

log = logging.getLogger(__name__)

_VARIETY_IN_PART = (
    "This engine cannot be told which Portuguese to write. Common words and spellings were "
    "changed, but pronouns and grammar may be of either kind."
)


class Translator:
    """If requests are `timed`, their size is limited, and so is their wait for a download."""

    def __init__(self, settings: Settings, models: Models, *, timed: bool = False) -> None:
        self._models = models
        self._timed = timed
        patience = settings.deadline_seconds / 4 if timed else math.inf
        self._engines = Engines(settings, models, patience)
        # The address for translating alone is an engine's, and no engine sees a user's own draft.
        self._shares_drafts = not settings.translation_url
        self._falls_back = settings.translation_engine == "auto"

    def translate(
        self,
        request: TranslateRequest,
        cancelled: Callable[[], bool] = UNWATCHED.cancelled,
        progress: Callable[[Task, float], None] = UNWATCHED.progress,
    ) -> Translation:
        watcher = Watcher(cancelled, progress)
        poem = read_poem(request.text, request.target, request.source)
        if self._timed:
            check_size(poem)
        _check_direction(poem, request)
        own = request.draft if read_rows(request.draft or "") else None
        poem = in_lines_of(own, poem) if own else _in_lines_to_rhyme(poem, request)
        units = split_sentences(poem)
        target = model_language(request.target)
        terms = Terms(request.glossary, poem)
        direction = Direction(poem.source, target, request.variety)
        verse = _verse(poem, request)
        check_line(request, verse)
        scheme = read_scheme(request.rhyme, poem, verse, target)
        chat = self._engines.chat
        # A server's deadline leaves no time for each stage to have the endpoint's whole timeout.
        session = chat.session(cancelled) if chat and self._timed else None
        name: EngineName
        model, notes, judges_itself = None, list[str](), False
        if own:
            check_draft(own, poem, target)
            name, draft = "user", Draft(own)
        elif (poem.source, request.target) == ("zh", "lzh"):
            name, draft = "none", Draft(lay_out((line.stanza, line.written) for line in poem.lines))
        else:
            engine, draft = self._write_draft(poem, units, direction, terms, notes, watcher)
            name, model, judges_itself = engine.name, engine.model, isinstance(engine, Classical)
            draft = replace(draft, doubtful=draft.doubtful | beyond_the_engine(poem, engine))

        # From here on an engine's draft is treated as the user's is, so it can be sent back.
        script = request.script or script_of(own or "") or poem.script or "hans"
        text = draft.text
        if target == "zh":
            text = in_script(text, script, classical=is_classical(text))
        paragraphs = read_rows(text)
        spans = fit(paragraphs, poem, units, target)
        keeps_words = _keeps_words(request, terms, script)
        is_rough = name == "in-house" and poem.source != "lzh"
        lines = style(
            poem, spans, target, script, self._models, watcher, keeps_words, is_rough=is_rough
        )
        if judges_itself:  # Stage II could only compare one of our readings with another.
            lines = [replace(line, doubtful=False) for line in lines]
        if draft.untranslated:
            places = numbers(draft.untranslated)
            notes.append(
                f"The engine gave nothing for words that stand as they were: line {places}."
            )
        alternatives: list[str] = []
        if request.target != "lzh":
            may_ask = name == "online" or (name == "user" and self._shares_drafts)
            session = session or chat.session(cancelled) if chat and may_ask else None
            versions = Versions(
                request,
                poem,
                lines,
                spans,
                scheme,
                terms.used,
                direction,
                script,
                self._models,
                watcher,
                notes,
            )
            lines, alternatives = versions.write(session)
        translation = Translation(
            text=lay_out((line.stanza, line.text) for line in lines),
            draft="\n\n".join(map("\n".join, paragraphs)),
            source=poem.source,
            target=request.target,
            engine=name,
            model=model,
            notes=tuple(notes),
            alternatives=tuple(alternatives),
            lines=tuple(
                replace(line, doubtful=line.doubtful or index in draft.doubtful)
                for index, line in enumerate(lines)
            ),
        )
        if request.gloss:
            translation = with_gloss(translation, poem, script, watcher)
        if request.target != "lzh":
            return replace(
                translation, notes=(*warning(poem, translation.lines, name), *translation.notes)
            )
        return replace(
            translation,
            text="",
            lines=tuple(replace(line, text="") for line in translation.lines),
            adaptation=True,
            brief=write_brief(request, poem, translation.draft, script),
        )

    def _write_draft(
        self,
        poem: SourcePoem,
        units: Sequence[Unit],
        direction: Direction,
        terms: Terms,
        notes: list[str],
        watcher: Watcher,
    ) -> tuple[Engine, Draft]:
        def write(engine: Engine, *, is_told: bool) -> tuple[Engine, Draft]:
            variety = None if is_told else direction.variety
            draft = write_draft(poem, units, engine, target, terms, watcher, variety)
            if variety:
                notes.append(_VARIETY_IN_PART)
            return engine, draft

        target = direction.target
        if engine := self._engines.online(direction, _context(poem)):
            try:
                return write(engine, is_told=bool(self._engines.chat))
            except ChatFailure as failure:
                if not self._falls_back:
                    log.warning("%s", failure)
                    raise
                notes.append(report_fallback(failure))
        engine, remarks = self._engines.local(poem.source, target, watcher)
        notes += remarks
        return write(engine, is_told=False)


def _context(poem: SourcePoem) -> str:
    """The whole poem, or of one that is longer than a server takes, its title and opening."""
    lines = [line for line in poem.lines if not line.kept]
    totals = accumulate(count_words(line.plain) for line in lines)
    shown = (line for line, total in zip(lines, totals, strict=True) if total <= MOST_WORDS)
    return lay_out((line.stanza, line.plain) for line in shown)


def _verse(poem: SourcePoem, request: TranslateRequest) -> list[int]:
    """A scheme with a letter for every line says that what looked like a title is verse."""
    places = [place for place, line in enumerate(poem.lines) if not (line.kept or line.heading)]
    return places if len(read_letters(request.rhyme) or "") == len(places) else verse_lines(poem)


def _in_lines_to_rhyme(poem: SourcePoem, request: TranslateRequest) -> SourcePoem:
    """AABA over a quatrain that was typed a couplet to a row is meant for its four lines."""
    letters = read_letters(request.rhyme)
    is_short = poem.classical and letters and len(verse_lines(poem)) % len(letters)
    return part_couplets(poem) if is_short else poem


def _keeps_words(request: TranslateRequest, terms: Terms, script: Script) -> Callable[[str], bool]:
    """Whether a span of the draft must not be reworded."""
    fixed = {simplify(term, script).lower() for term in terms.used}
    return lambda draft: request.style == "plain" or any(x in draft.lower() for x in fixed)


def _check_direction(poem: SourcePoem, request: TranslateRequest) -> None:
    if poem.source == request.target:
        other = {"zh": "lzh if it is classical", "lzh": "zh if it is modern"}.get(poem.source)
        advice = f", or set source to {other}" if other else ""
        raise InputError(
            f"target: the text is in {NAMES[poem.source]} already; choose another target{advice}"
        )
    if request.form and request.target != "lzh":
        raise InputError("form: only the target lzh has a form; remove it")
    if request.variety and request.target != "pt":
        raise InputError("variety: only the target pt has one; remove it")
    if request.target == "lzh" and (request.rhyme or request.line):
        field = "rhyme" if request.rhyme else "line"
        raise InputError(f"{field}: an adaptation has its own lines and rhyme; remove it")
    if request.line and (request.count or 1) == 1:
        raise InputError("line: needs a count of 2 or more")
