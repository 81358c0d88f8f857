"""The graph's inputs: the next steps of several jobs, side by side.

Matrices take all the steps as one batch. For attention the steps are grouped into tiles that see
mostly the same slots of the KV cache, so that those are gathered once for them all.
A tile never mixes jobs, and padding adds only zeros to its sums. So what a step gives never depends
on what else is in its run.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.constraints import Masks
from lianzi.engine.jit import Kernel, helper
from lianzi.engine.job import NONE, Reals
from lianzi.engine.vocabulary import Ids

_SEATS = (2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32)
"""How many steps a tile may hold."""
_GATHERING = 20
"""Gathering a key costs as much as so many steps' attending to it."""
_FEWEST_SEATS = 2
"""A product with a single row has a kernel of its own, which rounds differently."""
_KEYS_ALIGNED = 16
"""So has the tail of a softmax that does not fill a vector register."""
_NO_PAIRS = np.zeros((0, 2), np.int64)


class Batch(NamedTuple):
    """One job's part of a run. Its steps, tiles and masks are numbered from 0."""

    steps: Ids
    """[step, input]"""
    places: Ids
    """[step, 3]: its tile, its seat in the tile, and the slot that its key and value go to."""
    keys: Ids
    """[key, 5]: its tile, its column there, its slot, and the first and last seats that see it."""
    masks: Masks
    """For the shortlists."""
    shortlists: Ids = _NO_PAIRS
    """[shortlist, 2]: a step to list the best characters of, and that step with no subject."""
    length: int = 1
    """Of each shortlist."""
    guidance: float = 0.0
    probes: Ids = _NO_PAIRS
    """[probe, 2]: a step, and an id whose log probability is wanted."""


class Output(NamedTuple):
    ids: Ids
    """[shortlist, place], best first."""
    scores: Reals
    """[shortlist, place]: guided and masked."""
    log_probs: Reals
    """[shortlist, place, 2]: with the subject, and without."""
    probed: Reals


