"""From an order for a 对联 to its reply."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from operator import eq

from lianzi.api.generation import Composition, Poem
from lianzi.core.errors import InputError
from lianzi.engine.layout import MAX_TITLE
from lianzi.engine.tags import Genre, Occasion
from lianzi.generation.couplets.banners import banners_for, is_bare_answer
from lianzi.generation.couplets.drafts import drafts_of, with_upper
from lianzi.generation.order import Order
from lianzi.generation.placement import Placement
from lianzi.generation.register import subject_of
from lianzi.generation.replies import reply_of
from lianzi.poet.couplets import write_couplets
from lianzi.poet.poet import Poet
from lianzi.poet.ranking import RankingWeights
from lianzi.poet.rendering import spell
from lianzi.poet.task import EFFORTS, Candidate, Effort, Search, Subject, Task
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.glyphs import fold
from lianzi.prosody.templates.template import OPEN

ANSWERING = RankingWeights(misreading=-3.0)
"""For a bare 上联, which is its own subject."""
ON_SUBJECT = replace(ANSWERING, guidance=0.3, relevance=1.0, freshness=0.1)
"""A couplet is too short to name much, so the subject pulls less than it does in a poem."""
_GUIDANCE = 0.3
_MOST_WORDS = 3
_OCCASIONS = ("春节", "新婚", "祝寿", "悼念", "开业", "乔迁", "结婚", "生日")
"""A couplet shows these, and does not say them."""
_FESTIVE = frozenset("喜欣欢乐庆贺祝彩")
"""Antithesis would set these against grief, and a 挽联 must not."""
_BEAMS: Mapping[Effort, int] = {"quick": 24, "default": 64, "best": 160}
_VARIETY = 0.4
"""The scale of the noise that lets another seed choose another of the good answers."""
_ECHO = 0.8
"""Nats lost for each character that an earlier couplet of the reply has in the same place."""
_FINALISTS = 6
"""The checker reads at most this many candidates for one with nothing to warn of."""


def compose_couplets(
    poet: Poet, order: Order, seed: int, search: Search | None, cancelled: Callable[[], bool]
) -> Composition:
    """A 上联 is sampled together with some answer, and then its best answer is searched for.

    `search` takes the place of the request's effort.
    """
    rng, request = random.Random(seed), order.request
    if order.intention.occasion is Occasion.MOURNING:
        order = replace(order, barred=order.barred | (_FESTIVE - set(fold(request.prompt))))
    drafts, notes = drafts_of(order, partial(poet.is_feasible, barred=order.barred), rng)
    banners = banners_for(order, rng)
    if not request.first_line:
        sampling = search or EFFORTS[request.effort]._replace(guidance=_GUIDANCE)
        tasks = [_task(order, drafts, banner, sampling, rng) for banner in banners]
        drafts = _with_uppers(drafts, write_couplets(poet, tasks, cancelled))
    beam = search or Search(_BEAMS[request.effort], beam=True)
    # All the answers to the user's 上联 come from one search.
    groups = [drafts] if request.first_line else [[draft] for draft in drafts]
    tasks = [_task(order, own, b, beam, rng) for own, b in zip(groups, banners, strict=False)]
    found = write_couplets(poet, tasks, cancelled)
    poems: list[Poem] = []
    chosen: list[Candidate] = []
    for banner, task, candidates in zip(banners, cycle(tasks), cycle(found)):
        taken = {_last_written(each) for each in chosen}
        if not (new := [each for each in candidates if _last_written(each) not in taken]):
            (new,) = write_couplets(poet, [replace(task, barred_lines=sorted(taken))], cancelled)
        poem, candidate = _choose(_varied(new, chosen, rng), drafts, banner, order.script)
        poems.append(poem)
        chosen.append(candidate)
    return reply_of(replace(order, notes=(*order.notes, *notes)), poems, seed)


def _task(
    order: Order, drafts: Sequence[Placement], banner: str, search: Search, rng: random.Random
) -> Task:
    templates, intention = [draft.template for draft in drafts], order.intention
    task = Task(templates, Subject(Genre.COUPLET), ANSWERING, barred=order.barred, search=search)
    if is_bare_answer(order.request):
        return task
    # The poet learnt couplets under their 横批, with a word or two of their own.
    words = _words(order, rng)
    subject = subject_of(intention, Genre.COUPLET)
    title = fold(banner)[:MAX_TITLE] or subject.title
    subject = replace(subject, title=title, words=words)
    related = dict.fromkeys(words, 1.0)
    if banner and fold(banner) not in fold(order.request.prompt):
        task = replace(task, barred=order.barred | {fold(banner)})
    return replace(
        task, subject=subject, weights=ON_SUBJECT, related=related, seed=rng.getrandbits(63)
    )


def _words(order: Order, rng: random.Random) -> tuple[str, ...]:
    """Those that the user gave, or else one of the planner's."""
    request = order.request
    planned = [word for word in order.intention.words if word not in _OCCASIONS]
    if request.imagery or (request.plan and request.plan.imagery):
        return order.intention.words[:_MOST_WORDS]
    typed = [word for word in planned if word in fold(request.prompt)]
    return tuple(typed[:_MOST_WORDS] or rng.sample(planned, min(len(planned), 1)))


