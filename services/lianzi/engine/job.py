"""What the engine is asked and what it answers. All of it is arrays, so that it can cross a wire.

Text is code points, with □ in the gaps. Tones are `layout.TONE_IDS`, and rhyme groups are indexes
into their book's groups. A turn is the writing of one position.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.vocabulary import Ids
from lianzi.prosody.templates.template import OPEN

Reals = NDArray[np.float64]
GAP = ord(OPEN)
NONE = -1
"""In a table of indexes, a cell that has none."""


class Prompts(NamedTuple):
    """Sequences of steps that are known beforehand, and so are read in parallel."""

    steps: Ids
    """[sequence, step, input]: the graph's inputs, padded at the end."""
    lengths: Ids
    targets: Ids
    """[sequence, step]: the id whose log probability is wanted at this step, or NONE."""


class Constraints(NamedTuple):
    """Templates of one shape, and what else must hold."""

    book: int
    """An index into `BOOKS`."""
    repeats: int
    """1 if a character that the poem has may come again. A rhyme word never does."""
    starts: Ids
    """Where each line begins, and then the poem's length."""
    lines: Ids
    """[position]: its line."""
    text: Ids
    """[template, position]"""
    order: Ids
    """[template, turn]: the position written. One that has more fixed text begins with that."""
    patterns: Ids
    """[template, pattern, position]: tones. Each line follows one of its patterns."""
    sources: Ids
    """[template, position]: the position that a refrain repeats here."""
    rhymes: Ids
    """[template, position]: the rhyme that this character is in."""
    rhyme_tones: Ids
    """[template, position]: the tone that it rhymes in."""
    groups: Ids
    """[template, rhyme, choice]: the groups left to it, likeliest first. With none, any will do."""
    adjustments: Ids
    """[template, position, 2]: where its part of `adjusted` and `nats` starts and stops."""
    adjusted: Ids
    """Character ids."""
    nats: Reals
    """What is added to the score of each of `adjusted`. Minus infinity bars it."""
    allowances: Ids
    """[position, 2]: where its part of `allowed` starts and stops. If empty, all are allowed."""
    allowed: Ids
    barred: Ids
    """The ids that are never written."""
    barred_words: Ids
    """Text, with a newline after each word."""
    barred_lines: Ids
    """Likewise."""
    novel: Ids
    """[template, line]: 1 if it must not be a line of the corpus."""


class Features(NamedTuple):
    """What a candidate is ranked by. Its score is their sum, each times its weight."""

    likelihood: float
    """The model's log probability of what it wrote."""
    guidance: float
    """How much higher that is than with no subject."""
    relevance: float
    """The weights of the related words that it has, each further one counting for less."""
    coherence: float
    """Nats by which each couplet goes with the subject and with the couplets before it."""
    freshness: float
    """Nats of its characters' rarity, less its stock phrases."""
    antithesis: float
    """Nats of 对仗 in the couplets that call for it."""
    repetition: float
    """How many characters come again, reduplications included."""
    misreading: float
    """Nats by which its polyphones' neighbours speak against the tones needed."""
    approval: float
    """The marks, of 0 to 2, that the critic expects a reader to give its lines, less a constant."""
    bonus: float
    """The nats that the caller put on the characters that it has."""


class Ranking(NamedTuple):
    weights: Reals
    """One for each of `Features`."""
    words: Ids
    """The related words as text, with a newline after each, the weightiest first."""
    word_weights: Reals
    sentences: Ids
    """Where each couplet, or each sentence of a ci, begins."""
    couplets: Ids
    """[couplet, 2]: the lines that are to be antithetical."""
    bonuses: Ids
    """[bonus, 2]: a position, or NONE for any, and a character."""
    bonus_nats: Reals
    occasion: int
    """One of `layout.OCCASION_IDS`."""


class Search(NamedTuple):
    """How candidates are found."""

    width: int
    """How many are written side by side."""
    survivors: int = 0
    """After each line only this many go on, and share the width. With 0, all do."""
    temperature: float = 0.8
    floor: float = 0.03
    """Characters less likely than this share of the likeliest are never drawn."""
    guidance: float = 0.0
    """The share of a character's gain from the subject that is added to its score again."""
    beam: bool = False
    """Keep the `width` best at each turn, and draw nothing: for a few gaps."""


class ReadJob(NamedTuple):
    prompts: Prompts
    choices: int
    """How many of the likeliest characters to give for each step that has a target."""


class WriteJob(NamedTuple):
    prompts: Prompts
    """A sequence for each template, and then, if it is guided, each again with no subject."""
    steps: Ids
    """[sequence, turn, input]: the graph's inputs, with -1 - p for the character at position p."""
    constraints: Constraints
    ranking: Ranking
    search: Search
    seed: int


class Spent(NamedTuple):
    """What a job took of the model."""

    steps: int
    inherited: int
    """Steps that it found in the KV cache, and did not compute."""
    seconds: float
    runs: Ids
    """[n]: how many of its runs it shared with n other jobs."""


class Reading(NamedTuple):
    log_probs: Reals
    """[sequence, step]: of the targets, and 0 elsewhere."""
    choices: Ids
    """[target, choice]: ids, likeliest first."""
    choice_log_probs: Reals
    spent: Spent


class Finalists(NamedTuple):
    """Distinct, and best first. There are none if the constraints left no way."""

    text: Ids
    templates: Ids
    features: Reals
    spent: Spent


Job = ReadJob | WriteJob
Result = Reading | Finalists


class Backend(Protocol):
    """The engine, in this process or in Triton."""

    def run(self, jobs: Sequence[Job], cancelled: Callable[[], bool]) -> list[Result]: ...


def encode(text: str) -> Ids:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)


def decode(text: Ids) -> str:
    return text.astype(np.uint32).tobytes().decode("utf-32-le")


def decode_rows(text: Ids) -> list[str]:
    """A string for each row of [row, position] code points."""
    rows: list[str] = text.astype(np.uint32).view(f"U{text.shape[1]}").ravel().tolist()
    return rows
