"""A poem's title: the user's own if the prompt is one, or else a stored one made to fit."""

import re

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.encoder import Encoder
from lianzi.planning.howlers import BIRTHDAYS, CELEBRATIONS, coarse_words
from lianzi.planning.imagery import usage
from lianzi.planning.lexicon import Kind
from lianzi.planning.neighbours import Setting
from lianzi.planning.occasions import FESTIVALS, USUAL_TITLES, festivals_in
from lianzi.planning.people import relations_in, replace_relation
from lianzi.planning.reading import Reading
from lianzi.planning.years import numeral, years_in
from lianzi.prosody.glyphs import is_han

UNTITLED = "偶成"
NO_SUBJECT = (UNTITLED, "无题", "即事", "即兴", "偶书", "偶得", "杂诗", "杂咏", "口占", "漫兴")
"""Titles that name no subject."""
LONGEST_OWN, LONGEST = 8, 16
NEAR = 0.5
"""The cosine from which a stored plan's title may be taken."""
_MOST_STRAIN, _MOST_PERSONAL_STRAIN = 0.55, 0.3
"""Past this, the occasion's plain title is better than one that says what the request did not."""
_SPEECH = re.compile(
    "[了吗呢吧啊呀哦啦嘛你您他她它们很挺给被把啥咋妈爸姥]|奶奶|爷爷|^[我祝想]|我(?!们)|快乐|恭喜|[好真太不][想累烦难开吃好]"
    "|老[婆公]|朋友$|写(?![作字信生意])|怎么|什么|这|那|要"
    "|[送配发用谢]$|群里|谢谢"
)
_ADDRESSES = re.compile("[送寄赠致念怀思忆谢儿亲]")
_CHATTY = re.compile("[了吗呢吧啊你您我他她它妈爸都姥]|奶奶|爷爷|谢谢|写给|要不要|^今天")
_NOT_OF_A_PERSON = {Occasion.NATIONAL_DAY, Occasion.ANNIVERSARY, Occasion.PRODUCT, Occasion.WELCOME}
_GREETING = re.compile("^(?:恭?[贺祝]|喜(?=.{3})|(?:送别|思念|悼念|欢迎)$)")
_FRIEND = re.compile("(?<![女男室战])(?:[好老挚朋]?友人?)(?![情谊])")


def own_title(reading: Reading) -> str:
    """The prompt, if it reads as a title: 秋夜思乡, 老家的枣树, but not 我想妈妈了."""
    text = re.sub("[《》“”\"'「」()·,。 ]", "", reading.text)
    longest = LONGEST if is_classical(reading) else LONGEST_OWN
    is_title = len(text) <= longest and all(map(is_han, text)) and not _SPEECH.search(text)
    is_list = len(re.findall(r"\w+", reading.text)) > 2 or text == reading.person
    return text if is_title and not is_list and not any(c in text for c in coarse_words()) else ""


def is_classical(reading: Reading) -> bool:
    """Whether old titles or old verse have each of its words."""
    uses = [(word, usage(word)) for word in reading.words]
    return all(
        seen.in_titles >= 100 if len(word) == 1 else seen.in_titles >= 4 or seen.in_verse >= 100
        for word, seen in uses
    ) and not _SPEECH.search(reading.text)


def planned_title(setting: Setting, encoder: Encoder) -> str:
    """For a prompt that is no title itself."""
    reading = setting.reading
    title = _stored_title(setting)
    if not title and setting.occasion in USUAL_TITLES:
        title = USUAL_TITLES[setting.occasion]
    title = _with_subject(title, setting, encoder) if title else _made_title(reading, encoder)
    if reading.season and reading.season[0] not in title and setting.occasion not in FESTIVALS:
        title = reading.season + title
    return (with_person(title, setting) or UNTITLED)[:LONGEST]


def _made_title(reading: Reading, encoder: Encoder) -> str:
    """The request's two main things, or else its main verb or adjective."""
    kind = encoder.lexicon.kind
    things = sorted(reading.things, key=lambda thing: kind(thing) is not Kind.NAME)[:2]
    actions = [word for word in reading.content if len(word) > 1 and kind(word) is Kind.ACTION]
    action = max(actions, key=lambda word: encoder.weight([word]), default="")
    return "".join(sorted(things, key=reading.said.find)) or action


