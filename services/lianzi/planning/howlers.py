"""The words that a poem must not have, given its mood, its occasion and what the request says."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.occasions import occasions
from lianzi.planning.people import RELATIONS, relations_in, with_implied
from lianzi.planning.text import normalise
from lianzi.planning.years import numeral, years_in

_TABLE = Path(__file__).parent / "data" / "howlers.toml"

BIRTHDAYS = (Occasion.CHILD_BIRTHDAY, Occasion.BIRTHDAY, Occasion.ELDER_BIRTHDAY)
CELEBRATIONS = occasions(
    "birthday elder_birthday child_birthday wedding anniversary newborn housewarming opening "
    "jubilee promotion retirement exam success welcome national_day product"
)
_OF_THE_PAST = occasions("history frontier story")
_OF_THE_DEAD = _OF_THE_PAST | occasions("mourning qingming dragon_boat")
_OF_ILLNESS = occasions("get_well tribute aging mourning")
_OF_PARTING = occasions("farewell graduation retirement reunion missing homesick")
_OF_THE_YOUNG = occasions("birthday child_birthday newborn exam success graduation promotion")
_NEEDED = {
    Occasion.APOLOGY: "remorse",
    Occasion.ENCOURAGEMENT: "trouble",
    Occasion.GET_WELL: "trouble",
}
_OF_LONG_STANDING = occasions("wedding anniversary jubilee")
_ELDERS = frozenset(
    "祖父母 祖父 祖母 外公 外婆 父母 父亲 母亲 岳父 岳母 公公 婆婆 长辈 老师 师傅 领导 客户".split()  # noqa: SIM905
)
_OLD_MEN = ("祖父", "外公", "父亲", "岳父", "公公")
_FAMILY = {
    Occasion.MOTHER: "母亲",
    Occasion.FATHER: "父亲",
    Occasion.CHILD: "孩子",
    Occasion.NEWBORN: "孩子",
    Occasion.CHILD_BIRTHDAY: "孩子",
    Occasion.ELDER_BIRTHDAY: "孙儿",
    Occasion.HOMESICK: "父母",
    Occasion.TEACHER: "老师",
    Occasion.GRADUATION: "同学",
    Occasion.LOVE: "爱人",
    Occasion.SPOUSE: "爱人",
    Occasion.ANNIVERSARY: "爱人",
}
"""The relation that an occasion gives even if the request names none."""


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(_TABLE.read_text("utf-8"))


def _words(kind: str) -> list[str]:
    words: list[str] = _table()[kind].split()
    return words


@cache
def coarse_words() -> list[str]:
    return _words("coarse")


def barred_words(
    prompt: str, planned: str, mood: Mood | None, occasion: Occasion | None
) -> frozenset[str]:
    """Unless it is coarse, a word of the prompt or of the plan is let through.

    So is a character of the plan, as 母 is for 母校, but not one of the prompt: 累死了.
    """
    condoles = occasion is Occasion.CONDOLENCE
    said = f"{normalise(prompt)} {planned}"
    unfit = [
        *(_unfit_for_comfort() if condoles else _gloomy(mood, occasion)),
        *_contradictions(said, occasion),
        *_of_other_occasions(said, occasion),
        *(
            ()
            if occasion in _OF_THE_PAST
            else (*_relations(said, occasion), *_ages(said, occasion))
        ),
    ]
    kept = {word for word in unfit if word not in (said if len(word) > 1 else planned)}
    needed = _words(_NEEDED[occasion]) if occasion in _NEEDED else ()
    return frozenset([*coarse_words(), *kept.difference(needed)])


def _gloomy(mood: Mood | None, occasion: Occasion | None) -> Iterator[str]:
    if (mood is Mood.SORROWFUL and occasion not in CELEBRATIONS) or not (mood or occasion):
        return
    celebrates = occasion in CELEBRATIONS and mood not in (Mood.SORROWFUL, Mood.LONGING)
    glad = celebrates or mood in (Mood.JOYFUL, Mood.WARM)
    if occasion not in _OF_THE_DEAD:
        yield from _words("death")
    if occasion not in _OF_ILLNESS and (glad or mood in (Mood.SERENE, Mood.PLAYFUL)):
        yield from _words("illness")
    if glad and occasion not in _OF_THE_DEAD - {Occasion.DRAGON_BOAT}:
        yield from _words("grief")
        yield from () if occasion in _OF_PARTING else _words("parting")
        yield from _words("office")
    if occasion is Occasion.DRAGON_BOAT and glad:
        yield from _words("death")
    if occasion in _OF_THE_YOUNG:
        yield from _words("old_age")


def _unfit_for_comfort() -> Iterator[str]:
    for kind in ("office", "elegy", "cheer"):
        yield from _words(kind)


def _contradictions(said: str, occasion: Occasion | None) -> Iterator[str]:
    yield from (no + wish for no in _words("prohibitions") for wish in _words("good_wishes"))
    if occasion in _OF_LONG_STANDING and 1 not in years_in(said):
        yield from _words("short_time")
    for kind in _table()["unasked"]:
        if occasion in kind["occasions"].split() and not re.search(
            kind.get("unless", "(?!)"), said
        ):
            yield from kind["words"].split()


def _of_other_occasions(said: str, occasion: Occasion | None) -> Iterator[str]:
    for names, listed in _table()["occasions"].items():
        words = listed.split()
        if occasion and occasion not in names.split() and not any(w in said for w in words):
            yield from words


def _relations(said: str, occasion: Occasion | None) -> Iterator[str]:
    named = relations_in(said)
    given = with_implied(named)
    if occasion in _FAMILY:
        given |= {_FAMILY[occasion]} if named else with_implied([_FAMILY[occasion]])
    if occasion is Occasion.ELDER_BIRTHDAY and not named:
        given = {"孙儿"}
    allowed = "".join(r.in_verse + r.name for r in RELATIONS if r.name in given)
    allowed += "新娘夫妻" if occasion in (Occasion.WEDDING, Occasion.ANNIVERSARY) else ""
    if occasion in CELEBRATIONS and given.isdisjoint(_OLD_MEN):
        yield from _words("old_man")
    for relation in RELATIONS:
        if relation.name not in given:
            yield from (word for word in relation.in_verse.split() if word not in allowed)
    if named and _ELDERS.issuperset(named):
        yield from _words("familiar")
    if "长辈" in given:  # Each kind of uncle and aunt has a name of its own.
        yield from (char for char in "姨姑舅叔婶伯" if char not in said)


def _ages(said: str, occasion: Occasion | None) -> Iterator[str]:
    ages = _table()["ages"]
    given = years_in(said) | {
        int(age) for age, words in ages.items() if any(w in said for w in words.split())
    }
    # 六十 allows 六旬 and 六十载, but 十载 alone would then say ten: it is lost with them.
    allowed = " ".join(f"{_ways_to_say(n)} {ages.get(str(n), '')}" for n in given)
    every = [*(_ways_to_say(n) for n in (*range(2, 21), *range(30, 100, 10))), *ages.values()]
    every += [_ways_to_say(100)] if occasion is Occasion.JUBILEE else []
    yield from (word for words in every for word in words.split() if word not in allowed)


def _ways_to_say(years: int) -> str:
    """Words that give this many years. From eleven on, the number alone is taken to."""
    name = numeral(years)
    if years <= 10 or years == 100:
        names = [name, "两"] if years == 2 else [name]
        return " ".join(each + unit for each in names for unit in ("岁", "年", "载", "周", "龄"))
    tens = [name[0] + "旬", name[0] + "秩"] if years % 10 == 0 else []
    short = {20: ["廿"], 30: ["卅"]}.get(years, [])
    return " ".join([name, *tens, *short, *(name + unit for unit in "岁年载")])
