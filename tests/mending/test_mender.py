import pytest

from lianzi.api.rhyme import AnalyzeRequest
from lianzi.mending.aims import aims_of
from lianzi.mending.manuscript import Manuscript
from lianzi.mending.mender import Terms, mend
from lianzi.mending.words import paraphrases
from lianzi.prosody.books.book import Tone, load_book
from lianzi.prosody.templates.forms import shi_lines
from lianzi.prosody.templates.template import Template

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
LAKE = "清晨漫步到湖边，杨柳依依水接天。白鹭几行飞远去，一叶扁舟过桥前。"
AWAY = "秋风吹落叶，独坐夜偏长。明月窗前照，何时返故园。"
SWALLOWS = "春风吹柳绿，细雨湿衣裳。燕子归来早，衔泥入旧扉。"
WEI = "渭城朝雨浥轻尘，客舍青青柳色新。劝君更尽一杯酒，西出阳关无故人。"


def draft(text, **rules):
    return Manuscript(AnalyzeRequest(text=text, **rules))


def changed_lines(before, after):
    pairs = enumerate(zip(before.analysis.lines, after.analysis.lines, strict=True), 1)
    return [number for number, (old, new) in pairs if old != new]


def test_reordering_mends_a_line_with_its_own_words(poet):
    (mended,) = mend(poet, draft(LAKE))
    assert (mended.analysis.lines[3], mended.analysis.regular) == ("扁舟一叶过桥前", True)


def test_a_rhyme_word_gives_way_to_its_synonym(poet):
    assert mend(poet, draft(AWAY))[0].analysis.lines[3].endswith(("故乡", "家乡"))


def test_an_ending_with_no_synonym_in_the_rhyme_is_paraphrased(poet):
    before = draft(
        "久住城中倦，今朝返故园。儿童迎远客，笑语满柴门。老树依然在，清溪绕旧村。夜深人不睡，把酒话当年。"
    )
    (mended,) = mend(poet, before)
    assert (changed_lines(before, mended), mended.analysis.regular) == ([8], True)
    assert mended.analysis.lines[7][2:] in paraphrases("话当年")


def test_an_everyday_word_gives_way_to_its_substitute(poet):
    before = draft("退休无事学栽花，早起浇水晚煮茶。最喜孙儿来看我，满庭笑语到西斜。")
    assert mend(poet, before)[0].analysis.lines[1][2:4] in paraphrases("浇水")


def test_the_other_rhyme_word_changes_if_only_it_has_a_synonym(poet):
    (mended,) = mend(poet, draft(SWALLOWS))
    assert (changed_lines(draft(SWALLOWS), mended), mended.analysis.regular) == ([2], True)
    (held,) = mend(poet, draft(SWALLOWS), Terms(locked=frozenset([9])))
    assert changed_lines(draft(SWALLOWS), held) == [4]


@pytest.mark.parametrize(
    ("text", "blamed", "rivals"),
    [
        ("孤灯人不寐，夜雨落窗前。老母书未到，今宵又失眠。", [2], [[3]]),
        ("独坐小楼中，闲听细雨声。一壶茶未冷，不觉已三更。", [0], [[0]]),
        ("秋来枫叶满山红，结伴登高细雨中。走到半山腰腿软，回头又见一孤峰。", [3], [[1]]),
        (LAKE, [3], []),
    ],
    ids=["a rescue", "line 1 unrhymed", "line 1 borrows", "no other way"],
)
def test_rivals_answer_the_findings_in_as_few_lines(text, blamed, rivals):
    aim = aims_of(draft(text), (), ())[0]
    assert (sorted(aim.faults), [sorted(rival.faults) for rival in aim.rivals]) == (blamed, rivals)


def test_a_moved_character_keeps_its_glyph():
    moved = draft("白髮三千丈，緣愁似箇長。").with_chars("三千白发丈缘愁似个长")
    assert moved.text == "三千白髮丈，緣愁似箇長。"


def test_versions_differ_and_gain_no_warning(poet):
    before = draft(LAKE)
    versions = mend(poet, before, count=4)
    assert len({version.text for version in versions}) == 4
    for version in versions:
        assert version.analysis.regular
        assert version.warnings <= before.warnings
        assert changed_lines(before, version) == [4]


def test_a_broken_joint_is_aimed_at_as_the_finding_says():
    (finding,) = draft(WEI).findings("error")
    aim = aims_of(draft(WEI), (), ())[0]
    assert (finding.line, sorted(aim.faults)) == (3, [2, 3])


def test_eight_lines_in_an_oblique_rhyme_are_aimed_at_a_level_one():
    text = "野水明于月，沙鸥闲似雪。孤村落照横，远寺钟声歇。客路几时休，乡心中夜切。"
    aim = aims_of(draft(f"{text}回头望故山，万里音书绝。", form="五律"), (), ())[0]
    assert {line.tones[-1] for line in aim.frame.lines[1::2]} == {"平"}


def test_a_locked_fault_has_the_rest_mended_around_it(poet):
    before = draft(AWAY)
    (mended,) = mend(poet, before, Terms(locked=frozenset([18, 19])))
    assert (changed_lines(before, mended), mended.analysis.rhyme) == ([2], "十三元")


def test_what_cannot_be_mended_around_its_locks_gives_nothing(poet):
    assert mend(poet, draft(AWAY), Terms(locked=frozenset([9, 19]))) == []


def test_a_sound_draft_is_its_own_version(poet):
    assert [version.text for version in mend(poet, draft(TOWER), count=3)] == [TOWER]


def test_a_template_gives_its_tones_rhyme_and_fixed_characters(poet):
    blank = Template(shi_lines(5, 4, Tone.OBLIQUE, Tone.LEVEL, False), load_book(), {1: ("一东",)})
    (mended,) = mend(poet, draft(TOWER), Terms(blank.fix(0, "红"), barred=["千里"]))
    assert (mended.analysis.regular, mended.analysis.rhyme) == (True, "一东")
    assert mended.text.startswith("红")
    assert "千里" not in mended.text


@pytest.mark.parametrize(
    "text",
    [
        "今天天气好，我们去爬山。山上风很大，吹得人发抖。",
        "如梦令\n昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知他，知他？应是绿肥红瘦。",
    ],
)
def test_a_draft_far_from_its_form_is_made_regular(poet, text):
    assert mend(poet, draft(text))[0].analysis.regular
