"""The loops of the phrase search, as kernels. `search.py` prepares their arrays."""

from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.jit import Kernel, helper

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Fixed = NDArray[np.int32]

FIXED_POINT = 96
"""The joint model adds whole numbers, which come to the same in any order."""
JOINT, FOLLOWS, FLUENCY, REGRET, INVERSIONS, JUMPS = range(6)
"""The features that depend on what came before an option."""
BUCKET_BITS = 17

_ZERO, _MIXER, _MIX_SHIFT = np.uint64(0), np.uint64(0x9E3779B97F4A7C15), np.uint64(29)
_KEY_SHIFT, _BUCKET_SHIFT = np.uint64(32), np.uint64(64 - BUCKET_BITS)
_BEAM, _REACH = 20, 10
_LEAST_TRIED, _MOST_TRIED = 24, 200
_MARGIN = 6.0
"""Past the least, no option is tried that promises this much less than its stack's best."""
_COVERED, _END, _FIRST, _SECOND, _PLACE, _PARENT, _OPTION, _DONE = range(8)
"""Of a hypothesis: its source words as bits, where its last option ended, its last two words, the
place that the last one renders, what it grew from and by, and how many words it covers."""


class NgramTables(NamedTuple):
    """The pairs, their back-offs and the triples share `keys` and `values`, in that order."""

    singles: NDArray[np.float32]
    single_backoffs: NDArray[np.float32]
    keys: NDArray[np.uint32]
    values: NDArray[np.float32]
    buckets: NDArray[np.int32]
    """[table, a key's upper BUCKET_BITS]: where such keys start, and then where the table ends."""


class JointTables(NamedTuple):
    word_classes: Ints
    first: Fixed
    """[class, hidden]: what a word adds from two places back. `second` is for the last word."""
    second: Fixed
    classes: Fixed
    biases: Reals


class Clause(NamedTuple):
    """Places count from 1, with the marks on either side at 0 and after the last word."""

    words: Ints
    """[option, word], with 0 after the last."""
    places: Ints
    """[option, word]: the source word that it renders."""
    states: Fixed
    """[source word, hidden]"""
    follows: Reals
    """[place, place]: the log probability that the one is rendered next after the other."""


class Spans(NamedTuple):
    """The stretches of the clause that have options."""

    starts: Ints
    ends: Ints
    regrets: Reals
    """[span, source word]: the cost of taking the span while that word is still to do."""
    edges: Ints
    """Where each span's options start in `ranked`, and then where the last one's end."""
    ranked: Ints
    """The options span by span, best guess first."""


@helper
def mix(mixed: Any, word: Any) -> Any:
    """One step of an n-gram's hash, whose upper half is its key. On uint64, or arrays of it."""
    return (mixed ^ (mixed >> _MIX_SHIFT) ^ word) * _MIXER + _MIXER


@helper
def _look_up(ngrams: NgramTables, table: int, mixed: np.uint64, default: np.float64) -> np.float64:
    key, bucket = mixed >> _KEY_SHIFT, np.int64(mixed >> _BUCKET_SHIFT)
    for place in range(ngrams.buckets[table, bucket], ngrams.buckets[table, bucket + 1]):
        if ngrams.keys[place] == key:
            return np.float64(ngrams.values[place])
    return default


@helper
def _fluency(ngrams: NgramTables, first: int, second: int, word: int) -> np.float64:
    a, b, c = np.uint64(first), np.uint64(second), np.uint64(word)
    context = mix(mix(_ZERO, a), b)
    score = np.float64(ngrams.single_backoffs[second]) + np.float64(ngrams.singles[word])
    score = _look_up(ngrams, 0, mix(mix(_ZERO, b), c), score)
    score += _look_up(ngrams, 1, context, np.float64(0))
    return _look_up(ngrams, 2, mix(context, c), score)


@helper
def _write(
    option: int, state: Ints, added: Reals, clause: Clause, ngrams: NgramTables, joint: JointTables
) -> None:
    """Moves a hypothesis's state past an option's words, and adds their scores to its features."""
    for k in range(clause.words.shape[1]):
        word, place = clause.words[option, k], clause.places[option, k]
        if word == 0:
            break
        first, second = state[_FIRST], state[_SECOND]
        added[FLUENCY] += _fluency(ngrams, first, second, word)
        kinds = joint.word_classes
        history = joint.first[kinds[first]], joint.second[kinds[second]]
        terms = np.maximum(clause.states[place - 1] + history[0] + history[1], np.int32(0))
        logit = (terms * joint.classes[kinds[word]]).sum() / FIXED_POINT**2
        added[JOINT] += min(logit + joint.biases[kinds[word]], 0.0)
        if state[_PLACE] >= 0:
            added[FOLLOWS] += clause.follows[state[_PLACE], place]
        state[_PLACE] = place
        state[_FIRST], state[_SECOND] = second, word


@Kernel
def score_alone(clause: Clause, ngrams: NgramTables, joint: JointTables) -> Reals:
    """[option, feature]: what each option scores with nothing known to stand before it."""
    features = np.zeros((len(clause.words), JUMPS + 1))
    state = np.zeros(_DONE + 1, np.int64)
    for option in range(len(clause.words)):
        state[_FIRST], state[_SECOND], state[_PLACE] = 0, 0, -1
        _write(option, state, features[option], clause, ngrams, joint)
    return features


