"""Whether the words of a 对联 answer each other: their classes, phrasing, repeats and sense."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from lianzi.prosody.couplet.antithesis import present, repetitive
from lianzi.prosody.couplet.parallelism import Parallelism, parallelism
from lianzi.prosody.couplet.sameness import says_the_same
from lianzi.prosody.report import Finding
from lianzi.prosody.text.marks import BLANK, mark_text
from lianzi.prosody.tones.scansion import Scan

FUNCTION_WORDS = frozenset("之而于以其者也矣乎兮焉哉的")
"""These may stand in both halves."""
_UNLIKE_CLAUSE, _UNLIKE_PLACE = -2.0, -3.0
"""The scores below which a clause, and a place, are warned of."""
_SELF_PARALLEL = 1.0


def word_ends(scan: Scan, clauses: Sequence[slice]) -> set[int]:
    """The places, from 1, at which a word of today's dictionary ends."""
    import rjieba  # Importing it loads the dictionary, which only a 对联 needs.

    words = (word for span in clauses for word in rjieba.cut(scan.folded[span], False))
    return set(accumulate(map(len, words)))


def first_places(text: str) -> list[int]:
    """For each character, where it first stands. A function word and a blank count as new."""
    first: dict[str, int] = {}
    return [
        index if mark == BLANK or char in FUNCTION_WORDS else first.setdefault(char, index)
        for index, (char, mark) in enumerate(zip(text, mark_text(text), strict=True))
    ]


def repeat_findings(upper: Scan, lower: Scan) -> Iterator[Finding]:
    marks = [mark_text(scan.text) for scan in (upper, lower)]
    ours, theirs = first_places(upper.folded), first_places(lower.folded)
    for line, scan, own, other in ((1, upper, ours, theirs), (2, lower, theirs, ours)):
        for index, first in enumerate(own):
            is_written = BLANK not in (marks[2 - line][index], marks[2 - line][first])
            if is_written and other[index] != other[first]:
                char = scan.text[index]
                text = f"「{char}」与第{first + 1}字重复，另一联的这两处也应同字。"
                english = (
                    f"{char} repeats character {first + 1}. "
                    "The other half should repeat a character in the same two places."
                )
                yield Finding("重字", "warning", line, index + 1, text, english)
    above = set(upper.folded) - FUNCTION_WORDS
    for index, char in enumerate(lower.text):
        if lower.folded[index] in above and theirs[index] == index and marks[1][index] != BLANK:
            text = f"「{char}」上联已经用过。请换一个字。"
            english = f"{char} is in both halves. Change one of them."
            yield Finding("重字", "warning", 2, index + 1, text, english)


def _answers_itself(scans: Sequence[Scan], clauses: Sequence[slice], number: int) -> bool:
    """自对: in both halves a clause answers the one beside it, or its front its back."""
    span = clauses[number]
    middle = (span.start + span.stop) // 2
    pairs = [*pairwise(clauses[max(number - 1, 0) : number + 2])]
    pairs.append((slice(span.start, middle), slice(middle, span.stop)))
    for front, back in pairs:
        if front.stop - front.start == back.stop - back.start > 1:
            found = parallelism(*([scan.folded[part] for scan in scans] for part in (front, back)))
            if min(score for score, _ in found) >= _SELF_PARALLEL:
                return True
    return False


def _unlike(
    scans: Sequence[Scan], span: slice, found: Parallelism, ends: Sequence[set[int]]
) -> Finding:
    """What is most amiss in a clause that is not antithetical."""
    if found.score < _UNLIKE_CLAUSE and sum(p < 0 for p in found.places) * 2 > len(found.places):
        ours, theirs = (scan.text[span] for scan in scans)
        text = f"「{theirs}」与「{ours}」看来结构不同。请照上联的句法重写。"
        english = f"{theirs} does not seem to be built like {ours}. Follow the 上联 word for word."
        return Finding("结构对应", "warning", 2, span.start + 1, text, english)
    index = span.start + found.places.index(min(found.places))
    for start in range(max(span.start, index - 2), min(index, span.stop - 3) + 1):
        # Of three characters, one half joins the first two and the other the last two.
        cuts = [(start + 1 in own, start + 2 in own) for own in ends]
        if sorted(cuts) == [(False, True), (True, False)]:
            ours, theirs = (
                f"{scan.text[start : start + 2 - early]}/{scan.text[start + 2 - early : start + 3]}"
                for scan, (early, _) in zip(scans, cuts, strict=True)
            )
            text = f"「{ours}」与「{theirs}」停顿不同。请使两联在同一处断开。"
            english = f"{ours} and {theirs} pause in different places. Let both break alike."
            return Finding("节律对拍", "warning", 2, start + 1, text, english)
    ours, theirs = (scan.text[index] for scan in scans)
    text = f"「{theirs}」与「{ours}」在此看来词性不同。请换用同类的词。"
    english = f"{theirs} and {ours} seem to be of different classes here. Use words of one class."
    return Finding("词性对品", "warning", 2, index + 1, text, english)


def wording_findings(
    scans: Sequence[Scan], clauses: Sequence[slice], ends: Sequence[set[int]]
) -> Iterator[Finding]:
    """`ends` has each half's `word_ends`. A clause that has a blank is passed over."""
    uppers, lowers = ([scan.folded[span] for span in clauses] for scan in scans)
    judged, is_sound = parallelism(uppers, lowers), True
    for number, (span, upper, lower) in enumerate(zip(clauses, uppers, lowers, strict=True)):
        found = judged[number]
        if BLANK in mark_text(upper + lower):
            is_sound = False
        elif len(upper) > 3 and says_the_same(upper, lower):
            is_sound = False
            yield repetitive(0, span.start + 1 if clauses[1:] else None)
        elif found.score < _UNLIKE_CLAUSE or (
            found.score < 0 and min(found.places) < _UNLIKE_PLACE
        ):
            if _answers_itself(scans, clauses, number):
                text = "此句上下联不甚相对，但各自成对（自对），可以。"
                english = "This clause is antithetical within each half (自对), as is allowed."
                yield Finding("自对", "note", 1, span.start + 1, text, english)
            else:
                is_sound = False
                yield _unlike(scans, span, found, ends)
    if is_sound and sum(found.score for found in judged) >= 0:
        yield present(0, [place for found in judged for place in found.places])
