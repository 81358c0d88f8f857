import pytest
from hypothesis import given
from hypothesis import strategies as st

from lianzi.mending.meaning import loss, stranded
from lianzi.mending.phrasebook import reorderings
from lianzi.mending.usage import is_attested, is_ending, new_pairs
from lianzi.mending.words import Nearness, paraphrases, read_rows, restatements, segmentations

lines = st.text("白日依山尽黄河入海流不东西𠀀□", min_size=1, max_size=15)


@pytest.mark.parametrize(
    ("old", "better", "worse"),
    [
        ("一轮明月东方起", "一轮明月东天起", "一轮明月东北起"),
        ("抬头看见几颗星", "抬头看见数点星", "抬头看见几颗茎"),
        ("夜夜梦故园", "夜夜梦家乡", "夜夜梦因缘"),
        ("老屋依然在", "依然老屋在", "老树依然在"),
        ("秋风吹落叶", "凉风吹落叶", "春风吹落叶"),
        ("故人不可见", "故人难再见", "故人犹可见"),
        ("长江流不尽", "流不尽长江", "江流长不尽"),
    ],
)
def test_sense_is_ranked_as_a_reader_would(old, better, worse):
    assert 0 < loss(old, better) < loss(old, worse)


@given(lines, lines)
def test_only_a_change_loses_anything(old, new):
    assert loss(old, old) == 0 <= loss(old, new)


@given(lines)
def test_reordering_keeps_every_character(line):
    assert {"".join(units) for units in segmentations(line)} == {line}
    assert all(sorted("".join(units)) == sorted(line) for units in reorderings(line))


def test_a_line_is_cut_at_its_words():
    assert segmentations("低头思故乡")[0] == ("低头", "思", "故乡")
    assert segmentations("床前明月光")[0][0] == "床前"
    assert segmentations("一轮明月东方起") == [("一轮", "明月", "东方", "起")]


def test_a_paraphrase_loses_less_than_its_characters_say():
    old = "把酒话当年"
    assert loss(old, "把酒叙前缘") < loss(old, "把酒话黄昏")


def test_an_unlisted_ending_borrows_the_paraphrases_of_its_synonym():
    assert paraphrases("思故乡")["忆故园"] is Nearness.SAME
    assert paraphrases("怀故里")["忆故园"] is Nearness.INFERRED
    assert not paraphrases("买白菜")


def test_a_substitute_is_only_inferred_the_other_way_round():
    assert paraphrases("浇水")["浇园"] is Nearness.SUBSTITUTE
    assert paraphrases("浇园")["浇水"] is Nearness.INFERRED


def test_a_character_has_substitutes_alone_but_not_inside_a_word():
    def restated(line):
        return {line[own.start : own.stop] for own in restatements(line)}

    assert "照" in restated("明月照高楼")
    assert "月" not in restated("明月照高楼")


def test_some_substitutes_only_close_a_line():
    assert "窗帘" in paraphrases("窗前", closes=True).keys() - paraphrases("窗前").keys()


@pytest.mark.parametrize("table", ["substitutes.txt", "closings.txt"])
def test_every_row_of_substitutes_has_both_sides(table):
    assert all(all(map(str.split, row.split(">"))) for row in read_rows(table))
    assert {row.count(">") for row in read_rows(table)} == {1}


def test_another_number_is_another_meaning():
    old = "同窗一别三十秋"
    assert loss(old, "同窗一别卅春秋") < 1 < 2 < loss(old, "同窗一别十三秋")


def test_a_verb_is_not_to_be_parted_from_its_object():
    assert stranded("只爱青山与晚风", "青山只爱与晚风") == 1
    assert stranded("一叶扁舟过小桥", "扁舟一叶过小桥") == 0


def test_a_made_up_word_is_told_from_one_that_verse_has():
    assert new_pairs("白云深处是家乡", "白云深处是家蝼") == ["家蝼"]
    assert (is_attested("家蝼"), is_attested("云深")) == (False, True)
    assert (is_ending("是家蝼"), is_ending("是家乡")) == (False, True)
