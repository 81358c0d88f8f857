"""The local models, in this process."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from lianzi.core.caller import caller
from lianzi.core.errors import Cancelled
from lianzi.core.settings import Settings
from lianzi.translation.local import LocalEngine, Readiness
from lianzi.translation.pretrained.model_cache import ModelCache
from lianzi.translation.types import ModelLanguage, Passage, StyledLine

if TYPE_CHECKING:
    from lianzi.translation.models import OwnModels

Result = TypeVar("Result")


class ResidentModels:
    def __init__(self, settings: Settings, own: "OwnModels | None" = None) -> None:
        self._pretrained = ModelCache(settings)
        self._own = own
        # Our own models search in many small array steps. Threads that do so side by side spend
        # their time handing over the GIL, so requests take turns, a sentence at a time.
        self._turns = ThreadPoolExecutor(1, "own-models")
        self._backlog = threading.Lock()

    def prepare(self, source: ModelLanguage, target: ModelLanguage) -> Readiness:
        return self._pretrained.prepare(source, target)

    def translate(
        self,
        sentences: Sequence[str],
        source: ModelLanguage,
        target: ModelLanguage,
        engine: LocalEngine,
        cancelled: Callable[[], bool],
    ) -> list[str]:
        if engine == "pretrained":
            return self._pretrained.take(source, target).translate(sentences, cancelled)

        def in_house(sentence: str, models: "OwnModels") -> str:
            return models.translate([sentence], source, target)[0]

        return [self._in_turn(partial(in_house, sentence), cancelled) for sentence in sentences]

    def style(
        self,
        passage: Passage,
        source: ModelLanguage,
        target: ModelLanguage,
        cancelled: Callable[[], bool],
    ) -> list[StyledLine]:
        return self._in_turn(lambda models: models.style(passage, source, target), cancelled)

    def _in_turn(
        self, work: Callable[["OwnModels"], Result], cancelled: Callable[[], bool]
    ) -> Result:
        """All the clients with a backlog have one place in the line between them."""
        with self._backlog if caller.get().has_backlog else nullcontext():
            return self._turns.submit(lambda: work(self._own_models(cancelled))).result()

    def _own_models(self, cancelled: Callable[[], bool]) -> "OwnModels":
        from lianzi.translation.models import OwnModels

        if cancelled():
            raise Cancelled
        self._own = self._own or OwnModels.load()
        return self._own
