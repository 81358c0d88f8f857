"""From templates and words to the arrays that the engine takes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from lianzi.engine.job import GAP, NONE, Constraints, Features, Ranking, Reals, encode
from lianzi.engine.layout import OCCASION_IDS, TONE_IDS
from lianzi.engine.tags import Genre
from lianzi.engine.vocabulary import Ids, Vocabulary
from lianzi.poet.task import Task
from lianzi.prosody.books.book import BOOKS
from lianzi.prosody.templates.template import OPEN, Template

_TONE_IDS = str.maketrans({tone: chr(i) for tone, i in TONE_IDS.items()})
MOST_PATTERNS = 63
"""A row keeps a bit for each pattern of its line."""


def compile_constraints(task: Task, vocabulary: Vocabulary) -> Constraints:
    templates, first = task.templates, task.templates[0]
    size = len(first.text)
    text = encode("".join(template.text for template in templates)).reshape(len(templates), size)
    order = np.argsort(text == GAP, axis=1, kind="stable")
    sources = np.full(text.shape, NONE)
    for own, template in zip(sources, templates, strict=True):
        own[list(template.copies)] = list(template.copies.values())
    allowed = [vocabulary.encode(task.allowed[p]) if p in task.allowed else () for p in range(size)]
    barred, barred_words = _barred(frozenset(task.barred), vocabulary)
    return Constraints(
        BOOKS.index(first.book.name),
        int(task.repeats),
        np.array(first.starts),
        np.repeat(np.arange(len(first.lengths)), first.lengths),
        text,
        order[:, (text != GAP).sum(axis=1).min() :].copy(),
        _patterns(templates),
        sources,
        *_rhymes(templates),
        *_adjustments(task, vocabulary),
        # No id 0 is ever written, and so it stands for a position where nothing is allowed.
        *_spans([[*ids, 0] if p in task.allowed else [] for p, ids in enumerate(allowed)]),
        barred,
        barred_words,
        _listed(task.barred_lines),
        np.array([[_is_novel(line.text, task) for line in t.lines] for t in templates], np.int64),
    )


def compile_ranking(task: Task) -> Ranking:
    template = task.templates[0]
    words = sorted(filter(str.isalpha, task.related), key=lambda word: -task.related[word])
    following = zip(template.lines, template.starts[1:-1], strict=False)
    middle = range(2, len(template.lines) - 3, 2)
    if task.subject.genre in (Genre.CI, Genre.QU):
        middle = range(0)
    couplets = [(i, i + 1) for i in middle] if task.couplets is None else task.couplets
    by_position = {**task.bonuses, NONE: task.favoured}
    bonuses = [(p, char) for p, chars in by_position.items() for char in chars]
    return Ranking(
        weights=np.array([getattr(task.weights, name) for name in Features._fields], float),
        words=_listed(words),
        word_weights=np.array([task.related[word] for word in words], float),
        sentences=np.array([0, *(start for line, start in following if line.stop in "。¶")]),
        couplets=_pairs((a, b) for a, b in couplets if template.lengths[a] == template.lengths[b]),
        bonuses=_pairs((position, ord(char)) for position, char in bonuses),
        bonus_nats=np.array([by_position[position][char] for position, char in bonuses], float),
        occasion=OCCASION_IDS[task.subject.occasion],
    )


def _pairs(pairs: Iterable[tuple[int, int]]) -> Ids:
    return np.array(list(pairs), np.int64).reshape(-1, 2)


def _listed(words: Iterable[str]) -> Ids:
    return encode("".join(f"{word}\n" for word in words))


def _spans(lists: Sequence[Sequence[int]]) -> tuple[Ids, Ids]:
    """Where each list starts and stops, and the lists end to end."""
    edges = np.cumsum([0, *map(len, lists)])
    joined = np.array([item for each in lists for item in each], np.int64)
    return np.stack([edges[:-1], edges[1:]], axis=1), joined


@lru_cache(maxsize=64)
def _barred(barred: frozenset[str], vocabulary: Vocabulary) -> tuple[Ids, Ids]:
    ids = {i for char in barred if len(char) == 1 for i in vocabulary.spellings(char)}
    return np.array(sorted(ids), np.int64), _listed(sorted(w for w in barred if len(w) > 1))


def _is_novel(line: str, task: Task) -> bool:
    return not task.restores or 2 * line.count(OPEN) > len(line)


def _patterns(templates: Sequence[Template]) -> Ids:
    """A line with fewer patterns than the rest has its own over again."""
    count = min(max(len(line.patterns) for t in templates for line in t.lines), MOST_PATTERNS)
    tones = "".join(
        line.patterns[i % len(line.patterns)]
        for template in templates
        for i in range(count)
        for line in template.lines
    )
    return encode(tones.translate(_TONE_IDS)).reshape(len(templates), count, -1)


def _rhymes(templates: Sequence[Template]) -> tuple[Ids, Ids, Ids]:
    """`Constraints.rhymes`, `rhyme_tones` and `groups`."""
    numbers = {line.rhyme for t in templates for line in t.lines if line.rhyme is not None}
    index = {number: i for i, number in enumerate(sorted(numbers))}
    choices = max((len(groups) for t in templates for groups in t.groups.values()), default=0)
    rhymes, tones = np.full((2, len(templates), len(templates[0].text)), NONE)
    groups = np.full((len(templates), max(len(index), 1), max(choices, 1)), NONE)
    for i, template in enumerate(templates):
        for position, line in template.rhyme_positions():
            assert line.rhyme is not None
            rhymes[i, position], tones[i, position] = index[line.rhyme], TONE_IDS[line.tones[-1]]
        for position, source in template.copies.items():
            if rhymes[i, position] != NONE and rhymes[i, source] == NONE:
                rhymes[i, source], tones[i, source] = rhymes[i, position], tones[i, position]
        for number, names in template.groups.items():
            if number in index:
                groups[i, index[number], : len(names)] = [*map(template.book.groups.index, names)]
    return rhymes, tones, groups


def _adjustments(task: Task, vocabulary: Vocabulary) -> tuple[Ids, Ids, Reals]:
    """`Constraints.adjustments`, `adjusted` and `nats`. Positions that are alike share a span."""
    spans = np.zeros((len(task.templates), len(task.templates[0].text), 2), np.int64)
    ids: list[int] = []
    nats: list[float] = []
    made: dict[tuple[str, int | None], tuple[int, int]] = {}
    for own, template in zip(spans, task.templates, strict=True):
        everywhere = range(len(own)) if task.favoured else ()
        for position in {*template.avoid, *task.bonuses, *everywhere}:
            avoided, bonuses = template.avoid.get(position, ""), task.bonuses.get(position, {})
            if (key := (avoided, position if bonuses else None)) not in made:
                start, barred = len(ids), [i for c in avoided for i in vocabulary.spellings(c)]
                ids += [*vocabulary.encode("".join([*task.favoured, *bonuses])).tolist(), *barred]
                nats += [*task.favoured.values(), *bonuses.values(), *[-np.inf] * len(barred)]
                made[key] = start, len(ids)
            own[position] = made[key]
    return spans, np.array(ids, np.int64), np.array(nats, float)
