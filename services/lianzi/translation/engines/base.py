"""What a stage I engine is, whatever kind it is of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from lianzi.core.errors import Cancelled
from lianzi.translation.repair import tidy

Task = Literal["downloading", "drafting", "styling"]
EngineKind = Literal["pretrained", "online", "in-house"]


@dataclass(frozen=True)
class Watcher:
    """Whoever waits for a translation."""

    cancelled: Callable[[], bool] = lambda: False
    progress: Callable[[Task, float], None] = lambda task, share: None

    def report(self, task: Task, share: float) -> None:
        """Say how much of the task is done, and stop if it is no longer wanted."""
        if self.cancelled():
            raise Cancelled
        self.progress(task, share)


UNWATCHED = Watcher()


class Engine(Protocol):
    """Translates in one direction."""

    @property
    def name(self) -> EngineKind: ...

    @property
    def model(self) -> str | None: ...

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        """One reply for each sentence, which may be empty. Chinese is in the simplified script."""
        ...


@dataclass(frozen=True)
class Wrapper:
    """Changes what an engine is given or gives, and goes by that engine's name."""

    engine: Engine

    @property
    def name(self) -> EngineKind:
        return self.engine.name

    @property
    def model(self) -> str | None:
        return self.engine.model


@dataclass(frozen=True)
class Pivot:
    """Into English, and out of it again."""

    first: Engine
    second: Engine

    @property
    def name(self) -> EngineKind:
        return "in-house" if self.second.name == "in-house" else self.first.name

    @property
    def model(self) -> str | None:
        names = dict.fromkeys(filter(None, (self.first.model, self.second.model)))
        return " + ".join(names) or None

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        def half(before: int) -> Watcher:
            return Watcher(
                watcher.cancelled, lambda task, share: watcher.progress(task, (before + share) / 2)
            )

        english = [
            tidy(reply, sentence, "en")
            for reply, sentence in zip(
                self.first.translate(sentences, half(0)), sentences, strict=True
            )
        ]
        replies = iter(self.second.translate(list(filter(None, english)), half(1)))
        return [next(replies) if sentence else "" for sentence in english]
