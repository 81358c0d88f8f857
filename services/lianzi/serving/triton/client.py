"""Asking Triton, for as long as the caller waits."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress

import grpc
import numpy as np
from tritonclient.grpc import service_pb2, service_pb2_grpc
from tritonclient.utils import np_to_triton_dtype, triton_to_np_dtype

from lianzi.core.caller import BACKLOG, caller
from lianzi.core.errors import Cancelled, InputError, Unavailable
from lianzi.core.settings import Settings
from lianzi.core.telemetry import tracing
from lianzi.serving import tls
from lianzi.serving.channels import RENEWAL_SECONDS, channel_options
from lianzi.serving.triton.tensors import Tensors

DOWN = "Triton is not available; try again soon."
_READY_SECONDS = 1
_WATCH_SECONDS = 0.02
_OPTIONS = channel_options(ping_seconds=2, answer_seconds=3, checks_health=False)


class Triton:
    """Safe to share between threads.

    It uses tritonclient's stub, since its own client takes no channel options together with TLS.
    """

    def __init__(self, settings: Settings) -> None:
        self._address = str(settings.triton_url)
        self._credentials = tls.channel_credentials(settings)
        self._connect()

    def infer(
        self,
        model: str,
        inputs: Tensors,
        parameters: Mapping[str, str],
        cancelled: Callable[[], bool],
        seconds: float | None = None,
    ) -> Tensors:
        """The request's id, its trace and its client's backlog go along as further parameters."""
        backlog = {BACKLOG: "1"} if caller.get().has_backlog else {}
        request = service_pb2.ModelInferRequest(
            model_name=model,
            inputs=[
                {"name": name, "datatype": np_to_triton_dtype(array.dtype), "shape": array.shape}
                for name, array in inputs.items()
            ],
            raw_input_contents=[array.tobytes() for array in inputs.values()],
            parameters={
                name: {"string_param": value}
                for name, value in {**tracing.outgoing(), **backlog, **parameters}.items()
            },
        )
        call = self._stub.ModelInfer.future(request, timeout=seconds)
        while not call.done():
            if cancelled():
                call.cancel()
                raise Cancelled
            with suppress(grpc.FutureTimeoutError):
                call.exception(_WATCH_SECONDS)
        if error := call.exception():
            raise self._ours(error)
        reply = call.result()
        return {
            output.name: np.frombuffer(content, triton_to_np_dtype(output.datatype))
            for output, content in zip(reply.outputs, reply.raw_output_contents, strict=True)
        }

    def is_ready(self, model: str) -> bool:
        for _ in range(2):  # The first may go to a replica that is draining.
            try:
                request = service_pb2.ModelReadyRequest(name=model)
                if self._stub.ModelReady(request, timeout=_READY_SECONDS).ready:
                    return True
            except grpc.RpcError:
                self._renew()
        return False

    def _ours(self, error: grpc.RpcError) -> Exception:
        """The error that `host` turned into this status."""
        match error.code():
            case grpc.StatusCode.INVALID_ARGUMENT:
                return InputError(error.details())
            case grpc.StatusCode.UNIMPLEMENTED:
                return Unavailable(error.details() or DOWN)
            case grpc.StatusCode.UNKNOWN:
                return RuntimeError("The model failed; Triton's log has the cause.")
        self._renew()
        return Unavailable(DOWN)

    def _renew(self) -> None:
        if time.monotonic() > self._connected + RENEWAL_SECONDS:
            self._connect()

    def _connect(self) -> None:
        self._connected = time.monotonic()
        self._stub = service_pb2_grpc.GRPCInferenceServiceStub(
            grpc.secure_channel(self._address, self._credentials, _OPTIONS)
            if self._credentials
            else grpc.insecure_channel(self._address, _OPTIONS)
        )
