"""The model-labelled rewordings of the faulty lines of model-written drafts."""

from collections.abc import Iterator
from typing import NamedTuple

from lianzi.api.rhyme import AnalyzeRequest
from lianzi.engine.tags import Genre
from lianzi.mending.aims import aims_of
from lianzi.mending.manuscript import Manuscript
from lianzi.mending.slot import Slot, slot_of
from lianzi.poet.task import Subject
from training.poet.data.written import read_table


class LabelledLine(NamedTuple):
    draft: str
    slot: Slot
    passed: dict[str, bool]
    """Whether each rewording keeps the sense and reads as real Chinese."""


def read_labels() -> Iterator[LabelledLine]:
    """Each row's line, under the first of its draft's aims that all its rewordings fit."""
    for row in read_table("mends.tsv"):
        draft, index = (
            Manuscript(AnalyzeRequest(text=row["draft"])).held_to_form(),
            int(row["line"]) - 1,
        )
        passed = dict.fromkeys(row["passed"].split(), True)
        passed |= dict.fromkeys(row["failed"].split(), False)
        first = aims_of(draft, (), ())[0]
        slots = (
            slot_of(aim, draft.chars, index, Subject(Genre.REGULATED), ())
            for aim in (first, *first.rivals)
            if index in aim.faults
        )
        if slot := next((own for own in slots if not any(map(own.wrong, passed))), None):
            yield LabelledLine(row["draft"], slot, passed)
