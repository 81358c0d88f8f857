"""The poet's graph on ONNX Runtime, with a KV cache that it updates in place."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.inference.vocabulary import Ids

# ONNX Runtime reads this once, as it is imported. Its Python switch comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Floats = NDArray[np.float32]


class Steps(NamedTuple):
    """The graph's inputs, each [row, step, ...]."""

    chars: Ids
    features: Ids
    query_positions: Ids
    key_positions: Ids


@dataclass
class Memory:
    """Keys and values, [tensor, row, head, step, size], of which `length` steps are filled."""

    buffers: Floats
    length: int = 0

    @property
    def filled(self) -> Floats:
        return self.buffers[:, :, :, : self.length]

    def take(self, rows: Ids) -> "Memory":
        tensors, _, *rest = self.buffers.shape
        taken = Memory(np.zeros((tensors, len(rows), *rest), np.float32), self.length)
        taken.filled[:] = self.filled[:, rows]
        return taken


class Network:
    def __init__(self, path: Path, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 1
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        pasts = [x for x in self._session.get_inputs() if x.name.startswith("past")]
        self._tensors = len(pasts)
        _, self._heads, _, self._head_size = pasts[0].shape

    def new_memory(self, rows: int, capacity: int) -> Memory:
        shape = (self._tensors, rows, self._heads, capacity, self._head_size)
        return Memory(np.zeros(shape, np.float32))

    def run(self, steps: Steps, memory: Memory, wanted: Ids) -> Floats:
        """Read the steps into memory, and give [row, wanted step, character] log probabilities.

        Several rows can take several steps at once only on an empty memory.
        """
        rows, count = steps.query_positions.shape
        memory.length += count
        inputs = steps._asdict() | {
            "wanted": wanted,
            "last_steps": np.full(rows, memory.length - 1, np.int32),
            "total_steps": np.array(memory.length, np.int32),
        }
        inputs = {name: np.asarray(value, order="C") for name, value in inputs.items()}
        binding = self._session.io_binding()
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("log_probs")
        for i, buffer in enumerate(memory.buffers):
            place = ("cpu", 0, np.float32, buffer.shape, buffer.ctypes.data)
            binding.bind_input(f"past{i}", *place)
            binding.bind_output(f"present{i}", *place)
        self._session.run_with_iobinding(binding)
        log_probs: Floats = binding.get_outputs()[0].numpy().copy()
        return log_probs
