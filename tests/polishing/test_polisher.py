import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.api.polishing import CritiqueRequest, PolishRequest, SuggestRequest
from lianzi.core.errors import InputError
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.books.book import load_book
from lianzi.prosody.script import script_of
from training.evaluation.polishing import mends, polishes_cleanly

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
HEIGHTS = (
    "風急天高猿嘯哀，渚清沙白鳥飛迴。無邊落木蕭蕭下，不盡長江滾滾來。"
    "萬里悲秋常作客，百年多病獨登臺。艱難苦恨繁霜鬢，潦倒新停濁酒杯。"
)
GRASS = (
    "离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。"
    "远芳侵古道，晴翠接荒城。又送王孙去，萋萋满别情。"
)
DAWN = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"
WEI = "渭城朝雨浥轻尘，客舍青青柳色新。劝君更尽一杯酒，西出阳关无故人。"
TERRACE = "前不见古人，后不见来者。念天地之悠悠，独怆然而涕下。"
DREAM = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"


def lines(text):
    return analyze(text).lines


def errors(analysis):
    return {(f.rule, f.line) for f in analysis.findings if f.severity == "error"}


def changed(before, after):
    return [i for i, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]


@pytest.fixture(scope="module")
def polish(polisher):
    return lambda text, **fields: polisher.polish(PolishRequest(text=text, seed=1, **fields)).poems


@pytest.fixture(scope="module")
def suggest(polisher):
    def run(text, count=10, **target):
        request = SuggestRequest(text=text, target=target, count=count, seed=1)
        return polisher.suggest(request).suggestions

    return run


def test_a_poem_keeps_its_rhyme_when_every_rhyme_word_is_rewritten(polish):
    poems = polish(TOWER, targets=[{"line": 2}, {"line": 4}], count=5)
    assert {poem.analysis.rhyme for poem in poems} == {analyze(TOWER).rhyme}


def test_a_target_does_not_come_back_by_its_other_spelling(polish):
    text = "相見時難別亦難，東風無力百花殘。春蠶到死絲方盡，蠟炬成灰淚始乾。"
    poems = polish(text, targets=[{"line": 4, "position": 6, "length": 2}], count=10)
    assert [poem.text for poem in poems if poem.text.endswith("乾。")] == []


def test_a_rewrite_never_lands_on_a_known_line_though_a_blank_may(polish):
    targets = [{"line": 3, "position": 3}]
    rewritten = polish(TOWER.replace("千里", "万里"), targets=targets, count=10)
    assert TOWER not in [poem.text for poem in rewritten]
    assert TOWER in [poem.text for poem in polish(TOWER.replace("千", "□"), count=10)]


@settings(max_examples=15)
@given(st.sampled_from([TOWER, HEIGHTS, GRASS]), st.integers())
def test_only_targets_change_and_the_poem_stays_regular(polisher, text, seed):
    assert polishes_cleanly(polisher, lines(text), random.Random(seed))


@settings(max_examples=6)
@given(st.sampled_from([TOWER, HEIGHTS, GRASS]), st.integers())
def test_one_fault_is_mended_in_its_own_line(polisher, text, seed):
    assert mends(polisher, lines(text), random.Random(seed))


@pytest.mark.parametrize(
    ("target", "old"),
    [
        ({"line": 4, "position": 3}, "一"),
        ({"line": 2, "position": 5}, "流"),
        ({"line": 3, "position": 3, "length": 2}, "千里"),
        ({"line": 4}, "更上一层楼"),
    ],
)
def test_suggestions_are_ranked_new_and_legal(suggest, target, old):
    found = suggest(TOWER, **target)
    assert len({s.text for s in found} - {old}) == 10
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    for suggestion in found:
        assert analyze(TOWER.replace(old, suggestion.text)).regular
        assert len(suggestion.tones) == len(old)
        assert suggestion.rhyme_group in [
            r.group for r in load_book().readings(suggestion.text[-1])
        ]
        assert suggestion.reason
        assert suggestion.reason_en


def test_fifty_suggestions(suggest):
    assert len(suggest(TOWER, count=50, line=1, position=1)) == 50


def test_a_rescue_is_kept(suggest):
    assert {s.tones for s in suggest(GRASS, line=4, position=3)} == {"平"}


def test_a_middle_couplet_keeps_its_antithesis(suggest):
    found = suggest(HEIGHTS.replace("百年", "□年"), count=5, line=6, position=1)
    assert set("一三五十百千半十九數多經") & {s.text for s in found}
    assert all("「萬」" in s.reason and s.text != "萬" for s in found)


def test_a_suggestion_says_what_it_mends(suggest):
    assert all("出韵" in s.reason for s in suggest(TOWER.replace("楼", "台"), line=4, position=5))