def _with_uppers(
    drafts: Sequence[Placement], found: Sequence[Sequence[Candidate]]
) -> list[Placement]:
    """For each search, its best 上联 that no earlier one has."""
    taken: set[str] = set()
    uppers = []
    for candidates in found:
        if not candidates:
            raise _no_way()
        best = min(candidates, key=lambda each: each.text[: len(each.text) // 2] in taken)
        uppers.append(with_upper(_draft_of(best, drafts), best.text))
        taken.add(best.text[: len(best.text) // 2])
    return uppers


def _no_way() -> InputError:
    return InputError("The constraints leave no new way to finish the 对联: ask for less.")


def _draft_of(candidate: Candidate, drafts: Sequence[Placement]) -> Placement:
    return next(draft for draft in drafts if draft.template is candidate.template)


def _last_written(candidate: Candidate) -> str:
    clauses = zip(candidate.template.split(candidate.text), candidate.template.lines, strict=True)
    return next((text for text, line in reversed([*clauses]) if OPEN in line.text), candidate.text)


def _varied(
    candidates: Sequence[Candidate], earlier: Sequence[Candidate], rng: random.Random
) -> list[Candidate]:
    def score(candidate: Candidate) -> float:
        echoes = sum(sum(map(eq, candidate.text, other.text)) for other in earlier)
        return candidate.score - _ECHO * echoes + rng.gauss(0, _VARIETY)

    return sorted(candidates, key=score, reverse=True)


def _choose(
    candidates: Sequence[Candidate], drafts: Sequence[Placement], banner: str, script: str
) -> tuple[Poem, Candidate]:
    if not candidates:
        raise _no_way()
    finalists = []
    for candidate in candidates[:_FINALISTS]:
        poem = couplet_of(candidate.text, _draft_of(candidate, drafts), banner, script)
        severities = [finding.severity for finding in poem.analysis.findings]
        finalists.append((severities.count("error"), severities.count("warning"), poem, candidate))
        if finalists[-1][:2] == (0, 0):
            break
    return min(finalists, key=lambda finalist: finalist[:2])[2:]


def _spelt(chars: str, draft: Placement, script: str) -> Iterator[str]:
    template = draft.template
    for text, line, start in zip(
        template.split(chars), template.lines, template.starts[:-1], strict=True
    ):
        glyphs = enumerate(spell(text, script, line.tones), start)
        yield "".join(draft.glyphs.get(position, glyph) for position, glyph in glyphs)


def couplet_of(chars: str, draft: Placement, banner: str, script: str) -> Poem:
    """Its text is labelled, so that it is read as a 对联 wherever it is pasted."""
    clauses = list(_spelt(chars, draft, script))
    half = len(clauses) // 2
    rows = {"上联": "，".join(clauses[:half]), "下联": "，".join(clauses[half:]), "横批": banner}
    text = "\n".join(f"{spell(label, script)}：{row}" for label, row in rows.items() if row)
    analysis = analyze(text, rhyme_book=draft.template.book.name)
    return Poem(analysis.lines, text, analysis, banner or spell("对联", script))
