"""A rhyme scheme laid over a poem's lines, and the lines of a translation that miss it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lianzi.core.errors import InputError
from lianzi.translation.rhyming.sounds import end_word, spelt_ending, words_rhyme
from lianzi.translation.stanzas import SourcePoem
from lianzi.translation.types import ModelLanguage

Version = Mapping[int, str]
"""The translation of each line of verse, by its place in the poem."""

_REACH = 4
"""How many lines back a rhyme of the source is looked for."""
_ANCHORS = 4
"""A group's rhyme is sought among the wordings of this many of its lines."""


@dataclass(frozen=True)
class Scheme:
    groups: tuple[tuple[int, ...], ...]
    """The places of lines that rhyme with each other."""
    source_ends: Mapping[int, str]
    language: ModelLanguage

    def rhyme(self, one: tuple[int, str], other: tuple[int, str]) -> bool:
        """Of two lines, each with its place. A word rhymes with itself only if the source's did."""
        ours, theirs = (end_word(text, self.language) for _, text in (one, other))
        if ours == theirs:
            return self.source_ends[one[0]] == self.source_ends[other[0]]
        return words_rhyme(ours, theirs, self.language)

    def misses(self, version: Version) -> dict[int, int]:
        """For each line that is off its group's commonest rhyme, a line that has that rhyme."""
        missed: dict[int, int] = {}
        for group in self.groups:
            lines = [(place, version[place]) for place in group]
            off = {a[0]: [b[0] for b in lines if not self.rhyme(a, b)] for a in lines}
            anchor = min(off, key=lambda place: len(off[place]))
            missed |= dict.fromkeys(off[anchor], anchor)
        return dict(sorted(missed.items()))

    def best_of(self, wordings: Mapping[int, Sequence[str]]) -> dict[int, str]:
        """A wording for each line: as many rhyme as can, each as early in its list as can be."""
        chosen = {place: texts[0] for place, texts in wordings.items()}
        for group in self.groups:
            anchors = [(place, text) for place in group[:_ANCHORS] for text in wordings[place]]
            ranks = min(
                (self._ranks(anchor, group, wordings) for anchor in anchors),
                key=lambda ranks: (-len(ranks), sum(ranks.values())),
            )
            chosen |= {place: wordings[place][rank] for place, rank in ranks.items()}
        return chosen

    def _ranks(
        self, anchor: tuple[int, str], group: Sequence[int], wordings: Mapping[int, Sequence[str]]
    ) -> dict[int, int]:
        """For each line that can rhyme with the anchor, the first of its wordings that does."""
        ranks = {anchor[0]: wordings[anchor[0]].index(anchor[1])}
        for place in group:
            fits = (n for n, x in enumerate(wordings[place]) if self.rhyme(anchor, (place, x)))
            if place not in ranks and (rank := next(fits, None)) is not None:
                ranks[place] = rank
        return ranks


def read_letters(asked: str | None) -> str | None:
    """In capitals and without spaces, with X for a line that need not rhyme. None for `source`."""
    letters = unicodedata.normalize("NFKC", asked or "").upper()
    letters = re.sub(r"[\s,;/|、-]", "", letters)
    if not re.fullmatch("[A-Z]*", letters):
        raise InputError("rhyme: must be letters such as ABAB, or source")
    return None if letters == "SOURCE" else letters


def read_scheme(
    asked: str | None, poem: SourcePoem, verse: Sequence[int], language: ModelLanguage
) -> Scheme:
    """`verse` holds the places of the lines that are neither headings nor kept as they are."""
    ends = {place: end_word(poem.lines[place].plain, poem.source) for place in verse}
    letters = read_letters(asked)
    labels = _heard(poem, ends) if letters is None else _repeated(letters, poem, verse)
    groups = defaultdict(list)
    for place, label in labels.items():
        groups[label].append(place)
    return Scheme(tuple(tuple(x) for x in groups.values() if len(x) > 1), ends, language)


def _repeated(letters: str, poem: SourcePoem, verse: Sequence[int]) -> dict[int, str]:
    """A scheme shorter than the poem starts again, with new rhymes."""
    if not letters:
        return {}
    if len(verse) % len(letters):
        sizes = Counter(poem.lines[place].stanza for place in verse)
        # A last stanza may be short, as a sonnet's couplet is.
        if len(sizes) < 2 or any(size % len(letters) for size in list(sizes.values())[:-1]):
            raise InputError(
                f"rhyme: has {len(letters)} letters for {len(verse)} lines of verse; give one for "
                "each line of the poem, or of a stanza"
            )
    turns = {place: divmod(number, len(letters)) for number, place in enumerate(verse)}
    return {x: f"{letters[at]}{turn}" for x, (turn, at) in turns.items() if letters[at] != "X"}


def _heard(poem: SourcePoem, ends: Mapping[int, str]) -> dict[int, str]:
    """Each line takes the label of the nearest line above that it rhymes with."""

    def rhyme(one: str, other: str) -> bool:
        # Older English poets rhyme love with prove.
        by_eye = poem.source == "en" and len(ending := spelt_ending(one)) > 2 and ending != "ing"
        return words_rhyme(one, other, poem.source) or (by_eye and ending == spelt_ending(other))

    labels: dict[int, str] = {}
    for place, word in ends.items():
        above = list(labels)[-_REACH:][::-1]
        labels[place] = next((labels[x] for x in above if rhyme(word, ends[x])), str(place))
    return labels
