"""Request → templates → candidates → ranking → analysis."""

import random
import secrets
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lianzi.generation.constraints import blank_templates, han_words
from lianzi.generation.intention import Intention, understand
from lianzi.generation.messages import ComposeRequest, Composition, Poem
from lianzi.generation.placement import Draft, place
from lianzi.generation.rendering import punctuate, spell
from lianzi.inference.batch import Batch, Row, Subject
from lianzi.inference.cursor import Cursor, Rules
from lianzi.inference.judge import COMPOSING, Judge
from lianzi.inference.layout import Era, Genre
from lianzi.inference.poet import Poet
from lianzi.inference.search import Sampling, sample
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import script_of

FINALISTS = 4
"""The checker reads at most this many of the best candidates for one with nothing to warn of."""


def new_seed() -> int:
    return secrets.randbelow(2**31)


class Composer:
    def __init__(self, poet: Poet, sampling: Sampling | None = None) -> None:
        self._poet = poet
        self._sampling = sampling or Sampling()

    def compose(
        self, request: ComposeRequest, cancelled: Callable[[], bool] = lambda: False
    ) -> Composition:
        seed = new_seed() if request.seed is None else request.seed
        rng = random.Random(seed)
        intention = _intention(request, rng)
        poems: list[Poem] = []
        written: set[str] = set()
        for _ in range(request.count):
            poem, row = self._write(request, intention, written, rng, cancelled)
            poems.append(poem)
            written.update(row.cursor.template.split(row.text))
        imagery = tuple(spell(word, _script(request)) for word in intention.words)
        return Composition(tuple(poems), seed, imagery)

    def _write(
        self,
        request: ComposeRequest,
        intention: Intention,
        written: set[str],
        rng: random.Random,
        cancelled: Callable[[], bool],
    ) -> tuple[Poem, Row]:
        poet = self._poet
        heads = "".join(han_words(request.acrostic or "", "acrostic"))
        keywords = han_words(" ".join(request.keywords), "keywords")
        tiers = [
            [replace(t, avoid=dict.fromkeys(range(len(t.text)), intention.avoided)) for t in tier]
            for tier in blank_templates(request, heads, rng)
        ]
        rules = Rules(
            poet.vocabulary,
            poet.sounds(tiers[0][0].book),
            poet.usage.doubled,
            is_known=lambda line: line in written or line in poet.known_lines,
        )
        drafts = place(tiers, heads, keywords, lambda t: Cursor.start(t, rules).is_feasible(), rng)
        cursors = [Cursor.start(draft.template, rules) for draft in drafts]
        batch = Batch(poet.network, cursors, _subject(request, intention), cancelled)
        judge = Judge(poet, COMPOSING, intention.related, wants_antithesis=not request.tune)
        rows = sample(batch, self._sampling, np.random.default_rng(rng.getrandbits(64)), judge)
        finalists = []
        for row in rows[:FINALISTS]:
            draft = next(d for d in drafts if d.template is row.cursor.template)
            finalists.append((_finish(row, draft, request), row))
            if _faults(finalists[-1][0]) == (0, 0):
                break
        return min(finalists, key=lambda finalist: _faults(finalist[0]))


def _intention(request: ComposeRequest, rng: random.Random) -> Intention:
    if words := tuple(han_words(fold(" ".join(request.imagery)), "imagery")):
        return Intention(words=words, related=dict.fromkeys(words, 1.0))
    return understand(request.prompt, rng)


def _subject(request: ComposeRequest, intention: Intention) -> Subject:
    genre, era = (Genre.CI, Era.SONG) if request.tune else (Genre.REGULATED, Era.TANG)
    return Subject(genre, era, intention.title, intention.words)


def _script(request: ComposeRequest) -> str:
    others = "".join([*request.keywords, *request.imagery, request.acrostic or ""])
    return request.script or script_of(request.prompt) or script_of(others) or "hans"


def _finish(row: Row, draft: Draft, request: ComposeRequest) -> Poem:
    template, script = draft.template, _script(request)
    spelt = "".join(
        spell(text, script, line.tones)
        for text, line in zip(template.split(row.text), template.lines, strict=True)
    )
    typed = "".join(draft.glyphs.get(position, char) for position, char in enumerate(spelt))
    lines, text = punctuate(template, typed, is_ci=bool(request.tune))
    return Poem(lines, text, analyze(text, rhyme_book=request.rhyme_book, tune=request.tune))


def _faults(poem: Poem) -> tuple[int, int]:
    severities = [finding.severity for finding in poem.analysis.findings]
    return severities.count("error"), severities.count("warning")
