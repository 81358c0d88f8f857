"""What makes one candidate better than another. All the rows of a job are measured at once."""

import math
from itertools import compress

import numpy as np

from lianzi.engine.critic import approval
from lianzi.engine.jit import Kernel
from lianzi.engine.job import GAP, NONE, Constraints, Features, Ranking, Reals, decode, decode_rows
from lianzi.engine.rules import EITHER, LEVEL, OBLIQUE
from lianzi.engine.tables import Tables
from lianzi.engine.vocabulary import UNKNOWN, Ids
from lianzi.prosody.books.book import BOOKS, load_book
from lianzi.prosody.couplet.parallelism import line_scores
from lianzi.prosody.tones.polyphones import level_chance

_NEWLINE = ord("\n")
_SUBJECT_WORDS = 6
_FURTHER_WORD = 0.75
"""Each further word of the subject counts for this much less, lest a poem be a list of them."""
_STOCK_PHRASE = 4
"""Nats of freshness lost for each nat by which a stock phrase is common."""
_IMPOSSIBLE = 9.0
"""Nats against a tone that a polyphone cannot have where it stands."""


class Ranker:
    def __init__(self, given: Constraints, ranking: Ranking, tables: Tables) -> None:
        self._given, self._ranking, self._tables = given, ranking, tables
        self._book, self._starts = load_book(BOOKS[given.book]), given.starts.tolist()
        self._polyphones = tables.sounds(given.book).polyphones
        subject = "".join(decode(ranking.words).split()[:_SUBJECT_WORDS])
        self._subject = tables.vocabulary.encode(subject)
        self._tones = given.patterns.transpose(0, 2, 1).tolist()
        """[template][position]: each pattern's."""
        self._is_bound = (given.patterns != EITHER).any(axis=1)
        self._misreadings: dict[tuple[str, int, int], float] = {}

    def features(self, text: Ids, templates: Ids, log_probs: Reals) -> Reals:
        """[row, feature], for [row, position] text that may have gaps.

        `log_probs` is [row, 2]: the text's log probability with the subject, and without it.
        """
        given, ranking, tables, usage = self._given, self._ranking, self._tables, self._tables.usage
        ids, poems = tables.ids.take(text).astype(np.int64), decode_rows(text)
        freshness, repetition = _wording(
            text, ids, given.lines, usage.log_frequency, usage.stock_ranks, usage.staleness
        )
        columns = {
            "likelihood": log_probs[:, 0],
            "guidance": log_probs[:, 0] - log_probs[:, 1],
            "relevance": _relevance(text, given.lines, ranking.words, ranking.word_weights),
            "coherence": tables.themes.coherence(ids, ranking.sentences, self._subject),
            "freshness": freshness,
            "antithesis": self._antithesis(poems),
            "repetition": repetition,
            "misreading": self._misreading(poems, ids, templates),
            "approval": self._approval(text),
            "bonus": _bonus(text, ranking.bonuses, ranking.bonus_nats),
        }
        return np.array([columns[name] for name in Features._fields]).T

    def scores(self, features: Reals) -> Reals:
        scores: Reals = (features * self._ranking.weights).sum(axis=1)
        return scores

    def _approval(self, text: Ids) -> Reals:
        if not Features(*self._ranking.weights).approval:
            return np.zeros(len(text))
        return approval(text, self._given.starts, self._ranking.occasion)

    def _antithesis(self, poems: list[str]) -> Reals:
        total, starts = np.zeros(len(poems)), self._starts
        for upper, lower in self._ranking.couplets.tolist():
            above, below = (slice(starts[line], starts[line + 1]) for line in (upper, lower))
            total += line_scores([poem[above] for poem in poems], [poem[below] for poem in poems])
        return total

    def _misreading(self, poems: list[str], ids: Ids, templates: Ids) -> Reals:
        """Only the few lines that have a polyphone are read, and each of those once."""
        is_doubted = self._polyphones[ids] & self._is_bound[templates]
        total, starts, flags = [0.0] * len(poems), self._starts, is_doubted.tolist()
        rows, lines = np.logical_or.reduceat(is_doubted, starts[:-1], axis=1).nonzero()
        found = zip(rows.tolist(), lines.tolist(), templates[rows].tolist(), strict=True)
        for row, line, template in found:
            key = poems[row][starts[line] : starts[line + 1]], starts[line], template
            if (nats := self._misreadings.get(key)) is None:
                nats = self._misreadings[key] = self._misread(*key, flags[row])
            total[row] += nats
        return np.array(total)

    def _misread(self, line: str, start: int, template: int, is_doubted: list[bool]) -> float:
        """How hard the line's polyphones must be pushed to fit the best of its patterns."""
        tones = self._tones[template]
        costs = [0.0] * len(tones[start])
        for column in compress(range(len(line)), is_doubted[start:]):
            level = level_chance(line, column, self._book)
            doubtful, chance = (OBLIQUE, 1 - level) if level > 0.5 else (LEVEL, level)
            for i, tone in enumerate(tones[start + column]):
                if tone == doubtful:
                    costs[i] += -math.log(2 * chance + 1e-3) if chance else _IMPOSSIBLE
        return min(costs)


@Kernel
def _relevance(text: Ids, lines: Ids, words: Ids, weights: Reals) -> Reals:
    """`words` has a newline after each."""
    totals, size, ends = np.zeros(len(text)), text.shape[1], np.flatnonzero(words == _NEWLINE)
    for row in range(len(text)):
        poem, share, start = text[row], 1.0, 0
        for word in range(len(ends)):
            length, first = ends[word] - start, words[start]
            for position in range(size - length + 1):
                if poem[position] == first and lines[position] == lines[position + length - 1]:
                    same = 1
                    while same < length and poem[position + same] == words[start + same]:
                        same += 1
                    if same == length:
                        totals[row] += share * weights[word]
                        share *= _FURTHER_WORD
                        break
            start = ends[word] + 1
    return totals


@Kernel
def _wording(
    text: Ids, ids: Ids, lines: Ids, log_frequency: Reals, ranks: Ids, staleness: Reals
) -> tuple[Reals, Reals]:
    """Freshness and repetition."""
    freshness, repetition = np.zeros(len(text)), np.zeros(len(text))
    last_seen = np.zeros(len(ranks), np.int32)
    for row in range(len(text)):
        for position in range(text.shape[1]):
            if text[row, position] != GAP:
                i = ids[row, position]
                freshness[row] -= log_frequency[i]
                if position and lines[position - 1] == lines[position]:
                    stale = staleness[ranks[ids[row, position - 1]], ranks[i]]
                    freshness[row] -= _STOCK_PHRASE * stale
                if last_seen[i] > row and i != UNKNOWN:
                    repetition[row] += 1
                last_seen[i] = row + 1
    return freshness, repetition


@Kernel
def _bonus(text: Ids, bonuses: Ids, nats: Reals) -> Reals:
    totals = np.zeros(len(text))
    for row in range(len(text)):
        for i in range(len(nats)):
            position = bonuses[i, 0]
            for char in text[row] if position == NONE else text[row, position : position + 1]:
                if char == bonuses[i, 1]:
                    totals[row] += nats[i]
    return totals
