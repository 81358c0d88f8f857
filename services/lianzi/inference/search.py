"""Two ways to finish a batch: sampling for long stretches, and beam search for a few characters."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lianzi.inference.batch import Batch, Row
from lianzi.inference.cursor import Cursor
from lianzi.inference.network import Floats
from lianzi.prosody.errors import InputError

_FEWEST_BETWEEN_CULLS = 4
_BREADTH = 12
"""How many options the beam weighs for each one that it keeps."""


@dataclass(frozen=True)
class Sampling:
    width: int = 24
    survivors: int = 6
    """After each line, only this many of the candidates go on, and share the width."""
    temperature: float = 0.8
    floor: float = 0.01
    """Characters less likely than this share of the likeliest are never drawn."""


def sample(
    batch: Batch,
    settings: Sampling,
    rng: np.random.Generator,
    merit: Callable[[list[Row]], Floats],
) -> list[Row]:
    """Finished rows, best first by `merit`."""
    batch.select([i % len(batch.rows) for i in range(max(settings.width, len(batch.rows)))])
    since_cull = 0
    while batch.turns_left:
        cursors, positions = [row.cursor for row in batch.rows], batch.positions
        batch.write(_draw(cursors, positions, batch.log_probs(), settings, rng))
        since_cull += 1
        if batch.turns_left and since_cull >= _FEWEST_BETWEEN_CULLS:
            places = cursors[0].template.places
            if places[batch.positions[0]][0] != places[positions[0]][0]:
                best = _best_distinct(batch.rows, merit)[: settings.survivors]
                batch.select([best[i % len(best)] for i in range(settings.width)])
                since_cull = 0
    return [batch.rows[i] for i in _best_distinct(batch.rows, merit)]


def _best_distinct(rows: list[Row], merit: Callable[[list[Row]], Floats]) -> list[int]:
    distinct = list({row.text: i for i, row in enumerate(rows)}.values())
    merits = merit([rows[i] for i in distinct])
    return [distinct[k] for k in np.argsort(-merits, kind="stable")]


def _draw(
    cursors: list[Cursor],
    positions: list[int],
    log_probs: Floats,
    settings: Sampling,
    rng: np.random.Generator,
) -> list[str]:
    chars = [cursor.forced(p) or "" for cursor, p in zip(cursors, positions, strict=True)]
    pending = [i for i, char in enumerate(chars) if not char]
    if not pending:
        return chars
    odds = np.exp(log_probs[pending] / np.float32(settings.temperature))
    for row, i in zip(odds, pending, strict=True):
        row *= cursors[i].weights(positions[i])
    vocabulary = cursors[0].rules.vocabulary
    while pending:
        drawn = _categorical(odds, settings.floor, rng)
        again = []
        for k, (i, char_id) in enumerate(zip(pending, drawn, strict=True)):
            chars[i] = vocabulary.chars[char_id]
            # The same as a mask on known lines, without hashing a line for every character.
            if cursors[i].would_copy(positions[i], chars[i]):
                odds[k, char_id] = 0
                again.append(k)
        pending, odds = [pending[k] for k in again], odds[again]
    return chars


def _categorical(odds: Floats, floor: float, rng: np.random.Generator) -> list[int]:
    """One index for each row, in proportion to its odds."""
    best = odds.max(axis=1, keepdims=True)
    if not best.all():
        # The cursor always leaves a choice, but each one may finish a line that is already written.
        raise InputError(
            "The constraints leave no new way to finish a line: ask for fewer poems, a wider "
            "rhyme or shorter keywords."
        )
    rows, columns = np.divmod(np.flatnonzero(odds >= best * floor), odds.shape[1])
    running = np.cumsum(odds[rows, columns] / best[rows, 0], dtype=np.float64)
    ends = running[np.searchsorted(rows, np.arange(len(odds)), side="right") - 1]
    points = ends - rng.random(len(odds)) * np.diff(ends, prepend=0)
    return [int(column) for column in columns[np.searchsorted(running, points)]]


def beam(batch: Batch, width: int, bonus: Callable[[list[str]], Floats]) -> list[Row]:
    """Up to `width` finished rows, best first by likelihood plus the `bonus` of their texts."""
    while batch.turns_left:
        positions, options = batch.positions, _options(batch, _BREADTH * width)
        texts = [row.text for row in batch.rows]
        tried = [texts[i][: positions[i]] + c + texts[i][positions[i] + 1 :] for _, i, c in options]
        scores = np.array([score for score, _, _ in options]) + (bonus(tried) if tried else 0)
        ranked = (options[k][1:] for k in np.argsort(-scores, kind="stable"))
        new = ((i, c) for i, c in ranked if not batch.rows[i].cursor.would_copy(positions[i], c))
        if not (chosen := list(islice(new, width))):
            return []
        batch.select([i for i, _ in chosen])
        batch.write([char for _, char in chosen])
    return batch.rows


def _options(batch: Batch, most: int) -> list[tuple[float, int, str]]:
    """The likeliest ways to go on, as (log probability, row, character)."""
    rows, positions = batch.rows, batch.positions
    if rows[0].cursor.forced(positions[0]):
        return [
            (row.log_prob, i, row.cursor.forced(positions[i]) or "") for i, row in enumerate(rows)
        ]
    so_far = np.array([row.log_prob for row in rows], np.float32)[:, None]
    weights = np.stack([row.cursor.weights(p) for row, p in zip(rows, positions, strict=True)])
    scores = np.where(weights > 0, batch.log_probs() + so_far, -np.inf).ravel()
    top = np.argpartition(-scores, min(most, len(scores) - 1))[:most]
    top = top[np.isfinite(scores[top])]
    chars = rows[0].cursor.rules.vocabulary.chars
    return [
        (score, k // len(chars), chars[k % len(chars)])
        for score, k in zip(scores[top].tolist(), top.tolist(), strict=True)
    ]
