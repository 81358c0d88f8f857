"""Choosing a regulated poem's rhyme, and checking each line against it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from lianzi.prosody.books.book import TITLES, RhymeBook
from lianzi.prosody.books.pingshui import GROUP_OF_HEAD
from lianzi.prosody.report import Finding
from lianzi.prosody.script import last_word
from lianzi.prosody.shi.tone_rules import ENGLISH
from lianzi.prosody.tones.scansion import Scan


class ChosenRhyme(NamedTuple):
    group: str | None
    """None until a rhyme word is known."""
    tone: str


class Kinship(Enum):
    SAME = auto()
    NEIGHBOUR = auto()
    DISTANT = auto()
    MERGED = auto()
    NONE = auto()


_FAMILIES = {
    Kinship.NEIGHBOUR: "东冬 支微齐 鱼虞 佳灰 真文元 元寒删先 萧肴豪 庚青蒸 覃盐咸",
    Kinship.DISTANT: "江阳 佳麻",
    Kinship.MERGED: "真庚侵",
}
_KINSHIP = {
    frozenset(GROUP_OF_HEAD[head] for head in pair): kinship
    for kinship, families in _FAMILIES.items()
    for family in families.split()
    for pair in combinations(family, 2)
}
_OPENING_COST = {
    Kinship.SAME: 0.0,
    Kinship.NEIGHBOUR: 0.04,
    Kinship.DISTANT: 0.08,
    Kinship.MERGED: 0.1,
    Kinship.NONE: 0.95,
}


def are_neighbours(group: str, other: str) -> bool:
    """Whether a first line may borrow the one for the other."""
    return _KINSHIP.get(frozenset((group, other))) is Kinship.NEIGHBOUR


def kinship(scan: Scan, rhyme: ChosenRhyme) -> tuple[Kinship, str]:
    """How near the line's last character comes to the rhyme, and by which of its groups."""
    groups = scan.groups(rhyme.tone)
    if rhyme.group is None or rhyme.group in groups or not scan.ending:
        return Kinship.SAME, rhyme.group or ""
    kin = [(_KINSHIP.get(frozenset((g, rhyme.group)), Kinship.NONE), g) for g in groups]
    return (
        min(kin, key=lambda k: k[0].value) if kin else (Kinship.NONE, scan.ending[0].reading.group)
    )


def opening_cost(scan: Scan, rhyme: ChosenRhyme) -> float:
    return _OPENING_COST[kinship(scan, rhyme)[0]]


def choose_rhyme(scans: Sequence[Scan], tone: str) -> ChosenRhyme:
    """The group of most even lines. The first line breaks a tie, and after it the earlier line."""
    votes: dict[str, int] = {}
    likelihood: dict[str, float] = {}
    for scan in scans[1::2]:
        for probability, reading in scan.ending:
            if reading.tone == tone:
                votes[reading.group] = votes.get(reading.group, 0) + 1
                likelihood[reading.group] = likelihood.get(reading.group, 0) + probability
    if len(votes) < 2:
        opening = scans[0].groups(tone) if scans[0].tones[-1] == tone else []
        return ChosenRhyme(next(iter(votes or opening), None), tone)

    def rank(group: str) -> tuple[int, float, float]:
        unanimous = votes[group] == len(scans) // 2
        return (
            votes[group],
            -opening_cost(scans[0], ChosenRhyme(group, tone)),
            unanimous * likelihood[group],
        )

    return ChosenRhyme(max(votes, key=rank), tone)


