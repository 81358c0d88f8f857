"""Finding the style model's edits in a line."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lianzi.translation.phrase_based.clauses import STOP, SourceClause, Word
from lianzi.translation.phrase_based.lexicon import Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.phrase_based.writing import joined
from lianzi.translation.style.model import EDITED_WORDS, StyleModel


class Change(NamedTuple):
    merit: float
    start: int
    end: int
    text: str

    def made_in(self, line: str) -> str:
        return line[: self.start] + self.text + line[self.end :]


def changes(line: str, model: StyleModel, lexicon: Lexicon, ngrams: Ngrams) -> list[Change]:
    """Those that a poet would most likely make, from the line's end to its start. They
    do not overlap."""
    found = [x for c in lexicon.clauses(line) for x in _in_clause(line, c, model, lexicon, ngrams)]
    chosen: list[Change] = []
    for change in sorted(found, reverse=True):
        if all(change.end < other.start or other.end < change.start for other in chosen):
            chosen.append(change)
    return sorted(chosen, key=lambda change: -change.start)


def _in_clause(
    line: str, clause: SourceClause, model: StyleModel, lexicon: Lexicon, ngrams: Ngrams
) -> Iterator[Change]:
    keys = clause.keys
    for first in range(len(keys)):
        for last in range(first + 1, min(first + EDITED_WORDS, len(keys)) + 1):
            edit = model.edits.get(" ".join(keys[first:last]))
            if edit is None or not _is_plain(line, clause.words[first:last], lexicon):
                continue
            words = edit.replacement.split()
            before = [STOP, clause.before, *keys[:first]][-2:]
            after = [*keys[last : last + 2], clause.after][:2]
            old, new = (
                fluency([*before, *middle, *after], lexicon, ngrams)
                for middle in (keys[first:last], words)
            )
            merit = edit.odds + min(new - old, 0)
            if merit > 0:
                start, end = clause.words[first].start, clause.words[last - 1].end
                text = joined([lexicon.spellings[i] for i in lexicon.ids(words)], lexicon.language)
                if line[start].isupper() and line[start:end].split()[0] != "I":
                    text = text[0].upper() + text[1:]
                yield Change(merit, start, end, text)


def _is_plain(line: str, words: list[Word], lexicon: Lexicon) -> bool:
    """Names, old forms, contractions and compounds stay as the draft has them."""
    start, end = words[0].start, words[-1].end
    expected = joined(
        [lexicon.spellings[i] for i in lexicon.ids(w.key for w in words)], lexicon.language
    )
    written = line[start].lower() + line[start + 1 : end] if not start else line[start:end]
    attached = "-" in line[max(start - 1, 0) : start + 1] + line[end : end + 1]
    return written == expected and not attached


def fluency(keys: list[str], lexicon: Lexicon, ngrams: Ngrams) -> float:
    """Net of how common the words are, or every edit would be towards the commonest."""
    ids = lexicon.ids(keys)
    return float(np.sum(ngrams.score(ids[:-2], ids[1:-1], ids[2:]) - ngrams.singles[ids[2:]]))
