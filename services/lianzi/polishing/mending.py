"""Finding the fewest characters whose change mends a poem's meter and rhyme."""

from collections.abc import Iterator
from itertools import islice, product

from lianzi.polishing.frames import frame_of, is_regulated_form, misfits, rhyme_votes, sound_frames
from lianzi.polishing.manuscript import Manuscript
from lianzi.prosody.errors import InputError
from lianzi.prosody.template import Template

Plan = tuple[Template, frozenset[int]]
"""A form, and the positions to rewrite so that the poem has it."""
MOST_PLANS = 4


def plans(manuscript: Manuscript) -> list[Plan]:
    """The ways to mend that change fewest characters. Blanks are in each of them."""
    found = frame_of(manuscript)
    if not manuscript.errors:
        return [(found, manuscript.blanks)]
    if not is_regulated_form(manuscript):
        return [(found, manuscript.blanks | _blamed(manuscript))]
    options = [
        (frame, gaps | manuscript.blanks)
        for frame in sound_frames(found)
        for gaps in islice(_changes(frame, found, manuscript), MOST_PLANS)
    ]
    fewest = min(len(gaps) for _, gaps in options)
    return [plan for plan in options if len(plan[1]) == fewest][:MOST_PLANS]


def _blamed(manuscript: Manuscript) -> frozenset[int]:
    positions = set()
    for finding in manuscript.analysis.findings:
        if finding.severity != "error":
            continue
        if finding.position is None:
            raise InputError(
                f"Changing characters cannot mend line {finding.line}: {finding.message_en} "
                "Put □ where a character is missing."
            )
        positions.add(manuscript.starts[finding.line - 1] + finding.position - 1)
    return frozenset(positions)


def _changes(frame: Template, found: Template, manuscript: Manuscript) -> Iterator[frozenset[int]]:
    faulty = {line - 1 for _, line in manuscript.errors}
    sound = [
        i not in faulty and line.patterns == found.lines[i].patterns
        for i, line in enumerate(frame.lines)
    ]
    choices = [list(_rhyme_changes(frame, manuscript, may_borrow=sound[0]))]
    for i, (line, text) in enumerate(zip(frame.lines, frame.split(manuscript.chars), strict=True)):
        # A line that the checker passes may be a 拗 that no single line's pattern describes.
        if not (sound[i] and frame.lines[i ^ 1].patterns == found.lines[i ^ 1].patterns):
            options = {misfits(text, pattern, frame.book) for pattern in line.patterns}
            fewest = sorted(sorted(c) for c in options if len(c) == min(map(len, options)))
            choices.append([frozenset(frame.starts[i] + c for c in columns) for columns in fewest])
    combined = [frozenset[int]().union(*chosen) for chosen in islice(product(*choices), 64)]
    yield from sorted(dict.fromkeys(combined), key=len)


def _rhyme_changes(
    frame: Template, manuscript: Manuscript, may_borrow: bool
) -> Iterator[frozenset[int]]:
    """For each group that the poem might keep, the rhyme words that are outside it or repeated."""
    chars = manuscript.chars
    groups = [group for group, _ in rhyme_votes(frame, chars, 1).most_common(3)]
    for group in groups or [""]:
        seen, changes = set(), set()
        for position, line in frame.rhyme_positions():
            readings = frame.book.readings(chars[position])
            fits = any(r.group == group and r.tone == line.tones[-1] for r in readings)
            borrows = (
                may_borrow and position < frame.starts[1] and group == manuscript.analysis.rhyme
            )
            if readings and (chars[position] in seen or not (fits or borrows)):
                changes.add(position)
            seen.add(chars[position])
        yield frozenset(changes)
