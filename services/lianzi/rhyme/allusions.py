"""The allusions (典故) that we can name, found by the words that poets evoke them with.

data/allusions.tsv is model-written, and data/mengqiu.tsv is derived from the headings of 蒙求.
A row has a name, a source, a meaning and cues. The cue 莼+鲈 needs 鲈 to be near 莼.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lianzi.api.lookups import Allusion
from lianzi.corpus.spelling import in_script, search_key
from lianzi.prosody.script import Script
from lianzi.rhyme.tables import DATA

WRITTEN, MENGQIU = DATA / "allusions.tsv", DATA / "mengqiu.tsv"


class _Cue(NamedTuple):
    parts: Sequence[str]
    allusion: Allusion


class Evoked(NamedTuple):
    start: int
    end: int
    """Of the cue's first part."""
    allusion: Allusion


@cache
def _cues() -> Mapping[str, Sequence[_Cue]]:
    """By their first character, the longest first."""
    cues = defaultdict(list)
    for path in (WRITTEN, MENGQIU):
        for row in path.read_text("utf-8").splitlines():
            name, source, meaning, written = row.split("\t")
            allusion = Allusion(name, source, meaning)
            for cue in search_key(f"{name} {written}").split():
                cues[cue[0]].append(_Cue(cue.split("+"), allusion))
    return {head: sorted(own, key=lambda cue: -len(cue.parts[0])) for head, own in cues.items()}


def find_allusions(line: str, neighbours: str = "") -> Iterator[Evoked]:
    """Each once, in order, for text as `search_key` spells it. A cue begins in the line, and
    its other parts may be in the neighbours."""
    found: set[Allusion] = set()
    taken, around = 0, f"{line} {neighbours}"
    for start, char in enumerate(line):
        for (first, *others), allusion in _cues().get(char, ()) if start >= taken else ():
            if line.startswith(first, start) and all(part in around for part in others):
                taken = start + len(first)
                if allusion not in found:
                    found.add(allusion)
                    yield Evoked(start, taken, allusion)
                break


def allusion_in_script(allusion: Allusion, script: Script) -> Allusion:
    texts = allusion.name, allusion.source, allusion.meaning
    return allusion if script == "hans" else Allusion(*(in_script(t, script) for t in texts))
