"""Choosing stage I's engine: online if one is set up, else pretrained, else in-house."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from lianzi.api.translation import Language
from lianzi.chat.client import ChatClient
from lianzi.chat.endpoint import Endpoint
from lianzi.core.errors import StartupError, Unavailable
from lianzi.core.settings import Settings
from lianzi.translation.engines.base import UNWATCHED, Engine, Pivot, Watcher
from lianzi.translation.engines.glossed import Classical, Glossed
from lianzi.translation.engines.online import Direction, connect
from lianzi.translation.local import LocalEngine, Models, Readiness
from lianzi.translation.types import ModelLanguage

_POLL_SECONDS = 0.1
_SENTENCES_AT_ONCE = 4
_ROUGH = "The in-house engine gives only the gist"
_LITERAL = "Classical verse is read phrase by phrase, so allusions and inversions may be missed."


@dataclass(frozen=True)
class _Local:
    models: Models
    source: ModelLanguage
    target: ModelLanguage
    name: LocalEngine
    model: str | None = None

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        replies: list[str] = []
        for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
            watcher.report("drafting", start / len(sentences))
            batch = sentences[start : start + _SENTENCES_AT_ONCE]
            replies += self.models.translate(
                batch, self.source, self.target, self.name, watcher.cancelled
            )
        return replies


class Engines:
    """`patience` is how many seconds, from its start, a download is waited for."""

    def __init__(self, settings: Settings, models: Models, patience: float = math.inf) -> None:
        wanted = settings.translation_engine
        self._settings = settings
        self._models = models
        self._patience = patience
        self._coming_since: dict[str, float] = {}
        endpoint = Endpoint.for_translation(settings) if wanted in ("auto", "online") else None
        self._chat = ChatClient(endpoint, settings) if endpoint else None
        if wanted == "online" and not endpoint:
            raise StartupError(
                "the online engine needs its address in LIANZI_CHAT_URL or LIANZI_TRANSLATION_URL"
            )
        is_own = bool(endpoint and settings.translation_url)
        self._is_libre = is_own and settings.translation_api == "libretranslate"
        needs_model = is_own and not self._is_libre
        if needs_model and not settings.translation_api_model:
            raise StartupError(
                "an OpenAI-compatible engine needs a model's name in LIANZI_TRANSLATION_API_MODEL; "
                "for LibreTranslate, set LIANZI_TRANSLATION_API=libretranslate"
            )

    @property
    def chat(self) -> ChatClient | None:
        """The online engine's client, if it is a chat model."""
        return None if self._is_libre else self._chat

    def online(self, direction: Direction, poem: str = "") -> Engine | None:
        if self._is_libre and (direction.source, direction.target) == ("lzh", "zh"):
            return None
        return connect(self._chat, self._is_libre, direction, poem) if self._chat else None

    def local(
        self, source: Language, target: ModelLanguage, watcher: Watcher = UNWATCHED
    ) -> tuple[Engine, list[str]]:
        """The best engine on this machine, and what its users should be told."""
        if source == "lzh":
            return self._classical(target, watcher)
        hops: list[tuple[ModelLanguage, ModelLanguage]] = (
            [(source, target)] if "en" in (source, target) else [(source, "en"), ("en", target)]
        )
        engines: list[Engine] = [_Local(self._models, *hop, "in-house") for hop in hops]
        note = _ROUGH
        if self._settings.translation_engine != "in-house":
            for index, readiness in enumerate(self._wait_for(hops, watcher)):
                if readiness.state == "ready":
                    engines[index] = _Local(
                        self._models, *hops[index], "pretrained", readiness.model
                    )
                elif self._settings.translation_engine == "pretrained":
                    raise Unavailable(f"{_describe(readiness)}.", retry=False)
                elif readiness.state == "coming":
                    note = f"{_describe(readiness)}. Until then the in-house engine gives the gist"
                else:
                    note = f"{_ROUGH}; `lianzi models pull` gets a better one"
        engine = engines[0] if len(engines) == 1 else Pivot(*engines)
        return engine, [f"{note}."] * (engine.name == "in-house")

    def _classical(self, target: ModelLanguage, watcher: Watcher) -> tuple[Engine, list[str]]:
        """Our own English for classical verse beats what the in-house engine makes of our modern
        Chinese, so only a pretrained engine is given that."""
        if target == "zh":
            return Classical("zh"), [_LITERAL]
        modern, notes = self.local("zh", target, watcher)
        if isinstance(modern, Pivot):
            if modern.first.name == "in-house":
                return Pivot(Classical("en"), modern.second), notes
        elif modern.name == "in-house":
            return Classical("en"), notes
        return Glossed(modern), notes

    def _wait_for(
        self, hops: Sequence[tuple[ModelLanguage, ModelLanguage]], watcher: Watcher
    ) -> list[Readiness]:
        while True:
            states = [self._models.prepare(*hop) for hop in hops]
            now = time.monotonic()
            for state in states:
                if state.state != "coming":
                    self._coming_since.pop(state.model, None)
            coming = [state for state in states if state.state == "coming"]
            waited = [now - self._coming_since.setdefault(state.model, now) for state in coming]
            if all(seconds >= self._patience for seconds in waited):
                return states
            watcher.report("downloading", sum(state.progress for state in coming) / len(coming))
            time.sleep(_POLL_SECONDS)


def _describe(readiness: Readiness) -> str:
    if readiness.state == "coming":
        return f"{readiness.model} is still on its way ({readiness.progress:.0%}); ask again soon"
    return f"{readiness.model} cannot be used: {readiness.cause}"


def load_engine(
    settings: Settings, models: Models, source: Language, target: ModelLanguage
) -> Engine:
    """The engine that the settings choose, once any download has ended."""
    engines = Engines(settings, models)
    return engines.online(Direction(source, target)) or engines.local(source, target)[0]
