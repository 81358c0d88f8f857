"""Who a client is, and how much it may ask for and save."""

import ipaddress
from dataclasses import replace
from hashlib import sha256

from fastapi import HTTPException, Request
from fastapi.security.utils import get_authorization_scheme_param

from lianzi.core.caller import STRANGER, caller
from lianzi.core.settings import ServiceName, Settings
from lianzi.serving.gateway.allowances import Allowance, SharedCounts
from lianzi.serving.gateway.keys import Keys
from lianzi.serving.gateway.problems import retry_after

MINUTE, DAY = 60, 86_400
_LIGHT_FACTOR = 10
_LIGHT = ("/v1/analyze", "/v1/review", "/v1/submissions", "/v1/report", "/v1/sources", "/mcp")


class Limits:
    def __init__(self, settings: Settings, keys: Keys, has_strangers: bool = False) -> None:
        self._mark = STRANGER if has_strangers else ""
        self._keys = keys
        self.shared = SharedCounts(settings.redis_url) if settings.redis_url else None
        self._saves = Allowance("bytes", settings.client_bytes_per_day, DAY, self.shared)
        self._heavy = self._light = None
        if per_minute := settings.rate_limit_per_minute:
            self._heavy = Allowance("heavy", per_minute, MINUTE, self.shared)
            self._light = Allowance("light", per_minute * _LIGHT_FACTOR, MINUTE, self.shared)

    async def enforce(self, http: Request) -> None:
        """Names the client for the rest of the request, and counts the request once."""
        _, key = get_authorization_scheme_param(http.headers.get("authorization"))
        identity = self._keys.holder(key) or _network(http.client.host if http.client else "")
        client = self._mark + sha256(identity.encode()).hexdigest()[:32]
        caller.set(replace(caller.get(), client=client))
        await _count(self._heavy if _is_heavy(http) else self._light, 1)

    async def charge(self, http: Request, service: ServiceName, cost: float) -> None:
        """Counts a call for as many ordinary requests as it costs, once that is known.

        An MCP message comes in as a light request, and only now shows whether it runs a model.
        """
        is_heavy = http.method == "POST" and service != "rhyme"
        worth = max(int(cost if is_heavy else cost * _LIGHT_FACTOR), 1)
        if worth > (paid := int(is_heavy == _is_heavy(http))):
            await _count(self._heavy if is_heavy else self._light, worth, paid)

    async def charge_poster(self, cost: float) -> None:
        """Asking for a poster is light, as it may be cached. Printing it is heavy."""
        await _count(self._heavy, int(cost))

    async def charge_save(self, size: int) -> None:
        if wait := await self._saves.take(size):
            detail = (
                f"You have saved {self._saves.allowed} bytes today, which is this server's limit; "
                f"try again in {wait // 3600 + 1} h."
            )
            raise HTTPException(429, detail, retry_after(wait))

    async def close(self) -> None:
        if self.shared:
            await self.shared.close()


async def _count(allowance: Allowance | None, worth: int, paid: int = 0) -> None:
    if allowance and (wait := await allowance.take(worth, paid)):
        detail = (
            f"The limit is {allowance.allowed} such requests a minute, and a large one counts as "
            f"several; try again in {wait} s."
        )
        raise HTTPException(429, detail, retry_after(wait))


def _is_heavy(http: Request) -> bool:
    """Whether it runs a model or saves a work. The studio checks as one types."""
    return http.method == "POST" and http.scope["route"].path not in _LIGHT


def _network(host: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
