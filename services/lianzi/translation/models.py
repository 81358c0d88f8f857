"""The translation models that ship with Lianzi, each loaded when it is first needed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from lianzi.translation.phrase_based.engine import PhraseBasedEngine
from lianzi.translation.phrase_based.lexicon import Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.reader import Reader
from lianzi.translation.style.evidence import RiskModel
from lianzi.translation.style.model import StyleModel
from lianzi.translation.style.stylist import Stylist
from lianzi.translation.style.variants import Variants
from lianzi.translation.types import ModelLanguage, Passage, StyledLine

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = _PACKAGE / "models/translation"
_IN_CHECKOUT = _PACKAGE.parents[1] / "model_repository/translation/1"


def shipped_folder() -> Path:
    return _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT


class OwnModels:
    """For one thread at a time. Chinese is in simplified script throughout."""

    def __init__(self, folder: Path, styles: Path | None = None) -> None:
        self.lexicon: Callable[[ModelLanguage], Lexicon] = cache(lambda x: Lexicon.load(folder, x))
        self.ngrams: Callable[[ModelLanguage], Ngrams] = cache(lambda x: Ngrams.load(folder, x))
        self._engine = cache(
            lambda a, b: PhraseBasedEngine(folder, self.lexicon(a), self.lexicon(b), self.ngrams(b))
        )
        self._reader = cache(lambda a, b: Reader(folder, self.lexicon(a), self.lexicon(b)))
        self._stylist = cache(
            lambda x: Stylist(StyleModel.load(styles or folder, x), self.lexicon(x), self.ngrams(x))
        )

    @classmethod
    def load(cls) -> "OwnModels":
        return cls(shipped_folder())

    def translate(
        self, sentences: Sequence[str], source: ModelLanguage, target: ModelLanguage
    ) -> list[str]:
        """Stage I, from or into English."""
        engine = self._engine(source, target)
        return [engine.translate(sentence) for sentence in sentences]

    def style(
        self, passage: Passage, source: ModelLanguage, target: ModelLanguage
    ) -> list[StyledLine]:
        """Stage II: a line for each of the passage's lines."""
        lines = self._stylist(target).style(passage, self.lexicon(source))
        if passage.is_rough:
            risk = self.risk_model(source, target).risk
            lines = [
                replace(line, doubtful=line.doubtful or risk(original, line.text) > 0)
                for original, line in zip(passage.lines, lines, strict=True)
            ]
        if passage.wants_variants:
            variants = Variants(*self._direction(source, target))
            lines = [
                replace(line, variants=variants.of(original, line.text))
                for original, line in zip(passage.lines, lines, strict=True)
            ]
        return lines

    def risk_model(self, source: ModelLanguage, target: ModelLanguage) -> RiskModel:
        direction = self._direction(source, target)
        return RiskModel(*direction, self._reader(target, source) if direction[-1] else None)

    def _direction(
        self, source: ModelLanguage, target: ModelLanguage
    ) -> tuple[Lexicon, Lexicon, Ngrams, PhraseBasedEngine | None]:
        engine = self._engine(source, target) if (source == "en") != (target == "en") else None
        return self.lexicon(source), self.lexicon(target), self.ngrams(target), engine