def _off_rhyme(line: int, scans: Sequence[Scan], rhyme: ChosenRhyme, book: RhymeBook) -> Finding:
    scan = scans[line]
    char, (kin, group) = scan.text[-1], kinship(scan, rhyme)
    goal = f"{rhyme.group}的{rhyme.tone}声字" if rhyme.group else f"{rhyme.tone}声字"
    goal_en = f"a character of {ENGLISH[rhyme.tone]} tone" + (
        f" in {rhyme.group}" if rhyme.group else ""
    )
    if not scan.groups(rhyme.tone):
        why = f"韵脚应是{rhyme.tone}声，「{char}」却是{scan.tones[-1]}声"
        why_en = f"The rhyme must be {ENGLISH[rhyme.tone]}, but {char} is {ENGLISH[scan.tones[-1]]}"
    else:
        words = "、".join(
            [s.text[-1] for s in scans[1:16:2] if rhyme.group in s.groups(rhyme.tone)]
        )
        why = f"「{char}」在{TITLES[book.name]}属{group}，而「{words}」属{rhyme.group}"
        why_en = (
            f"In {TITLES[book.name]} {char} is in {group}, but the rhyme ({words}) is {rhyme.group}"
        )
    if kin is Kinship.NEIGHBOUR:
        last = line + 1 == len(scans)
        why += "；末句用邻韵称孤雁入群，仍算出韵" if last else "；邻韵只可用于首句"
        why_en += ". Only the first line may borrow a neighbouring group"
        why_en += " (in the last it is called 孤雁入群)" if last else ""
    other, other_en = (
        ("，或改用不押韵的句式", ", or recast the line without a rhyme") if line == 0 else ("", "")
    )
    return Finding(
        "出韵",
        "error",
        line + 1,
        len(scan.text),
        f"{why}。请换成{goal}{other}。",
        f"{why_en}. Replace it with {goal_en}{other_en}.",
    )


def _opening(scan: Scan, rhyme: ChosenRhyme) -> Finding | None:
    char, position, (kin, group) = scan.text[-1], len(scan.text), kinship(scan, rhyme)
    if kin is Kinship.SAME:
        text, english = f"首句以「{char}」入韵。", f"The first line joins the rhyme with {char}."
        return Finding("首句入韵", "note", 1, position, text, english)
    text = f"首句的「{char}」属{group}，全诗押{rhyme.group}"
    english = f"The first line ends with {char} of {group}, and the poem rhymes in {rhyme.group}"
    if kin is Kinship.NEIGHBOUR:
        text += "。首句可借邻韵（孤雁出群），合律。"
        english += ". A first line may borrow a neighbouring group."
    elif kin is Kinship.DISTANT:
        text += "。两韵通常不算邻韵，但首句借用多有先例。"
        english += ". These are not usually counted neighbours, but many first lines pair them."
    elif kin is Kinship.MERGED:
        text += f"。两韵宋以后才相混，换成{rhyme.group}的字更稳妥。"
        english += f". These merged only from the Song on; a character of {rhyme.group} is safer."
    else:
        return None
    return Finding(
        "借邻韵", "warning" if kin is Kinship.MERGED else "note", 1, position, text, english
    )


def _repeated(line: int, scan: Scan, earlier: int, first: Scan) -> Finding | None:
    char, place = scan.text[-1], (line + 1, len(scan.text))
    same_word = last_word(scan.text, scan.tones) == last_word(first.text, first.tones)
    if not same_word and scan.folded[-1] not in (char, first.text[-1]):
        return None  # 發 and 髮 only share a simplified glyph.
    if same_word and char == first.text[-1]:
        text = f"「{char}」已是第{earlier + 1}句的韵脚，近体诗不可重韵。请换一个同韵的字。"
        english = f"{char} is already the rhyme of line {earlier + 1}. Choose another in its group."
        return Finding("重韵", "error", *place, text, english)
    twin = first.text[-1]
    text = f"「{char}」与第{earlier + 1}句的「{twin}」可写作同一个字；除非字义不同，请换一个。"
    english = (
        f"{char} and {twin} in line {earlier + 1} can be written alike. "
        "Unless their senses differ, choose another rhyme word."
    )
    return Finding("重韵", "warning", *place, text, english)


def rhyme_findings(
    scans: Sequence[Scan], rhymed: Sequence[int], rhyme: ChosenRhyme, book: RhymeBook
) -> Iterator[Finding]:
    used: dict[str, int] = {}
    for line in rhymed:
        scan = scans[line]
        if not scan.ending:
            continue
        groups = scan.groups(rhyme.tone)
        opening = _opening(scan, rhyme) if line == 0 and groups else None
        if opening:
            if len(scans) > 1:
                yield opening
        elif rhyme.group not in groups and (rhyme.group or not groups):
            yield _off_rhyme(line, scans, rhyme, book)
            continue
        earlier = used.setdefault(scan.folded[-1], line)
        if earlier != line and (finding := _repeated(line, scan, earlier, scans[earlier])):
            yield finding
