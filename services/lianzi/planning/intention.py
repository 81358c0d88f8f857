"""Turning any prompt into what the poet was trained on: a title, a few words, and tags."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from lianzi.core.errors import InputError
from lianzi.engine.tags import Mood, Occasion, Register
from lianzi.planning.condolence import asks_for_elegy, comfort_title, mourner_in
from lianzi.planning.encoder import Encoder, Guess, load_encoder
from lianzi.planning.greetings import greeting_title, greeting_words, is_greeting, near_greetings
from lianzi.planning.howlers import BIRTHDAYS, CELEBRATIONS, barred_words
from lianzi.planning.neighbours import SAME, SYNONYM, Setting, find_neighbours, vote
from lianzi.planning.occasions import FESTIVALS, named_in
from lianzi.planning.people import relations_in
from lianzi.planning.reading import Reading, read_prompt
from lianzi.planning.recipient import is_for_anothers
from lianzi.planning.thanks import helper_in
from lianzi.planning.titles import NO_SUBJECT, is_classical, own_title, planned_title
from lianzi.planning.words import choose_words, related_to
from lianzi.prosody.glyphs import fold

__all__ = ["Intention", "has_subject", "is_name", "related_to", "understand"]

_SURE = {"occasion": 0.25, "mood": 0.27, "addressee": 0.8}
"""A tag with a smaller share of the votes is left to the poet."""
_DOUBT = 1.5
_IMPLIED = 0.75
"""The odds from which an occasion needs no sign in the request."""
_CONDOLES = 0.6
_OF_DEATH = (Occasion.MOURNING, Occasion.CONDOLENCE)
_NAMED = 1.0
"""What an occasion's share gains from being named."""

Tag = TypeVar("Tag")


@dataclass(frozen=True)
class Intention:
    title: str = ""
    """Folded, as all the text here is."""
    words: tuple[str, ...] = ()
    """To prompt the poet with, in the order in which they should come: the user's own first."""
    related: Mapping[str, float] = field(default_factory=dict)
    """Words and characters that show a poem to be on the subject, weighted up to 1."""
    avoid: tuple[str, ...] = ()
    """Characters and words that the prompt rules out."""
    mood: Mood | None = None
    occasion: Occasion | None = None
    addressee: str | None = None
    classical: bool = True
    """Whether the prompt is a title that an old poet could have given."""
    register: Register = Register.ANY
    """The user's choice, if any."""
    notes: tuple[str, ...] = ()
    """What was not understood."""


def has_subject(prompt: str) -> bool:
    reading = read_prompt(prompt, load_encoder())
    return bool(reading.content or reading.person)


def is_name(text: str) -> bool:
    """Whether it would be taken for a person's in 赠李明."""
    return bool(text) and read_prompt(f"赠{text}", load_encoder()).person == fold(text)


def understand(
    prompt: str, rng: random.Random, count: int = 4, encoder: Encoder | None = None
) -> Intention:
    """What the prompt asks for, in up to `count` words. `rng` varies all but the user's own."""
    if not prompt.strip():
        return Intention()
    encoder = encoder or load_encoder()
    reading = read_prompt(prompt, encoder)
    unknown = reading.unknown
    if len(unknown) > 2 * len("".join(reading.things) or reading.content) and not reading.person:
        raise InputError(
            "found no subject in the prompt: name one in Chinese, English or Portuguese, "
            'such as 秋夜思乡, "missing home" or "chuva de outono"'
        )
    notes = []
    if unknown:
        notes.append(f"“{' '.join(unknown)}” was not understood.")
    if reading.text in NO_SUBJECT:
        return Intention(reading.text, avoid=reading.avoid)
    if not reading.content:
        if not reading.person:
            return Intention(avoid=reading.avoid, notes=tuple(notes))
        reading = replace(reading, words=("赠", "友人"))
    condoles = encoder.guess(reading.words).odds["occasion"][Occasion.CONDOLENCE] >= _CONDOLES
    if (mourner := mourner_in(reading, condoles)) is not None:
        if not asks_for_elegy(reading):
            return replace(_condolence(reading, mourner, count, encoder, rng), notes=tuple(notes))
        # With its relation left in, the dead would be mourned as the writer's own.
        reading = replace(read_prompt("沉痛哀悼", encoder), avoid=reading.avoid)
    setting = _settle(reading, encoder)
    if (helper := helper_in(reading)) and helper != setting.addressee:
        # The encoder sums words, so the one who was helped would draw the plan to themselves.
        reading = replace(read_prompt(f"感谢{helper}", encoder), avoid=reading.avoid)
        setting = _settle(reading, encoder)
    own = own_title(reading)
    classical = bool(own) and is_classical(reading)
    if is_greeting(setting, classical):
        greetings, classical = near_greetings(setting), False
        # Of a request with several parts, the user's own words are a story and no title.
        own = own if reading.text.isalpha() else ""
        title = own or greeting_title(setting, greetings) or planned_title(setting, encoder)
        words = greeting_words(setting, greetings, title, count, encoder, rng)
    else:
        title = own or planned_title(setting, encoder)
        words = choose_words(setting, title, count, encoder, rng)
    return Intention(
        title,
        words,
        related_to(title, words),
        reading.avoid,
        setting.mood,
        setting.occasion,
        reading.person or setting.addressee,
        classical=classical,
        notes=tuple(notes),
    )