def test_layout_title_and_script_come_back_untouched(polish):
    text = "\ufeff《登高》\r\n杜甫\r\n\r\n" + HEIGHTS.replace("。", ".①\r\n").replace("，", ", ")
    poems = polish(text, targets=[{"line": 3}, {"line": 4}], count=3)
    assert len({poem.text for poem in poems}) == 3
    for poem in poems:
        assert "".join(text[i] for i in changed(text, poem.text)) == "無邊落木蕭蕭下不盡長江滾滾來"
        assert script_of(poem.lines[2] + poem.lines[3]) != "hans"


def test_blanks_are_filled(polish):
    text = "白日□山尽，黄河入海□。□□千里目，更上一层楼。"
    (poem,) = polish(text)
    assert changed(text, poem.text) == [2, 10, 12, 13]
    assert poem.analysis.regular


@pytest.mark.parametrize(
    ("text", "line_count", "form"),
    [
        ("白日依山尽，黄河入海流。", None, "五绝"),
        ("白日依山尽\n黄河入海流\n欲穷", None, "五绝"),
        ("朝辞白帝彩云间", None, "七绝"),
        (TOWER, 8, "五律"),
        (GRASS[:30], None, "五律"),
    ],
)
def test_a_half_written_poem_is_finished(polish, text, line_count, form):
    (poem,) = polish(text, line_count=line_count)
    assert poem.text.startswith(text)
    assert (poem.analysis.form, poem.analysis.regular) == (form, True)


@pytest.mark.parametrize(
    ("old", "new"), [("黄", "大"), ("一", "三"), ("流", "波"), ("流", "楼"), ("目", "眸")]
)
def test_one_fault_changes_one_line(polish, old, new):
    text = TOWER.replace(old, new)
    assert errors(analyze(text))
    (poem,) = polish(text)
    assert poem.analysis.regular
    assert len(changed(lines(text), poem.lines)) == 1


@pytest.mark.parametrize(
    ("text", "rules", "places"),
    [
        (TOWER.replace("千里", "万里"), {"strict": True}, [14]),
        (WEI.replace("人", "家"), {"allow_zheyao": True}, [30]),
        (TOWER.replace("河", "骑"), {"readings": [{"line": 2, "position": 2, "tone": "仄"}]}, [7]),
    ],
)
def test_mending_follows_the_writers_rules(polish, text, rules, places):
    (poem,) = polish(text, **rules)
    assert (changed(text, poem.text), poem.analysis.regular) == (places, True)


def test_ancient_verse_can_be_recast_in_a_named_form(polish):
    text = "锄禾日当午，汗滴禾下土。谁知盘中餐，粒粒皆辛苦。"
    assert analyze(text).form == "古体"
    (poem,) = polish(text, form="五绝")
    assert (poem.analysis.form, poem.analysis.regular) == ("五绝", True)


def test_a_level_rhyme_is_not_taken_for_an_oblique_one_by_a_polyphone(polish):
    text = "窗前细雨落纷纷，客心愁绝夜初分。独立寒风思故里，一声长笛送秋韵。"
    assert analyze(text).form == "古体"
    (poem,) = polish(text)
    assert (poem.analysis.regular, poem.analysis.rhyme) == (True, "十二文")


def test_a_broken_joint_is_mended(polish):
    assert polish(WEI)[0].analysis.regular


def test_rewriting_a_line_of_the_wrong_type_mends_it(polish):
    text = TOWER.replace("欲穷千里目", "万里千山目")
    assert polish(text, targets=[{"line": 3}])[0].analysis.regular


@pytest.mark.parametrize("text", [DAWN, WEI, TERRACE, DREAM])
@pytest.mark.parametrize("target", [{"line": 1, "position": 2}, {"line": 2}, {"line": 4}])
def test_any_poem_can_be_polished_and_gains_no_error(polish, text, target):
    (poem,) = polish(text, targets=[target])
    assert poem.text != text
    assert errors(poem.analysis) <= errors(analyze(text))


def test_ancient_verse_keeps_its_rhyme(polish):
    (poem,) = polish(DAWN, targets=[{"line": 4, "position": 5}])
    assert "十七篠" in [r.group for r in load_book().readings(poem.lines[3][-1])]


def test_a_refrain_is_rewritten_as_one(polish):
    (poem,) = polish(DREAM, targets=[{"line": 5}, {"line": 6}])
    assert poem.lines[4] == poem.lines[5] != "知否"
    assert poem.analysis.regular


def test_a_ci_with_a_character_missing_can_be_polished_elsewhere(polish):
    text = DREAM.replace("不消", "消")
    (poem,) = polish(text, targets=[{"line": 7, "position": 3}])
    assert changed(text, poem.text) == [text.index("绿")]


def test_a_draft_with_an_odd_number_of_lines_is_mended(polish):
    (poem,) = polish("白日依山尽，大河入海流。欲穷千里□，")
    assert not errors(poem.analysis)


