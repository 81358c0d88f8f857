"""The printed books beside the counts from the corpus."""

import random

import pytest

from lianzi.core.errors import InputError
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.books.book import load_book
from lianzi.prosody.ci.patterns import load_patterns
from lianzi.prosody.templates.forms import ci_template
from lianzi.prosody.tunes import find_tune, list_tunes, patterns_named, shape_to_write

YI_JIANG_NAN = "江南好，风景旧曾谙。日出江花红胜火，春来江水绿如蓝。能不忆江南？"
RU_MENG_LING = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"
HUA_FEI_HUA = "花非花，雾非雾。夜半来，天明去。来如春梦不多时，去似朝云无觅处。"
LEVEL_RHYMES, OBLIQUE_RHYMES = "东风空红中通同宫翁钟峰松", "送梦动洞重弄凤冻痛众颂用"


def faults(analysis, severity="error"):
    return [(f.rule, f.line, f.position) for f in analysis.findings if f.severity == severity]


def test_a_tune_that_only_the_book_has_is_checked_and_recognised():
    for analysis in (analyze(HUA_FEI_HUA, tune="花非花"), analyze(HUA_FEI_HUA)):
        assert (analysis.tune, analysis.regular) == ("花非花", True)
        assert analysis.source == "钦定词谱第1体"
    assert faults(analyze(HUA_FEI_HUA.replace("觅处", "觅影"), tune="花非花")) == [("出韵", 6, 7)]


def test_a_finding_cites_the_book_and_counts_the_poets():
    findings = analyze(YI_JIANG_NAN.replace("江花", "江水"), tune="忆江南").findings
    (finding,) = (finding for finding in findings if finding.rule == "平仄")
    assert (finding.severity, finding.line, finding.position) == ("error", 3, 4)
    assert "钦定词谱第1体" in finding.message
    assert "前人约99%" in finding.message


def test_what_the_poets_attest_is_an_error_only_by_the_chosen_book():
    # 龙榆生 asks for 平 at the fifth character of line 2, and 钦定词谱 leaves it free.
    text = RU_MENG_LING.replace("残酒", "宿酒")
    assert analyze(text, tune="如梦令").regular
    assert analyze(text, tune="如梦令", tune_book="qinding").regular
    held = analyze(text, tune_book="long")
    assert faults(held) == [("平仄", 2, 5)]
    assert (held.tune_book, held.shape, held.source) == ("long", 1, "龙榆生词谱定格")


def test_a_chosen_shape_is_the_one_checked():
    doubled = analyze(YI_JIANG_NAN, tune="忆江南", tune_book="qinding", shape=2)
    assert doubled.source == "钦定词谱第2体"
    assert ("字数", 5, None) in faults(doubled)


def test_a_recognised_tune_that_the_book_lacks_is_checked_without_it():
    analysis = analyze(HUA_FEI_HUA, tune_book="long")
    assert (analysis.regular, analysis.tune_book) == (True, None)
    assert "未收" in analysis.findings[0].message


def test_the_shape_in_an_analysis_can_be_asked_for_again():
    first = analyze(RU_MENG_LING)
    assert analyze(RU_MENG_LING, tune=first.tune, shape=first.shape) == first


def test_a_tune_that_the_book_names_otherwise_comes_with_the_book_s_name():
    assert find_tune("浪淘沙", "qinding").shapes[0].source == "钦定词谱《浪淘沙令》第1体"
    assert find_tune("撷芳词").name == "钗头凤"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"tune": "忆江南", "tune_book": "qinding", "shape": 9}, "choose from 1 to 3"),
        ({"tune": "花非花", "tune_book": "long"}, "does not have 花非花"),
        ({"tune": "忆江南", "tune_book": "baixiang"}, "no tune book"),
        ({"form": "词", "tune_book": "qu"}, "drop one"),
    ],
)
def test_a_book_or_shape_that_is_not_there_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        analyze(YI_JIANG_NAN, **options)


def test_the_table_has_every_printed_shape():
    books = [p.book for patterns in load_patterns().values() for p in patterns]
    assert (books.count("qinding"), books.count("long")) == (2294, 230)


def test_a_text_written_to_any_printed_shape_passes_by_it():
    rng, book = random.Random(0), load_book("cilin")
    names = [tune.name for tune in list_tunes().tunes if "词" in tune.kinds]
    for name in rng.sample(names, 60):
        printed = [p for p in patterns_named(name) if p.tune == name and p.book == "qinding"]
        for number, pattern in list(enumerate(printed, 1))[-1:]:
            text = "".join(
                "".join("天" if tone == "平" else "月" for tone in line.tones[:-1])
                + rng.choice(LEVEL_RHYMES if line.tones[-1] == "平" else OBLIQUE_RHYMES)
                + line.stop.replace("¶", "。")
                for line in ci_template(shape_to_write(pattern), book).lines
            )
            analysis = analyze(text, tune=name, tune_book="qinding", shape=number)
            assert not faults(analysis), (name, number)


def test_a_tone_that_the_books_leave_free_is_a_note_unless_nearly_all_poets_keep_it():
    red = analyze(
        "怒发冲冠，凭栏处、潇潇雨歇。抬望眼，仰天长啸，壮怀激烈。三十功名尘与土，八千里路云和月。"
        "莫等闲，白了少年头，空悲切！靖康耻，犹未雪。臣子恨，何时灭！驾长车，踏破贺兰山缺。"
        "壮志饥餐胡虏肉，笑谈渴饮匈奴血。待从头、收拾旧山河，朝天阙。"
    )
    assert faults(red) == faults(red, "warning") == []
    assert ("平仄", 10, 2) in faults(red, "note")
    river = analyze(
        "我住长江头，君住长江尾。日日思君不见君，共饮长江水。"
        "此水几时休，此恨何时已。只愿君心似我心，定不负相思意。",
        tune="卜算子",
    )
    assert (faults(river), faults(river, "warning")) == ([], [("平仄", 1, 3)])


def test_two_tones_may_trade_places_as_in_a_shi():
    swapped = YI_JIANG_NAN.replace("红胜火", "艳如火")
    assert analyze(swapped, tune="忆江南").regular
    assert ("平仄", 3, 6) in faults(analyze(swapped, tune="忆江南"), "warning")
    assert ("平仄", 3, 6) in faults(analyze(swapped, tune="忆江南", tune_book="long"))
    assert faults(analyze(YI_JIANG_NAN.replace("胜火", "如火"), tune="忆江南")) == [("平仄", 3, 6)]


@pytest.mark.parametrize(
    ("tune", "stanzas"),
    [("抛球乐", [40]), ("塞垣春", [49, 96]), ("木兰花慢", [50, 101]), ("兰陵王", [48, 90, 130])],
)
def test_the_book_s_stanzas_win_unless_an_editor_gave_three(tune, stanzas):
    standard = load_patterns()[tune][0]
    assert (standard.book, standard.stanzas) == (None, stanzas)