@helper
def _ordering(state: Ints, spans: Spans, span: int) -> tuple[float, int, int]:
    """REGRET, INVERSIONS and JUMPS, for taking a span next."""
    covered, start = int(state[_COVERED]), int(spans.starts[span])
    regret, skipped = 0.0, 0
    for word in range(spans.regrets.shape[1]):
        if not covered >> word & 1:
            regret += spans.regrets[span, word]
            skipped += word < start
    return regret, skipped * (spans.ends[span] - start), int(state[_END] != start)


@helper
def _is_outdone(states: Ints, hypothesis: int, beam: Ints, kept: int) -> bool:
    """Whether a better one in the beam has the same future."""
    for better in range(kept):
        k = 0
        while k < _PARENT and states[beam[better], k] == states[hypothesis, k]:
            k += 1
        if k == _PARENT:
            return True
    return False


@Kernel
def search(
    clause: Clause,
    spans: Spans,
    scores: Reals,
    guesses: Reals,
    weights: Reals,
    around: Ints,
    ngrams: NgramTables,
    joint: JointTables,
    most: int,
) -> tuple[Ints, Reals]:
    """The paths and features of whole translations, best first.

    `scores` and `guesses` are each option's, without and with `score_alone`. `around` holds the
    two words before the clause and the mark after it. Hypotheses that cover as many words share a
    stack, and from the best of each stack the most promising options are tried.
    """
    count = spans.regrets.shape[1]
    states = np.zeros((count * _MOST_TRIED + 1, _DONE + 1), np.int64)
    features, totals = np.zeros((len(states), JUMPS + 1)), np.zeros(len(states))
    states[0, _FIRST], states[0, _SECOND] = around[0], around[1]
    # Each heap holds costs, each with its row of `states` or of `moves`.
    stacks = [[(0.0, 0)] for _ in range(count + 1)]
    for done in range(1, count + 1):
        heappop(stacks[done])
    made, beam = 1, np.zeros(_BEAM, np.int64)
    moves = np.zeros((_BEAM * len(spans.starts), 3), np.int64)
    orderings = np.zeros((len(moves), JUMPS + 1))
    for done in range(count):
        queue, kept, move = [(np.inf, -1)], 0, 0
        while stacks[done] and kept < _BEAM:
            parent = heappop(stacks[done])[1]
            if _is_outdone(states, parent, beam, kept):
                continue
            beam[kept], kept = parent, kept + 1
            covered, gap = int(states[parent, _COVERED]), 0
            while covered >> gap & 1:
                gap += 1
            for span in range(len(spans.starts)):
                start, end = int(spans.starts[span]), int(spans.ends[span])
                if start > gap + _REACH:
                    break
                if covered & (1 << end) - (1 << start):
                    continue
                regret, inversions, jump = _ordering(states[parent], spans, span)
                hope = totals[parent] + weights[REGRET] * regret
                hope += weights[INVERSIONS] * inversions + weights[JUMPS] * jump
                follows = clause.follows[states[parent, _PLACE]]
                hope += weights[FOLLOWS] * max(follows[start + 1], follows[end])
                rank, row = spans.edges[span], orderings[move]
                moves[move, 0], moves[move, 1], moves[move, 2] = parent, span, rank
                row[REGRET], row[INVERSIONS], row[JUMPS] = regret, inversions, jump
                heappush(queue, (-hope - guesses[spans.ranked[rank]], move))
                move += 1

        limit = queue[0][0] + _MARGIN
        for tried in range(_MOST_TRIED):
            cost, move = heappop(queue)
            if move < 0 or (cost > limit and tried >= _LEAST_TRIED):
                break
            parent, span, rank = moves[move, 0], moves[move, 1], moves[move, 2]
            option = spans.ranked[rank]
            if rank + 1 < spans.edges[span + 1]:
                moves[move, 2] += 1
                heappush(queue, (cost + guesses[option] - guesses[spans.ranked[rank + 1]], move))
            state, added = states[made], features[made]
            for k in range(_DONE + 1):  # Numba compiles a loop far sooner than `state[:] =`.
                state[k] = states[parent, k]
            start, end = int(spans.starts[span]), int(spans.ends[span])
            state[_COVERED] |= (1 << end) - (1 << start)
            state[_END], state[_PARENT], state[_OPTION] = end, parent, option
            state[_DONE] += end - start
            _write(option, state, added, clause, ngrams, joint)
            if state[_DONE] == count:
                added[FLUENCY] += _fluency(ngrams, state[_FIRST], state[_SECOND], around[2])
                added[FOLLOWS] += clause.follows[state[_PLACE], count + 1]
            total = totals[parent] + scores[option]
            for feature in range(JUMPS + 1):
                added[feature] += orderings[move, feature]
                total += weights[feature] * added[feature]
                added[feature] += features[parent, feature]
            totals[made] = total
            heappush(stacks[state[_DONE]], (-total, made))
            made += 1

    paths = np.full((min(most, len(stacks[count])), count), -1)
    found = np.zeros((len(paths), JUMPS + 1))
    for row in range(len(paths)):
        last = heappop(stacks[count])[1]
        for feature in range(JUMPS + 1):
            found[row, feature] = features[last, feature]
        while last:
            parent = states[last, _PARENT]
            paths[row, states[parent, _DONE]] = states[last, _OPTION]
            last = parent
    return paths, found
