"""The translation models, when Triton holds them."""

from collections.abc import Callable, Sequence

from lianzi.translation.local import LocalEngine, Readiness
from lianzi.translation.types import Language, Line, Passage
from lianzi.triton import protocol
from lianzi.triton.client import Triton

_PREPARE_SECONDS = 10


class TritonModels:
    def __init__(self, triton: Triton) -> None:
        self._triton = triton

    def prepare(self, source: Language, target: Language) -> Readiness:
        return self._triton.call(protocol.PREPARE, (source, target), seconds=_PREPARE_SECONDS)

    def translate(
        self,
        sentences: Sequence[str],
        source: Language,
        target: Language,
        engine: LocalEngine,
        cancelled: Callable[[], bool],
    ) -> list[str]:
        argument = (list(sentences), source, target, engine)
        return self._triton.call(protocol.TRANSLATE, argument, cancelled)

    def style(
        self, passage: Passage, source: Language, target: Language, cancelled: Callable[[], bool]
    ) -> list[Line]:
        return self._triton.call(protocol.STYLE, (passage, source, target), cancelled)
