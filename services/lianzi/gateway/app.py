"""The FastAPI application."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from pydantic.alias_generators import to_camel

from lianzi.gateway import openapi, pages, probes, problems, routes, works
from lianzi.gateway.backend import Backend
from lianzi.gateway.guard import Guard
from lianzi.gateway.metrics import Metrics
from lianzi.rpc.methods import SERVICES
from lianzi.settings import Settings


class _Gateway(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return openapi.complete(super().openapi())


def create_app(settings: Settings, hosts: Collection[str] = ()) -> FastAPI:
    """`hosts` are the names to answer to. With none, it answers to any.

    Whoever serves it puts a `store` and a `press` in its state first.
    """

    @asynccontextmanager
    async def connect(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        backends = {service: Backend(service, settings) for service in SERVICES}
        yield {"backends": backends}
        for backend in backends.values():
            await backend.close()

    app = _Gateway(
        title="Lianzi",
        summary="Check, compose and polish classical Chinese verse.",
        version=version("lianzi"),
        lifespan=connect,
        responses=openapi.PROBLEMS,
        generate_unique_id_function=lambda route: to_camel(route.name),
        redirect_slashes=False,
        # FastAPI's pages load their scripts from a CDN, so /docs is our own.
        docs_url=None,
        redoc_url=None,
        # Its telemetry logs would hold exception messages, which may quote a poem.
        telemetry={"logs": False},
    )
    app.include_router(routes.router)
    app.include_router(works.router)
    app.include_router(probes.router)
    pages.install(app)
    problems.install(app)
    app.add_middleware(Guard, hosts, settings.max_body_bytes, settings.deadline_seconds)
    app.add_middleware(Metrics)
    return app
