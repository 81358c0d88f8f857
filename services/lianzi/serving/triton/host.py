"""The side that runs in Triton's Python backend. Each model.py names a class of `models`."""

import json
import logging
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as backend

from lianzi.core.caller import BACKLOG, Caller, caller
from lianzi.core.errors import Cancelled, InputError, Unavailable
from lianzi.core.settings import Settings, load_settings
from lianzi.core.telemetry import tracing
from lianzi.core.telemetry.logs import configure_logging, log_request
from lianzi.engine.runtime import OrtValue
from lianzi.serving.triton.lifeline import Lifeline
from lianzi.serving.triton.tensors import Tensors

log = logging.getLogger(__name__)

_MOST_CALLS = 1024
"""Under way at once. Each service has at most its own workers' calls, and most only wait."""
_CANCEL_SECONDS = 0.25
_OUTCOMES: dict[type[Exception], tuple[str, str]] = {
    InputError: ("refused", "INVALID_ARG"),
    # Not UNAVAILABLE, which callers must take for a fault of the connection.
    Unavailable: ("unavailable", "UNSUPPORTED"),
    Cancelled: ("cancelled", "CANCELLED"),
}


class Host:
    """`execute` returns at once and answers later, so requests join those already decoding."""

    def load(self, directory: Path, settings: Settings) -> None:
        raise NotImplementedError

    def infer(
        self, inputs: Tensors, parameters: Mapping[str, str], cancelled: Callable[[], bool]
    ) -> Tensors:
        raise NotImplementedError

    def initialize(self, arguments: Mapping[str, str]) -> None:
        server, settings = os.getppid(), load_settings()
        configure_logging("lianzi-triton", settings)
        tracing.configure_tracing("lianzi-triton")
        self._name = arguments["model_name"]
        self.load(Path(arguments["model_repository"], arguments["model_version"]), settings)
        self._pool = ThreadPoolExecutor(_MOST_CALLS)
        self._lifeline = Lifeline(server)

    def execute(self, requests: list[Any]) -> None:
        for request in requests:
            # DLPack, because the backend's own numpy conversions are built for numpy 1.
            inputs = {tensor.name(): np.from_dlpack(tensor).copy() for tensor in request.inputs()}
            parameters = json.loads(request.parameters())
            self._pool.submit(self._serve, inputs, parameters, request.get_response_sender())

    def finalize(self) -> None:
        self._pool.shutdown()
        self._lifeline.release()

    def _serve(self, inputs: Tensors, parameters: dict[str, str], sender: Any) -> None:
        started, name = time.perf_counter(), parameters.get("operation", self._name)
        tracing.adopt_request_id(parameters)
        caller.set(Caller(has_backlog=BACKLOG in parameters))
        with tracing.incoming(f"Triton {name}", parameters):
            try:
                outputs = self.infer(inputs, parameters, _now_and_then(sender.is_cancelled))
                outcome, response = (
                    "ok",
                    backend.InferenceResponse([*map(_tensor, outputs.items())]),
                )
            except tuple(_OUTCOMES) as error:
                outcome, code = next(v for k, v in _OUTCOMES.items() if isinstance(error, k))
                response = _refusal(str(error) or outcome, code)
            except Exception:
                log.exception("A request failed")
                outcome, response = "failed", _refusal("failed", "UNKNOWN")
            log_request(time.perf_counter() - started, method=name, outcome=outcome)
        sender.send(response, flags=backend.TRITONSERVER_RESPONSE_COMPLETE_FINAL)


def _now_and_then(is_cancelled: Callable[[], bool]) -> Callable[[], bool]:
    """Asking is a round trip to the server's process, which is too dear for every step."""
    due, answer = 0.0, False

    def ask() -> bool:
        nonlocal due, answer
        if time.monotonic() > due:
            due, answer = time.monotonic() + _CANCEL_SECONDS, is_cancelled()
        return answer

    return ask


def _tensor(output: tuple[str, Any]) -> Any:
    # The backend misnames a capsule that it has used. numpy would log that, and OrtValue does not.
    return backend.Tensor.from_dlpack(output[0], OrtValue.ortvalue_from_numpy(output[1]))


def _refusal(message: str, code: str) -> Any:
    error = backend.TritonError(message, getattr(backend.TritonError, code))
    return backend.InferenceResponse(error=error)