def _condolence(
    reading: Reading, mourner: str, count: int, encoder: Encoder, rng: random.Random
) -> Intention:
    """Planned from its title alone, as the encoder cannot tell the living from the dead."""
    title, tags = comfort_title(reading, mourner), (Mood.SORROWFUL, Occasion.CONDOLENCE)
    plain = replace(read_prompt(title, encoder), avoid=reading.avoid)
    setting = _settle(plain, encoder, Occasion.CONDOLENCE)
    words = greeting_words(setting, near_greetings(setting), title, count, encoder, rng)
    related = related_to(title, words)
    return Intention(title, words, related, reading.avoid, *tags, mourner or None, classical=False)


def _settle(reading: Reading, encoder: Encoder, occasion: Occasion | None = None) -> Setting:
    guess = encoder.guess(reading.words)
    # A sum of words takes "my friend lost her job" for a death.
    if (implied := _likeliest(guess.odds["occasion"], _IMPLIED)) not in _OF_DEATH:
        reading = replace(reading, implied=implied)
    addressee = _addressee(reading, guess, encoder)
    if addressee and not reading.relations:
        reading = replace(reading, said=f"{reading.said} {addressee}", relations=(addressee,))
    neighbours = find_neighbours(reading, guess, encoder)
    # Where no plan is about the same thing, the votes are a guess, and it takes more of them.
    doubt = 1 if any(n.cosine >= SAME and not n.foreign for n in neighbours) else _DOUBT
    occasion = occasion or _occasion(reading, vote("occasion", guess, neighbours), doubt)
    mood = _likeliest(vote("mood", guess, neighbours), doubt * _SURE["mood"])
    mood = Mood.SORROWFUL if occasion in _OF_DEATH else mood
    barred = barred_words(reading.said, "", mood, occasion).union(reading.avoid)
    return Setting(reading, neighbours, occasion, mood, addressee, barred)


def _likeliest(shares: Mapping[Tag, float], least: float) -> Tag | None:
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= least else None


def _occasion(reading: Reading, shares: Mapping[Occasion, float], doubt: float) -> Occasion | None:
    """A festival only if it is named, and a birthday as the age has it."""
    named = named_in(reading.text)
    # A wedding on National Day is a wedding.
    if max(shares[other] for other in CELEBRATIONS - FESTIVALS) >= _SURE["occasion"]:
        named = [occasion for occasion in named if occasion not in FESTIVALS]
    possible = {
        occasion: share + _NAMED * (occasion in named)
        for occasion, share in shares.items()
        if reading.may_be(occasion)
    }
    occasion = _likeliest(possible, doubt * _SURE["occasion"] * sum(possible.values()))
    if occasion in BIRTHDAYS and reading.years:
        age = max(reading.years)
        return BIRTHDAYS[(age >= 15) + (age >= 60)]
    return occasion


def _addressee(reading: Reading, guess: Guess, encoder: Encoder) -> str | None:
    """One of the relations named, unless it is only spoken of: 感谢医生救了我爸.

    With none, slang such as 老爷子 may make the head sure of one.
    """
    odds = guess.odds["addressee"]
    if not reading.relations:
        if is_for_anothers(reading.text):
            return None
        name: str | None = _likeliest(odds, _SURE["addressee"])
        hints = (encoder.likeness(word, name) for word in reading.content) if name else ()
        return name if max(hints, default=0) >= SYNONYM else None
    best = max(
        reading.relations, key=lambda name: odds.get(name, 0) + 0.1 * (name == reading.relations[0])
    )
    is_first = best in relations_in(reading.text[:4])
    return best if is_first or odds[None] < 0.6 or odds.get(best, 1) > 0.1 else None
