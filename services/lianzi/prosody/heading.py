"""Telling a title and an author's name from the first lines of the verse."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from lianzi.prosody.books import load_book
from lianzi.prosody.glyphs import fold
from lianzi.prosody.tunes import tunes_named

_MOST_ROWS = 3

_ERA = (
    "(?:[初盛中晚南]?唐|[南北]?宋|[东東西]?[汉漢晋晉]|五代(?:十[国國])?|南北朝|南朝|北朝|先秦"
    "|[魏隋辽遼金元明清]|民[国國]|[近现現当當]+代)[代朝]?"
)
_CREDIT = re.compile(
    rf"(?:作者|[诗詩词詞]人)\s*[:：]?|[—―-]{{1,4}}|[\[［〔【(（]\s*{_ERA}\s*[\]］〕】)）]"
    rf"|(?<!\w)(?:朝代[:：])?{_ERA}\s*[·・•‧.．:：/\s]|\s{_ERA}$|^(?:唐|宋|元|明|清)[代朝](?=\w{{2,3}}$)"
)
_TITLE = re.compile(r"[《〈【「](.+?)[》〉】」]|(?:[题題]目|[标標][题題])[:：](.+)")
_TITLE_SIGN = re.compile(
    r"[《〈【·・•‧]|^#|^(?:[题題]目|[标標][题題])[:：]|\s其[一二三四五六七八九十]+$"
)
_FOOTNOTE = re.compile(r"[\[［〔(（]\d+[\]］〕)）]|[\u2460-\u249b¹²³⁰-⁹*#]")
_SURNAMES = frozenset(
    "李王张刘陈杨黄赵周吴徐孙朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾萧田董袁潘蒋蔡杜叶程苏魏吕丁沈姚卢"
    "姜崔钟谭陆汪范廖贾韦邹孟秦薛尹段雷黎史陶贺毛龚邵钱严戴孔汤温晏柳辛岳欧纳岑晁佚鲁"
)


class Row(NamedTuple):
    """A row of the text, as the heading sees it."""

    text: str
    pieces: Sequence[str]
    """Its verse characters, split at punctuation and spaces."""
    punctuated: bool
    before_blank: bool


class Heading(NamedTuple):
    rows: int
    title: str | None
    author: str | None


def is_shi_shape(lines: Sequence[str]) -> bool:
    return set(map(len, lines)) in ({5}, {7})


def rhymes(first: str, second: str) -> bool:
    """By the loosest standard, that of 词林正韵."""
    ours, theirs = (
        {(r.group, r.tone) for r in load_book("cilin").readings(c)} for c in (first, second)
    )
    return not ours.isdisjoint(theirs)


def names_tune(title: str) -> bool:
    """Whether the title is a tune's name, alone or before a subject as in 念奴娇·赤壁怀古."""
    return bool(tunes_named(re.split(r"[\W_]", title.strip("《》【】 "), maxsplit=1)[0]))


def _clean(text: str) -> str:
    return _FOOTNOTE.sub("", "".join(c for c in text if unicodedata.category(c)[0] != "C")).strip()


def credited_author(text: str) -> str | None:
    """The name in 唐·李白, 【宋】苏轼, 作者：杜甫 or ——王维."""
    name, credits = _CREDIT.subn(" ", _clean(text))
    return name.strip() if credits and re.fullmatch(r"\s*\w{2,5}\s*", name) else None


def _looks_like_name(text: str) -> bool:
    return 2 <= len(text) <= 4 and fold(text[0]) in _SURNAMES


def is_signed(row: Row) -> bool:
    text = _clean(row.text)
    return bool(credited_author(text) or (_TITLE_SIGN.search(text) and len(row.pieces) <= 4))


