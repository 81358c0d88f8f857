"""How much each feature of a candidate counts."""

from dataclasses import dataclass

from lianzi.engine.job import Features

__all__ = ["COMPOSING", "POLISHING", "Features", "RankingWeights"]


@dataclass(frozen=True)
class RankingWeights:
    """A weight for each of `Features`, which says what they measure.

    Likelihood alone prefers common characters and stock phrases, whatever the subject.
    """

    likelihood: float = 1.0
    guidance: float = 0.0
    relevance: float = 0.0
    coherence: float = 0.0
    freshness: float = 0.0
    antithesis: float = 0.0
    repetition: float = 0.0
    misreading: float = 0.0
    approval: float = 0.0
    bonus: float = 1.0


COMPOSING = RankingWeights(
    guidance=0.2,
    relevance=1.5,
    coherence=0.4,
    freshness=0.1,
    antithesis=1.0,
    repetition=-1.5,
    misreading=-3.0,
)
POLISHING = RankingWeights(
    relevance=2.0, coherence=0.2, antithesis=0.1, repetition=-0.9, misreading=-2.0
)
