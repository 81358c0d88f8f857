"""The engines that read classical verse with our own models."""

from collections.abc import Sequence
from dataclasses import dataclass

from lianzi.translation.classical import reading
from lianzi.translation.classical.glossary import Target
from lianzi.translation.engines.base import UNWATCHED, Engine, EngineKind, Pivot, Watcher, Wrapper


@dataclass(frozen=True)
class Classical:
    """From classical Chinese straight into modern Chinese or English."""

    target: Target
    name: EngineKind = "in-house"
    model: str | None = "classical"

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        replies = []
        for done, sentence in enumerate(sentences):
            watcher.report("drafting", done / len(sentences))
            replies.append(reading.translate(sentence, self.target))
        return replies


@dataclass(frozen=True)
class Glossed(Wrapper):
    """An engine from modern Chinese that is given our modern Chinese, with names spelt out."""

    def translate(self, sentences: Sequence[str], watcher: Watcher = UNWATCHED) -> list[str]:
        modern = []
        for sentence in sentences:
            watcher.report("drafting", 0)
            modern.append(reading.with_spelt_names(sentence))
        return self.engine.translate(modern, watcher)


def read_into(engine: Engine) -> Target | None:
    """The language that our own model puts classical verse into for this engine, if it does."""
    match engine:
        case Classical(target) | Pivot(Classical(target)):
            return target
        case Glossed():
            return "zh"
    return None
