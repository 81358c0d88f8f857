"""Merging the books' shapes with the induced ones, and counting the corpus against each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lianzi.prosody.books import pingshui
from lianzi.prosody.books.book import load_book
from lianzi.prosody.ci.patterns import CUSTOMARY_RHYME, Clause, Pattern
from training.tables.tunes_books import Printed
from training.tables.tunes_clusters import authors
from training.tables.tunes_corpus import Example, rhyme_groups, sure_tone
from training.tables.tunes_shapes import EARLY_WEIGHT, PRIOR_WEIGHT

SAME_SHAPE = 0.8
"""The likeness from which a printed shape and an induced one, or a poem, are the same shape."""
BEYOND_DOUBT = 0.93
"""The likeness that shows it with no name in common."""
TWIN_WEIGHT = 0.5
_SIGN = {"平": 1, "仄": -1, "中": 0}
_FREED = 0.9
"""The prior of a tone that one shape fixes, and the same line of the first shape does not."""


@dataclass
class Tune:
    name: str
    aliases: list[str] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)
    examples: int = 0


def _overlap(ours: Iterable[int], theirs: Iterable[int]) -> float:
    a, b = set(ours), set(theirs)
    return 2 * len(a & b) / (len(a) + len(b))


def _likeness(
    shape: Printed, tones: Sequence[float], ends: Iterable[int], stops: Iterable[int]
) -> float:
    """Up to 1, for tones between 1 (平) and -1 (仄), the ends of clauses, and those of rhymes."""
    if len(tones) != len(shape.tones):
        return 0.0
    products = [_SIGN[mark] * tone for mark, tone in zip(shape.tones, tones, strict=True)]
    if products[-1] < -0.5:
        return 0.0
    agreement = sum(p for p in products if p > 0) / (sum(map(abs, products)) or 1)
    return (4 * agreement - 2 + 2 * _overlap(shape.marks, ends) + _overlap(shape.rhymes, stops)) / 5


def like_pattern(shape: Printed, pattern: Pattern) -> float:
    if len(shape.tones) != pattern.length:
        return 0.0
    tones = [share / 50 - 1 for clause in pattern.standard for share in clause.level]
    rhymes = (end for end, rhyme in pattern.rhymes.items() if rhyme.share >= CUSTOMARY_RHYME)
    # The first shape has its free tones marked, and is the one that writers are sent to.
    first = 0.02 * ("中" in shape.tones) + 0.02 * (shape.label in ("第1体", "定格", "格一"))
    return _likeness(shape, tones, pattern.ends, rhymes) + first


def like_example(shape: Printed, example: Example) -> float:
    if len(shape.tones) != len(example.text):
        return 0.0
    stops = (end for end, mark in example.marks.items() if mark in "。¶")
    return _likeness(shape, list(map(sure_tone, example.text)), example.marks, stops)


def merge(
    induced: Sequence[tuple[Pattern, list[Example]]],
    aliases: Mapping[str, Sequence[str]],
    printed: Sequence[Printed],
    examples: Sequence[Example],
) -> list[Tune]:
    """Each tune with its induced shapes first, then those of 钦定词谱, then those of 龙榆生."""
    tunes: dict[str, Tune] = {}
    for pattern, members in induced:
        tune = tunes.setdefault(pattern.tune, Tune(pattern.tune, list(aliases[pattern.tune])))
        tune.patterns.append(pattern)
        tune.examples += len(members)
    shelves = _shelve(tunes, printed)
    explained = {id(example) for _, members in induced for example in members}
    _learn_aliases(tunes, shelves, [e for e in examples if id(e) not in explained])
    filed: dict[str, dict[int, Example]] = defaultdict(dict)
    for example in examples:
        for name in example.names:
            filed[name][id(example)] = example
    for pattern, members in induced:
        filed[pattern.tune].update({id(example): example for example in members})
    for name, shapes in shelves.items():
        tune = tunes[name]
        own = {k: e for known in (name, *tune.aliases) for k, e in filed[known].items()}
        _add_shapes(tune, shapes, list(own.values()), explained)
    return list(tunes.values())


def _shelve(tunes: dict[str, Tune], printed: Sequence[Printed]) -> dict[str, list[Printed]]:
    """The printed shapes of each tune. The corpus's name for a tune wins, as the one in use."""
    headings = {shape.heading for shape in printed}
    induced = list(tunes.values())
    homes: dict[str, str] = {}
    shelves = defaultdict(list)
    for shape in printed:
        if shape.heading not in homes:
            alike = [other for other in printed if other.heading == shape.heading]
            homes[shape.heading] = _home(alike, induced, headings)
            tune = tunes.setdefault(homes[shape.heading], Tune(shape.heading))
            names = (*tune.aliases, shape.heading, *shape.aliases)
            tune.aliases = [name for name in dict.fromkeys(names) if name != tune.name]
        # 龙榆生 files 减字木兰花 and others under the tune that they came from.
        within = (homes[name] for name in re.findall("（(.+?)）", shape.label) if name in homes)
        shelves[next(within, homes[shape.heading])].append(shape)
    return shelves


