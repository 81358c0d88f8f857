import subprocess
import sys

import pytest

from lianzi.prosody.analyzer import analyze
from lianzi.prosody.report import Nearest

MOTHER = "妈妈每天很辛苦，洗衣做饭忙不停。等我长大有本事，一定报答养育情。"
SPRING = "国破山河在，城春草木深。感时花溅泪，恨别鸟惊心。烽火连三月，家书抵万金。"


def found(text, severity="error", **options):
    findings = analyze(text, **options).findings
    return [(f.rule, f.line, f.position) for f in findings if f.severity == severity]


def test_a_very_faulty_poem_has_its_nearest_form():
    assert len(found(MOTHER, form="七绝")) == 7
    assert analyze(MOTHER).nearest == analyze(MOTHER, form="古体").nearest == Nearest("七绝", 7)
    assert analyze(MOTHER, form="七绝").nearest is None
    assert analyze("前不见古人，后不见来者。念天地之悠悠，独怆然而涕下。").nearest is None


@pytest.mark.parametrize(
    ("text", "books"),
    [
        ("春风一夜过江东，两岸桃花照水红。独坐小楼听细雨，远山深处有钟声。", ("xinyun",)),
        ("白日依山尽，黄水入海流。欲穷千里目，更上一层楼。", ()),
        ("落日依山尽，黄菊入海流。欲穷千里目，更上万层楼。", ("xinyun", "tongyun")),
        (MOTHER, ()),
    ],
)
def test_other_books_that_would_pass_a_poem_are_named(text, books):
    report = analyze(text)
    assert report.regular_in == books
    assert (("韵书", 1, None) in found(text, "note")) == bool(books)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("独上高峰望楚天，湘江北去水连烟。千林红叶经霜染，我在亭中想从前。", ("出律", 4, 6)),
        ("夏夜蝉鸣月色明，荷塘十里晚风清。外婆摇扇讲故事，我数天边几颗星。", ("大拗", 3, 6)),
    ],
)
def test_a_polyphone_is_not_bent_against_its_word(text, error):
    assert error in found(text)
    assert not any("可指定它读" in finding.message for finding in analyze(text).findings)


def test_a_polyphone_is_not_doubted_in_its_word():
    assert "多音字" not in [
        rule for rule, *_ in found("独坐更深月满楼，秋风万里起离愁。", "warning")
    ]
    river = "我住长江头，君住长江尾。日日思君不见君，共饮长江水。"
    report = analyze(f"卜算子\n{river}此水几时休，此恨何时已。只愿君心似我心，定不负相思意。")
    assert "多音字" not in [finding.rule for finding in report.findings]
    assert report.tones[0][2] == "平"


def test_words_that_share_a_simplified_glyph_are_different_rhymes():
    poem = "山深人不知，一樹梅初{}。獨坐對寒燈，秋風吹白{}。"
    assert "重韵" not in [f.rule for f in analyze(poem.format("發", "髮"), form="五绝").findings]
    assert ("重韵", 4, 5) in found(poem.format("髮", "髮"), form="五绝")


def test_six_lines_are_whole_unless_a_longer_form_is_named():
    assert analyze(SPRING).regular
    assert ("三韵小律", 6, None) in found(SPRING, "note")
    assert ("句数", 6, None) in found(SPRING, "warning", form="五律")


def test_an_odd_last_line_may_close_on_the_rhyme():
    assert found("白日依山尽，黄河入海流。何人独倚楼。") == []
    assert found("白日依山尽，黄河入海流。何人独倚栏。") == [("句脚", 3, 5)]
    assert found("白日依山尽，黄河入海流。何人独倚楼。", form="五绝") == [("句脚", 3, 5)]


def test_a_couplet_may_rhyme_obliquely_only_if_all_of_it_does():
    assert found("孤舟蓑笠翁，独钓寒江雪。") == []
    assert found("白日依山尽，黄河入海去。") != []


def test_an_unknown_tune_is_named_and_its_rhymes_are_found():
    report = analyze("西湖春水令\n诗。绮美，瑰奇。明月夜，落花时。能助欢笑，亦伤别离。")
    assert (report.form, report.rhyme) == ("古体", "四支")
    (finding,) = (finding for finding in report.findings if finding.rule == "词牌")
    assert finding.severity == "warning"
    assert finding.message_en.startswith("西湖春水令 is an unknown tune")


@pytest.mark.parametrize(
    ("text", "loaded"),
    [
        ("江南好，风景旧曾谙。日出江花红胜火，春来江水绿如蓝。能不忆江南？", ""),
        (SPRING, "numpy"),
    ],
)
def test_only_judging_a_couplet_loads_its_libraries(text, loaded):
    code = (
        "import sys; from lianzi.cli.app import run; run(['analyze', '-']);"
        "print(*{'numpy', 'rjieba'} & {*sys.modules}, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], input=text.encode(), capture_output=True)
    assert done.stderr.decode().strip() == loaded
