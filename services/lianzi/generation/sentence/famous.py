"""A form that is named by a famous poem: 用《春晓》的格式, 跟“明月几时有”同一个词牌."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from lianzi.generation.constraints import FORMS
from lianzi.generation.sentence.scanner import CLOSE_QUOTE, HAN, OPEN_QUOTE, Scanner
from lianzi.prosody.glyphs import fold, is_han
from lianzi.prosody.tunes import tunes_named

_SHAPE = "(?:格式|体裁|形式|格律|体式|长短|字数|句式|词牌|曲牌|调子)"
_LIKE = "(?:[按仿参依]照|模仿|类似|[跟和与同像按照用仿依])"
_POEM = rf"(?:(?![写一首]){HAN}){{0,3}}?的?{OPEN_QUOTE}((?:{HAN}[,·\s]?){{1,16}}){CLOSE_QUOTE}"
_SAME = "(?:[那这][首个样种]的?[诗词]?|一样|相同|同样|同?一个|同)?的?"


@cache
def _fields() -> dict[str, dict[str, Any]]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    shapes = [
        *((names, {"tune": tune}) for tune, names in table["tunes"].items()),
        *(
            (names, {"line_length": FORMS[form][0], "line_count": FORMS[form][1]})
            for form, names in table["shi"].items()
        ),
    ]
    return {name: fields for names, fields in shapes for name in fold(names).split()}


def read_famous_poem(scanner: Scanner) -> None:
    patterns = (
        f"(?:{_LIKE}|^){_POEM}{_SAME}{_SHAPE}(?:一样|相同)?的?",
        f"{_SHAPE}要?{_LIKE}{_POEM}(?:一样|相同)?",
    )
    if not (found := scanner.find(*patterns)):
        return
    name = "".join(filter(is_han, found[1]))
    if name not in _fields() and tunes_named(found[1].split("·")[0]):
        return
    scanner.take(*patterns)
    if name in _fields():
        scanner.set(**_fields()[name])
    else:
        scanner.notes.append(f"“{scanner.last}” was not used: the form of that poem is not known.")
