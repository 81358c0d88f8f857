"""Reading a character that has several readings, from its neighbours alone.

The reader is a logistic regression for each character. It sees the characters on either side and
the place in the line, and never the meter, so that it can disagree with the meter.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple

from lianzi.prosody.books.book import Reading, RhymeBook, Tone, load_book
from lianzi.prosody.glyphs import fold
from lianzi.prosody.tables import Memo, read_rows

UNLIKELY = 0.1
"""Below this probability, a reading that the meter needs is pointed out to the writer."""
PHRASE = 0.05
"""A rare reading counts only where its neighbours make it at least this probable."""
WEIGHT_UNIT = 0.1

_AGAINST_PHRASE = 0.02
_BEATS = {5: (2,), 7: (2, 4)}
"""The pauses in lines of five and of seven, which no word straddles."""
_NEVER = 1e-6
_NO_OVERRIDES: Mapping[int, Tone] = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Choice:
    reading: Reading | None
    """None for a character that the book lacks."""
    confidence: float
    """The probability of the reading's tone, with the meter hidden."""
    sense: str = ""
    unlikely: bool = False
    """The required tone is met only by a reading that the neighbours speak against."""


class Weighed(NamedTuple):
    probability: float
    reading: Reading


def features(line: str, index: int) -> tuple[str, ...]:
    """The place in the line's feet, the neighbour before, the one after, and the two together."""
    before, after = line[index - 1 : index] if index else "", line[index + 1 : index + 2]
    if not after:
        return "*", "$", before + "<", before + "<$"
    return "*", "2" if index % 2 else "1", before + "<", ">" + after, before + "_" + after


def _load_weights(char: str) -> Mapping[str, float]:
    """Empty for a character that has no model."""
    weights: dict[str, float] = {}
    if row := read_rows("polyphones.tsv").get(char):
        for units, *names in map(str.split, row.split("\t")):
            weights.update(dict.fromkeys(names, int(units) * WEIGHT_UNIT))
    return weights


_MODELS = Memo(_load_weights)


def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))


@lru_cache(maxsize=1 << 14)
def _level_share(char: str) -> float:
    readings = load_book().entries.get(char, ())
    return sum(r.share for r in readings if r.tone is Tone.LEVEL) if readings else 0.5


def level_probability(line: str, index: int) -> float:
    """For a folded line, by 平水韵. A neighbour may be □; an unknown character gives 0.5."""
    weights, total = _MODELS[line[index]], 0.0
    if not weights:
        return _level_share(line[index])
    for name in features(line, index):
        total += weights.get(name, 0.0)
    return _sigmoid(total)


def _load_words(char: str) -> Mapping[str, float]:
    """The probability of a level tone, 1 or 0, by the neighbour that makes an everyday word."""
    groups = map(str.split, filter(None, read_rows("words.tsv").get(char, "").split("\t")))
    return {name: float(tone == Tone.LEVEL) for tone, *names in groups for name in names}


_WORDS = Memo(_load_words)


def _in_words(line: str, index: int) -> float:
    """`level_probability`, with what an everyday word says, such as 从前 or 几颗.

    Where the reader is all but sure of the word's tone, that is the only one. Where it is against
    it, the word's tone is at least not doubted: 更深 is both "deeper" and "late at night".
    """
    chance, words = level_probability(line, index), _WORDS[line[index]]
    if not words:
        return chance
    before, after = line[index - 1 : index] + "<", ">" + line[index + 1 : index + 2]
    if before not in words and after not in words:
        return chance
    joints = _BEATS.get(len(line), ())
    places = (before, index), (after, index + 1)
    names = [name for name, at in places if name in words and at not in joints]
    if len({words[name] for name in names}) != 1:
        return chance
    said = words[names[0]]
    if abs(said - chance) < UNLIKELY:
        return said
    # The reader knows better where the corpus showed it this very word.
    doubt = 0.7 if any(name in _MODELS[line[index]] for name in names) else 0.3
    return max(chance, 1 - doubt) if said else min(chance, doubt)


def is_fixed_by_word(line: str, index: int) -> bool:
    """Whether an everyday word leaves a polyphone of this folded line only one tone."""
    return bool(_WORDS[line[index]]) and _in_words(line, index) in (0, 1)


@lru_cache(maxsize=1 << 14)
def _mixture(book: RhymeBook, char: str) -> tuple[tuple[Reading, float, float], ...]:
    """Each reading, with its probability if the sense is oblique in 平水韵, and if it is level."""
    readings = book.attested.get(char, ())
    prior = {t: sum(r.share for r in readings if r.classical_tone is t) for t in Tone}
    if not all(prior.values()):
        return tuple((r, r.share, r.share) for r in readings)

    def given(reading: Reading, tone: Tone) -> float:
        if reading.classical_tone is None:
            return reading.share
        return reading.share * sum(prior.values()) / prior[tone] * (reading.classical_tone is tone)

    return tuple((r, given(r, Tone.OBLIQUE), given(r, Tone.LEVEL)) for r in readings)


