"""What the poet can be told about a poem, beside its shape and its words.

The weights know a tag by its place in its class, so a new one goes at the end.
"""

from enum import IntEnum, StrEnum, auto


class Genre(IntEnum):
    ANY = 0
    REGULATED = 1
    ANCIENT = 2
    CI = 3
    COUPLET = 4
    """A 对联: the clauses of its first half, and then those of its second."""
    QU = 5


class Era(IntEnum):
    ANY = 0
    TANG = 1
    SONG = 2
    LATER = 3
    BEFORE_TANG = 4


class Register(IntEnum):
    ANY = 0
    CLASSICAL = 1
    PRESENT_DAY = 2
    """That of the model-written poems: plain, and about the life of today."""


class Quality(IntEnum):
    ANY = 0
    ORDINARY = 1
    MASTER = 2
    """By a poet whom the anthologies often chose."""
    ANTHOLOGISED = 3


class Mood(StrEnum):
    JOYFUL = auto()
    WARM = auto()
    SERENE = auto()
    LONGING = auto()
    SORROWFUL = auto()
    HEROIC = auto()
    REFLECTIVE = auto()
    PLAYFUL = auto()


class Occasion(StrEnum):
    """What a poem is written for, or else the kind of its subject."""

    BIRTHDAY = auto()
    ELDER_BIRTHDAY = auto()
    CHILD_BIRTHDAY = auto()
    WEDDING = auto()
    ANNIVERSARY = auto()
    NEWBORN = auto()
    HOUSEWARMING = auto()
    OPENING = auto()
    JUBILEE = auto()
    PROMOTION = auto()
    RETIREMENT = auto()
    GRADUATION = auto()
    EXAM = auto()
    SUCCESS = auto()
    GET_WELL = auto()
    THANKS = auto()
    APOLOGY = auto()
    FAREWELL = auto()
    REUNION = auto()
    WELCOME = auto()
    SPRING_FESTIVAL = auto()
    NEW_YEAR = auto()
    LANTERN = auto()
    QINGMING = auto()
    DRAGON_BOAT = auto()
    QIXI = auto()
    MID_AUTUMN = auto()
    DOUBLE_NINTH = auto()
    WINTER_SOLSTICE = auto()
    NATIONAL_DAY = auto()
    MOTHER = auto()
    FATHER = auto()
    GRANDPARENT = auto()
    CHILD = auto()
    SPOUSE = auto()
    SIBLING = auto()
    FRIEND = auto()
    TEACHER = auto()
    LOVE = auto()
    HEARTBREAK = auto()
    MISSING = auto()
    MOURNING = auto()
    HOMESICK = auto()
    TRIBUTE = auto()
    WORK = auto()
    STUDY = auto()
    ENCOURAGEMENT = auto()
    MUSING = auto()
    AGING = auto()
    LEISURE = auto()
    HOME = auto()
    CITY = auto()
    COUNTRYSIDE = auto()
    TRAVEL = auto()
    LANDSCAPE = auto()
    HISTORY = auto()
    FRONTIER = auto()
    HOMELAND = auto()
    SPRING = auto()
    SUMMER = auto()
    AUTUMN = auto()
    WINTER = auto()
    NIGHT = auto()
    WEATHER = auto()
    PLANT = auto()
    ANIMAL = auto()
    PET = auto()
    FOOD = auto()
    DRINK = auto()
    SPORT = auto()
    ART = auto()
    STORY = auto()
    TECHNOLOGY = auto()
    SCIENCE = auto()
    OBJECT = auto()
    PRODUCT = auto()
    ZEN = auto()
    CONDOLENCE = auto()
