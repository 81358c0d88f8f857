"""A classical poem's title and author in Latin letters. Word by word they would be nonsense."""

import re
from collections.abc import Collection
from functools import cache

from lianzi.prosody.glyphs import fold
from lianzi.prosody.tables import read_rows
from lianzi.translation import marks
from lianzi.translation.classical import glossary
from lianzi.translation.text import HAN

_RUN = re.compile(f"[{HAN}]+")
_LABEL = re.compile(r"(?:作者|作|文)[:：/ ]+|(?<=[唐宋元明清汉晋隋])[代朝](?=\W)")
_DOUBLE_SURNAME = re.compile(
    "欧阳|司马|司空|诸葛|上官|皇甫|令狐|纳兰|长孙|夏侯|宇文|东方|公孙|万俟"
)
_SURNAMES = {"曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "查": "zha", "乐": "yue"}
_IN_TITLES = {"调": "diao", "乐府": "yue fu", "岑参": "cen shen"}
"""Readings that are not the commonest in verse."""
_TONELESS = str.maketrans("āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ", "aaaaeeeeiiiioooouuuuüüüü")


def romanise(row: str, authors: Collection[str]) -> str:
    """送元二使安西 → Song Yuan Er Shi Anxi, and 白居易 → Bai Juyi."""

    def spell(run: re.Match[str]) -> str:
        return _person(run[0]) if run[0] in authors else _title(run[0])

    row = _RUN.sub(spell, _LABEL.sub("", row))
    return re.sub(r"(?<=[,:)\]”])(?=\w)|(?<=\w)(?=[(\[“])", " ", marks.latin(row))


def _person(name: str) -> str:
    syllables = _syllables(name)
    syllables[0] = _SURNAMES.get(name[0], syllables[0])
    cut = 2 if _DOUBLE_SURNAME.match(name) else 1
    parts = (re.sub(" (?=[aeo])", "'", " ".join(x)) for x in (syllables[:cut], syllables[cut:]))
    return " ".join(part.replace(" ", "").capitalize() for part in parts).strip()


def _title(title: str) -> str:
    names = glossary.names()
    parts = re.split(f"({'|'.join(sorted(names, key=len, reverse=True))})", title)
    return " ".join(names.get(x) or " ".join(_syllables(x)).title() for x in parts if x)


def _syllables(text: str) -> list[str]:
    pieces = re.findall(f"{'|'.join(_IN_TITLES)}|.", text)
    return [s for x in pieces for s in (_IN_TITLES.get(x) or _pinyin().get(fold(x), x)).split()]


@cache
def _pinyin() -> dict[str, str]:
    rows = read_rows("mandarin.tsv")
    return {char: row.split()[0].translate(_TONELESS) for char, row in rows.items()}
