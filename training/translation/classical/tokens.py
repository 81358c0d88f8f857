"""Linked words as the tokens that the language model and the reader see."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lianzi.translation.classical.glossary import Target, Tokens, split_tokens
from lianzi.translation.classical.vocabulary import vocabulary_path
from lianzi.translation.phrase_based.lexicon import RESERVED
from training.translation.classical.links import Corpus
from training.translation.denial import may_deny
from training.translation.extraction import Aligned

_CHARACTERS, _TOKENS = 2200, {"zh": 3800, "en": 4600}
LEADS, TAILS = 96, 24
_TRAILING = frozenset([*"的了着地得中里上下过般时", "'s", "up", "down", "away", "out", "off"])


class Segment(NamedTuple):
    """What one character became, with the unlinked tokens before and after it."""

    place: int
    lead: Tokens
    core: Tokens
    tail: Tokens


class Line(NamedTuple):
    source: str
    segments: list[Segment]
    """In the order of the translation."""
    weight: float

    @property
    def tokens(self) -> Tokens:
        return tuple(token for _, *parts in self.segments for part in parts for token in part)


def _placed(corpus: Corpus, row: Aligned) -> Iterator[tuple[str, int]]:
    """Each token with the character that it renders, or -1. Of those that its word is linked to,
    that is the same character if there is one, or else the one that the token before renders."""
    for j, word in enumerate(row.target):
        linked = sorted(i for i, other in row.links if other == j)
        tokens = split_tokens(corpus.words[word], corpus.target)
        own = {corpus.chars[row.source[i]]: i for i in reversed(linked)}
        spare = [i for i in linked if corpus.chars[row.source[i]] not in tokens]
        place = (spare or linked or [-1])[0]
        for token in tokens:
            place = own.get(token, place)
            yield token, place


def in_tokens(corpus: Corpus) -> Iterator[Line]:
    """An unlinked token goes with the next character's, unless it is such as 的 or "away"."""
    for row in corpus.rows:
        segments: list[Segment] = []
        loose: Tokens = ()
        for place, group in groupby(_placed(corpus, row), lambda placed: placed[1]):
            tokens = tuple(token for token, _ in group)
            if place >= 0:
                segments.append(Segment(place, loose, tokens, ()))
                loose = ()
                continue
            cut = next((k for k, x in enumerate(tokens) if x not in _TRAILING), len(tokens))
            if segments:
                segments[-1], tokens = segments[-1]._replace(tail=tokens[:cut]), tokens[cut:]
            loose = tokens
        if segments:
            segments[-1] = segments[-1]._replace(tail=segments[-1].tail + loose)
            yield Line("".join(corpus.chars[i] for i in row.source), segments, row.weight)


def _commonest(runs: Iterator[Tokens], most: int) -> list[str]:
    """The empty run comes first. None can bring in a denial."""
    uses = Counter(run for run in runs if 0 < len(run) <= 3 and not any(map(may_deny, run)))
    return ["", *(" ".join(run) for run, _ in uses.most_common(most - 1))]


def save_vocabulary(lines: Mapping[Target, list[Line]], folder: Path) -> None:
    """Chinese tokens include the verse's own characters, since the reader knows these by them."""
    chars = Counter(char for line in lines["zh"] for char in line.source)
    lists: dict[str, object] = {"characters": "".join(dict(chars.most_common(_CHARACTERS)))}
    for target, rows in lines.items():
        uses = Counter(token for line in rows for token in line.tokens if token not in RESERVED)
        uses += chars if target == "zh" else Counter()
        segments = [segment for line in rows for segment in line.segments]
        lists[target] = {
            "tokens": list(dict(uses.most_common(_TOKENS[target]))),
            "leads": _commonest((x.lead for x in segments), LEADS),
            "tails": _commonest((x.tail for x in segments), TAILS),
        }
    text = json.dumps(lists, ensure_ascii=False, separators=(",", ":"))
    vocabulary_path(folder).write_text(text + "\n", encoding="utf-8")
