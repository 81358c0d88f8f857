"""A rhyme book compiled against the model's vocabulary."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.job import NONE
from lianzi.engine.layout import RHYME_IDS, TONE_IDS
from lianzi.engine.vocabulary import Floats, Ids, Vocabulary
from lianzi.prosody.books.book import RhymeBook

COMMON_READING = 0.15
"""The decoder writes a character only in a reading that has this share of its uses."""
NO_TONE = len(TONE_IDS)
"""The last row of `Sounds.tones`, which allows nothing."""
_RARITY = 0.4
"""Nats against a character for each nat by which the tone needed is not its only one."""


class Sounds(NamedTuple):
    """A sound is a tone in a rhyme group, numbered `tone * groups + group`."""

    ids: NDArray[np.int16]
    """[code point]: its id."""
    twins: Ids
    """[id]: the other glyph that would repeat it, or itself."""
    doubled: NDArray[np.bool_]
    """[id]: whether verse reduplicates it, as in 萧萧."""
    polyphones: NDArray[np.bool_]
    """[id]: whether it is read in both tones."""
    tones: Floats
    """[tone, id]: nats to add to its score. Minus infinity where it cannot stand."""
    readings: Ids
    """[id, reading]: its sounds, likeliest first, padded with NONE."""
    likeliest_tones: NDArray[np.int8]
    """[id]: the tone of the first of them, or NONE."""
    rhymes: Ids
    """[id, reading]: those of them in which it may end a line."""
    members: Ids
    """The ids that may end a line in each sound, one sound after another."""
    member_starts: Ids
    hints: Ids
    """[group]: what the model is told of it. In books but 平水韵 the mask alone keeps the rhyme."""


def compile_sounds(
    book: RhymeBook,
    vocabulary: Vocabulary,
    ids: NDArray[np.int16],
    doubled: Container[str],
    unwritten: Container[str],
) -> Sounds:
    groups = {group: i for i, group in enumerate(book.groups)}
    found = [
        (i, rank, TONE_IDS[reading.tone], groups[reading.group], reading.share)
        for char, i in vocabulary.ids.items()
        for rank, reading in enumerate(book.entries.get(char, ()))
    ]
    *columns, share = np.array(found).T
    char, rank, tone, group = (column.astype(np.int64) for column in columns)
    share *= np.array([c not in unwritten for c in vocabulary.chars])[char]
    sound, is_common = tone * len(groups) + group, share >= COMMON_READING

    readings, rhymes = np.full((2, len(vocabulary), rank.max() + 1), NONE)
    readings[char, rank], rhymes[char, rank] = sound, np.where(is_common, sound, NONE)
    by_sound = np.argsort(sound[is_common], kind="stable")
    starts = sound[is_common][by_sound].searchsorted(np.arange(len(TONE_IDS) * len(groups) + 1))

    shares = np.zeros((NO_TONE + 1, len(vocabulary)))
    np.add.at(shares, (tone, char), share)
    shares[TONE_IDS["中"]] = shares.any(axis=0)
    with np.errstate(divide="ignore"):
        tones = (_RARITY * np.log(shares * (shares >= COMMON_READING))).astype(np.float32)
    has_tone = np.zeros(shares.shape, bool)
    has_tone[tone, char] = True
    twins = np.array([vocabulary.spellings(c)[-1] for c in vocabulary.chars])
    return Sounds(
        ids=ids,
        twins=twins,
        doubled=np.array([c in doubled for c in vocabulary.chars]),
        polyphones=has_tone.sum(axis=0) > 1,
        tones=tones,
        readings=readings,
        likeliest_tones=(readings[:, 0] // len(groups)).astype(np.int8),
        rhymes=rhymes,
        members=char[is_common][by_sound],
        member_starts=starts,
        hints=np.array([RHYME_IDS.get(name, 0) for name in book.groups]),
    )
