"""Sorting examples into shapes, and shapes into tunes with their other names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from training.tables.tunes_corpus import Example, ends_level, sure_tone

EXAMPLES_OF_A_TUNE = 8
AUTHORS_OF_A_TUNE = 5
AUTHORS_OF_A_SHAPE = 3


def grouped(examples: Iterable[Example], key: Callable[[Example], Hashable]) -> list[list[Example]]:
    """The largest group first."""
    groups = defaultdict(list)
    for example in examples:
        groups[key(example)].append(example)
    return sorted(groups.values(), key=len, reverse=True)


def authors(examples: Iterable[Example]) -> int:
    return len({example.author for example in examples})


@dataclass(eq=False)
class Cluster:
    """Examples of one length with their rhymes in the same places, however they are phrased."""

    seed: list[Example]
    """The largest group that has one name and one phrasing."""
    members: list[Example] = field(default_factory=list)

    @cached_property
    def tones(self) -> list[float]:
        """From 1 for 平 to -1 for 仄."""
        columns = zip(*(example.text for example in self.seed[:30]), strict=True)
        return [sum(map(sure_tone, column)) / len(column) for column in columns]

    @cached_property
    def stops(self) -> set[int]:
        """Where sentences end. A rhyme after two characters (短韵) comes and goes."""
        counts = Counter(
            end
            for example in self.seed
            for start, end in example.spans
            if example.marks[end] in "。¶" and end - start > 2
        )
        return {end for end, count in counts.items() if count >= 0.8 * len(self.seed)}

    def admits(self, other: "Cluster", strictness: float) -> bool:
        mine, theirs = self.seed[0].marks.keys(), other.seed[0].marks.keys()
        if not self.stops <= theirs or 2 * len(mine & theirs) < 0.7 * (len(mine) + len(theirs)):
            return False
        products = [a * b for a, b in zip(self.tones, other.tones, strict=True) if abs(a) > 0.6]
        return sum(products) >= strictness * sum(map(abs, products))


@dataclass
class Family:
    name: str
    aliases: list[str] = field(default_factory=list)
    shapes: list[list[Example]] = field(default_factory=list)


def find_families(examples: Sequence[Example]) -> list[Family]:
    """The tunes that have enough examples, the commonest first."""
    clusters = [
        members
        for alike in grouped(examples, lambda e: (len(e.text), ends_level(e)))
        for members in _cluster(alike)
    ]
    families = _name_families(clusters)
    for family in families:
        family.shapes.sort(key=authors, reverse=True)
        # A slip of the pen recurs in a common tune, and must not pass for a shape of it.
        floor = max(AUTHORS_OF_A_SHAPE, min(8, authors(family.shapes[0]) / 40))
        family.shapes = [shape for shape in family.shapes if authors(shape) >= floor]
    return sorted(families, key=lambda family: -sum(map(len, family.shapes)))


def _cluster(examples: Sequence[Example]) -> list[list[Example]]:
    clusters: list[Cluster] = []
    names: dict[Cluster, set[str]] = defaultdict(set)
    for group in grouped(examples, lambda e: (e.names[0], *e.marks)):
        new = Cluster(group)
        filed = {name for example in group for name in example.names}
        # Under another name, the tones have to show that it is the same tune.
        homes = (c for c in clusters if c.admits(new, 0.4 if filed & names[c] else 0.85))
        home = next(homes, new)
        if home is new:
            clusters.append(new)
        home.members += group
        if home is new or authors(group) >= AUTHORS_OF_A_SHAPE:
            names[home].add(group[0].names[0])
    return [cluster.members for cluster in clusters]


def _name_families(clusters: Sequence[list[Example]]) -> list[Family]:
    """A shape belongs to the name that most of its authors use."""
    owned: dict[str, list[list[Example]]] = defaultdict(list)
    homes: dict[str, Counter[str]] = defaultdict(Counter)
    for members in clusters:
        users = Counter(
            name for name, _ in sorted({(n, e.author) for e in members for n in e.names})
        )
        owner = users.most_common(1)[0][0]
        owned[owner].append(members)
        for name, count in users.items():
            homes[name][owner] += count
    families = {
        name: Family(name, shapes=list(shapes))
        for name, shapes in owned.items()
        if homes[name][name] >= 0.25 * homes[name].total()
        and any(len(s) >= EXAMPLES_OF_A_TUNE and authors(s) >= AUTHORS_OF_A_TUNE for s in shapes)
    }
    for name, counts in sorted(homes.items(), key=lambda item: (-item[1].total(), item[0])):
        for owner, count in counts.items():
            share = count / counts.total()
            if owner == name or owner not in families:
                continue
            if share > 0.5 or (share >= 0.15 and count >= AUTHORS_OF_A_SHAPE):
                families[owner].aliases.append(name)
            if share > 0.5 and name not in families:
                families[owner].shapes += owned.get(name, [])
    return list(families.values())
