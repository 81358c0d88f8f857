"""Where the examples of a shape rhyme, and which groups poets let rhyme with one another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean

from lianzi.prosody import pingshui
from lianzi.prosody.books import load_book
from training.tables.tunes_corpus import Example, rhyme_groups, sure_tone

SAME_RHYME = 0.58
"""Two line ends of one rhyme agree at least this often; unrelated ones, one time in ten."""
OPTIONAL_RHYME = 0.33


def find_rhymes(examples: Sequence[Example], ends: Sequence[int]) -> list[list[int]]:
    """The end, number and share of each rhyme, and whether it is level."""

    def agree(example: Example, a: int, b: int) -> bool:
        return bool(rhyme_groups(example.text[a - 1]) & rhyme_groups(example.text[b - 1]))

    @cache
    def agreement(a: int, b: int) -> float:
        return fmean(agree(example, a, b) for example in examples)

    def closeness(end: int, members: Sequence[int]) -> float:
        return fmean(agreement(end, other) for other in members)

    classes: list[list[int]] = []
    for end in reversed(ends):
        best = max(classes, key=lambda members: closeness(end, members), default=None)
        if best and closeness(end, best) >= SAME_RHYME:
            best.append(end)
        else:
            classes.append([end])
    rhymes = sorted((members for members in classes if len(members) > 1), key=min)
    numbers = {end: number for number, members in enumerate(rhymes, 1) for end in members}
    for end in set(ends) - numbers.keys():
        scores = [closeness(end, members) for members in rhymes]
        if scores and max(scores) >= OPTIONAL_RHYME + 1 / len(examples):
            numbers[end] = scores.index(max(scores)) + 1
    rows = []
    for end, number in sorted(numbers.items()):
        last, *others = rhymes[number - 1]
        # Dialect and loose rhyming lower every agreement, so the surest line counts as 100.
        surest = max(0.9, *(agreement(other, last) for other in others))
        partner = last if end != last else max(others, key=lambda other: agreement(other, last))
        share = min(100, round(100 * agreement(end, partner) / surest))
        level = sum(sure_tone(e.text[end - 1]) for e in examples if agree(e, end, partner)) > 0
        rows.append([end, number, share, int(level)])
    return rows


def rhymes_in_entering(examples: Sequence[Example]) -> bool:
    """A quarter of all ci with an oblique rhyme use 入声, so a half is a custom."""
    book = load_book("pingshui")
    finals = (book.readings(example.text[-1]) for example in examples)
    count = sum(bool(readings) and readings[0].group in pingshui.ENTERING for readings in finals)
    return count >= 0.5 * len(examples) + 1


def rhyme_words(example: Example, rhyme_rows: Sequence[Sequence[int]]) -> Iterator[list[str]]:
    """The characters of each rhyme, where the tune leaves no choice about rhyming."""
    words = defaultdict(list)
    for end, number, share, _ in rhyme_rows:
        if share >= 90:
            words[number].append(example.text[end - 1])
    yield from words.values()


def find_licences(rhymes: Iterable[tuple[str, list[str]]]) -> Mapping[str, dict[str, list[str]]]:
    """For each 部, the other 部 and the single characters that several authors rhyme with it."""
    uses: Counter[str] = Counter()
    mixed: Counter[tuple[str, str]] = Counter()
    borrowers = defaultdict(set)
    for author, words in rhymes:
        votes = Counter(group for char in words for group in sorted(rhyme_groups(char)))
        if len(words) < 4 or not votes or max(votes.values()) <= len(words) / 2:
            continue
        group = votes.most_common(1)[0][0]
        strays = {char for char in words if group not in rhyme_groups(char)}
        uses[group] += 1
        plain = (groups for groups in map(rhyme_groups, strays) if len(groups) == 1)
        mixed.update({(group, other) for (other,) in plain})
        for char in strays:
            borrowers[group, char].add(author)
    licences = {}
    for group in load_book("cilin").groups:
        near = [
            g for g in uses if mixed[group, g] + mixed[g, group] >= 0.025 * (uses[group] + uses[g])
        ]
        loans = [
            char
            for (home, char), users in borrowers.items()
            if home == group and len(users) >= 3 and rhyme_groups(char).isdisjoint(near)
        ]
        licences[group] = {"groups": sorted(near), "characters": sorted(loans)}
    return licences
