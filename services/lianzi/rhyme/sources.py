"""What a draft owes to others: the lines that are already someone's, and its allusions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lianzi.api.lookups import MOST_CLAUSES, AllusionUse, FindSourcesRequest, KnownLine, Sources
from lianzi.checking import check
from lianzi.core.errors import InputError
from lianzi.corpus.index import CorpusIndex, Match, open_index
from lianzi.corpus.spelling import search_key
from lianzi.prosody.glyphs import is_han
from lianzi.prosody.report import Analysis
from lianzi.prosody.script import Script, script_of
from lianzi.rhyme.allusions import allusion_in_script, find_allusions
from lianzi.rhyme.precedents import index_notes, precedent

_MOST_SOURCES = 3
_LONGEST_LINE = 16
"""A longer run of characters was not punctuated, and is no poet's line."""


class _Clause(NamedTuple):
    line: int
    position: int
    text: str


def find_sources(request: FindSourcesRequest, corpus: Path) -> Sources:
    """Lines are numbered as the request's analysis has them."""
    analysis = check(request)
    return sources_of(analysis, request.script, corpus)


def sources_of(analysis: Analysis, script: Script | None, corpus: Path) -> Sources:
    clauses = list(_clauses(analysis))
    if len(clauses) > MOST_CLAUSES:
        raise InputError(
            f"The poem has {len(clauses)} lines, and sources are sought for at most "
            f"{MOST_CLAUSES}: send it in parts."
        )
    script = script or script_of("".join(analysis.lines)) or "hans"
    with open_index(corpus) as index:
        known = tuple(_known_lines(clauses, index, script)) if index else ()
    allusions = tuple(_allusions(analysis, script))
    return Sources(known, allusions, script, index is not None, index_notes(index))


def _clauses(analysis: Analysis) -> Iterator[_Clause]:
    for number, (line, detail) in enumerate(zip(analysis.lines, analysis.details, strict=True), 1):
        for start, end in pairwise(sorted({0, *detail.pauses, len(line)})):
            yield _Clause(number, start + 1, line[start:end])


def _known_lines(
    clauses: Sequence[_Clause], index: CorpusIndex, script: Script
) -> Iterator[KnownLine]:
    for clause in clauses:
        if len(key := search_key(clause.text)) <= _LONGEST_LINE and all(map(is_han, key)):
            matches = same = _by_different_poets(index.same_lines(key))
            if not (same and same[0].is_well_known):
                # An obscure poem may only quote what a famous one has in another reading.
                near = _by_different_poets(index.near_lines(key))
                matches = [*(m for m in near[:1] if m.is_well_known), *same] if same else near
            if matches:
                sources = tuple(precedent(match, script) for match in matches[:_MOST_SOURCES])
                yield KnownLine(*clause, exact=bool(same), sources=sources)


def _by_different_poets(matches: Iterable[Match]) -> list[Match]:
    found: dict[str, Match] = {}
    for match in matches:
        found.setdefault(search_key(match.poem.author), match)
        if len(found) == _MOST_SOURCES:
            break
    return list(found.values())


def _allusions(analysis: Analysis, script: Script) -> Iterator[AllusionUse]:
    """A cue's parts may be anywhere in a line and its neighbours. Each allusion comes once."""
    keys, seen = [search_key(line) for line in analysis.lines], set()
    for index, line in enumerate(analysis.lines):
        around = " ".join(keys[max(index - 1, 0) : index + 2])
        for start, end, allusion in find_allusions(keys[index], around):
            if allusion not in seen:
                seen.add(allusion)
                shown = allusion_in_script(allusion, script)
                yield AllusionUse(index + 1, start + 1, line[start:end], shown)
