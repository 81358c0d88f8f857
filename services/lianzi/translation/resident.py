"""The local models, in this process."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from lianzi.inference.errors import Cancelled
from lianzi.settings import Settings
from lianzi.translation.local import LocalEngine, Readiness
from lianzi.translation.pretrained.shelf import Shelf
from lianzi.translation.types import Language, Line, Passage

if TYPE_CHECKING:
    from lianzi.translation.models import OwnModels


class ResidentModels:
    def __init__(self, settings: Settings, own: "OwnModels | None" = None) -> None:
        self._shelf = Shelf(settings)
        self._own = own
        # Our own models search in many small array steps. Threads that do so side by side spend
        # their time handing over the GIL, so requests take turns, a sentence at a time.
        self._turns = ThreadPoolExecutor(1, "own-models")

    def prepare(self, source: Language, target: Language) -> Readiness:
        return self._shelf.prepare(source, target)

    def translate(
        self,
        sentences: Sequence[str],
        source: Language,
        target: Language,
        engine: LocalEngine,
        cancelled: Callable[[], bool],
    ) -> list[str]:
        if engine == "pretrained":
            marian = self._shelf.take(source, target)
            return [marian.translate(sentence, cancelled) for sentence in sentences]

        def in_house(sentence: str) -> str:
            return self._own_models(cancelled).translate([sentence], source, target)[0]

        return [self._turns.submit(in_house, sentence).result() for sentence in sentences]

    def style(
        self, passage: Passage, source: Language, target: Language, cancelled: Callable[[], bool]
    ) -> list[Line]:
        return self._turns.submit(
            lambda: self._own_models(cancelled).style(passage, source, target)
        ).result()

    def _own_models(self, cancelled: Callable[[], bool]) -> "OwnModels":
        from lianzi.translation.models import OwnModels

        if cancelled():
            raise Cancelled
        self._own = self._own or OwnModels.load()
        return self._own
