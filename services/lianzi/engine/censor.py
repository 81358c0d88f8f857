"""Words and lines that must not be written. They are struck from a shortlist once they are drawn.

That is the same as masking them, without hashing a line for every character of the vocabulary.
"""

import numpy as np

from lianzi.engine.jit import Kernel, helper
from lianzi.engine.job import GAP, Constraints, decode, decode_rows
from lianzi.engine.known_lines import KnownLines
from lianzi.engine.rules import Rows, Turns
from lianzi.engine.vocabulary import Ids

_CODE_BITS = 21
_NEWLINE = ord("\n")


class Censor:
    def __init__(self, given: Constraints, turns: Turns, known_lines: KnownLines) -> None:
        self._turns, self._known_lines, self._words = turns, known_lines, given.barred_words
        self._pairs = np.sort(self._words[:-1] << _CODE_BITS | self._words[1:])
        self._lines, self._novel = set(decode(given.barred_lines).split()), given.novel.tolist()
        self._has_words = len(self._words) > 0
        self._ends_line = (turns["is_gap"] & turns["ends_line"]).any(axis=0).tolist()

    def refused(self, rows: Rows, turn: int) -> list[int]:
        """The rows in which this turn has completed a barred word or a line that is not new."""
        refused: list[int] = []
        if self._has_words:
            tables = self._turns, self._words, self._pairs
            refused = _with_words(*tables, rows.template, rows.text, turn)
        if self._ends_line[turn]:
            refused += self._with_known_lines(rows, turn)
        return refused

    def _with_known_lines(self, rows: Rows, turn: int) -> list[int]:
        facts = self._turns[["is_gap", "line", "start", "stop", "ends_line"]][:, turn].tolist()
        texts, refused = decode_rows(rows.text), []
        for row, template in enumerate(rows.template.tolist()):
            is_gap, line, start, stop, ends_line = facts[template]
            text = texts[row][start:stop]
            if (is_gap and ends_line) and (
                text in self._lines or (self._novel[template][line] and text in self._known_lines)
            ):
                refused.append(row)
        return refused


@helper
def _has_word(words: Ids, line: Ids, column: int) -> bool:
    """Whether one of the words, which have a newline after each, covers a column of the line."""
    for at in np.flatnonzero(words == line[column]):
        first, last = at, at
        while first and words[first - 1] != _NEWLINE:
            first -= 1
        while words[last] != _NEWLINE:
            last += 1
        start = column - (at - first)
        is_same = start >= 0 and start + last - first <= len(line)
        for i in range(last - first):
            is_same = is_same and line[start + i] == words[first + i]
        if is_same:
            return True
    return False


@Kernel
def _with_words(
    turns: Turns, words: Ids, pairs: Ids, template: Ids, text: Ids, turn: int
) -> list[int]:
    """Words are sought only where the new character makes one of their sorted pairs."""
    found = []
    for row in range(len(text)):
        here, has_pair = turns[template[row], turn], False
        at, start, stop = here["position"], here["start"], here["stop"]
        for first in range(max(at - 1, start), min(at + 1, stop - 1)):
            if text[row, first] != GAP and text[row, first + 1] != GAP:
                pair = text[row, first] << _CODE_BITS | text[row, first + 1]
                has_pair |= pairs[min(np.searchsorted(pairs, pair), len(pairs) - 1)] == pair
        if here["is_gap"] and has_pair and _has_word(words, text[row, start:stop], at - start):
            found.append(row)
    return found
