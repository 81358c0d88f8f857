"""Reading prompts: each distinct step once, in parallel, and none that the KV cache still has."""

from collections.abc import Generator
from functools import cache

import numpy as np

from lianzi.engine.batch import Batch, Output, tile
from lianzi.engine.constraints import Masks
from lianzi.engine.job import NONE, Prompts, Reals
from lianzi.engine.kv_cache import Lease
from lianzi.engine.sounds import NO_TONE
from lianzi.engine.vocabulary import Floats, Ids

Runs = Generator[Batch, Output, None]
"""Work that yields each batch that it needs run, and is sent the output."""


class Prefill:
    def __init__(self, prompts: Prompts, keys: list[list[int]], lease: Lease) -> None:
        self._prompts, self._lease = prompts, lease
        self.paths: Ids = np.full(prompts.targets.shape, NONE)
        """[sequence, step]: its slot."""
        for path, sequence in zip(self.paths, keys, strict=True):
            path[: len(sequence)] = [lease.slots[key] for key in sequence]
        self.log_probs: Reals = np.zeros(prompts.targets.shape)
        self._targeted = np.nonzero(prompts.targets != NONE)

        # A step with a target is run even if it is inherited, as its scores are not kept.
        wanted = set(self.paths[self._targeted].tolist())
        first: dict[int, tuple[int, int]] = {}
        for number, sequence in enumerate(keys):
            for depth, key in enumerate(sequence):
                if key not in lease.inherited or lease.slots[key] in wanted:
                    first.setdefault(lease.slots[key], (number, depth))
        self.inherited = len(lease.slots) - len(first)
        self._todo = np.array([*first.values()], np.int64).reshape(-1, 2)
        index = {slot: i for i, slot in enumerate(first)}
        self._step_of_target = np.array(
            [index[slot] for slot in self.paths[self._targeted].tolist()], np.int64
        )

    def runs(self, most: int, characters: int, choices: int = 0) -> Runs:
        """In runs of up to `most` steps, with any `choices` for each target."""
        targets, count = self._prompts.targets[self._targeted], len(self._step_of_target)
        self.choices, self.choice_log_probs = (np.zeros((count, choices), t) for t in (int, float))
        for start in range(0, len(self._todo), most):
            sequences, depths = self._todo[start : start + most].T
            reach = depths.max() + 1
            paths = np.where(
                np.arange(reach) <= depths[:, None], self.paths[sequences, :reach], NONE
            )
            # A tile keeps to one sequence, so that its keys stand in the same columns, and give
            # the same bits, however much of the sequence was inherited.
            places, keys = tile(paths, np.diff(sequences, prepend=NONE) != 0)
            (here,) = np.nonzero(self._step_of_target // most == start // most)
            steps = self._step_of_target[here] - start
            listed = steps if choices else steps[:0]
            output = yield Batch(
                self._prompts.steps[sequences, depths],
                places,
                keys,
                _no_masks(len(listed), characters),
                shortlists=np.stack([listed, listed], axis=1),
                length=max(choices, 1),
                probes=np.stack([steps, targets[here]], axis=1),
            )
            self.log_probs[self._targeted[0][here], self._targeted[1][here]] = output.probed
            if choices:
                self.choices[here], self.choice_log_probs[here] = output.ids, output.scores
        self._lease.is_read = True


def _no_masks(rows: int, characters: int) -> Masks:
    cells, nats = np.zeros((0, 2), np.int64), np.zeros(0, np.float32)
    base, of_rows = np.zeros(1, np.int64), np.zeros(rows, np.int64)
    return Masks(_any_tone(characters), base, cells, nats, of_rows, cells, nats)


@cache
def _any_tone(characters: int) -> Floats:
    return np.zeros((NO_TONE + 1, characters), np.float32)