def test_a_ci_is_mended(polish):
    text = DREAM.replace("残酒", "残花")
    (poem,) = polish(text)
    assert (changed(text, poem.text), poem.analysis.regular) == ([12], True)


def test_the_weakest_place_is_found_and_is_what_polish_changes(polisher, polish):
    text = TOWER.replace("入海", "入袜")
    weakest = polisher.critique(CritiqueRequest(text=text)).weakest
    assert len(weakest) == 3
    assert (weakest[0].line, weakest[0].position, weakest[0].text) == (2, 4, "袜")
    assert changed(text, polish(text)[0].text) == [9]


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [
        (TOWER, {"targets": [{"line": 5}]}, "no line 5"),
        (TOWER, {"targets": [{"line": 1, "position": 5, "length": 2}]}, "reaches position 6"),
        (TOWER, {"targets": [{"line": 1, "length": 2}]}, "needs a position"),
        (TOWER, {"targets": [{"line": 2}, {"line": 2, "position": 3}]}, "overlap at line 2"),
        (TOWER, {"line_count": 2}, "has 4 lines"),
        (TOWER.replace("千里", "里"), {}, "cannot mend line 3"),
        (TERRACE, {"line_count": 8}, "lines of one length"),
        (TOWER * 17, {}, "at most 64"),
        ("hello", {}, "no Chinese verse"),
    ],
)
def test_a_wrong_request_names_the_cause(polish, text, fields, cause):
    with pytest.raises(InputError, match=cause):
        polish(text, **fields)


@pytest.mark.parametrize("seed", range(8))
def test_a_poem_in_oblique_rhyme_keeps_the_tones_that_it_had(polisher, seed):
    text = "论诗忘世间，说剑谁能画。鸡犬向人来，草虫从我怪。秋风吹落花，夕月随流挂。"
    request = PolishRequest(text=text, targets=[{"line": 2}, {"line": 3}], seed=seed)
    written = polisher.polish(request).poems[0].lines
    for line, column, tone in ((1, 1, "仄"), (1, 3, "平"), (2, 1, "仄"), (2, 3, "平")):
        assert tone in {r.tone for r in load_book().readings(written[line][column])}


def test_a_sound_poem_is_left_alone_and_a_note_says_so(polisher):
    text = "独上高峰望楚天，湘江北去水连烟。归来未觉黄昏近，一路钟声到客船。"
    for sound in (text, HEIGHTS, DAWN):
        reply = polisher.polish(PolishRequest(text=sound, count=3))
        assert [poem.text for poem in reply.poems] == [sound]
        assert "unchanged" in reply.notes[0]


def test_a_try_at_a_quatrain_is_recast_unless_it_is_named_ancient(polisher):
    text = "风吹稻浪一片黄，农家处处收割忙。今年又是丰收岁，笑语欢声满村庄。"
    assert analyze(text).form == "古体"
    reply = polisher.polish(PolishRequest(text=text))
    assert reply.poems[0].analysis.regular
    assert "recast as a 七绝" in reply.notes[0]
    assert polisher.polish(PolishRequest(text=text, form="古体")).poems[0].text == text


def test_a_locked_place_stays(polish):
    (poem,) = polish(TOWER.replace("楼", "台"), locked=[{"line": 4}])
    assert (poem.lines[3], poem.analysis.regular) == ("更上一层台", True)
    with pytest.raises(InputError, match="unlock more"):
        polish(TOWER.replace("楼", "台"), locked=[{"line": 2}, {"line": 4}])
    with pytest.raises(InputError, match="both rewritten and locked"):
        polish(TOWER, targets=[{"line": 2}], locked=[{"line": 2, "position": 1}])


def test_every_substitute_for_a_fault_mends_it_and_the_first_keeps_the_sense(suggest):
    text = "秋风吹落叶，独坐夜偏长。明月窗前照，何时返故园。"
    found = [s.text for s in suggest(text, line=4, position=4, length=2)]
    assert found[0] in ("故乡", "家乡")
    assert all(analyze(text.replace("故园", word)).regular for word in found)


def test_no_substitute_is_offered_where_none_can_mend_the_fault(polisher):
    reply = polisher.suggest(SuggestRequest(text=WEI, target={"line": 3}))
    assert not reply.suggestions
    assert "mend the whole poem" in reply.notes[0]


def test_a_fault_mended_in_another_line_is_noted(polisher):
    text = "春风吹柳绿，细雨湿衣裳。燕子归来早，衔泥入旧扉。"
    reply = polisher.polish(PolishRequest(text=text, seed=0))
    assert reply.poems[0].lines[3] == "衔泥入旧扉"
    assert any("fault in line 4 was mended in another line" in note for note in reply.notes)
