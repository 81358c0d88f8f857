"""One request's KV cache, which its rows share as the branches of a tree.

Each step that any row reads takes the next slot, and a mask shows a row the slots on its own path.
So the prompt is stored once, and a row is forked or dropped without copying a key.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.inference.runtime import Device, OrtValue
from lianzi.inference.vocabulary import Floats, Ids

_HIDDEN = np.float32(-1e4)
_LEAST_CAPACITY = 256
_MOST_UNSEEN = 64
"""Attention pays for every slot, so those on no row's path are cleared out when they pass this."""


class CacheShape(NamedTuple):
    tensors: int
    heads: int
    head_size: int
    dtype: type
    device: Device


class Memory:
    def __init__(self, shape: CacheShape, rows: int) -> None:
        self._shape = shape
        self._paths = np.zeros((rows, 0), np.float32)
        """[row, slot]: 0 for a slot that the row sees."""
        self._capacity = 0
        self.tensors: list[OrtValue] = []
        """Keys and values, each [1, head, slot, size], which the graph updates in place."""

    def keep(self, rows: Ids) -> None:
        """Go on with these rows, each as many times as it is named."""
        self._paths = self._paths.take(rows, axis=0)

    def extend(self, steps: int) -> Floats:
        """Give each row slots for more steps, and return the [row and step, slot] mask for them."""
        self._clear_unseen()
        rows, used = self._paths.shape
        if used + rows * steps > self._capacity:
            self._allocate(used + rows * steps, self._filled() if used else None)
        paths = np.full((rows, used + rows * steps), _HIDDEN)
        paths[:, :used] = self._paths
        paths[:, used:].reshape(rows, rows, steps)[np.arange(rows), np.arange(rows)] = 0
        self._paths = paths
        # The kernel itself hides a step's later slots from it.
        return paths if steps == 1 else paths.repeat(steps, axis=0)

    def dump(self) -> bytes:
        """For a memory of one row."""
        return self._filled().tobytes()

    def restore(self, dump: bytes) -> None:
        tensors, heads, head_size, dtype, _ = self._shape
        filled: NDArray[Any] = np.frombuffer(dump, dtype).reshape(tensors, 1, heads, -1, head_size)
        self._paths = np.zeros((1, filled.shape[3]), np.float32)
        self._allocate(filled.shape[3], filled)

    def _filled(self) -> NDArray[Any]:
        return np.stack([tensor.numpy()[:, :, : self._paths.shape[1]] for tensor in self.tensors])

    def _allocate(self, slots: int, filled: NDArray[Any] | None) -> None:
        tensors, heads, head_size, dtype, device = self._shape
        self._capacity = max(slots * 3 // 2, _LEAST_CAPACITY)
        buffers: NDArray[Any] = np.zeros((tensors, 1, heads, self._capacity, head_size), dtype)
        if filled is not None:
            buffers[:, :, :, : filled.shape[3]] = filled
        self.tensors = [OrtValue.ortvalue_from_numpy(buffer, device) for buffer in buffers]

    def _clear_unseen(self) -> None:
        (seen,) = (self._paths.max(axis=0) == 0).nonzero()
        if self._paths.shape[1] - len(seen) > _MOST_UNSEEN:
            settled = np.count_nonzero(seen == np.arange(len(seen)))
            for tensor in self.tensors:
                buffer = tensor.numpy()
                buffer[:, :, settled : len(seen)] = buffer.take(seen[settled:], axis=2)
                tensor.update_inplace(buffer)
            self._paths = self._paths.take(seen, axis=1)