@helper
def _cheapest_seats(shared: Ids, depths: Ids, starts_tile: NDArray[np.bool_]) -> int:
    """Larger tiles gather fewer keys twice, but each step also attends to the others' own keys."""
    best, least = 0, 0
    for seats in _SEATS:
        tiles, seat, keys, most = 0, seats, 0, 0
        for step in range(len(depths)):
            if seat == seats or starts_tile[step]:
                tiles, seat, keys = tiles + 1, 0, shared[step]
            seat, keys = seat + 1, keys + depths[step] - shared[step]
            most = max(most, keys)
        cost = tiles * ((most - 1) // _KEYS_ALIGNED + 1) * (_GATHERING + seats)
        if not best or cost < least:
            best, least = seats, cost
    return best


@Kernel
def tile(paths: Ids, starts_tile: NDArray[np.bool_]) -> tuple[Ids, Ids]:
    """`Batch.places` and `Batch.keys`, from the [step, depth] slots that each step sees.

    A path ends with the step's own slot, and is padded with NONE. A step shares the columns of the
    one before it for as long as their paths agree.
    """
    count, reach = paths.shape
    shared, depths = np.zeros(count, np.int64), np.empty(count, np.int64)
    for step in range(count):
        depth = 0
        while not starts_tile[step] and paths[step, depth] == paths[step - 1, depth]:
            depth += 1
        shared[step] = depth
        while depth < reach and paths[step, depth] != NONE:
            depth += 1
        depths[step] = depth
    places, keys = np.empty((count, 3), np.int64), np.empty((paths.size, 5), np.int64)
    key_at, seats = np.empty(reach, np.int64), _cheapest_seats(shared, depths, starts_tile)
    number, seat, first, made = -1, seats, 0, 0
    for step in range(count):
        if seat == seats or starts_tile[step]:
            number, seat, first, shared[step] = number + 1, 0, made, 0
        # Keys are seen to the end of their tile, unless a step parts from them.
        for depth in range(shared[step], depths[step - 1] if seat else 0):
            keys[key_at[depth], 4] = seat - 1
        for depth in range(shared[step], depths[step]):
            keys[made, 0], keys[made, 1], keys[made, 2] = number, made - first, paths[step, depth]
            keys[made, 3], keys[made, 4] = seat, seats
            key_at[depth], made = made, made + 1
        places[step, 0], places[step, 1] = number, seat
        places[step, 2], seat = paths[step, depths[step] - 1], seat + 1
    return places, keys[:made]


def merge(batches: Sequence[Batch]) -> dict[str, NDArray[Any]]:
    """The inputs that training/poet/graph.py describes."""
    tones, books = batches[0].masks.tones, {id(b.masks.tones): b.masks.tones for b in batches}
    parts: list[tuple[NDArray[Any], ...]] = [
        (b.steps, b.places, b.keys, b.shortlists, b.probes, *b.masks[1:]) for b in batches
    ]
    steps, places, keys, lists, probes, bases, edits, edited, mask_of, cells, nats = (
        map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
    )
    lengths = np.array([[*map(len, part)] for part in parts])
    _renumber(lengths, places, keys, lists, probes, edits, mask_of, cells)
    if len(books) > 1:
        book_of = np.array([[*books].index(id(batch.masks.tones)) for batch in batches])
        bases += len(tones) * book_of.repeat([len(batch.masks.bases) for batch in batches])
        tones = np.concatenate([*books.values()])
    entries, queries, key_entries, is_seen, seats = _attention(places, keys)
    wanted, own, plain, probes = _wanted(len(steps), lists, probes)
    guidance = np.array([[batch.guidance] for batch in batches], np.float32)
    return {
        "steps": steps,
        "entries": entries,
        "queries": queries,
        "keys": key_entries,
        "is_seen": is_seen,
        "seats": seats,
        "wanted": wanted,
        "probes": probes,
        "own": own,
        "plain": plain,
        "guidance": guidance.repeat([len(batch.shortlists) for batch in batches], axis=0),
        "is_guided": np.array([own.tolist() != plain.tolist()]),
        "tones": tones,
        "bases": bases,
        "edits": edits,
        "edited": edited,
        "mask_of": mask_of,
        "cells": cells,
        "nats": nats,
        "length": np.array([max(batch.length for batch in batches)]),
    }


@helper
def _count_on(indexes: Ids, lengths: Ids, counts: Ids) -> None:
    """Each batch has so many of the indexes, and so many of the things that they point to."""
    start, first = 0, 0
    for batch in range(1, len(lengths)):
        start, first = start + lengths[batch - 1], first + counts[batch - 1]
        for i in range(start, start + lengths[batch]):
            indexes[i] += first


@Kernel
def _renumber(
    lengths: Ids,
    places: Ids,
    keys: Ids,
    lists: Ids,
    probes: Ids,
    edits: Ids,
    mask_of: Ids,
    cells: Ids,
) -> None:
    """In tables that lie end to end, count each batch's indexes on from the last one's.

    `lengths` is [batch, table], for the tables of `merge`.
    """
    steps, _, keyed, listed, probed, masks, edited, _, _, celled, _ = lengths.T
    tiles, stop = np.empty(len(lengths), np.int64), 0
    for batch in range(len(lengths)):
        stop += steps[batch]
        tiles[batch] = places[stop - 1, 0] + 1
    _count_on(places[:, 0], steps, tiles)
    _count_on(keys[:, 0], keyed, tiles)
    _count_on(lists[:, 0], listed, steps)
    _count_on(lists[:, 1], listed, steps)
    _count_on(probes[:, 0], probed, steps)
    _count_on(edits[:, 0], edited, masks)
    _count_on(mask_of, listed, masks)
    _count_on(cells[:, 0], celled, listed)


@Kernel
def _attention(places: Ids, keys: Ids) -> tuple[Ids, Ids, Ids, NDArray[np.bool_], Ids]:
    """Tiles padded to one size. A slot is two entries of the cache: a key, and then its value."""
    count, tiles = len(places), places[-1, 0] + 1
    size = max(places[:, 1].max() + 1, _FEWEST_SEATS)
    columns = (keys[:, 1].max() // _KEYS_ALIGNED + 1) * _KEYS_ALIGNED
    entries, seats = np.empty((count, 2, 1), np.int64), np.empty((count, 1, 2), np.int64)
    queries = np.zeros((tiles, size, 2), np.int64)
    for step in range(count):
        number, seat, slot = places[step, 0], places[step, 1], places[step, 2]
        entries[step, 0, 0], entries[step, 1, 0] = 2 * slot, 2 * slot + 1
        seats[step, 0, 0], seats[step, 0, 1], queries[number, seat, 0] = number, seat, step
    key_entries = np.zeros((tiles, columns), np.int64)
    is_seen = np.zeros((tiles, 1, size, columns), np.bool_)
    for key in range(len(keys)):
        number, column = keys[key, 0], keys[key, 1]
        key_entries[number, column] = 2 * keys[key, 2]
        for seat in range(keys[key, 3], min(keys[key, 4] + 1, size)):
            is_seen[number, 0, seat, column] = True
    return entries, queries, key_entries, is_seen, seats


@Kernel
def _wanted(steps: int, lists: Ids, probes: Ids) -> tuple[Ids, Ids, Ids, Ids]:
    """The steps that are scored, and the shortlists' columns and the probes as indexes of them."""
    is_wanted = np.zeros(steps, np.bool_)
    is_wanted[-1] = not len(lists) + len(probes)  # The graph must give something.
    for i in range(len(lists)):
        is_wanted[lists[i, 0]] = is_wanted[lists[i, 1]] = True
    for i in range(len(probes)):
        is_wanted[probes[i, 0]] = True
    place, probes = is_wanted.cumsum(), probes.copy()
    own, plain = np.empty(len(lists), np.int64), np.empty(len(lists), np.int64)
    for i in range(len(lists)):
        own[i], plain[i] = place[lists[i, 0]] - 1, place[lists[i, 1]] - 1
    for i in range(len(probes)):
        probes[i, 0] = place[probes[i, 0]] - 1
    return np.flatnonzero(is_wanted), own, plain, probes


def split(output: Output, batches: Sequence[Batch]) -> list[Output]:
    if len(batches) == 1:
        return [output]
    parts, lists, probes = [], 0, 0
    for batch in batches:
        own = slice(lists, lists := lists + len(batch.shortlists))
        listed: list[NDArray[Any]] = [output.ids[own], output.scores[own], output.log_probs[own]]
        if batch.length < output.ids.shape[1]:  # Kernels are compiled for contiguous arrays.
            listed = [array[:, : batch.length].copy() for array in listed]
        probed = output.probed[probes : (probes := probes + len(batch.probes))]
        parts.append(Output._make([*listed, probed]))
    return parts
