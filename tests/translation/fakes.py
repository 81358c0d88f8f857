"""Models whose every answer a test can foresee."""

import re

from lianzi.api.translation import TranslateRequest
from lianzi.core.settings import Settings
from lianzi.translation.local import Readiness
from lianzi.translation.text import WORD
from lianzi.translation.translator import Translator
from lianzi.translation.types import StyledLine

_CHARACTERS = "山水风云花鸟龙门书话东车马鱼"
_WORDS = ("sun", "sea", "wind", "rain", "snow", "stone", "tree", "bird", "road", "fire", "light")


def gloss(sentence, target):
    """Word for word, into nonsense of the right script. Numbers and marks stay."""

    def word(found):
        number = sum(map(ord, found[0].casefold()))
        if found[0][0].isdigit():
            return found[0]
        if target == "zh":
            return _CHARACTERS[number % 14] + _CHARACTERS[number % 13]
        return f"{_WORDS[number % 11]}{'s' * (number % 3)} "

    return " ".join(WORD.sub(word, sentence).split())


class FakeModels:
    """`reply(sentence, target)` is stage I. Stage II shares the words out evenly."""

    def __init__(self, reply=gloss, readiness=None):
        self.reply = reply
        self.readiness = readiness or (lambda *hop: Readiness("ready", "-".join(hop)))
        self.sentences, self.hops, self.passages = [], [], []

    def prepare(self, source, target):
        return self.readiness(source, target)

    def translate(self, sentences, source, target, engine, cancelled):
        self.sentences += sentences
        self.hops.append((source, target, engine))
        return [self.reply(sentence, target) for sentence in sentences]

    def style(self, passage, source, target, cancelled):
        if passage.is_set:
            return [StyledLine(row, doubtful=False) for row in passage.draft.split("\n")]
        self.passages.append(passage)
        draft, count = passage.draft, len(passage.lines)
        starts = [word.start() for word in re.finditer(f"[“(（]*(?:{WORD.pattern})", draft)]
        cuts = [0, *(starts[len(starts) * line // count] for line in range(1, count)), len(draft)]
        return [
            StyledLine(draft[cuts[n] : cuts[n + 1]].strip(), doubtful=False) for n in range(count)
        ]


def translate(text, target, models=None, settings=None, **fields):
    translator = Translator(Settings(**settings or {}), models or FakeModels())
    return translator.translate(TranslateRequest(text=text, target=target, **fields))


def shape(text):
    return [len(stanza.split("\n")) for stanza in text.split("\n\n")]