def _with_subject(title: str, setting: Setting, encoder: Encoder) -> str:
    """After the festival, the place or the main thing of the request, if it lacks that."""
    reading, kind = setting.reading, encoder.lexicon.kind
    names = [thing for thing in reading.things if kind(thing) is Kind.NAME]
    subjects = [] if setting.occasion in CELEBRATIONS else names
    if title == USUAL_TITLES[Occasion.MOURNING] and not (setting.addressee or reading.person):
        return title + "".join(reading.things[:1])
    if setting.occasion in FESTIVALS and not festivals_in(title):
        subjects = [USUAL_TITLES[setting.occasion]]
    elif setting.occasion not in USUAL_TITLES:
        heaviest = max(encoder.weight([word]) for word in reading.words)
        subjects += [
            thing
            for thing in reading.things[:1]
            if encoder.weight([thing]) >= 0.8 * heaviest and _is_new(thing, title, encoder)
        ]
    return title if not subjects or subjects[0] in title else subjects[0] + title


def _is_new(thing: str, title: str, encoder: Encoder) -> bool:
    """Whether the title says nothing like it."""
    return set(thing).isdisjoint(title) and encoder.likeness(thing, title) < 0.45


def _stored_title(setting: Setting) -> str:
    reading = setting.reading
    most = _MOST_PERSONAL_STRAIN if setting.addressee else _MOST_STRAIN
    fitting = [
        each
        for each in setting.neighbours
        if each.cosine >= (NEAR if reading.things else 0)
        and _is_akin(each.plan.occasion, setting.occasion)
        and not _CHATTY.search(each.plan.title)
        and not each.foreign
        and (each.strain < most or setting.occasion not in USUAL_TITLES)
        and setting.allows(each.plan.title)
        and years_in(each.plan.title) <= reading.years
    ]
    best = max(
        fitting,
        key=lambda each: (
            each.cosine
            + 0.05 * (each.plan.mood is setting.mood)
            - 0.12 * each.strain
            - 0.04 * each.plan.from_poem
        ),
        default=None,
    )
    return best.plan.title if best else ""


def _is_akin(stored: Occasion, wanted: Occasion | None) -> bool:
    return wanted in (None, stored) or (wanted in BIRTHDAYS and stored in BIRTHDAYS)


def with_person(title: str, setting: Setting, is_addressed: bool = False) -> str:
    """母亲 and 中秋 give 中秋寄母亲; 李明 and 贺新婚 give 贺李明新婚.

    A title that `is_addressed` to the right relation already gains only a name or an age.
    """
    reading, occasion = setting.reading, setting.occasion
    person, named = reading.person or setting.addressee, relations_in(title)
    if person and person not in (*named, title) and not (is_addressed and not reading.person):
        if not title:
            title = "赠" + person
        elif _FRIEND.search(title):
            title = _FRIEND.sub(person, title, count=1)
        elif named and reading.person:
            title = replace_relation(title, person)
        elif greeting := _GREETING.match(title):
            title = greeting[0] + person + title[greeting.end() :]
        elif occasion is Occasion.MOURNING:
            title = "悼" + person
        elif title in reading.said and relations_in(reading.text.removeprefix("我")[:2]):
            title = person + title
        elif occasion in CELEBRATIONS - _NOT_OF_A_PERSON:
            title = "贺" + person + title
        elif not _ADDRESSES.search(title) and (
            occasion in FESTIVALS or setting.mood in (Mood.WARM, Mood.LONGING)
        ):
            title += ("赠" if setting.mood is Mood.WARM else "寄") + person
    years = max(reading.years, default=0)
    if years >= 10 and occasion in CELEBRATIONS and numeral(years) not in title:
        title = re.sub("(?=周年|生[辰日]|[大]?寿|华诞)", numeral(years), title, count=1)
    return title
