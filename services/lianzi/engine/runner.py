"""The poet's graph on ONNX Runtime, with the tensors of the pooled KV cache."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.batch import Output
from lianzi.engine.runtime import Device, OrtValue, open_session, usable_cpus


class Limits(NamedTuple):
    run_steps: int
    """Jobs share a run up to this many steps. On a CPU more would add only to the wait."""
    slots: int
    """Of the KV cache. Each takes 4 bytes for each unit of the model's width and layer."""
    kept_slots: int
    """Of them, how many may be kept for the prefixes that they hold."""


LIMITS = {"cpu": Limits(80, 16_384, 2_048), "cuda": Limits(1_024, 131_072, 32_768)}
_OUTPUTS = Output._fields


def graph_path(directory: Path, device: Device) -> Path:
    return directory / f"{device}.onnx"


class Runner:
    def __init__(self, directory: Path, threads: int | None, device: Device) -> None:
        self._session = open_session(graph_path(directory, device), threads, device)
        self._device, self.limits = device, LIMITS[device]
        self.at_once = max(usable_cpus() // (threads or 1), 1) if device == "cpu" else 1
        """How many runs keep the device busy."""
        shapes = [output.shape[1:] for output in self._session.get_outputs()[len(_OUTPUTS) :]]
        # A slot is a key and a value. One block, so that no page is taken before it is written.
        pool = np.zeros((len(shapes), 2 * self.limits.slots, *shapes[0]), np.float16)
        self._cache = [OrtValue.ortvalue_from_numpy(tensor, device) for tensor in pool]

    def bind(self) -> Callable[[dict[str, NDArray[Any]]], Output]:
        """A function that runs the graph, for one thread."""
        binding = self._session.io_binding()
        for name in _OUTPUTS:
            binding.bind_output(name)
        # One tensor as both past and present is what has the graph update it in place.
        for i, tensor in enumerate(self._cache):
            binding.bind_ortvalue_input(f"past{i}", tensor)
            binding.bind_ortvalue_output(f"present{i}", tensor)

        def run(inputs: dict[str, NDArray[Any]]) -> Output:
            if self._device == "cuda":
                inputs = inputs | {name: self._padded(inputs[name]) for name in _BY_STEP}
            contiguous = {name: np.ascontiguousarray(array) for name, array in inputs.items()}
            for name, array in contiguous.items():
                binding.bind_cpu_input(name, array)
            for name in _OUTPUTS:
                binding.bind_output(name)
            self._session.run_with_iobinding(binding)
            values = binding.get_outputs_as_ortvaluevector()
            ids, *reals = [values[i].numpy() for i in range(len(_OUTPUTS))]
            return Output(ids.copy(), *(array.astype(np.float64) for array in reals))

        return run

    def _padded(self, array: NDArray[Any]) -> NDArray[Any]:
        """cuBLAS picks its kernel, and so its rounding, by the number of steps."""
        padded = np.zeros((max(self.limits.run_steps, len(array)), *array.shape[1:]), array.dtype)
        padded[: len(array)] = array
        return padded


_BY_STEP = ("steps", "entries", "seats", "wanted")
