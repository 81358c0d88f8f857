"""Status codes and metrics for every call, in one place."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from grpc import StatusCode
from prometheus_client import Counter, Gauge, Histogram

from lianzi.inference.errors import Cancelled
from lianzi.prosody.errors import InputError
from lianzi.rpc.errors import NotReady, Overloaded, Unavailable

log = logging.getLogger(__name__)

LATENCY_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_CALLS = Counter("lianzi_rpc_requests", "gRPC calls ended.", ["method", "code"])
_SECONDS = Histogram(
    "lianzi_rpc_duration_seconds", "Time in a gRPC call.", ["method"], buckets=LATENCY_BUCKETS
)
_IN_FLIGHT = Gauge("lianzi_rpc_in_flight", "gRPC calls running or queued.", ["method"])

# A status message travels as metadata, percent-encoded, and clients refuse more than 8 KiB of it.
_MAX_DETAIL = 600


def _status(error: Exception, method: str) -> tuple[StatusCode, str]:
    match error:
        case InputError():
            return StatusCode.INVALID_ARGUMENT, str(error)[:_MAX_DETAIL]
        case Cancelled():
            return StatusCode.CANCELLED, "The call was cancelled."
        case Overloaded():
            return StatusCode.RESOURCE_EXHAUSTED, "Too many requests are waiting; try again soon."
        case Unavailable():
            return StatusCode.UNAVAILABLE, str(error)
        case NotReady():
            return StatusCode.UNAVAILABLE, "The service is still loading; try again soon."
    log.error("%s failed", method, exc_info=error)
    return StatusCode.INTERNAL, "The service failed; its log has the cause."


class Outcomes(grpc.aio.ServerInterceptor):
    """Turns exceptions into statuses, and counts and times the calls of lianzi.v1."""

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/lianzi."):
            return handler
        method = handler_call_details.method.rpartition("/")[2]

        async def observed(request: Any, context: grpc.aio.ServicerContext[Any, Any]) -> Any:
            code = StatusCode.OK
            started = time.perf_counter()
            try:
                with _IN_FLIGHT.labels(method).track_inprogress():
                    return await handler.unary_unary(request, context)
            except asyncio.CancelledError:
                code = StatusCode.CANCELLED
                raise
            except Exception as error:
                code, detail = _status(error, method)
                await context.abort(code, detail)
            finally:
                _CALLS.labels(method, code.name).inc()
                _SECONDS.labels(method).observe(time.perf_counter() - started)

        return grpc.unary_unary_rpc_method_handler(
            observed, handler.request_deserializer, handler.response_serializer
        )
