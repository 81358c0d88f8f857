"""The local models, in this process."""

import threading
from collections.abc import Callable, Sequence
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
        self._loading = threading.Lock()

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
        replies: list[str] = []
        for sentence in sentences:
            if cancelled():
                raise Cancelled
            replies += self._own_models().translate([sentence], source, target)
        return replies

    def style(
        self, passage: Passage, source: Language, target: Language, cancelled: Callable[[], bool]
    ) -> list[Line]:
        if cancelled():
            raise Cancelled
        return self._own_models().style(passage, source, target)

    def _own_models(self) -> "OwnModels":
        from lianzi.translation.models import OwnModels

        with self._loading:
            self._own = self._own or OwnModels.load()
            return self._own
