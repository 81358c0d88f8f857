"""A trigram model of one language's words, for scoring many continuations at once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.phrase_based.beam import BUCKET_BITS, NgramTables, mix
from lianzi.translation.phrase_based.lexicon import Floats, Ids

Hashes = NDArray[np.uint32]

_STEP = 8
"""Logs are stored in eighths."""


def hashed(*columns: Ids) -> Hashes:
    """A stranger matches one of a million stored hashes about once in 4,000 look-ups."""
    mixed = np.zeros(np.shape(columns[0]), np.uint64)
    for column in columns:
        mixed = mix(mixed, column.astype(np.uint64))
    return (mixed >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True)
class Table:
    keys: Hashes
    values: Floats

    @classmethod
    def of(cls, values: Floats, *columns: Ids) -> "Table":
        keys, kept = np.unique(hashed(*columns), return_index=True)
        return cls(keys, values[kept])

    def get(self, default: Floats | float, *columns: Ids) -> Floats:
        keys = hashed(*columns)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], default)


@dataclass(frozen=True)
class Ngrams:
    """Log probabilities in back-off form."""

    singles: Floats
    single_backoffs: Floats
    pairs: Table
    pair_backoffs: Table
    triples: Table

    @cached_property
    def tables(self) -> NgramTables:
        """As the search takes them."""
        tables = (self.pairs, self.pair_backoffs, self.triples)
        buckets, start = np.zeros((len(tables), 2**BUCKET_BITS + 1), np.int32), 0
        for row, table in zip(buckets, tables, strict=True):
            sizes = np.bincount((table.keys >> 32 - BUCKET_BITS) + 1, minlength=len(row))
            row[:], start = start + sizes.cumsum(), start + len(table.keys)
        keys = np.concatenate([table.keys for table in tables])
        values = np.concatenate([table.values for table in tables])
        return NgramTables(self.singles, self.single_backoffs, keys, values, buckets)

    def score(self, first: Ids, second: Ids, word: Ids) -> Floats:
        """The log probability of each word after its two forerunners."""
        backoff = self.pair_backoffs.get(0.0, first, second)
        return self.triples.get(backoff + self.score_pair(second, word), first, second, word)

    def score_pair(self, first: Ids, word: Ids) -> Floats:
        return self.pairs.get(self.single_backoffs[first] + self.singles[word], first, word)

    @classmethod
    def load(cls, folder: Path, name: str) -> "Ngrams":
        with np.load(folder / f"ngrams.{name}.npz") as stored:
            logs = [stored[f"logs{i}"].astype(np.float32) / -_STEP for i in range(5)]
            gaps = [stored[f"gaps{i}"].T.copy().view("<u4").ravel() for i in range(3)]
        keys = [np.cumsum(column, dtype=np.uint32) for column in gaps]
        return cls(logs[0], logs[1], *map(Table, keys, logs[2:]))

    def save(self, folder: Path, name: str) -> None:
        tables = (self.pairs, self.pair_backoffs, self.triples)
        logs = (self.singles, self.single_backoffs, *(table.values for table in tables))
        arrays = {
            f"logs{i}": np.rint(values * -_STEP).clip(0, 255).astype(np.uint8)
            for i, values in enumerate(logs)
        }
        for i, table in enumerate(tables):
            # Gaps between sorted keys, byte by byte, compress to under half the keys' size.
            gaps = np.diff(table.keys, prepend=0).astype("<u4")
            arrays[f"gaps{i}"] = gaps.view(np.uint8).reshape(-1, 4).T.copy()
        np.savez_compressed(folder / f"ngrams.{name}.npz", allow_pickle=False, **arrays)
