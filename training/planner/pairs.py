"""The model-written plans with their requests, and the plans of the model-written poems."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.encoder import StoredPlan
from lianzi.planning.imagery import usage
from lianzi.planning.people import relations_in
from lianzi.planning.text import normalise
from lianzi.planning.wording import split_prompt
from lianzi.prosody.glyphs import fold, is_han
from training.planner.dictionaries import jieba_tags
from training.poet.data.maskings import word_starts
from training.poet.data.written import read_table, read_written_poems

_FINER = {
    "友人": "闺蜜 兄弟 姐妹 同学",
    "祖母": "外婆 祖父母",
    "祖父": "外公 祖父母",
    "姐妹": "姐姐 妹妹 闺蜜",
    "兄弟": "兄长 弟弟",
    "孩子": "儿子 女儿 孙儿",
    "晚辈": "孙儿 侄女 侄儿 外甥 外甥女",
    "长辈": "岳母 岳父 婆婆 公公",
    "母亲": "岳母 婆婆",
    "父亲": "岳父 公公",
    "老师": "师傅",
}


@dataclass(frozen=True)
class Example:
    plan: StoredPlan
    requests: tuple[str, ...]
    """As they were typed. A poem that was written for no request has none."""

    @property
    def is_held_out(self) -> bool:
        """One title in ten, so that no plan that is left has a held-out one's title."""
        return zlib.crc32(self.plan.title.encode()) % 10 == 0


def _han(text: str) -> str:
    return "".join(filter(is_han, fold(text)))


def _words(row: Mapping[str, str]) -> list[str]:
    return list(filter(None, map(_han, row["words"].split())))


def _example(row: Mapping[str, str], words: Iterable[str], addressee: str) -> Example:
    title, unique = _han(row["title"]), tuple(dict.fromkeys(words))
    requests = tuple(filter(None, map(str.strip, row.get("requests", "").split(" ; "))))
    tags = Occasion(row["occasion"]), Mood(row["mood"])
    relation = _relation(addressee, requests)
    asked = split_prompt(requests[0])[0] if len(requests) == 1 else ""
    return Example(StoredPlan(*tags, title, unique, relation, not requests, asked), requests)


def _relation(addressee: str, requests: Sequence[str]) -> str | None:
    """A lone request may say more than its label: 外婆 for 祖母."""
    labelled = next(iter(relations_in(normalise(addressee))), None)
    finer = _FINER.get(labelled or addressee, "").split()
    named = relations_in(normalise(requests[0])) if len(requests) == 1 else []
    return labelled if labelled in named else next((x for x in named if x in finer), labelled)


def _nouns(line: str) -> list[str]:
    pairs = (line[i : i + 2] for i in word_starts(len(line)))
    return [pair for pair in pairs if jieba_tags().get(pair, "").startswith(("n", "t", "s"))]


def _from_poems(rows: Sequence[Mapping[str, str]]) -> Iterator[Example]:
    """A word from each line: one that its writer named, or its occasion's most typical noun."""
    lines = [re.findall(r"\w+", fold(row["text"])) for row in rows]
    uses = Counter(
        (row["occasion"], noun)
        for row, own in zip(rows, lines, strict=True)
        for noun in {noun for line in own for noun in _nouns(line)}
    )
    totals = Counter(noun for _, noun in uses.elements())
    for row, own in zip(rows, lines, strict=True):
        named, words = _words(row), []
        for line in own[:6]:
            nouns = [n for n in _nouns(line) if totals[n] >= 4 or usage(n).in_verse >= 100]
            scores = {n: uses[row["occasion"], n] / (totals[n] + 2) ** 0.7 for n in nouns}
            scores |= {noun: 50 for noun in scores if any(word in noun for word in named)}
            scores |= {word: 99 for word in named if len(word) > 1 and word in line}
            words += [max(scores, key=scores.__getitem__)] if scores else []
        left = [word for word in named if word not in "".join(words)]
        yield _example(row, [*words, *left], row.get("addressee", row["title"]))


def read_examples() -> list[Example]:
    poems = read_written_poems()
    verse = fold(" ".join(row["text"] for row in poems))

    @cache
    def is_met(word: str) -> bool:
        """The poet makes nonsense of a word that it has not met in verse."""
        return len(word) == 1 or usage(word).in_verse > 0 or verse.count(word) >= 2

    plans = []
    for row in read_table("plans.tsv"):
        met = [*filter(is_met, _words(row))]
        plans.append(_example(row, met if len(met) >= 3 else _words(row), row["addressee"]))
    return [each for each in (*plans, *_from_poems(poems)) if each.plan.title]