def _home(shapes: Sequence[Printed], induced: Sequence[Tune], headings: set[str]) -> str:
    heading, others = shapes[0].heading, shapes[0].aliases

    def claim(tune: Tune) -> float:
        if heading in tune.aliases or tune.name in others:
            if tune.name not in headings:
                return max(like_pattern(s, p) for s in shapes for p in tune.patterns) - SAME_SHAPE
            return like_pattern(shapes[0], tune.patterns[0]) - SAME_SHAPE
        if tune.name in headings or len(set(np.diff([0, *shapes[0].marks]))) == 1:
            return -1.0
        return max(like_pattern(shape, tune.patterns[0]) for shape in shapes) - BEYOND_DOUBT

    if any(tune.name == heading for tune in induced):
        return heading
    best = max(induced, key=claim)
    return best.name if claim(best) > 0 else heading


def _learn_aliases(
    tunes: Mapping[str, Tune], shelves: Mapping[str, list[Printed]], examples: Sequence[Example]
) -> None:
    """A name under which two authors, and most of its poems, follow one tune's printed shapes."""
    by_length = defaultdict(list)
    for name, shapes in shelves.items():
        for shape in shapes:
            by_length[len(shape.tones)].append((name, shape))
    users = defaultdict(list)
    for example in examples:
        near = (
            (like_example(shape, example), name)
            for name, shape in by_length[len(example.text)]
            if _overlap(shape.marks, example.marks) >= 0.85
        )
        likeness, name = max(near, default=(0.0, ""))
        for filed in example.names if likeness >= 0.88 else ():
            users[filed, name].append(example)
    totals = Counter(name for example in examples for name in example.names)
    for (filed, name), group in sorted(users.items()):
        if authors(group) >= 2 and len(group) >= totals[filed] / 2:
            tune = tunes[name]
            tune.aliases += [filed] * (filed not in (name, *tune.aliases))


def _add_shapes(
    tune: Tune, shapes: list[Printed], examples: Sequence[Example], explained: set[int]
) -> None:
    induced, twins = list(tune.patterns), defaultdict(list)
    claimed = set(explained)
    for book in ("qinding", "long"):
        own = [shape for shape in shapes if shape.book == book]
        if not own:
            continue
        # 钦定词谱's 浪淘沙 is a quatrain, and its 浪淘沙令 what everyone means: that comes first.
        if induced and like_pattern(best := _nearest(own, induced[0]), induced[0]) >= SAME_SHAPE:
            own.sort(key=lambda shape: shape.heading != best.heading)
        followers = defaultdict(list)
        for example in examples:
            likeness, place = max((like_example(s, example), -i) for i, s in enumerate(own))
            if likeness >= SAME_SHAPE - 0.1:
                followers[own[-place]].append(example)
        paired = set()
        for pattern in induced:
            if like_pattern(twin := _nearest(own, pattern), pattern) >= SAME_SHAPE:
                twins[pattern].append(len(tune.patterns) + own.index(twin))
                paired.add(twin)
        for shape in own:
            new = [example for example in followers[shape] if id(example) not in claimed]
            claimed.update(map(id, new))
            tune.examples += len(new)
            pattern = _counted(tune.name, shape, own[0], followers[shape])
            known = shape in paired or any(
                (p.ends, p.rhymes.keys()) == (pattern.ends, pattern.rhymes.keys())
                for p in tune.patterns
                if book == "long"
            )
            tune.patterns.append(replace(pattern, weight=TWIN_WEIGHT if known else 1 + len(new)))
    tune.patterns[: len(induced)] = [
        replace(p, twins=twins[p], stanzas=_stanzas(p, [tune.patterns[i] for i in twins[p]]))
        for p in induced
    ]


