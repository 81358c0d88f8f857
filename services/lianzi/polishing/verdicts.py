"""What polishing decides for a poem with no target, and how it says so."""

from lianzi.mending.manuscript import Manuscript
from lianzi.poet.poet import Poet
from lianzi.prosody.books.book import TITLES, Tone
from lianzi.prosody.glyphs import fold


def is_meant_as_regulated(draft: Manuscript, poet: Poet) -> bool:
    """Whether a poem that is reported as 古体 is rather a try at a regulated form.

    It is not if it is named 古体, keeps an oblique rhyme, or is mostly lines of the corpus.
    """
    analysis = draft.analysis
    if analysis.nearest is None or "古体" in (draft.request.form, draft.verse.form):
        return False
    keeps_rhyme = not any(rule == "出韵" for rule, _ in draft.warnings)
    is_oblique = keeps_rhyme and any(tones[-1] == Tone.OBLIQUE for tones in analysis.tones[1::2])
    known = sum(poet.is_known(fold(line)) for line in analysis.lines)
    return (not is_oblique or draft.opens_in_a_level_rhyme()) and 2 * known <= len(analysis.lines)


def notes_on(draft: Manuscript, result: Manuscript) -> list[str]:
    before, after, notes = draft.analysis, result.analysis, []
    if result.text == draft.text:
        notes.append("The poem has no error, and no change is clearly better, so it is unchanged.")
    if before.nearest and after.regular:
        notes.append(
            f"The poem was recast as a {after.form}. Name the form 古体 to keep its tones."
        )
    elif before.nearest:
        form = before.nearest.form
        notes.append(f"The poem is read as 古体. Name the form {form} to have it recast.")
    elif spared := _spared_lines(draft, result):
        notes.append(
            f"The fault in line {spared[0]} was mended in another line, which kept more of the "
            f"sense. Lock that line to have line {spared[0]} changed."
        )
    if before.regular_in and after.regular:
        book = TITLES[before.regular_in[0]]
        notes.append(f"By {book} the poem was regular as it stood: choose that book to keep it.")
    return notes


def _spared_lines(draft: Manuscript, result: Manuscript) -> list[int]:
    """The lines, from 1, whose wrong rhyme or 大拗 was put right with no change to them."""
    before, after = draft.analysis.lines, result.analysis.lines
    mended = (line for rule, line in draft.errors - result.errors if rule in ("出韵", "大拗"))
    return [line for line in mended if before[line - 1] == after[line - 1]]
