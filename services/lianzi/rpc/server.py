"""One service on a gRPC server, with standard health and reflection."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from lianzi.prosody.errors import InputError
from lianzi.rpc import wire
from lianzi.rpc.errors import NotReady, StartupError
from lianzi.rpc.interceptors import Outcomes
from lianzi.rpc.methods import METHODS, SERVICES, Method
from lianzi.rpc.workers import IsCancelled, Workers
from lianzi.settings import ServiceName, Settings

Handlers = Mapping[Method[Any, Any], Callable[[Any, IsCancelled], Any]]

_OPTIONS = (
    # Otherwise a second server would quietly share a port that is taken.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", 1 << 20),
)


class RpcServer:
    """Listens at once, and reports SERVING only from the end of `load` until `stop`."""

    def __init__(self, service: ServiceName, settings: Settings) -> None:
        self._service = service
        self._full_name = SERVICES[service].full_name
        self._drain_seconds = settings.drain_seconds
        self._handlers: Handlers | None = None
        self._workers = Workers(service, settings.workers, settings.queue_size)
        self._health = health.aio.HealthServicer()
        self._server = grpc.aio.server(interceptors=[Outcomes()], options=_OPTIONS)
        endpoints = {m.name: self._endpoint(m) for m in METHODS if m.service == service}
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(self._full_name, endpoints)]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [self._full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )

    async def start(self, address: str) -> int:
        """Returns the port, which the system picks if the address has 0."""
        try:
            port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise StartupError(f"the {self._service} service cannot listen on {address}") from None
        await self._report(serving=False)
        await self._server.start()
        return port

    async def load(self, loader: Callable[[], Handlers]) -> None:
        self._handlers = await asyncio.to_thread(loader)
        await self._report(serving=True)

    async def stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(self._drain_seconds)
        self._workers.close()

    async def _report(self, *, serving: bool) -> None:
        status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
        for name in (health.OVERALL_HEALTH, self._full_name):
            await self._health.set(name, status)

    def _endpoint(self, method: Method[Any, Any]) -> "grpc.RpcMethodHandler[bytes, bytes]":
        request_class = GetMessageClass(method.descriptor.input_type)

        def parse(payload: bytes) -> Message:
            try:
                return request_class.FromString(payload)
            except DecodeError:
                raise InputError(f"The message is not a valid {request_class.__name__}.") from None

        async def call(payload: bytes, _context: object) -> bytes:
            if self._handlers is None:
                raise NotReady
            handler = self._handlers[method]
            request = wire.to_request(parse(payload), method.request)

            def work(cancelled: IsCancelled) -> bytes:
                reply = wire.to_message(handler(request, cancelled), method.descriptor.output_type)
                return reply.SerializeToString()

            return await self._workers.run(work)

        return grpc.unary_unary_rpc_method_handler(call)
