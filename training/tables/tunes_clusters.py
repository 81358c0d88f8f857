"""Sorting examples into shapes, and shapes into tunes with their other names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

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

    def admits(self, other: "Cluster", phrasing: float, strictness: float) -> bool:
        mine, theirs = self.seed[0].marks.keys(), other.seed[0].marks.keys()
        if (
            not self.stops <= theirs
            or 2 * len(mine & theirs) / (len(mine) + len(theirs)) < phrasing
        ):
            return False
        products = [a * b for a, b in zip(self.tones, other.tones, strict=True) if abs(a) > 0.6]
        return sum(products) >= strictness * sum(map(abs, products))

    def contains(self, other: "Cluster") -> bool:
        phrasing = other.seed[0].marks.keys()
        if not self.admits(other, 0.7, 0.75):
            return False
        return 2 * sum(example.marks.keys() == phrasing for example in self.members) >= len(
            other.seed
        )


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
        family.shapes = [shape for shape in family.shapes if _standing(shape) >= floor]
    return sorted(families, key=lambda family: -sum(map(len, family.shapes)))


def _standing(shape: Sequence[Example]) -> int:
    """The authors of a shape. Where some wrote it often, they meant it and count for more."""
    uses = Counter(example.author for example in shape)
    return sum(min(count, 3) for count in uses.values()) if len(uses) > 1 else 1


def _cluster(examples: Sequence[Example]) -> list[list[Example]]:
    clusters: list[Cluster] = []
    names: dict[Cluster, set[str]] = defaultdict(set)
    for group in grouped(examples, lambda e: (e.names[0], *e.marks)):
        new = Cluster(group)
        filed = {name for example in group for name in example.names}
        namesakes = (c for c in clusters if filed & names[c] and c.admits(new, 0.7, 0.4))
        # Under another name, the phrasing and the tones have to show that it is the same tune.
        strangers = (c for c in clusters if c.admits(new, 0.93, 0.85))
        home = next(chain(namesakes, strangers), new)
        if home is new:
            clusters.append(new)
        home.members += group
        if home is new or authors(group) >= AUTHORS_OF_A_SHAPE:
            names[home].add(group[0].names[0])
    # Two names may each favour a phrasing of their own, and still be one tune.
    kept: list[Cluster] = []
    for cluster in sorted(clusters, key=lambda c: -len(c.members)):
        if twin := next((c for c in kept if c.contains(cluster)), None):
            twin.members += cluster.members
        else:
            kept.append(cluster)
    return [cluster.members for cluster in kept]


def _name_families(clusters: Sequence[list[Example]]) -> list[Family]:
    """A shape belongs to the name that most of its authors use, as editors have corrected it."""
    owned: dict[str, list[list[Example]]] = defaultdict(list)
    for members in sorted(clusters, key=authors, reverse=True):
        names = [name for name, _ in _users(members, last_only=True).most_common()]
        # A 慢 or 近 is a tune in its own right, though often filed under the short one's name.
        if names[0] in owned and not _akin(members, owned[names[0]][0]):
            names = [name for name in names if name in (f"{names[0]}慢", f"{names[0]}近")] + names
        owned[names[0]].append(members)
    homes: dict[str, Counter[str]] = defaultdict(Counter)
    for owner, shapes in owned.items():
        for members in shapes:
            for name, count in _users(members, last_only=False).items():
                homes[name][owner if name == owner or _akin(members, shapes[0]) else ""] += count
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
    return _merge_twins(families)


def _merge_twins(families: dict[str, Family]) -> list[Family]:
    """Two tunes that each go by the other's name are one, under the name that editors prefer."""

    def glosses(family: Family) -> int:
        return sum(e.names[1:] == (family.name,) for shape in family.shapes for e in shape)

    for family in sorted(families.values(), key=glosses, reverse=True):
        for name in family.aliases if family.name in families else ():
            if name in families and family.name in families[name].aliases:
                twin = families.pop(name)
                family.shapes += twin.shapes
                family.aliases += [
                    a for a in twin.aliases if a not in (family.name, *family.aliases)
                ]
    return list(families.values())


def _users(members: Sequence[Example], *, last_only: bool) -> Counter[str]:
    uses = {(name, e.author) for e in members for name in (e.names[-1:] if last_only else e.names)}
    return Counter(name for name, _ in sorted(uses))


def _akin(shape: Sequence[Example], standard: Sequence[Example]) -> bool:
    """Of about the same length, or the same stanza once instead of twice."""
    short, long = sorted((len(shape[0].text), len(standard[0].text)))
    return long <= 1.25 * short or long == 2 * short
