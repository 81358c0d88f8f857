"""Classical Chinese read by the shipped models, its gloss, and the doubt that is owned up to."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.api.messages.catalogue import say
from lianzi.cli.app import run
from lianzi.core.errors import Cancelled
from lianzi.prosody.glyphs import fold
from lianzi.translation.classical import reading
from lianzi.translation.classical.glossary import glossary, senses, split_tokens
from lianzi.translation.classical.model import write
from lianzi.translation.engines.base import Watcher
from lianzi.translation.engines.glossed import Classical, Glossed
from lianzi.translation.headings import romanise
from lianzi.translation.local import Readiness
from lianzi.translation.scripts import simplify
from lianzi.translation.text import count_han
from lianzi.translation.types import StyledLine
from tests.translation.fakes import FakeModels, translate

VERSE = "故人何日至，\n孤舟系柳根。\n举首思长安，\n把酒对黄昏。"
HEADED = f"《江上寄洛阳故人》 白居易\n{VERSE}"
PRETRAINED = {"translation_engine": "auto"}


def test_modern_chinese_is_reached_with_no_other_engine():
    models = FakeModels()
    reply = translate(HEADED, "zh", models, PRETRAINED)
    assert (reply.source, reply.model, models.hops) == ("lzh", "classical", [])
    assert reply.draft.split("\n")[0] == HEADED.split("\n")[0]
    assert all(word in reply.draft for word in ("老朋友", "抬头", "长安", "黄昏"))
    assert say(reply.notes[-1], "pt")


def test_english_is_reached_directly_unless_a_pretrained_engine_is_ready():
    models = FakeModels(readiness=lambda *hop: Readiness("missing", "-".join(hop)))
    reply = translate(VERSE, "en", models, PRETRAINED)
    assert (reply.engine, reply.model, models.hops) == ("in-house", "classical", [])
    assert all(word in reply.draft for word in ("old friend", "boat", "Chang'an", "wine"))


def test_portuguese_is_reached_by_way_of_our_english():
    models = FakeModels()
    translate(VERSE, "pt", models)
    assert set(models.hops) == {("en", "pt", "in-house")}
    assert "boat" in models.sentences[0]


def test_a_pretrained_engine_gets_modern_words_and_spelt_names_but_no_heading():
    models = FakeModels()
    reply = translate(HEADED, "en", models, PRETRAINED)
    first, second = models.sentences
    assert "老朋友" in first and "抬头" in second and " Chang'an" in second
    assert reply.lines[0].text == "“Jiang Shang Ji Luoyang Gu Ren” Bai Juyi"


def test_a_users_term_is_honoured_in_english():
    assert "skiff" in translate(VERSE, "en", glossary={"孤舟": "skiff"}).draft


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.text("故人何日至长安春天山色不可知玉门关之乎兮龘𠀀", min_size=1, max_size=14),
    st.sampled_from(["zh", "en"]),
)
def test_every_character_is_translated_exactly_once(clause, target):
    rendering = reading.render(clause, target)
    covered = [i for start, end, _ in sorted(rendering.pieces) for i in range(start, end)]
    assert covered == list(range(len(clause)))
    assert rendering.text


@pytest.mark.parametrize("engine", [Classical("zh"), Glossed(Classical("en"))])
def test_reading_stops_when_it_is_no_longer_wanted(engine):
    reading.render.cache_clear()
    with pytest.raises(Cancelled):
        engine.translate(VERSE.split(), Watcher(iter([False, True]).__next__))
    assert reading.render.cache_info().misses == 1


def test_a_name_is_read_whole_unless_a_pause_parts_it():
    assert "Yang" in reading.translate("西出阳关无故人", "en")
    assert "Chang'an" not in reading.translate("夜长安可眠", "en")


def test_a_denial_is_kept():
    assert "不" in reading.translate("故人不饮酒", "zh")
    assert {"no", "not", "never"} & set(reading.translate("故人不饮酒", "en").split())


def test_variant_glyphs_are_read_alike():
    assert reading.translate("孤舟繫柳根", "en") == reading.translate("孤舟系柳根", "en")


def test_the_glossary_is_in_simplified_chinese():
    assert all(fold(word) == word for word in glossary())
    words = "".join(char for word in glossary() for sense in senses(word, "zh") for char in sense)
    assert count_han(words) == len(words)
    assert not {char for char in words if simplify(char, None) != char} - {"乾"}


def test_a_word_has_its_senses_in_each_target_and_a_name_only_its_own():
    assert senses("故人", "zh") == [("老", "朋", "友")]
    assert senses("心事", "en") == [("heart", "'s", "cares")]
    assert senses("长安", "en") == [("Chang'an",)]
    assert senses("龘龘", "en") == []


def test_english_articles_agree_with_the_next_sound():
    tokens = split_tokens("a egret , an boat , a hour and a useless oar can not", "en")
    assert write(tokens, "en") == "an egret, a boat, an hour and a useless oar cannot"


def test_small_words_are_supplied_but_stay_out_of_the_gloss():
    (line,) = translate("山深鸟不飞。", "en", source="lzh", gloss=True).lines
    assert {"the", "do"} <= set(line.text.lower().split())
    assert {"the", "do"}.isdisjoint(" ".join(word.meaning for word in line.gloss).split())


def test_names_are_spelt_as_names():
    authors = {"欧阳修", "曾巩", "王安石"}
    assert romanise("作者：欧阳修", authors) == "Ouyang Xiu"
    assert romanise("[宋]曾巩", authors) == "[Song] Zeng Gong"
    assert romanise("王安石", authors) == "Wang Anshi"


@pytest.mark.parametrize("target", ["zh", "en"])
def test_doubt_follows_the_models_own_evidence_alone(target):
    models = FakeModels()
    style = models.style
    models.style = lambda *given: [replace(line, doubtful=True) for line in style(*given)]
    reply = translate("秋风吹落叶，\n黼黻耀罘罳。", target, models, source="lzh")
    assert [line.doubtful for line in reply.lines] == [False, True]


def test_a_poem_of_such_lines_is_not_to_be_trusted():
    reply = translate("黼黻耀罘罳，\n觚棱郁崔巍。", "en", source="lzh")
    assert reply.notes[0].startswith("Do not trust") and say(reply.notes[0], "zh-Hans")


def test_a_gloss_has_the_lines_own_glyphs_and_their_readings():
    reply = translate("《寄故人》 白居易\n舉首思長安，\n白髮為誰長。", "en", gloss=True)
    heading, first, second = reply.lines
    assert heading.gloss == ()
    assert "".join(word.word for word in first.gloss) == "舉首思長安"
    assert " ".join(word.pinyin for word in first.gloss) == "jǔ shǒu sī cháng ān"
    assert "Chang'an" in first.gloss[-1].meaning
    assert "hair" in second.gloss[0].meaning


def test_a_gloss_comes_only_when_asked_for_and_only_of_classical_verse():
    assert not any(line.gloss for line in translate(VERSE, "zh").lines)
    reply = translate("The moon.", "pt", gloss=True)
    assert reply.lines[0].gloss == ()
    assert reply.notes == translate("The moon.", "pt").notes


def test_the_command_prints_the_gloss_apart_from_the_poem(tmp_path, capsys):
    (file := tmp_path / "poem.txt").write_text(VERSE, encoding="utf-8")
    assert run(["translate", str(file), "--to", "zh", "--gloss"]) == 0
    out, err = capsys.readouterr()
    assert "1. 故人 (gù rén) 老朋友" in err and "gù" not in out


def test_a_doubtful_draft_is_not_blamed_on_an_engine():
    models = FakeModels()
    models.style = lambda passage, *_: [StyledLine(passage.draft, doubtful=True)]
    (note,) = translate("The moon.", "pt", models, draft="O mar.").notes
    assert "check that the draft" in note and say(note, "pt")
