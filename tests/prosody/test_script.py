import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import TABLE, script_of, to_simplified, to_traditional

FOLDED = [c for c in map(chr, range(0x3400, 0xA000)) if fold(c) == c]
AMBIGUOUS = "干余发里云后松谷斗系游欲才钟历只几尽复征苹面乾坤白万人不，"


def folds_back(written: str, line: str) -> bool:
    return all(
        after == before or (before, after) == ("干", "乾")
        for before, after in zip(line, fold(written), strict=True)
    )


@pytest.mark.parametrize(
    "line",
    [
        "蠟炬成灰淚始乾",
        "寥落干戈四周星",
        "乾坤日夜浮",
        "余亦能高詠",
        "空餘黃鶴樓",
        "白髮三千丈",
        "春來發幾枝",
        "萬里悲秋常作客",
        "夢裏不知身是客",
        "白雲千載空悠悠",
        "歲云暮矣多北風",
        "后土何時乾",
        "空山新雨後",
        "明月松間照",
        "幽居在空谷",
        "李白斗酒詩百篇",
        "繫馬高樓垂柳邊",
        "遊子身上衣",
        "含情欲說宮中事",
        "天生我材必有用",
        "賈生才調更無倫",
        "夜半鐘聲到客船",
        "造化鍾神秀",
        "晴川歷歷漢陽樹",
        "只在此山中",
        "隱几亦青山",
        "白日依山盡",
        "千金散盡還復來",
        "山重水複疑無路",
        "人面桃花相映紅",
        "萬里長征人未還",
    ],
)
def test_known_lines_get_their_glyphs_back(line: str) -> None:
    assert to_traditional(to_simplified(fold(line))) == line


def test_the_tone_settles_what_the_neighbours_leave_open() -> None:
    assert to_traditional("老干", "仄仄") == "老幹"
    assert to_traditional("老干", "仄平") != "老幹"


def test_tones_must_match_the_line() -> None:
    with pytest.raises(ValueError, match="1 tones for 2 characters"):
        to_traditional("白发", "仄")


def test_every_glyph_in_the_table_folds_back() -> None:
    glyphs = json.loads(TABLE.read_text(encoding="utf-8"))["glyphs"]
    assert [c for c, forms in glyphs.items() if not folds_back(forms, c * len(forms))] == []


def test_every_folded_character_folds_back() -> None:
    assert [c for c in FOLDED if not folds_back(to_traditional(c), c)] == []


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(AMBIGUOUS) | st.sampled_from(FOLDED) | st.sampled_from("a□𠮷 "),
            st.sampled_from("平仄中"),
        ),
        max_size=9,
    )
)
def test_any_line_folds_back_under_any_tones(cells: list[tuple[str, str]]) -> None:
    line, tones = "".join(c for c, _ in cells), "".join(t for _, t in cells)
    assert folds_back(to_traditional(line, tones), line)


def test_simplified_text_keeps_qian_and_zhi_only_in_their_own_senses() -> None:
    assert to_simplified("乾坤泪未乾") == "乾坤泪未干"
    assert to_simplified("徵兵闻变徵") == "征兵闻变徵"


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("秋夜思乡", "hans"),
        ("秋夜思鄉", "hant"),
        ("雨後", "hant"),
        ("乾坤万里著名的诗", "hans"),
        ("皇后余亦在雲中", "hant"),
        ("夢裡不知身是客", "hant"),
        ("这首诗的结尾还有餘味", "hans"),
        ("乾坤", None),
        ("著", None),
        ("皇后", None),
        ("余亦云", None),
        ("明月千里", None),
        ("missing home 🌙", None),
        ("", None),
    ],
)
def test_script_of(text: str, script: str | None) -> None:
    assert script_of(text) == script
