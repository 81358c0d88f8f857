"""Printing posters one at a time, off the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from lianzi.rpc.errors import Overloaded, StartupError
from lianzi.settings import Settings
from lianzi.works.messages import Direction, Theme, Work
from lianzi.works.poster.render import render
from lianzi.works.poster.typeface import Typeface


class Press:
    def __init__(self, settings: Settings) -> None:
        self._face = Typeface(settings.poster_font)
        try:
            self._face.has("\U0010ffff")
        except OSError:
            raise StartupError("LIANZI_POSTER_FONT is not a font file") from None
        self._free_places = 1 + settings.queue_size
        self._thread = ThreadPoolExecutor(1, "poster")

    async def print(self, work: Work, theme: Theme, direction: Direction | None) -> bytes:
        if not self._free_places:
            raise Overloaded
        self._free_places -= 1
        try:
            job = self._thread.submit(render, work, theme, direction, self._face)
            return await asyncio.wrap_future(job)
        finally:
            self._free_places += 1

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
