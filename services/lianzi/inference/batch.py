"""Candidates that the model writes side by side, a position at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lianzi.inference.cursor import Cursor
from lianzi.inference.errors import Cancelled
from lianzi.inference.layout import RHYME_IDS, Brief, Era, Genre, Layout, lay_out, set_rhyme
from lianzi.inference.network import Floats, Memory, Network, Steps
from lianzi.inference.vocabulary import UNKNOWN, Ids
from lianzi.prosody.template import OPEN, Template

Prefill = Callable[[Steps, Memory, Ids], Floats]


@dataclass(frozen=True)
class Subject:
    """What the model is told beside the template."""

    genre: Genre = Genre.ANY
    era: Era = Era.ANY
    title: str = ""
    words: tuple[str, ...] = ()


def brief_for(template: Template, subject: Subject) -> Brief:
    return Brief(
        lengths=template.lengths,
        stops="".join(line.stop for line in template.lines),
        tones="".join(line.tones for line in template.lines),
        rhymes=tuple(_rhyme_hint(template.groups.get(line.rhyme or 0)) for line in template.lines),
        **vars(subject),
    )


def _rhyme_hint(groups: tuple[str, ...] | None) -> str | None:
    """The model knows the groups of 平水韵. In other books the mask alone keeps the rhyme."""
    return groups[0] if groups and groups[0] in RHYME_IDS else None


@dataclass
class Row:
    cursor: Cursor
    layout: Layout
    log_prob: float = 0.0

    def fork(self) -> "Row":
        return replace(self, cursor=self.cursor.fork())

    @property
    def text(self) -> str:
        return "".join(self.cursor.text)


class Batch:
    """Starts with a row for each cursor, whose templates must all be of one length.

    The prompt and the fixed characters are inherited: read in one parallel pass, never sampled,
    and shared by the rows that `select` then makes from them.
    """

    def __init__(
        self,
        network: Network,
        cursors: Sequence[Cursor],
        subject: Subject,
        cancelled: Callable[[], bool],
        prefill: Prefill | None = None,
    ) -> None:
        self._network = network
        self._cancelled = cancelled
        self._vocabulary = cursors[0].rules.vocabulary
        kept = [np.array([char != OPEN for char in cursor.text]) for cursor in cursors]
        self.rows = [
            Row(cursor, lay_out(brief_for(cursor.template, subject), self._vocabulary, fixed))
            for cursor, fixed in zip(cursors, kept, strict=True)
        ]
        self._poems = np.stack([self._vocabulary.encode(row.text) for row in self.rows])
        self._turn = min(int(fixed.sum()) for fixed in kept)
        layout = self.rows[0].layout
        self._memory = network.new_memory(len(cursors), len(layout.sources))
        read = layout.prefix + self._turn + 1
        # Rows with different templates are told apart by how likely their fixed characters are.
        wanted = np.arange(layout.prefix if len(cursors) > 1 else read - 1, read)
        log_probs = (prefill or network.run)(self._steps(0, read), self._memory, wanted)
        for row, poem, scores in zip(self.rows, self._poems, log_probs[:, :-1], strict=True):
            fixed_ids = poem[row.layout.order[: len(scores)]]
            row.log_prob = float(scores[np.arange(len(scores)), fixed_ids].sum())
        self._log_probs: Floats | None = log_probs[:, -1]

    @property
    def turns_left(self) -> int:
        return len(self.rows[0].layout.order) - self._turn

    @property
    def positions(self) -> list[int]:
        """The position that each row writes next."""
        return [int(row.layout.order[self._turn]) for row in self.rows]

    def log_probs(self) -> Floats:
        """[row, character], for the position that each row writes next."""
        if self._cancelled():
            raise Cancelled
        if self._log_probs is None:
            step = self._memory.length
            steps = self._steps(step, step + 1)
            self._hint_rhymes(steps.features[:, 0])
            self._log_probs = self._network.run(steps, self._memory, np.zeros(1, np.int64))[:, 0]
        return self._log_probs

    def select(self, parents: Sequence[int]) -> None:
        """Go on with these rows, each as many times as it is named."""
        index = np.array(parents)
        self.rows = [self.rows[i].fork() for i in parents]
        self._poems = self._poems[index]
        if self.turns_left > (self._log_probs is not None):
            self._memory = self._memory.take(index)
        if self._log_probs is not None:
            self._log_probs = self._log_probs[index]

    def write(self, chars: Sequence[str]) -> None:
        log_probs = self.log_probs()
        for i, (row, position) in enumerate(zip(self.rows, self.positions, strict=True)):
            self._poems[i, position] = self._vocabulary.ids.get(chars[i], UNKNOWN)
            row.log_prob += float(log_probs[i, self._poems[i, position]])
            row.cursor.write(position, chars[i])
        self._turn += 1
        self._log_probs = None

    def _steps(self, start: int, stop: int) -> Steps:
        span = slice(start, stop)
        layouts = [row.layout for row in self.rows]
        text = np.concatenate([np.tile(layouts[0].head, (len(layouts), 1)), self._poems], axis=1)
        sources = np.array([layout.sources[span] for layout in layouts])
        return Steps(
            text[np.arange(len(layouts))[:, None, None], sources],
            np.array([layout.features[span] for layout in layouts]),
            np.array([layout.query_positions[span] for layout in layouts]),
            np.array([layout.key_positions[span] for layout in layouts]),
        )

    def _hint_rhymes(self, features: Ids) -> None:
        """Tell the model the rhyme that each row has settled on by now."""
        for row, position, ids in zip(self.rows, self.positions, features, strict=True):
            index, column = row.cursor.template.places[position]
            line = row.cursor.template.lines[index]
            if hint := _rhyme_hint(row.cursor.groups.get(line.rhyme or 0)):
                set_rhyme(ids, RHYME_IDS[hint], len(line.text) - 1 - column)
