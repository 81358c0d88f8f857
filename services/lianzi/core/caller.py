"""Whom the work in this context is for."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

PROGRESS_HEADER = "lianzi-progress"
"""In HTTP and gRPC alike, it asks for progress ahead of the reply."""
BACKLOG = "backlog"
"""The parameter that carries `Caller.has_backlog` to Triton."""
STRANGER = "stranger:"
"""Begins the name of a client that may not spend the operator's chat account."""


@dataclass(frozen=True, slots=True)
class Progress:
    """What is being done for a poem that a chat model writes."""

    stage: Literal["drafting", "revising", "mending"]
    round: int
    """From 1."""
    rounds: int
    """The most that there can be."""
    poem: int
    """Which of those asked for, from 1."""


@dataclass(frozen=True, slots=True)
class Caller:
    client: str | None = None
    """The gateway's name for whoever pays. A command or a program has none, and no budget."""
    progress: Callable[[Progress], None] | None = None
    has_backlog: bool = False
    """Whether the client has other work in this service. The models serve those with none first."""

    def report(self, progress: Progress) -> None:
        if self.progress:
            self.progress(progress)


caller: ContextVar[Caller] = ContextVar("caller", default=Caller())  # noqa: B039
