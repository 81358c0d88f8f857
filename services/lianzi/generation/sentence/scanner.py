"""A prompt from which instructions are taken one by one, until only its subject is left."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from lianzi.planning.years import CHINESE_NUMBER, value_of
from lianzi.prosody.glyphs import fold

HAN = "[〇\u3400-\u9fff\U00020000-\U000323af]"
OPEN_QUOTE, CLOSE_QUOTE = "[\"'“‘「『《【«(]", "[\"'”’」』》】»)]"
END = r"(?=$|[\s,.;:!?。、])"

_LEADING = re.compile("(?:[仿按依]照|[按用以依])$")
_TRAILING = re.compile("^的?(?:格式|形式|方式|[风風]格|[体體]裁)")
"""These go with the words that they stand beside: 用七律的格式."""
_LOWER = {code: chr(code).lower() for code in range(0xDF) if chr(code).isupper()}
"""Unlike str.lower, it keeps the length of any text."""
_LATIN_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "um dois três quatro cinco seis sete oito nove dez onze doze",
    )
    for number, word in enumerate(words.split(), 1)
} | {"duas": 2, "tres": 3, "sixteen": 16}
NUMBER = rf"(?<![a-z\d十])(\d{{1,3}}|{CHINESE_NUMBER}|{'|'.join(_LATIN_NUMBERS)})"


def number(word: str) -> int:
    """The value of what NUMBER matched."""
    return _LATIN_NUMBERS.get(word.lower()) or value_of(fold(word))


@dataclass
class Scanner:
    text: str
    """What is left, in the user's glyphs. Spaces stand where words were taken."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Those of ComposeRequest that the words taken stand for."""
    sources: dict[str, str] = field(default_factory=dict)
    """The words that each field came from."""
    implied: list[str] = field(default_factory=list)
    """Subjects that the form implies, as 春联 does 春节."""
    notes: list[str] = field(default_factory=list)
    last: str = ""
    """The words most lately taken."""

    def __post_init__(self) -> None:
        normal = unicodedata.normalize("NFKC", self.text)
        self.text = "".join(char for char in normal if unicodedata.category(char) != "Cf")

    def find(self, *patterns: str) -> re.Match[str] | None:
        """The first that matches. They are folded and in lower case, and match any spelling."""
        text = fold(self.text).translate(_LOWER)
        return next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)

    def take(self, *patterns: str) -> list[str]:
        """Remove the first pattern that matches. Gives the match and its groups, as typed."""
        if not (match := self.find(*patterns)):
            return []
        groups = [self.text[slice(*match.span(i))] for i in range(len(match.groups()) + 1)]
        before = _LEADING.sub("", self.text[: match.start()])
        self.text = f"{before} {_TRAILING.sub('', self.text[match.end() :])}"
        self.last = groups[0].strip()
        return groups

    def set(self, **fields: Any) -> None:
        """Record what the words last taken ask for. An earlier instruction is not overruled."""
        for name, value in fields.items():
            if self.fields.setdefault(name, value) != value:
                self.pass_over(self.last)
            self.sources.setdefault(name, self.last)

    def pass_over(self, words: str) -> None:
        self.notes.append(f"“{words}” was not used, as it goes against the rest of the request.")