def _length_of_lines(pieces: Sequence[str]) -> int | None:
    """5 or 7, if the pieces are such lines or runs of them. One may be short or long."""
    for length in (7, 5):
        odd = sum(len(piece) % length != 0 for piece in pieces)
        if odd <= (len(pieces) > 2) or (len(pieces) == 2 and len(pieces[0]) == length):
            return length
    return None


def _is_heading(row: Row, following: Sequence[Row], after_title: bool) -> bool:
    if is_signed(row):
        return True
    body = [piece for later in following for piece in later.pieces]
    own = "".join(row.pieces)
    if length := _length_of_lines(body):
        count = sum(max(1, round(len(piece) / length)) for piece in body)
        if all(len(piece) % length == 0 for piece in row.pieces):
            if len(own) != length or row.punctuated or count < 4 or count % 2:
                return False
            # One line more than a poem: a title, unless the rhyme shows an unfinished poem.
            if row.before_blank > following[0].before_blank or following[0].punctuated:
                return True
            return (
                len(body) != count
                or not rhymes(body[0][-1], body[2][-1])
                or (rhymes(body[1][-1], body[3][-1]))
            )
        if row.punctuated:
            return (
                count in (4, 8)
                and is_shi_shape(body)
                and len(row.pieces) > 1
                and row.text.rstrip()[-1] not in "。，,.！？!?"
            )
        if len(row.pieces) > 1 and any(len(piece) == length for piece in row.pieces[1:]):
            return False
        misses_by_one = abs(len(own) - length) == 1 and count in (3, 7)
        return following[0].punctuated or not misses_by_one
    if row.punctuated:
        return False
    if following[0].punctuated or row.before_blank > following[0].before_blank:
        return len(row.pieces) <= 3
    if after_title:
        return _looks_like_name(own) and not names_tune(own) and len(following[0].pieces) > 0
    return len(row.pieces) <= 3 and names_tune(row.pieces[0]) and len(body) > 0


def _count_rows(rows: Sequence[Row]) -> int:
    """The most rows that can be a heading: the last must differ from the verse after it."""
    if rows[0].punctuated and is_shi_shape(rows[0].pieces) and len(rows[0].pieces) > 1:
        return 0
    for count in range(min(_MOST_ROWS, len(rows) - 1), 0, -1):
        head, body = rows[:count], rows[count:]
        if not _is_heading(head[-1], body, after_title=count > 1):
            continue
        if count == 1 or is_signed(head[-1]):
            return count
        middle_is_short = all(is_signed(r) or sum(map(len, r.pieces)) <= 4 for r in head[1:-1])
        name = "".join(head[-1].pieces)
        if not middle_is_short or not (2 <= len(name) <= 4 or _looks_like_name(name[1:])):
            continue
        stands_out = body[0].punctuated or is_shi_shape([p for r in body for p in r.pieces])
        if _is_heading(head[0], body, after_title=False) or (stands_out and not head[0].punctuated):
            return count
    return 0


def _split_title(text: str) -> tuple[str, str | None]:
    """A title, and the name that follows it on the same row."""
    if match := _TITLE.match(text):
        rest = text[match.end() :].strip()
        return match[1] or match[2], credited_author(rest) or (
            rest if _looks_like_name(rest) else None
        )
    for gap in re.finditer(r"\s+|(?=[\[［〔【(（—])", text[:60]):
        title, rest = text[: gap.start()], text[gap.end() :]
        if title and (
            author := credited_author(rest) or (rest if _looks_like_name(rest) else None)
        ):
            return title, author
    return text, None


def read_heading(rows: Sequence[Row]) -> Heading:
    count = _count_rows(rows)
    title = author = None
    for row in rows[:count]:
        text = _clean(row.text)
        if credited := credited_author(text):
            author = credited
        elif title is None:
            title, signed = _split_title(text)
            author = author or signed
        elif re.fullmatch("其[一二三四五六七八九十]+", text):
            title += f" {text}"
        elif not re.fullmatch(_ERA, text):
            author = text
    return Heading(count, title, author)
