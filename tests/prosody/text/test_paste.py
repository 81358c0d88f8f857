import pytest
from hypothesis import given
from hypothesis import strategies as st

from lianzi.core.errors import InputError
from lianzi.prosody.text.paste import read_poems, read_verse
from lianzi.prosody.text.verse import Verse

LINES = ("白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼")
CLEAN = "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。"
ROWS = "\n".join(LINES)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        ROWS,
        "".join(LINES),
        " ".join(LINES),
        "、".join(LINES),
        " / ".join(LINES),
        "白日依山尽黄河入海流\r欲穷千里目更上一层楼",
        "\ufeff白日依山尽,黄河入海流.\r\n\r\n欲穷千里目,更上一层楼.\r\n",
        "白日①依山尽[1]，黄河入海流²。欲穷（一作：须穷）千里目，更上一层楼【注2】。",
        "白\u200b日依\ufe0f山尽，\u00ad黄河入海流。“欲穷千里目”，更上一层楼！",
        "1. 白日依山尽\n2. 黄河入海流\n3. 欲穷千里目\n4. 更上一层楼",
        "白日 依山尽，黄河 入海流。欲穷 千里目，更上 一层楼。",
        "\n".join(" ".join(line) for line in LINES),
        "bái rì yī shān jìn\n白日依山尽\n黄河入海流\nThe river runs to sea\n欲穷千里目\n更上一层楼",
        CLEAN + "\n\n注释\n白日：太阳。",
        CLEAN + "\n①白日：太阳。",
    ],
)
def test_layouts_give_the_same_lines(text: str) -> None:
    verse = read_verse(text)
    assert (verse.lines, verse.title, verse.author) == (LINES, None, None)
    assert tuple("".join(text[i] for i in line) for line in verse.offsets) == LINES


@pytest.mark.parametrize("body", [CLEAN, ROWS, "".join(LINES)])
@pytest.mark.parametrize(
    "layout",
    [
        "登鹳雀楼\n王之涣\n{}",
        "《登鹳雀楼》\n\n【唐】王之涣\n\n{}",
        "登鹳雀楼①\n唐代：王之涣\n{}",
        "# 登鹳雀楼\n作者：王之涣\n{}",
        "登鹳雀楼 唐·王之涣\n{}",
        "登鹳雀楼\n王之涣（唐）\n{}",
        "{}\n——王之涣《登鹳雀楼》",
    ],
)
def test_headings(layout: str, body: str) -> None:
    verse = read_verse(layout.format(body))
    assert (verse.lines, verse.title, verse.author) == (LINES, "登鹳雀楼", "王之涣")


@pytest.mark.parametrize("head", ["《登鹳雀楼》王之涣 ", "登鹳雀楼 王之涣 "])
def test_a_heading_on_the_first_row_of_verse(head: str) -> None:
    verse = read_verse(head + CLEAN.replace("\n", ""))
    assert (verse.lines, verse.title, verse.author) == (LINES, "登鹳雀楼", "王之涣")


def test_a_title_as_long_as_a_line_is_told_by_the_rhyme() -> None:
    assert read_verse("登楼望黄河\n" + ROWS).title == "登楼望黄河"
    assert read_verse(ROWS + "\n海内存知己").title is None


@pytest.mark.parametrize(
    "lines",
    [
        LINES[:1],
        LINES[:2],
        LINES[:3],
        (*LINES[:2], "欲穷"),
        (LINES[0], "黄河"),
        ("白日依山", *LINES[1:]),
    ],
)
@pytest.mark.parametrize("separator", ["\n", "，", "，\n"])
def test_a_draft_loses_no_line(lines: tuple[str, ...], separator: str) -> None:
    assert read_verse(separator.join(lines)).lines == lines


def test_a_ci_keeps_its_first_line_and_its_stanzas() -> None:
    rows = "江南好\n风景旧曾谙\n日出江花红胜火\n春来江水绿如蓝\n能不忆江南"
    for head, author in (("", None), ("忆江南\n", None), ("忆江南\n白居易\n", "白居易")):
        verse = read_verse(head + rows)
        assert (verse.lines[0], verse.author) == ("江南好", author)
    assert read_verse("汴水流，泗水流。\n\n思悠悠，恨悠悠。").stanzas == (1, 1, 2, 2)


def test_a_run_that_is_no_shi_stays_whole() -> None:
    run = (
        "春花秋月何时了往事知多少小楼昨夜又东风故国不堪回首月明中"
        "雕栏玉砌应犹在只是朱颜改问君能有几多愁恰似一江春水向东流"
    )
    assert read_verse(run).lines == (run,)


def test_bare_lines() -> None:
    assert Verse.of(LINES) == read_verse(ROWS)
    with pytest.raises(InputError):
        Verse.of([])


@pytest.mark.parametrize(
    "text", ["", " \n", "，。", "Hello, world", "I like 李白", "古池や蛙飛びこむ水のおと", "□□□□□"]
)
def test_text_with_no_chinese_verse(text: str) -> None:
    with pytest.raises(InputError, match="no Chinese verse"):
        read_verse(text)


@given(st.text("白日依山尽李□の𠀀a1①[]（）《》·—，。、 \n\r\u200b", max_size=60))
def test_offsets_always_point_at_the_characters(text: str) -> None:
    try:
        verse = read_verse(text)
    except InputError:
        return
    assert all(verse.lines)
    assert tuple("".join(text[i] for i in line) for line in verse.offsets) == verse.lines
    assert len(verse.pauses) == len(verse.stanzas) == len(verse.lines)


@pytest.mark.parametrize("head", ["", "忆江南\n白居易\n", "《忆江南》\n作者：白居易\n"])
def test_a_plain_ci_is_read_as_the_search_would_read_it(head, monkeypatch):
    text = head + "江南好，风景旧曾谙。\n日出江花红胜火，春来江水绿如蓝。\n能不忆江南？"
    with monkeypatch.context() as patch:
        patch.delattr("lianzi.prosody.text.segmentation._begin")
        plain = read_poems(text)
    monkeypatch.setattr("lianzi.prosody.text.segmentation._plain_poem", lambda rows: [])
    assert plain == read_poems(text)
    assert len(plain[0].verse.lines) == 5
