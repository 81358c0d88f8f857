"""A poem's words: the user's own things, and imagery from the stored plans or the corpus."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lianzi.engine.tags import Occasion
from lianzi.planning.encoder import Encoder
from lianzi.planning.imagery import is_writable, usage
from lianzi.planning.lexicon import Kind
from lianzi.planning.neighbours import Neighbour, Setting
from lianzi.planning.occasions import USUAL_TITLES
from lianzi.planning.people import relations_in
from lianzi.planning.reading import Reading

LONGEST_WORD = 3
MOST_RELATED = 40
_EVERYWHERE = 25_000
"""A character used more often than this in verse says little about a poem's subject."""
_FOREIGN_SAY, _POEM_SAY = 0.3, 0.5
_LONE_SAY = 0.5
"""A lone character suggests less than a word."""
_TRUSTED, _LIKE = 0.55, 0.3
"""The cosines from which one plan is enough for a word, and from which any two are."""
_TITLE_VERBS = "咏题悼思怀读登送赠寄即感述"
"""A word that begins with one says what kind of poem it is, and is no image: 怀古."""
_SPOKEN = ("妈妈", "爸爸", "爷爷", "奶奶", "姥姥", "姥爷", "谢谢", "难过", "公司", "朋友")
"""The poet would cut these in half to fit them in."""
_VARIATION = 0.15


class Vote(NamedTuple):
    word: str
    say: float
    place: float
    """From 0 for 起 to 3 for 合."""
    is_trusted: bool


