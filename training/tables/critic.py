"""`python -m training.tables.critic`: fit it to model-labelled marks of the poet's lines."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
import typer
from scipy import sparse
from scipy.sparse.linalg import lsqr

from lianzi.engine.critic import BITS, COLUMNS, FILE, KIND_OF_GROUP, KINDS, UNIT, slots
from lianzi.engine.job import Reals, encode
from lianzi.engine.layout import OCCASION_IDS
from lianzi.engine.tags import Occasion
from lianzi.engine.vocabulary import Ids
from lianzi.prosody.glyphs import fold
from training.poet.data.written import read_table, read_written_poems

DAMPING = 10.0
_ATTESTED = ("pair", "pair, occasion", "three", "last three", "last five")
"""The kinds of group that count for being in the written poems, whether or not they were marked."""
_SLIGHT = 0.006
"""A smaller weight is dropped."""


def build() -> None:
    """Print how well it foresees the marks of one title in five, and then fit it to all."""
    rows = read_table("ratings.tsv")
    marked, marks = _slots(rows), np.array([int(m) for row in rows for m in row["marks"]], float)
    written = _slots(read_written_poems())
    is_held_out = np.array(
        [zlib.crc32(row["title"].encode()) % 5 == 0 for row in rows for _ in row["marks"]]
    )
    trial = fit(marked[~is_held_out], marks[~is_held_out], written)
    foreseen = trial[marked[is_held_out]].sum(axis=1)
    print(f"r = {np.corrcoef(foreseen, marks[is_held_out])[0, 1]:.2f}, of {len(foreseen):,} lines")
    weights = (fit(marked, marks, written) / UNIT).round().clip(-127, 127).astype(np.int8)
    np.savez_compressed(FILE, weights=weights)


def _slots(rows: Sequence[dict[str, str]]) -> Ids:
    """[line, group], for the lines of seven characters."""
    found = [
        (line, OCCASION_IDS[Occasion(row["occasion"]) if row["occasion"] else None])
        for row in rows
        for line in re.findall(r"\w+", fold(row["text"]))
        if len(line) == COLUMNS
    ]
    lines, occasions = zip(*found, strict=True)
    return slots(encode("".join(lines)).reshape(-1, COLUMNS), np.array(occasions))


def fit(marked: Ids, marks: Reals, written: Ids) -> Reals:
    """[slot]: by ridge regression, on each slot and on how often the written lines have it."""
    size, groups = 2**BITS, marked.shape[1]
    starts = np.arange(0, marked.size + 1, groups)
    lines = sparse.csr_array((np.ones(marked.size), marked.ravel(), starts), (len(marks), size))
    met = np.unique(marked)
    bases = [sparse.csr_array((np.ones(len(met)), (met, np.arange(len(met)))), (size, len(met)))]
    for kind in _ATTESTED:
        own = written[:, list(KINDS).index(kind) == KIND_OF_GROUP]
        counts = np.bincount(own.ravel(), minlength=size)
        bases.append(sparse.csr_array(np.column_stack([counts > 0, np.log1p(counts)])))
    basis = sparse.hstack(bases, format="csr")
    # Ten times the constant, which the damping then leaves alone.
    design = sparse.hstack([lines @ basis, np.full((len(marks), 1), 10)], format="csr")
    weights: Reals = basis @ lsqr(design, marks, damp=DAMPING, iter_lim=300)[0][:-1]
    return weights * (np.abs(weights) >= _SLIGHT)


if __name__ == "__main__":
    typer.run(build)
