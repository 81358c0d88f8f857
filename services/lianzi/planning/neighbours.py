"""The stored plans that lie near a request, and how far each may be followed."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.encoder import Encoder, Guess, StoredPlan
from lianzi.planning.howlers import CELEBRATIONS
from lianzi.planning.lexicon import Kind
from lianzi.planning.occasions import FESTIVALS, festivals_in, occasions
from lianzi.planning.people import relations_in, replace_relation, with_implied
from lianzi.planning.reading import Reading
from lianzi.planning.wording import STOP_WORDS
from lianzi.prosody.glyphs import is_han

NEIGHBOURS = 40
SAME, SYNONYM = 0.76, 0.62
"""The cosines from which a plan is for the same request, and a word means the same."""
_SURELY_SAME = 0.85
_SPREAD = 0.06
"""A plan whose cosine is lower by this has 1/e of the say."""
_HINTED = 0.2
"""In a plan for the same request, a word of the title need be only this like the request's."""
_OF_ANY_TITLE = "贺祝寄赠忆思念谢感悼送示咏题怀喜愿致别迎庆颂赞游登寿爱慈新得"
_STRAY = 0.3
"""The strain of any other lone verb or adjective that the request lacks."""
_OF_ONE_THING = 0.45
_MYSELF = re.compile(r"我|自己|本人|\b(?:i|my|myself|eu|meus?|minha)\b")
_OF_ONESELF = re.compile("自[题贺喜寿嘲勉遣叹述]")
_CONCRETE = occasions("plant animal pet food drink object sport art story technology science")
_SEASONS = "春夏秋冬"


@dataclass(frozen=True)
class Neighbour:
    plan: StoredPlan
    cosine: float
    weight: float
    """Its say, which is 1 for the nearest."""
    foreign: tuple[str, ...]
    """The things, names and relations in its title that the request does not have."""
    strain: float
    """How far the words of its title are from the request's: 0 if the request has them all."""


def find_neighbours(reading: Reading, guess: Guess, encoder: Encoder) -> list[Neighbour]:
    """The nearest plans, and for each main thing the nearest that is about it."""
    typed = [word for word in reading.content if len(word) > 1 and not relations_in(word)]
    literal = [*dict.fromkeys([*reading.things, *filter(lambda word: is_han(word[0]), typed)])]
    nearest = encoder.nearest(guess.vector, 5 * NEIGHBOURS, literal[:8])
    nearest = [each for each in nearest if reading.may_be(each[1].occasion)][:NEIGHBOURS]
    weights = {plan: math.exp((cosine - nearest[0][0]) / _SPREAD) for cosine, plan in nearest}
    cosines = {plan: cosine for cosine, plan in nearest}
    for thing in reading.things[:2] if len(reading.content) > 1 else ():
        own = encoder.nearest(encoder.guess(encoder.lexicon.cut(thing)).vector, 3)
        for _, plan in [
            each for each in own if each[0] >= SAME and reading.may_be(each[1].occasion)
        ][:1]:
            weights[plan] = max(weights.get(plan, 0), _OF_ONE_THING)
            cosines.setdefault(plan, _OF_ONE_THING + 0.15)
    return [
        Neighbour(plan, cosines[plan], weight, *_compare(plan, cosines[plan], reading, encoder))
        for plan, weight in weights.items()
    ]


def _compare(
    plan: StoredPlan, cosine: float, reading: Reading, encoder: Encoder
) -> tuple[tuple[str, ...], float]:
    """`Neighbour.foreign` and `Neighbour.strain`."""
    lexicon, title = encoder.lexicon, plan.title
    # 绿萝 lies as near to 菠萝 as 生辰 does to 生日, but a concrete thing seldom has two names.
    is_other = (
        (plan.occasion in _CONCRETE or len(reading.content) <= 2)
        and plan.occasion not in CELEBRATIONS | FESTIVALS
        and any(is_han(word[0]) for word in reading.content)
        and not any(word in title for word in (*reading.things, *reading.content))
        and not any(
            word in reading.said for word in lexicon.cut(title) if lexicon.kind(word) >= Kind.THING
        )
    )
    given = with_implied(list(reading.relations)) & {"友人", "爱人", *reading.relations}
    foreign = [relation for relation in relations_in(title) if relation not in given]
    foreign += ["自"] if _OF_ONESELF.search(title) and not _is_own(reading) else []
    strain = 0.0
    for word in lexicon.cut(title):
        kind = lexicon.kind(word)
        is_slight = (
            word in STOP_WORDS or kind is Kind.GRAMMAR or (len(word) == 1 and kind < Kind.THING)
        )
        if is_slight and len(word) == 1 and word not in reading.said + _OF_ANY_TITLE:
            strain += _STRAY * (word not in STOP_WORDS and not relations_in(word))
        if word in reading.said or (is_slight and not is_other) or _is_only_a_relation(word):
            continue
        likeness = max(encoder.likeness(word, own) for own in reading.content)
        if festivals := festivals_in(word):
            likeness = float(not set(festivals).isdisjoint([*reading.festivals, reading.implied]))
        elif (
            (is_other and cosine < _SURELY_SAME)
            or (kind is Kind.NAME and all(map(is_han, "".join(reading.content))))
            or any(season in word and season not in reading.said for season in _SEASONS[1:])
        ):
            likeness = 0
        strain += 1 - likeness
        if likeness < (_HINTED if cosine >= SAME and kind is not Kind.NAME else SYNONYM):
            foreign.append(word)
    return tuple(foreign), strain


def _is_own(reading: Reading) -> bool:
    """Whether the occasion is the writer's own."""
    return not (reading.relations or reading.person) and bool(_MYSELF.search(reading.text))


def _is_only_a_relation(word: str) -> bool:
    """慈母 and 贺友 are, but 继父 and 母亲节 say more."""
    rest = replace_relation(word, "")
    return rest != word and set(rest) <= set("慈爱老恩贺祝寄赠忆思念谢感悼送示好挚贤小吾阿家得生")


def vote(name: str, guess: Guess, neighbours: Sequence[Neighbour]) -> dict[Any, float]:
    """The share of each occasion or mood, by the head and the neighbours together."""
    shares = {value: 0.6 * odds for value, odds in guess.odds[name].items()}
    total = sum(neighbour.weight for neighbour in neighbours)
    for neighbour in neighbours:
        shares[getattr(neighbour.plan, name)] += 0.4 * neighbour.weight / total
    return shares


@dataclass(frozen=True)
class Setting:
    """What is settled before the title and the words are chosen."""

    reading: Reading
    neighbours: Sequence[Neighbour]
    occasion: Occasion | None
    mood: Mood | None
    addressee: str | None
    barred: Collection[str]

    def allows(self, text: str) -> bool:
        """Whether a stored title or word has nothing barred, and no season but the request's."""
        seasons = {char for char in _SEASONS if char in self.reading.said}
        if seasons and any(char in text for char in _SEASONS if char not in seasons):
            return False
        if not set(festivals_in(text)) <= {*self.reading.festivals, self.occasion}:
            return False
        spans = (text[i : i + n] for n in (1, 2, 3) for i in range(len(text)))
        return not any(span in self.barred for span in spans)
