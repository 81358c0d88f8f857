"""Counting, timing and logging requests by route template, never by what the client typed."""

import logging
import time
from http import HTTPMethod

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lianzi.rpc.interceptors import LATENCY_BUCKETS

log = logging.getLogger(__name__)

_REQUESTS = Counter("lianzi_http_requests", "HTTP requests ended.", ["method", "route", "status"])
_SECONDS = Histogram(
    "lianzi_http_duration_seconds", "Time in an HTTP request.", ["route"], buckets=LATENCY_BUCKETS
)
_CLIENT_LEFT = 499


class Metrics:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status = _CLIENT_LEFT
        started = time.perf_counter()

        async def noting_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self._app(scope, receive, noting_status)
        except Exception:
            status = 500
            raise
        finally:
            seconds = time.perf_counter() - started
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            route = getattr(scope.get("route"), "path", "other")
            _REQUESTS.labels(method, route, status).inc()
            _SECONDS.labels(route).observe(seconds)
            log.debug("%s %s %d %.0f ms", method, route, status, seconds * 1000)
