"""Composing, finishing and mending by the books' tunes and those of 散曲."""

import pytest

from lianzi.api.generation import ComposeRequest
from lianzi.api.polishing import PolishRequest
from lianzi.core.errors import InputError
from lianzi.generation.composer import Composer
from lianzi.generation.sentence.reader import read_sentence
from lianzi.polishing.cache import Cache
from lianzi.polishing.polisher import Polisher
from lianzi.prosody.analyzer import analyze


def compose(poet, **fields):
    request = ComposeRequest(prompt="秋江", seed=0, effort="quick", **fields)
    return Composer(poet).compose(request).poems[0]


def polish(poet, text, **fields):
    return Polisher(poet, Cache(None)).polish(PolishRequest(text=text, seed=0, **fields)).poems[0]


@pytest.mark.parametrize(
    ("fields", "form", "source"),
    [
        ({"tune": "梧桐影"}, "词", "钦定词谱第1体"),
        ({"tune": "南歌子", "tune_book": "qinding", "shape": 2}, "词", "钦定词谱第2体"),
        ({"tune": "天净沙"}, "散曲", "散曲常格（越调）"),
    ],
)
def test_a_poem_is_written_to_the_shape(poet, fields, form, source):
    poem = compose(poet, **fields)
    assert (poem.analysis.form, poem.analysis.source, poem.analysis.regular) == (form, source, True)
    assert analyze(poem.text, **fields).regular


@pytest.mark.parametrize("rhyme", [None, "十四寒"])
def test_a_rhyme_across_tones_is_written_and_mended_by_pingshui(poet, rhyme):
    poem = compose(poet, tune="西江月", rhyme_book="pingshui", rhyme=rhyme)
    analysis = poem.analysis
    assert (analysis.regular, analysis.rhyme_book) == (True, "pingshui")
    assert {analysis.details[line].rhyme for line in (1, 2, 5, 6)} == {rhyme or analysis.rhyme}
    blanked = poem.text[:-2] + "□。"
    assert polish(poet, blanked, tune="西江月", rhyme_book="pingshui").analysis.regular


def test_a_song_can_be_asked_for_by_pingshui(poet):
    assert compose(poet, tune="天净沙", rhyme_book="pingshui").analysis.regular


def test_prescribed_words_are_written(poet):
    last = compose(poet, tune="一半儿").lines[-1]
    assert last[:3] == last[5:8] == "一半儿"


def test_a_shape_needs_its_tune(poet):
    with pytest.raises(InputError, match="name the tune"):
        compose(poet, shape=2)


@pytest.mark.parametrize(
    ("text", "fields", "size"),
    [
        ("忆江南\n江南好，风景旧曾谙。", {}, 27),
        ("昨夜雨疏风骤，浓睡不消残酒。试问", {"tune": "如梦令"}, 33),
        ("浣溪沙·春\n一曲新词酒一杯，去年天气旧亭台。夕阳西下几时回？", {}, 42),
        ("天净沙·秋\n枯藤老树昏鸦，看那小桥流水人家，", {}, 30),
    ],
)
def test_a_half_written_poem_is_finished_without_blanks(poet, text, fields, size):
    poem = polish(poet, text, **fields)
    assert poem.text.startswith(text)
    assert "□" not in poem.text
    assert (sum(map(len, poem.lines)), analyze(poem.text, **fields).regular) == (size, True)


def test_a_song_is_mended_and_keeps_its_padding(poet):
    text = "枯藤老树昏鸦，看那小桥流水人烟，古道西风瘦马。夕阳西下，断肠人在天涯。"
    poem = polish(poet, text, tune="天净沙")
    assert (poem.analysis.form, poem.analysis.regular) == ("散曲", True)
    assert poem.analysis.details[1].padding
    assert (len(poem.text), poem.text[:7], poem.text[16:]) == (len(text), text[:7], text[16:])


@pytest.mark.parametrize(
    ("prompt", "tune", "book"),
    [
        ("写一首散曲，秋天", "天净沙", None),
        ("写一首散曲满庭芳，渔父", "满庭芳", "qu"),
        ("读元曲有感", None, None),
    ],
)
def test_a_prompt_can_ask_for_a_song(prompt, tune, book):
    request, _ = read_sentence(ComposeRequest(prompt=prompt))
    assert (request.tune, request.tune_book) == (tune, book)