def _stanzas(induced: Pattern, printed: Sequence[Pattern]) -> list[int]:
    """The corpus cuts most ci in two by rule, so books that agree know better.

    Three or four stanzas are an editor's, and stand.
    """
    theirs = printed[0].stanzas if printed else induced.stanzas
    agreed = all(pattern.stanzas == theirs for pattern in printed)
    at_rhymes = set(theirs) <= induced.rhymes.keys()
    return theirs if agreed and at_rhymes and len(induced.stanzas) < 3 else induced.stanzas


def _nearest(shapes: Sequence[Printed], pattern: Pattern) -> Printed:
    return max(shapes, key=lambda shape: like_pattern(shape, pattern))


def _counted(tune: str, shape: Printed, first: Printed, examples: Sequence[Example]) -> Pattern:
    """The book's tones are the prior, which the poems that follow the shape then move."""
    clauses = []
    for start, end in shape.spans:
        tones = np.array([list(map(sure_tone, e.text[start:end])) for e in examples])
        tones = tones.reshape(len(examples), end - start)
        weights = np.array([EARLY_WEIGHT if e.early else 1.0 for e in examples])
        prior = np.array(_prior(shape.tones[start:end], first))
        level = (weights @ (tones > 0) + PRIOR_WEIGHT * prior) / (
            weights @ (tones != 0) + PRIOR_WEIGHT
        )
        shares = tuple(round(100 * float(share)) for share in level)
        clauses.append(Clause(start, end, 100, shape.marks[end], shares))
    finals = load_book("pingshui").readings(re.sub(r"\W", "", shape.example)[-1])
    endings = [load_book("pingshui").readings(example.text[-1]) for example in examples]
    entering = sum(bool(r) and r[0].group in pingshui.ENTERING for r in (finals, *endings))
    return Pattern(
        tune=tune,
        examples=len(examples),
        entering=entering >= 0.5 * len(examples) + 2,
        ends=list(shape.marks),
        stanzas=shape.stanzas,
        rhyme_rows=[
            [end, rhyme.number, _kept(shape, end, examples), int(rhyme.level)]
            for end, rhyme in shape.rhymes.items()
        ],
        repeat_rows=shape.repeats,
        clause_rows="|".join(clause.format() for clause in clauses),
        book=shape.book,
        label=shape.label if shape.heading == tune else f"《{shape.heading}》{shape.label}",
        author=shape.author,
        tones=shape.tones,
    )


def _prior(tones: str, first: Printed) -> list[float]:
    """The book marks free tones on a tune's first shape, and means them for the others too."""
    lines = (first.tones[start:end] for start, end in first.spans if end - start == len(tones))
    alike = [
        x for x in lines if all(_SIGN[a] * _SIGN[b] >= 0 for a, b in zip(x, tones, strict=True))
    ]
    freed = [bool(alike) and all(line[i] == "中" for line in alike) for i in range(len(tones))]
    return [
        0.5 + _SIGN[tone] * ((_FREED if free else 1.0) - 0.5)
        for tone, free in zip(tones, freed, strict=True)
    ]


def _kept(shape: Printed, end: int, examples: Sequence[Example]) -> int:
    """The share of poets who rhyme here. A printed rhyme is never less than customary."""
    number = shape.rhymes[end].number
    others = [at for at, rhyme in shape.rhymes.items() if rhyme.number == number and at != end]
    kept = sum(
        any(rhyme_groups(e.text[end - 1]) & rhyme_groups(e.text[at - 1]) for at in others)
        for e in examples
    )
    share = (kept + PRIOR_WEIGHT) / (len(examples) + PRIOR_WEIGHT)
    return (
        100
        if len(others) < 2 or end == len(shape.tones)
        else max(CUSTOMARY_RHYME, round(100 * share))
    )
