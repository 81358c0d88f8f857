"""Which register a poem is written in, and what the poet is told for each."""

from dataclasses import replace

from lianzi.engine.layout import MAX_TITLE
from lianzi.engine.tags import Era, Genre, Quality, Register
from lianzi.planning.howlers import CELEBRATIONS
from lianzi.planning.intention import Intention
from lianzi.planning.occasions import GREETINGS, occasions
from lianzi.poet.poet import Poet
from lianzi.poet.ranking import COMPOSING, RankingWeights
from lianzi.poet.task import EFFORTS, Effort, Search, Subject

MOST_WORDS = 6
_OF_TODAY = CELEBRATIONS | occasions(
    "graduation get_well thanks apology condolence teacher tribute work pet sport technology "
    "science"
)
"""Occasions that are written in today's words however they are asked for."""
_TAGS = {
    Register.CLASSICAL: (Era.ANY, Quality.ANTHOLOGISED),
    Register.PRESENT_DAY: (Era.ANY, Quality.ANY),
}
# Coherence and freshness are counted in the corpus, which knows nothing of today.
_TODAYS = replace(COMPOSING, coherence=0.0, freshness=0.0)
# A greeting is on its subject by its tags alone, and is marked lower for each word forced in.
_GREETINGS = replace(_TODAYS, relevance=0.0, approval=20.0, bonus=0.6)
_DICTION = 0.8
"""How far a present-day poem leans to the characters of its occasion."""


def register_of(intention: Intention) -> Register:
    """The user's choice if there is one."""
    if intention.register is not Register.ANY:
        return intention.register
    is_classical = intention.classical and intention.occasion not in _OF_TODAY
    return Register.CLASSICAL if is_classical else Register.PRESENT_DAY


def words_for(characters: int) -> int:
    """How many of the planner's words a poem of this size has room for."""
    return 3 if characters <= 20 else 4 if characters <= 40 else MOST_WORDS


def subject_of(intention: Intention, genre: Genre) -> Subject:
    register = register_of(intention)
    era, quality = _TAGS[register]
    title, words = intention.title[:MAX_TITLE], intention.words[:MOST_WORDS]
    return Subject(genre, era, title, words, register, quality, intention.mood, intention.occasion)


def weights_of(intention: Intention) -> RankingWeights:
    if register_of(intention) is Register.CLASSICAL:
        return COMPOSING
    return _GREETINGS if intention.occasion in GREETINGS else _TODAYS


def search_of(intention: Intention, effort: Effort) -> Search:
    """Guidance makes a present-day poem cram its title in, so its rows go to more candidates."""
    search = EFFORTS[effort]
    if register_of(intention) is Register.CLASSICAL:
        return search
    return Search(2 * search.width, search.survivors * 5 // 3)


def diction_of(intention: Intention, poet: Poet) -> dict[str, float]:
    """Without it the poet falls back on what all its present-day poems share: tea and lamplight."""
    if register_of(intention) is Register.CLASSICAL:
        return {}
    told = intention.title + "".join(intention.words)
    diction = poet.tables.diction.get(str(intention.occasion), {})
    return {char: _DICTION * nats for char, nats in diction.items() if char not in told}
