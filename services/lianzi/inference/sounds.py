"""A rhyme book compiled against the model's vocabulary, as arrays to multiply by."""

from collections import defaultdict
from collections.abc import Container

import numpy as np

from lianzi.inference.network import Floats
from lianzi.inference.vocabulary import Ids, Vocabulary
from lianzi.prosody.books import RhymeBook, Tone
from lianzi.prosody.patterns import EITHER

COMMON_READING = 0.15
"""The decoder writes a character only in a reading that has this share of its uses."""


class Sounds:
    def __init__(self, book: RhymeBook, vocabulary: Vocabulary, unwritten: Container[str]) -> None:
        shares = {tone: np.zeros(len(vocabulary), np.float32) for tone in Tone}
        members: dict[tuple[str, str], list[int]] = defaultdict(list)
        for char, i in vocabulary.ids.items():
            for reading in () if char in unwritten else book.entries.get(char, ()):
                shares[reading.tone][i] += reading.share
                if reading.share >= COMMON_READING:
                    members[reading.group, reading.tone].append(i)
        self.tones: dict[str, Floats] = {
            tone: np.where(share >= COMMON_READING, np.sqrt(share), 0).astype(np.float32)
            for tone, share in shares.items()
        }
        """For 平, 仄 and 中, a weight for each character: 0 if it cannot stand there."""
        self.tones[EITHER] = (sum(shares.values()) > np.zeros(1)).astype(np.float32)
        self._members = {key: np.array(ids) for key, ids in members.items()}

    def members(self, group: str, tone: str) -> Ids:
        """The characters that can end a line in this rhyme."""
        return self._members.get((group, tone), np.zeros(0, np.int64))
