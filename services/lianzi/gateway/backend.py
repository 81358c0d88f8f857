"""The gateway's connection to one gRPC service."""

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from starlette.exceptions import HTTPException

from lianzi.prosody.errors import InputError
from lianzi.rpc import wire
from lianzi.rpc.methods import SERVICES, Method
from lianzi.rpc.validation import Request
from lianzi.rpc.wire import Reply
from lianzi.settings import ServiceName, Settings

_HEALTH_SECONDS = 2
_OPTIONS = (
    # gRPC would send even loopback calls to an http_proxy in the environment.
    ("grpc.enable_http_proxy", 0),
    # The default grows to two minutes, during which a service that is back would seem down.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.max_receive_message_length", 32 << 20),
)


class Backend:
    """Has its own limit of calls, so that a service that hangs does not starve the others."""

    def __init__(self, service: ServiceName, settings: Settings) -> None:
        self._service = service
        self._deadline = settings.deadline_seconds
        self._free_places = settings.max_in_flight
        self._channel = grpc.aio.insecure_channel(getattr(settings, f"{service}_address"), _OPTIONS)

    async def call(self, method: Method[Request, Reply], request: Request) -> Reply:
        """Cancelling this cancels the work in the service."""
        if not self._free_places:
            raise self._failure(StatusCode.RESOURCE_EXHAUSTED)
        message = wire.to_message(request, method.descriptor.input_type)
        self._free_places -= 1
        try:
            reply = await self._send(method.path, message, self._deadline)
        except grpc.aio.AioRpcError as error:
            if error.code() is StatusCode.INVALID_ARGUMENT:
                raise InputError(error.details()) from None
            raise self._failure(error.code()) from None
        finally:
            self._free_places += 1
        reply_class = GetMessageClass(method.descriptor.output_type)
        return wire.to_reply(reply_class.FromString(reply), method.reply)

    async def is_serving(self) -> bool:
        request = HealthCheckRequest(service=SERVICES[self._service].full_name)
        try:
            reply = await self._send("/grpc.health.v1.Health/Check", request, _HEALTH_SECONDS)
        except grpc.aio.AioRpcError:
            return False
        return HealthCheckResponse.FromString(reply).status == HealthCheckResponse.SERVING

    async def close(self) -> None:
        await self._channel.close()

    async def _send(self, path: str, message: Message, seconds: float) -> bytes:
        call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        return await call(message.SerializeToString(), timeout=seconds)

    def _failure(self, code: StatusCode) -> HTTPException:
        match code:
            case StatusCode.RESOURCE_EXHAUSTED:
                status, cause = 429, "has too many requests waiting; try again soon"
            case StatusCode.UNAVAILABLE | StatusCode.CANCELLED:
                status, cause = 503, "is not available; try again soon"
            case StatusCode.DEADLINE_EXCEEDED:
                status, cause = 504, f"took over {self._deadline:g} s; ask for less or try again"
            case _:
                status, cause = 502, "failed; its log has the cause"
        return HTTPException(status, f"The {self._service} service {cause}.")
