"""Liveness, readiness and metrics."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from lianzi.gateway.relay import Relay
from lianzi.gateway.works import WorksStore

router = APIRouter(tags=["operations"])


@dataclass(frozen=True, slots=True)
class Health:
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_liveness() -> Health:
    """200 while the gateway runs."""
    return Health()


@router.get("/readyz")
async def check_readiness(relay: Relay, store: WorksStore) -> Health:
    """200 when every service and the works store are serving, else 503 naming the others."""
    services = (backend.is_serving() for backend in relay.backends.values())
    serving = await asyncio.gather(*services, asyncio.to_thread(store.is_reachable))
    names = [*relay.backends, "works"]
    if down := [name for name, up in zip(names, serving, strict=True) if not up]:
        raise HTTPException(503, f"Not serving: {', '.join(down)}.")
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
async def read_metrics() -> PlainTextResponse:
    """This process's metrics, for Prometheus."""
    return PlainTextResponse(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
