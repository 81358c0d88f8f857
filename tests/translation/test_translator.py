"""The two stages together, around engines that work and engines that misbehave."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lianzi.api.translation import TranslateRequest
from lianzi.core.errors import Cancelled, InputError, Unavailable
from lianzi.core.settings import Settings
from lianzi.prosody.script import script_of
from lianzi.translation.local import Readiness
from lianzi.translation.repair import tidy
from lianzi.translation.translator import Translator
from lianzi.translation.types import StyledLine
from tests.translation.fakes import FakeModels, gloss, shape, translate

WIND = (
    "Who has seen the wind?\nNeither I nor you:\nBut when the leaves hang trembling,\n"
    "The wind is passing through.\n\n***\n\nThe trees bow down\nTheir heads."
)
NIGHT = "床前明月光，\n疑是地上霜。\n举头望明月，\n低头思故乡。"
DRAFT = [
    ["Quem viu o vento?", "Nem eu nem tu:", "Mas quando as folhas tremem,", "O vento passa."],
    ["As árvores baixam", "A cabeça."],
]


def saying(replies):
    return FakeModels(lambda sentence, target: replies.get(sentence, gloss(sentence, target)))


def test_sentences_are_translated_and_then_set_in_the_lines():
    models = FakeModels()
    reply = translate(WIND, "zh", models)
    assert models.sentences == [
        "Who has seen the wind?",
        "Neither I nor you: but when the leaves hang trembling, the wind is passing through.",
        "The trees bow down their heads.",
    ]
    assert (shape(reply.text), shape(reply.draft)) == ([4, 1, 2], [2, 1, 1])
    assert [line.source for line in reply.lines] == list(filter(None, WIND.split("\n")))
    assert [line.text for line in reply.lines] == list(filter(None, reply.text.split("\n")))
    assert "".join(line.draft for line in reply.lines) == reply.draft.replace("\n", "")
    assert (reply.source, reply.engine, reply.lines[4].text) == ("en", "in-house", "***")


def test_each_line_is_shown_with_its_part_of_a_draft_that_styling_changed():
    models = FakeModels()
    models.style = lambda *_: [
        StyledLine("Já as árvores", False),
        StyledLine("“curvam” a fronte.", True),
    ]
    reply = translate(
        "The trees\nbow their heads.", "pt", models, draft="As árvores “curvam” a cabeça."
    )
    assert [(line.draft, line.doubtful) for line in reply.lines] == [
        ("As árvores", False),
        ("“curvam” a cabeça.", True),
    ]


def test_a_refrain_stays_a_refrain():
    replies = iter(["Tenho promessas.", "E milhas a andar.", "Cai a neve.", "Outra coisa."])
    text = (
        "I have promises,\nAnd miles to go,\nAnd miles to go.\n\nThe snow falls,\nAnd miles to go!"
    )
    assert translate(text, "pt", FakeModels(lambda *_: next(replies))).text == (
        "Tenho promessas,\nE milhas a andar,\nE milhas a andar.\n\nCai a neve,\nE milhas a andar!"
    )


@pytest.mark.parametrize(
    ("sentence", "reply", "language", "tidied"),
    [
        ("Rain.", "Chuva chuva, chuva.", "pt", "Chuva."),
        ("Rain.", "Chuva. Chuva.", "pt", "Chuva."),
        ("Snow.", "雪雪雪。", "zh", "雪。"),
        ("Hello.", "你好 你好", "zh", "你好"),
        ("Stars.", "星星。", "zh", "星星。"),
        ("We go slowly.", "我们一步一步地走。", "zh", "我们一步一步地走。"),
        ("I see the sea.", "我看见海, 看见海, 看见海, 看见", "zh", "我看见海"),
        (
            "Vejo o mar.",
            "I see the sea and the sea and the sea and sky.",
            "en",
            "I see the sea and sky.",
        ),
        ("Break, break, break.", "Quebra, quebra, quebra.", "pt", "Quebra, quebra, quebra."),
        ("Now, and now, and now.", "现在,现在,现在,现在,现在.", "zh", "现在，现在，现在。"),
        ("A million.", "1,000,000,000.", "pt", "1,000,000,000."),
        ("The moon.", ">>pt<< [2] A <unk> lua ⁇ .</s><pad>", "pt", "A lua."),
        ("The moon.", "{\\fn黑体\\fs22}♪ 月亮 ♪", "zh", "月亮"),
        ("The <b>moon</b> [2]", "A <b>lua</b> [2]", "pt", "A <b>lua</b> [2]"),
        ("He said: go!", '他說: "去吧!"', "zh", "他说：“去吧！”"),
    ],
)
def test_loops_and_markers_are_taken_out(sentence, reply, language, tidied):
    assert tidy(reply, sentence, language) == tidied


def test_the_marks_around_a_sentence_never_reach_the_engine_and_survive():
    models = saying({"Come in.": "进来.", "Who is there?": '"谁在那里"', "It is the wind.": "是风"})
    reply = translate('"Come in."\n(Who is there?)\n--\'Tis the wind...', "zh", models)
    assert reply.text == "“进来。”\n（谁在那里？）\n——是风……"
    models = saying({"进来吧。": "come in"})
    assert translate("「进来吧——」", "en", models).text == "“Come in—”"


def test_marks_that_an_engine_drops_from_inside_come_back():
    models = FakeModels(lambda sentence, target: re.sub(r'["()—]', " ", gloss(sentence, target)))
    reply = translate('"Come," she said (softly) to me — and went.', "zh", models)
    assert re.sub(r"\w+", "x", reply.text) == "“x，”x（x）x——x。"


def test_a_dropped_clause_or_number_is_asked_for_again():
    models = FakeModels(lambda sentence, target: gloss(sentence.split(",")[0], target))
    reply = translate("It rains,\nthe wind blows over the hills,\nand it is 1923.", "pt", models)
    assert (len(reply.text.split()), reply.text[-5:]) == (12, "1923.")
    assert not any(line.doubtful for line in reply.lines)


def test_what_an_engine_will_not_translate_is_kept_and_said():
    models = FakeModels(lambda sentence, target: "<unk>" * ("wind" in sentence) or "A lua sobe.")
    text = "The moon rises.\nThe wind\nwakes the sleeping birds."
    reply = translate(text, "pt", models)
    assert reply.text.split() == ["A", "lua", "sobe.", *text.split()[3:]]
    assert [line.doubtful for line in reply.lines] == [False, True, True]
    assert "line 2, 3" in reply.notes[-1] and reply.notes[0].startswith("Do not trust")


def test_chinese_and_portuguese_meet_by_way_of_english():
    models = FakeModels()
    assert shape(translate(NIGHT, "pt", models, source="zh").text) == [4]
    assert models.hops == [("zh", "en", "in-house"), ("en", "pt", "in-house")]
    assert all(sentence.isascii() for sentence in models.sentences[2:])


def test_both_scripts_are_read_and_written():
    models = saying({"The hair is dry.": "头发干净,为什么在里面?"})
    assert (
        translate("The hair is dry.", "zh", models, script="hant").text
        == "頭髮乾淨，為什麼在裡面。"
    )
    traditional = translate("我看著乾淨的頭髮", "en", models)
    assert models.sentences[-1] == models.passages[-1].lines[0] + "。" == "我看着干净的头发。"
    assert traditional.lines[0].source == "我看著乾淨的頭髮"
    assert script_of(translate("舉頭望明月，低頭思故鄉。", "zh").text) == "hant"


def test_a_draft_keeps_its_own_script_and_glyphs():
    draft = "風在樹林裏，爲我唱着。"
    assert (
        translate("The wind sings\nin the woods.", "zh", draft=draft).text.replace("\n", "")
        == draft
    )
    assert (
        translate("The wind sings.", "zh", draft=draft, script="hans").text
        == "风在树林里，为我唱着。"
    )


@pytest.mark.parametrize(
    ("row", "stanza", "passages"),
    [
        ("\n", "\n\n", [1] * 6),
        ("\r\n", "\r\n\r\n***\r\n\r\n", [1] * 6),
        ("\n", "\n", [1] * 6),
        (" ", "\n\n", [4, 2]),
        (" ", "\n", [4, 2]),
        (" ", " ", [6]),
        (" ", " *** ", [6]),
    ],
)
def test_a_draft_may_be_in_lines_in_stanzas_or_prose(row, stanza, passages):
    models = FakeModels()
    reply = translate(WIND, "pt", models, draft=stanza.join(map(row.join, DRAFT)))
    assert (reply.engine, models.sentences, shape(reply.text)) == ("user", [], [4, 1, 2])
    assert [len(passage.lines) for passage in models.passages] == passages
    words = " ".join(line for rows in DRAFT for line in rows).lower().split()
    assert reply.text.replace("***", "").lower().split() == words


@pytest.mark.parametrize(
    ("text", "target", "fields", "cause"),
    [
        (WIND, "en", {}, "in English already"),
        (NIGHT, "lzh", {}, "in classical Chinese already"),
        (NIGHT, "zh", {"source": "zh"}, "set source to lzh"),
        (WIND, "zh", {"form": "五绝"}, "only the target lzh"),
        (WIND, "pt", {"draft": "O vento."}, "too few words to fill lines 1 to 7"),
        (WIND, "zh", {"draft": WIND}, "not in the target language"),
        (WIND, "pt", {"draft": "mar " * 5000}, "limit for this poem"),
    ],
    ids=range(7),
)
def test_a_wrong_request_is_told_why(text, target, fields, cause):
    with pytest.raises(InputError, match=cause):
        translate(text, target, **fields)


def test_an_adaptation_is_commissioned_from_the_draft_and_the_source():
    reply = translate("Autumn rain,\nand I miss my home.", "lzh", seed=3, form="五律")
    assert (reply.text, reply.adaptation) == ("", True)
    assert (reply.brief.line_length, reply.brief.line_count, reply.brief.seed) == (5, 8, 3)
    assert reply.brief.prompt.startswith(reply.draft) and "Autumn rain" in reply.brief.prompt
    long = translate("我們在這裡等了很久很久。\n" * 20 + "大雪落在梅花上。", "lzh")
    assert (long.engine, long.brief.line_count, long.brief.script) == ("none", 8, "hant")
    assert len(long.brief.prompt) <= 200 and "雪" in long.brief.prompt


def test_progress_is_reported_and_a_cancelled_request_stops():
    request = TranslateRequest(text="\n".join(f"Bird {n} sings." for n in range(20)), target="zh")
    models, seen = FakeModels(), []
    Translator(Settings(), models).translate(request, progress=lambda *step: seen.append(step))
    assert seen == sorted(seen) and {task for task, _ in seen} == {"drafting", "styling"}
    models.sentences.clear()
    with pytest.raises(Cancelled):
        Translator(Settings(), models).translate(request, lambda: bool(models.sentences))
    assert len(models.sentences) < 20


def test_the_pretrained_engine_is_the_default_and_the_in_house_one_the_last_resort():
    auto = {"translation_engine": "auto"}
    reply = translate(NIGHT, "pt", settings=auto)
    assert (reply.engine, reply.model, reply.notes) == ("pretrained", "zh-en + en-pt", ())
    models = FakeModels(readiness=lambda *_: Readiness("missing", "opus", cause="no hub"))
    reply = translate(NIGHT, "en", models, auto)
    assert reply.engine == "in-house" and "lianzi models pull" in reply.notes[-1]
    with pytest.raises(Unavailable, match="opus cannot be used: no hub"):
        translate(NIGHT, "en", models, {"translation_engine": "pretrained"})


def test_a_download_is_waited_for_but_not_past_a_deadline():
    models = FakeModels(readiness=lambda *_: Readiness("coming", "opus", 0.4))
    settings = Settings(translation_engine="auto", deadline_seconds=0.1)
    request = TranslateRequest(text=NIGHT, target="en")
    hasty = Translator(settings, models, timed=True).translate(request)
    assert hasty.engine == "in-house" and "40%" in hasty.notes[-1]
    states = iter([Readiness("coming", "opus")] * 3 + [Readiness("ready", "opus")])
    models = FakeModels(readiness=lambda *_: next(states))
    assert Translator(settings, models).translate(request).engine == "pretrained"


WORDS = {
    "en": ["the", "Moon", "rises", "I", "sea", "1923", "IV", "月"],
    "zh": ["月亮", "的", "風", "海上", "着", "1923", "ok"],
}
MARKS = ["\n", "\n", "\n\n", ",", ".", "？", "“", "”", "(", ")", "—", "'", "\n***\n", "_"]
MISDEEDS = [
    gloss,
    lambda sentence, target: "",
    lambda sentence, target: "<unk> [3] ...",
    lambda sentence, target: gloss("sea", target),
    lambda sentence, target: f"{gloss(sentence, target)}\n\n" * 5,
    lambda sentence, target: f"[1] {gloss(sentence, target)}</s>",
]


@given(
    st.data(),
    st.sampled_from([("en", "zh"), ("en", "pt"), ("zh", "en"), ("zh", "pt"), ("lzh", "zh")]),
)
def test_any_poem_keeps_its_shape_and_its_draft_can_be_sent_back(data, direction):
    source, target = direction
    words = WORDS[source[-2:]]
    pieces = data.draw(st.lists(st.sampled_from(words * 2 + MARKS), max_size=30))
    text = " ".join([words[0], "\n", words[1], *pieces])
    fields = {"source": source, "script": data.draw(st.sampled_from([None, "hans", "hant"]))}
    misdeed = data.draw(st.sampled_from(MISDEEDS))
    reply = translate(text, target, FakeModels(misdeed), **fields)
    stanzas = re.split(r"\n\s*\n", text.strip())
    assert shape(reply.text) == [len(stanza.split("\n")) for stanza in stanzas]
    assert all(line.text.strip() for line in reply.lines)
    assert not re.search(r"<|\[", reply.text + reply.draft)
    if not any(line.doubtful for line in reply.lines):
        again = translate(text, target, draft=reply.draft, **fields)
        assert again == replace(reply, engine="user", model=None, notes=())
