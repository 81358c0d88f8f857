"""From cues to topics: the classical imagery that each stands for, and how much it matters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lianzi.generation.intention_cues import Cue
from lianzi.generation.subjects import Kind, Subject, usage

LEAST_USES = 20
"""A word that verse uses less often than this is too rare for a small model."""
MOST_TOPICS = 5
_WEIGHTS = {Kind.THEME: 1.0, Kind.MOOD: 0.85, Kind.SETTING: 0.8}
_GUESS = 0.6
_BARE_WORD = 0.65
_BARE_CHARACTER = 0.6


@dataclass(frozen=True, slots=True)
class Topic:
    title: str
    kind: Kind
    weight: float
    own: str
    """The user's word, if it is classical."""
    imagery: tuple[str, ...]
    fringe: tuple[str, ...]
    """Words that often go with the imagery."""
    chars: str
    """Characters that name the topic by themselves: 梅."""


def _associates(word: str) -> tuple[str, ...]:
    return seen.associates if (seen := usage(word)) else ()


def _own(cue: Cue) -> str:
    seen = usage(cue.text) if cue.classical and len(cue.text) > 1 else None
    return cue.text if seen and seen.in_verse >= LEAST_USES else ""


def _of_subject(cue: Cue, subject: Subject) -> Topic:
    weight = _WEIGHTS[subject.kind] * (_GUESS if cue.guessed else 1)
    fringe = tuple(word for image in subject.imagery[:3] for word in _associates(image)[:5])
    names = (usage(word) and word for word in subject.triggers["zh"] if len(word) == 1)
    chars = "".join(filter(None, names))
    return Topic(subject.title, subject.kind, weight, _own(cue), subject.imagery, fringe, chars)


def _of_word(cue: Cue, weight: float) -> Topic:
    """A word or character that stands for itself, with the company it keeps in the corpus."""
    word, imagery = cue.text, _associates(cue.text)
    own = _own(cue)
    if len(word) == 1:
        imagery = tuple(sorted(imagery, key=lambda image: word not in image))
        own = "" if imagery and word in imagery[0] else word
    fringe = tuple(near for image in imagery[:2] for near in _associates(image)[:5])
    return Topic(word, Kind.THEME, weight, own, imagery, fringe, word if len(word) == 1 else "")


def _topics(cues: Sequence[Cue], literal: bool) -> list[Topic]:
    topics = []
    for cue in cues:
        if cue.subject and not (cue.guessed and literal):
            topics.append(_of_subject(cue, cue.subject))
        elif cue.classical and len(cue.text) > 1:
            topics.append(_of_word(cue, 1 if literal else _BARE_WORD))
    if topics and not literal:
        return topics
    # In a classical title a lone character is a word (咏鹭); in modern speech it is a last resort.
    rest = "".join(c.text for c in cues if not c.subject and not (c.classical and len(c.text) > 1))
    uses = {char: seen.in_verse for char in rest if char not in "咏题赋" and (seen := usage(char))}
    rarest = sorted((char for char in uses if _associates(char)), key=uses.__getitem__)
    weight = _BARE_CHARACTER if topics else 1
    return topics + [_of_word(Cue(char), weight) for char in rarest[: 1 if topics else 2]]


def find_topics(wanted: Sequence[Cue], unwanted: Sequence[Cue], *, literal: bool) -> list[Topic]:
    """The weightiest first. `literal` says that the prompt is a classical title."""
    found = _topics(wanted, literal)
    mentions = Counter(topic.title for topic in found)
    ruled_out = [topic for cue in unwanted for topic in _topics([cue], literal=False)]
    banned = {word for t in ruled_out for word in (t.own, *t.imagery[:3], *t.chars) if word}

    def allowed(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word for word in words if not any(ban in word for ban in banned))

    topics: dict[tuple[str, str], Topic] = {}
    for topic in sorted(found, key=lambda topic: -topic.weight):
        weight = min(1, topic.weight + 0.15 * (mentions[topic.title] - 1))
        kept = replace(
            topic, weight=weight, imagery=allowed(topic.imagery), fringe=allowed(topic.fringe)
        )
        if kept.own or kept.imagery:
            topics.setdefault((topic.title, topic.own), kept)
    return sorted(topics.values(), key=lambda topic: -topic.weight)[:MOST_TOPICS]
