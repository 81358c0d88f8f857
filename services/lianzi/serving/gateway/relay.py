"""Passing an HTTP request on to its service for as long as the client waits."""

import asyncio
from collections.abc import Mapping
from typing import Annotated

import fastapi
from starlette.exceptions import HTTPException

from lianzi.api.messages.replies import localise
from lianzi.api.methods import Method, Reply
from lianzi.api.validation import Request
from lianzi.core.errors import InputError
from lianzi.core.settings import ServiceName
from lianzi.serving.costs import cost_of
from lianzi.serving.gateway.backend import Backend
from lianzi.serving.gateway.deadline import Deadline, while_client_waits
from lianzi.serving.gateway.language import reader_language


class _Relay:
    def __init__(self, http: fastapi.Request, deadline: Deadline) -> None:
        self._http = http
        self._deadline = deadline
        self._backends: Mapping[ServiceName, Backend] = http.app.state.backends

    async def call(self, method: Method[Request, Reply], request: Request) -> Reply:
        """The calls of one request share its deadline."""
        await self._http.app.state.limits.charge(self._http, method.service, cost_of(request))
        with self._deadline.waiting_for(f"The {method.service} service") as seconds:
            call = self._backends[method.service].call(method, request, seconds)
            reply = await while_client_waits(self._http, call)
        if language := reader_language(self._http):
            reply = await asyncio.to_thread(localise, reply, language)
        return reply

    async def find(self, method: Method[Request, Reply], request: Request) -> Reply:
        """For a request that is all in the path, where a wrong name is a missing resource."""
        try:
            return await self.call(method, request)
        except InputError as error:
            raise HTTPException(404, str(error)) from None


async def _relay(http: fastapi.Request, deadline: Deadline) -> _Relay:
    return _Relay(http, deadline)


Relay = Annotated[_Relay, fastapi.Depends(_relay)]