def choose_words(
    setting: Setting, title: str, count: int, encoder: Encoder, rng: random.Random
) -> tuple[str, ...]:
    """The best `count`, in the order in which the plans that have them would use them."""
    reading = setting.reading
    votes: dict[str, list[Vote]] = defaultdict(list)
    sources = (_from_plans, _from_corpus, _from_occasion)
    for each in (vote for source in sources for vote in source(setting, encoder)):
        if is_offered(each.word, setting):
            votes[each.word].append(each)
    subject = " ".join(reading.words)
    scores = {}
    for word, own_votes in votes.items():
        likeness = encoder.likeness(subject, word)
        if any(v.is_trusted for v in own_votes) or (len(own_votes) > 1 and likeness >= _LIKE):
            say = sum(v.say for v in own_votes) * (1 if len(word) > 1 else _LONE_SAY)
            scores[word] = say**0.5 + 0.6 * likeness + _VARIATION * rng.random()
    ranked = sorted(scores, key=lambda word: -scores[word])
    own = _own_words(setting, title, ranked[:count], encoder)
    is_list = len(reading.text.split()) > 2 and all(w in own for w in reading.text.split()[:3])
    chosen = own[: count if is_list else max(2, count // 2)]
    for word in ranked:
        # A poem should not repeat a character, so its words should not share one.
        if len(chosen) < count and set(word).isdisjoint("".join(chosen)):
            chosen.append(word)
    return tuple(sorted(chosen, key=lambda word: -1 if word in own else votes[word][0].place))


def is_imagery(reading: Reading) -> bool:
    """Whether the prompt is a list of words from old verse."""
    listed = reading.text.split()
    return len(listed) > 1 and all(usage(word).in_verse for word in listed)


def is_offered(word: str, setting: Setting) -> bool:
    return setting.allows(word) and is_writable(word) and word not in _SPOKEN


def _own_words(setting: Setting, title: str, best: Sequence[str], encoder: Encoder) -> list[str]:
    """The user's places, main thing and season, and any other thing that plans use as imagery."""
    reading, lexicon = setting.reading, encoder.lexicon
    if is_imagery(reading):
        return list(
            dict.fromkeys(word for word in reading.text.split() if len(word) <= LONGEST_WORD)
        )
    own: list[str] = []
    for rank, thing in enumerate(sorted(reading.things, key=lambda thing: thing not in title)):
        kind, word = lexicon.kind(thing), thing if len(thing) <= LONGEST_WORD else thing[-2:]
        is_said = any(set(word) & set(other) for other in best)
        is_image = kind is Kind.IMAGE and (thing in title or thing in reading.text)
        is_subject = thing in title and (
            kind is Kind.NAME or (rank == 0 and (thing == title or not is_said))
        )
        if (
            (is_image or is_subject or thing in best)
            and (word == thing or word in lexicon.ids)
            and word[0] not in _TITLE_VERBS
            and word not in _SPOKEN
            and is_writable(word)
            and set(word).isdisjoint("".join(own))
            and (thing in title or setting.allows(word))
        ):
            own.append(word)
    if reading.season and reading.season[0] not in "".join([*own, *best[:2]]):
        own.insert(1, reading.season)
    return own


def _from_plans(setting: Setting, encoder: Encoder) -> Iterator[Vote]:
    for each in setting.neighbours:
        say = each.weight * min(1, each.cosine + 0.25) ** 2
        say *= _FOREIGN_SAY ** bool(each.foreign) * _POEM_SAY**each.plan.from_poem
        say /= 1 + each.strain
        say *= 1 if each.plan.occasion is setting.occasion else 0.5
        say *= 1 if each.plan.mood is setting.mood else 0.6
        for index, word in enumerate(each.plan.words):
            if _carries_over(word, each, setting, encoder):
                is_trusted = each.cosine >= _TRUSTED and not each.foreign
                share, place = (1.0, index) if index < 4 else (0.7, 1.5)
                yield Vote(word, say * share, place, is_trusted)


def _carries_over(word: str, source: Neighbour, setting: Setting, encoder: Encoder) -> bool:
    """Not another plan's own subject, nor a place that the request does not lead to."""
    if word in setting.reading.said:
        return True
    kind = encoder.lexicon.kind
    named = [w for w in encoder.lexicon.cut(source.plan.title) if kind(w) is Kind.NAME]
    if any(name in source.foreign for name in named) or (kind(word) is Kind.NAME and not named):
        return kind(word) is not Kind.NAME and usage(word).in_verse >= 1000
    is_its_subject = not set(word).isdisjoint("".join(source.foreign))
    return not is_its_subject and set(relations_in(word)) <= {*setting.reading.relations, "友人"}


def _from_corpus(setting: Setting, encoder: Encoder) -> Iterator[Vote]:
    """For titles and things that old poets wrote on, and that no near plan is about."""
    reading, kind = setting.reading, encoder.lexicon.kind
    fitting = [n for n in setting.neighbours if not n.foreign]
    titles = " ".join(n.plan.title for n in fitting[:3] if not n.plan.from_poem)
    nearest = max((n.cosine for n in fitting), default=0)
    for subject in dict.fromkeys([reading.text, *reading.things[:3]]):
        seen = usage(subject)
        if seen.in_titles and subject not in titles and not relations_in(subject):
            is_main = kind(subject) is Kind.NAME or subject == reading.text
            say = (1.0 if is_main else 0.7) * (1 - min(nearest, 0.9) ** 4)
            for rank, image in enumerate(seen.images if is_main or seen.in_titles >= 6 else ()):
                if is_main or kind(image) is not Kind.NAME:
                    yield Vote(image, say * 0.8**rank, 1.2, is_trusted=True)


def _from_occasion(setting: Setting, encoder: Encoder) -> Iterator[Vote]:
    """What is usual at a wedding or a festival, in case the near plans all say something else."""
    if setting.occasion in USUAL_TITLES or setting.occasion is Occasion.MUSING:
        for rank, word in enumerate(encoder.usual_words(setting.occasion)[:10]):
            yield Vote(word, 0.2 * 0.85**rank, 2.5, is_trusted=True)


def related_to(title: str, words: Sequence[str]) -> dict[str, float]:
    """The words and characters that show a poem to follow this plan, weighted up to 1."""
    weights = {word: 1.0 if set(word) & set(title) else 0.8 for word in words}
    for char in title + "".join(words):
        if 0 < usage(char).in_verse < _EVERYWHERE and char not in "贺赠寄咏祝题偶":
            weights.setdefault(char, 0.4)
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:MOST_RELATED])
