"""The plan of a poem that is to be sent: what the nearest greetings of its occasion agree on.

The poet has met those titles and words together. A word that is only the request's, such as the
代表 of 代表员工献诗, would be forced into a line, so none is taken.
"""

import math
import random
import re
from collections import Counter, defaultdict
from itertools import chain
from statistics import fmean

from lianzi.planning.encoder import Encoder
from lianzi.planning.howlers import CELEBRATIONS
from lianzi.planning.neighbours import Neighbour, Setting
from lianzi.planning.occasions import GREETINGS
from lianzi.planning.people import relations_in, with_implied
from lianzi.planning.titles import with_person
from lianzi.planning.words import is_imagery, is_offered
from lianzi.planning.years import years_in

_OTHER_ADDRESSEE, _FOREIGN, _SAME_TITLE = 0.3, 0.2, 2.0
"""What a neighbour's say is multiplied by."""
_ALL_WORDING, _LITTLE = 60, 3.0
"""Likewise, if it has all the wording that any has, of which so many nats are too little."""
_USUAL = 0.02
"""The say of the occasion's commonest word, where all the neighbours have 1."""
_VARIATION = 0.3

Greetings = list[tuple[Neighbour, float]]
"""The neighbours of the request's occasion, each with its say."""


def is_greeting(setting: Setting, is_old_title: bool) -> bool:
    """送别 is a subject of old verse, and 送别同事 a greeting."""
    if setting.occasion not in GREETINGS or is_imagery(setting.reading):
        return False
    is_to_kin = bool(set(setting.reading.relations) - {"友人"})
    return not is_old_title or is_to_kin or setting.occasion in CELEBRATIONS


def near_greetings(setting: Setting) -> Greetings:
    """The encoder hardly tells 被裁员 from 失恋, so a neighbour gains for sharing rare wording."""
    near = [each for each in setting.neighbours if each.plan.occasion is setting.occasion]
    asked = _wording(setting.reading.text)
    shared = [sorted(asked & _wording(each.plan.request or each.plan.title)) for each in near]
    counts = Counter(chain(*shared))
    rarity = {piece: math.log((len(near) + 1) / count) for piece, count in counts.items()}
    says, total = [], sum(rarity.values()) + _LITTLE
    for each, pieces in zip(near, shared, strict=True):
        say = each.weight * _ALL_WORDING ** (sum(map(rarity.__getitem__, pieces)) / total)
        say *= _OTHER_ADDRESSEE ** (each.plan.addressee != setting.addressee)
        says.append((each, say * _FOREIGN ** bool(each.foreign or each.plan.from_poem)))
    return says


def _wording(text: str) -> set[str]:
    """Its words in Latin letters, and its pairs of other characters."""
    return {*re.findall(r"[a-zà-ú]+", text), *re.findall(r"(?=([^\Wa-zà-ú]{2}))", text)}


def greeting_title(setting: Setting, greetings: Greetings) -> str:
    """Empty if every near title says something that the request does not."""
    says, addressed = defaultdict[str, float](float), set()
    for each, say in greetings:
        title = each.plan.title
        is_apt = not each.foreign and each.plan.addressee in (None, "友人", setting.addressee)
        if is_apt and setting.allows(title) and years_in(title) <= setting.reading.years:
            says[title] += say / (1 + each.strain) ** 2
            addressed |= {title} if each.plan.addressee == setting.addressee else set()
    best = max(says, key=says.__getitem__, default="")
    return best and with_person(best, setting, best in addressed or bool(relations_in(best)))


def greeting_words(
    setting: Setting,
    greetings: Greetings,
    title: str,
    count: int,
    encoder: Encoder,
    rng: random.Random,
) -> tuple[str, ...]:
    """In the order in which the plans that have them use them."""
    assert setting.occasion
    says, places = defaultdict[str, float](float), defaultdict[str, list[float]](list)
    total = 0.0
    for each, say in greetings:
        total += say
        for index, word in enumerate(each.plan.words):
            says[word] += say * _SAME_TITLE ** (each.plan.title == title)
            places[word].append(index / len(each.plan.words))
    # A word that only one or two plans have is their own story's, unless the request has it too.
    agreed = {w: s for w, s in says.items() if places[w][2:] or w in setting.reading.said}
    for rank, word in enumerate(encoder.usual_words(setting.occasion)[:12]):
        agreed[word] = agreed.get(word, 0) + _USUAL * (total or 1) * 0.9**rank
    scores = {word: say * (1 + _VARIATION * rng.random()) for word, say in agreed.items()}
    named = setting.reading.relations
    kin = {*named, "友人", "爱人", *with_implied([x for x in named if x == setting.addressee])}
    chosen: list[str] = []
    for word in sorted(scores, key=lambda word: -scores[word]):
        if len(chosen) == count:
            break
        is_new = len(word) > 1 and set(word).isdisjoint("".join(chosen))
        if is_new and is_offered(word, setting) and kin.issuperset(relations_in(word)):
            chosen.append(word)
    return tuple(sorted(chosen, key=lambda word: fmean(places[word] or [0.6])))
