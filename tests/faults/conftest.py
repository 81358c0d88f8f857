"""A deployment with everything on: Triton, Redis, keys, limits, TLS, JSON logs and traces."""

import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.faults.cluster import DEADLINE_SECONDS, KEY, Cluster, Replica, together, wait_until


@pytest.fixture(scope="module")
def collector():
    exports = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            exports.append(ExportTraceServiceRequest.FromString(body))
            self.send_response_only(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", exports=exports)
        server.shutdown()


@pytest.fixture(scope="module")
def cluster(serve, triton, redis_server, collector, certificates, free_port, tmp_path_factory):
    triton_port = free_port()
    shared = {
        "LIANZI_REDIS_URL": redis_server.url,
        "LIANZI_REDIS_PASSWORD": redis_server.password,
        "LIANZI_WORKERS": "2",
        **{f"LIANZI_GRPC_TLS_{n.upper()}": str(certificates / n) for n in ("cert", "key", "ca")},
    }
    environment = {
        "LIANZI_TRITON_URL": f"127.0.0.1:{triton_port}",
        "LIANZI_DATABASE_URL": f"sqlite:///{tmp_path_factory.mktemp('works') / 'works.sqlite3'}",
        "LIANZI_API_KEYS": KEY,
        "LIANZI_RATE_LIMIT_PER_MINUTE": "1000000",
        "LIANZI_QUEUE_SIZE": "4",
        "LIANZI_DEADLINE_SECONDS": str(DEADLINE_SECONDS),
        "LIANZI_DRAIN_SECONDS": str(DEADLINE_SECONDS),
        "LIANZI_DRAIN_DELAY_SECONDS": "3",
        "LIANZI_CONNECTION_AGE_SECONDS": "5",
        "LIANZI_LOG_FORMAT": "json",
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_BSP_SCHEDULE_DELAY": "1000",
        "no_proxy": "127.0.0.1",
    }
    made = Cluster(serve, free_port, shared | environment)
    with made.http, ExitStack() as stack:

        def start_triton():
            made.triton = stack.enter_context(triton(triton_port, **shared))

        made.start_triton = start_triton
        start_triton()
        try:
            together(Replica.start, made.everyone)
            wait_until(made.is_ready)
            yield made
        finally:
            together(Replica.kill, made.everyone)