@lru_cache(maxsize=1 << 14)
def _tone_mixture(book: RhymeBook, char: str) -> tuple[float, float, float, float]:
    """The two level probabilities of `_mixture`, and the range outside which a tone is dead."""
    level = [row for row in _mixture(book, char) if row[0].tone is Tone.LEVEL]
    live = {r.tone for r in book.entries.get(char, ())}
    if len(level) == len(_mixture(book, char)):
        return 1.0, 1.0, 0.0, 1.0
    return (
        sum(row[1] for row in level),
        sum(row[2] for row in level),
        0.0 if Tone.LEVEL in live else PHRASE,
        1.0 if Tone.OBLIQUE in live else 1 - PHRASE,
    )


def level_chance(line: str, index: int, book: RhymeBook) -> float:
    """The probability of a level tone in this book: 0 or 1 if only one tone is possible here."""
    if_oblique, if_level, least, most = _tone_mixture(book, line[index])
    chance = if_oblique
    if if_level != if_oblique:
        chance += (if_level - if_oblique) * _in_words(line, index)
    return 0.0 if chance < least + _NEVER else 1.0 if chance > most - _NEVER else chance


def weigh(line: str, index: int, book: RhymeBook, tone: Tone | None = None) -> list[Weighed]:
    """The readings that the character can have in this folded line, likeliest first.

    `tone` is the user's word on the matter, and admits rare readings too.
    """
    char = line[index]
    mixture = _mixture(book, char)
    if len(mixture) < 2:
        return [Weighed(1.0, mixture[0][0])] if mixture else []
    if tone is None or all(reading.tone is not tone for reading, _, _ in mixture):
        chance = level_chance(line, index, book)
        tone = Tone.LEVEL if chance == 1 else Tone.OBLIQUE if chance == 0 else None
    level = min(max(_in_words(line, index), _NEVER), 1 - _NEVER)
    said = _phrases().get(line[index - 1 : index + 1]) if index else None
    weighed = [
        Weighed(if_oblique + (if_level - if_oblique) * level, reading)
        for reading, if_oblique, if_level in mixture
        if tone is None or reading.tone is tone
    ]
    if said:
        weighed = _favour(said, weighed)
    total = sum([w.probability for w in weighed])
    return sorted([Weighed(p / total, r) for p, r in weighed], key=itemgetter(0), reverse=True)


@cache
def _phrases() -> Mapping[str, str]:
    """Two-character phrases whose rhymes in the corpus show one pinyin for the second: 雁行."""
    return {
        before + char: pinyin
        for char, row in read_rows("rhyme_phrases.tsv").items()
        for pinyin, befores in map(str.split, row.split("\t"))
        for before in befores
    }


def _favour(pinyin: str, options: list[Weighed]) -> list[Weighed]:
    """Move to the reading with this pinyin nearly all the weight of the others of its tone."""
    chosen = next((r for _, r in options if r.pinyin == pinyin), None)
    rivals = {r: p for p, r in options if chosen and r.tone is chosen.tone and r.pinyin != pinyin}
    moved = sum(rivals.values()) * (1 - _AGAINST_PHRASE)
    return [
        Weighed(p * _AGAINST_PHRASE if r in rivals else p + moved * (r is chosen), r)
        for p, r in options
    ]


@lru_cache(maxsize=1 << 12)
def reads_either_way(book: RhymeBook, char: str) -> bool:
    """Whether one sense has both tones, as 看 and 忘 have, so that the meter may freely choose."""
    level, oblique = (
        {
            word
            for r in book.entries.get(char, ())
            if r.tone is tone
            for word in re.findall(r"\w+", r.sense)
        }
        for tone in Tone
    )
    return bool(level & oblique - {"广韵"})


def tone_probability(options: Sequence[Weighed], tone: str) -> float:
    return sum(p for p, r in options if r.tone == tone)


def read_line(
    line: str, book: RhymeBook, required: str = "", overrides: Mapping[int, Tone] = _NO_OVERRIDES
) -> list[Choice]:
    """A reading for each character, in the tone that `required` (平, 仄, 中) asks where it has one.

    `overrides` are keyed by index from 0. One that names a tone the character lacks is ignored.
    """
    line, choices = fold(line), []
    for index in range(len(line)):
        options = weigh(line, index, book, overrides.get(index))
        if not options:
            choices.append(Choice(None, 0.0))
            continue
        wanted = required[index : index + 1]
        if not any(r.tone == wanted for _, r in options):
            wanted = Tone.LEVEL if tone_probability(options, Tone.LEVEL) > 0.5 else Tone.OBLIQUE
        reading = next(r for _, r in options if r.tone == wanted)
        confidence = tone_probability(options, wanted)
        unlikely = confidence < UNLIKELY and not reads_either_way(book, line[index])
        choices.append(Choice(reading, confidence, reading.sense, unlikely))
    return choices
