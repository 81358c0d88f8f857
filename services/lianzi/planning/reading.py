"""What a prompt names outright: its things, places, people and years, and what it rules out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lianzi.engine.tags import Occasion
from lianzi.planning.encoder import Encoder
from lianzi.planning.howlers import coarse_words
from lianzi.planning.imagery import usage
from lianzi.planning.lexicon import Kind, Lexicon
from lianzi.planning.occasions import festivals_in, may_be
from lianzi.planning.people import relations_in
from lianzi.planning.recipient import recipients_in
from lianzi.planning.wording import STOP_WORDS, split_prompt
from lianzi.planning.years import years_in
from lianzi.prosody.glyphs import is_han

LEAST_WEIGHT = 0.6
"""A word that the encoder weighs less than this is not what the prompt is about."""
_LEAST_GLOSSED_WEIGHT = 1.4
_SURNAME = (
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶毛郝顾龚邵万覃武钱戴严莫孔]"
)
_ROLE = "老师|先生|女士|医生|教授|总|院长|校长|主任"
_NAME = f"{_SURNAME}[\u4e00-\u9fff]{{1,2}}?"
_AFTER_A_NAME = (
    "(?=$|[ ,.!。]|的|写|生[日辰]|[新结]婚|[一二三四五六七八九\\d]+十?[岁大]|退休|乔迁|考上|高升)"
)
_PERSON = re.compile(
    f"(?<=[祝贺给送赠致谢事友学])((?!谢){_SURNAME}(?:{_ROLE})"
    f"|[小老]{_SURNAME}(?![子板们]))"
    f"|(?<=[祝贺给送赠叫致喜事友学蜜])({_NAME}){_AFTER_A_NAME}|^({_NAME})(?=$| |生日)"
)
_SEASONS = {"春": "春日", "夏": "夏日", "秋": "秋日", "冬": "冬日"}
_SEASON = re.compile("[春夏秋冬][天季日]?")
_EMBLEMS = frozenset("月花雨雪风云酒泪星柳梅菊竹松荷莲山海江春夏秋冬愁梦")
"""Characters that name a thing by themselves: to rule out 月亮 is to rule out 月."""


@dataclass(frozen=True)
class Reading:
    text: str
    """The subject, normalised."""
    words: tuple[str, ...]
    """Its words, less the person's name, whose characters would be taken for imagery."""
    said: str
    """The text, and the Chinese for its other words."""
    things: tuple[str, ...]
    """In Chinese, the weightiest first."""
    person: str
    relations: tuple[str, ...]
    season: str
    """As verse names it: 春日."""
    festivals: tuple[Occasion, ...]
    years: frozenset[int]
    avoid: tuple[str, ...]
    unknown: tuple[str, ...]
    """Words of other scripts or languages, or misspelt."""
    implied: Occasion | None = None
    """An occasion that it does not name, but that the encoder is sure of: 四月五号去扫碑."""

    def may_be(self, occasion: Occasion) -> bool:
        return occasion is self.implied or may_be(occasion, self.text)

    @property
    def content(self) -> list[str]:
        """The words that are known, and are more than grammar."""
        return [w for w in self.words if w not in STOP_WORDS and w not in self.unknown]


def read_prompt(prompt: str, encoder: Encoder) -> Reading:
    lexicon = encoder.lexicon
    text, ruled_out = split_prompt(prompt)
    person = _find_person(text, lexicon)
    words = lexicon.cut(text.replace(person, f" {_role(person)} ") if person else text)
    # Beside a name, only the relation that leads up to it is that person's: 同事小刘.
    relations = recipients_in(text[: text.find(person) + len(person)][-6:] if person else text)
    named = list(_in_chinese(words, lexicon))
    weights = {chinese: encoder.weight(source) for source, chinese in named}
    things = [
        chinese
        for source, chinese in named
        if (lexicon.kind(chinese) >= Kind.THING or chinese not in lexicon.ids or chinese == text)
        and (weights[chinese] >= LEAST_WEIGHT or lexicon.kind(chinese) is Kind.NAME)
        and (source[0].isalpha() or not any(map(str.isalpha, text)))
        and (is_han(source[0][0]) or weights[chinese] >= _LEAST_GLOSSED_WEIGHT or len(named) == 1)
        and (len(chinese) > 1 or lexicon.kind(chinese) is Kind.IMAGE or len(named) == 1)
        and not _is_cut_short(chinese, words, lexicon)
        and not _SEASON.fullmatch(chinese)
        and not relations_in(" ".join([*source, chinese]))
        and not any(coarse in chinese for coarse in coarse_words())
    ]
    return Reading(
        text,
        tuple(words),
        " ".join([text, *(chinese for _, chinese in named if chinese not in text)]),
        tuple(sorted(dict.fromkeys(things), key=lambda thing: -weights[thing])),
        person,
        tuple(relations),
        next((_SEASONS[word[0]] for _, word in named if _SEASON.fullmatch(word)), ""),
        tuple(festivals_in(text)),
        frozenset(years_in(text)),
        tuple(dict.fromkeys(word for phrase in ruled_out for word in _avoided(phrase, lexicon))),
        tuple(
            word
            for word in words
            if word not in lexicon.ids and word.isalpha() and not is_han(word[0])
        ),
    )


def _in_chinese(words: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[Sequence[str], str]]:
    """Each content word and its Chinese. Lone characters side by side are one new word: 旺财."""

    def is_lone(word: str) -> bool:
        return len(word) == 1 and is_han(word) and lexicon.kind(word) > Kind.GRAMMAR

    for lone, group in groupby(words, is_lone):
        run = list(group)
        if lone and 2 <= len(run) <= 3 and lexicon.kind(run[-1]) >= Kind.THING:
            yield run, "".join(run)
            continue
        while run:
            size = 2 if len(run) > 1 and lexicon.chinese(" ".join(run[:2])) else 1
            source, run = run[:size], run[size:]
            chinese = source[0] if is_han(source[0][0]) else lexicon.chinese(" ".join(source))
            if chinese and chinese not in STOP_WORDS:
                yield source, chinese


def _is_cut_short(word: str, words: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether it is the start of a longer name, as 哈利波 is of 哈利波特."""
    last = words[-1]
    is_stray = len(last) == 1 and is_han(last) and last not in STOP_WORDS
    return len(word) > 2 and words[-2:-1] == [word] and is_stray and lexicon.kind(last) < Kind.THING


def _role(person: str) -> str:
    return match[0] if (match := re.search(f"(?:{_ROLE})$", person)) else ""


def _find_person(text: str, lexicon: Lexicon) -> str:
    """A private person's name, if the text has one where a name would stand."""
    for match in _PERSON.finditer(text):
        name = next(filter(None, match.groups()))
        if match[1]:
            return name
        is_word = any(
            part in lexicon.ids and lexicon.kind(part) is not Kind.NAME for part in (name[:2], name)
        )
        is_famous = name == text and (name in lexicon.ids or usage(name).in_titles)
        is_phrase = not match[2] and (usage(name[:2]).in_verse or usage(name[1:]).in_titles > 40)
        is_grammar = not STOP_WORDS.isdisjoint(name) or relations_in(name)
        if not (is_word or is_famous or is_phrase or is_grammar):
            return name
    return ""


def _avoided(phrase: str, lexicon: Lexicon) -> Iterator[str]:
    for _, word in _in_chinese(lexicon.cut(phrase), lexicon):
        yield from [char for char in word if char in _EMBLEMS] or [word]
