"""Stage II for one target language."""

from itertools import pairwise

from lianzi.core.errors import InputError
from lianzi.translation.meaning import Words, breaks_off, closeness, drops_a_word, left_untranslated
from lianzi.translation.phrase_based.lexicon import Lexicon
from lianzi.translation.phrase_based.ngrams import Ngrams
from lianzi.translation.style.lineation import LineWords, line_ends
from lianzi.translation.style.model import StyleModel
from lianzi.translation.style.pieces import pause_after, split_pieces
from lianzi.translation.style.wording import changes
from lianzi.translation.types import DOUBTFUL_BELOW, Passage, StyledLine

_DRIFT = 0.01


class Stylist:
    def __init__(self, model: StyleModel, lexicon: Lexicon, ngrams: Ngrams) -> None:
        self._model, self._lexicon, self._ngrams = model, lexicon, ngrams

    def style(self, passage: Passage, source: Lexicon) -> list[StyledLine]:
        originals = [
            LineWords(Words.read(line, source), len(line) + 1, pause_after(line))
            for line in passage.lines
        ]
        if passage.is_set:
            drafts = passage.draft.split("\n")
        else:
            drafts = self._set_in_lines(" ".join(passage.draft.split()), originals)
        lines = []
        for i, (draft, original) in enumerate(zip(drafts, passage.lines, strict=True)):
            text = draft if passage.is_set else self._reword(draft, originals[i].words)
            # Word order differs between languages, so a word may have moved to the next line.
            near = Words.read("\n".join(drafts[max(i - 1, 0) : i + 2]), self._lexicon)
            kept = originals[i].words.share_in(near)
            doubtful = kept < DOUBTFUL_BELOW
            around = Words.read("\n".join(passage.lines[max(i - 1, 0) : i + 2]), source)
            doubtful |= drops_a_word(originals[i].words, around, near)
            doubtful |= breaks_off(text, self._lexicon.language)
            doubtful |= left_untranslated(text, source, self._lexicon, original)
            lines.append(StyledLine(text, doubtful, kept))
        return lines

    def _set_in_lines(self, draft: str, lines: list[LineWords]) -> list[str]:
        pieces = split_pieces(draft, self._lexicon, at_least=len(lines))
        if len(pieces) < len(lines):
            raise InputError(
                f"The draft is too short to fill {len(lines)} lines. "
                "Give at least a word for each line of the poem."
            )
        ends = line_ends(pieces, lines, self._model.break_odds(pieces), self._lexicon)
        return ["".join(p.text for p in pieces[i:j]).strip() for i, j in pairwise([0, *ends])]

    def _reword(self, line: str, original: Words) -> str:
        """Each edit is kept only if the line stays as close to its original as the draft was."""
        if not (found := changes(line, self._model, self._lexicon, self._ngrams)):
            return line
        floor = closeness(original, Words.read(line, self._lexicon)) - _DRIFT
        for change in found:
            candidate = change.made_in(line)
            if closeness(original, Words.read(candidate, self._lexicon)) >= floor:
                line = candidate
        return line
