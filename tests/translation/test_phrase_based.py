"""The in-house engine, on the models that ship."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.engine import jit
from lianzi.translation.models import OwnModels, shipped_folder
from lianzi.translation.phrase_based import beam
from lianzi.translation.phrase_based.engine import PhraseBasedEngine
from lianzi.translation.phrase_based.phrases import Phrasebook, PhraseTable
from lianzi.translation.phrase_based.reader import Reader
from lianzi.translation.phrase_based.search import PhraseSearch
from training.translation.denial import may_deny

DIRECTIONS = [("en", "zh"), ("zh", "en"), ("en", "pt"), ("pt", "en")]
ODDMENTS = ["the", "a", "of", "moon", "-se", "não", "'s", *"的了月o'\",。(—7İ𠀀ß_\n"]


@pytest.fixture(scope="module")
def own():
    return OwnModels.load()


def translate(own, text, source, target):
    return own.translate([text], source, target)[0]


@pytest.mark.parametrize(
    ("text", "source", "target", "wanted"),
    [
        ("The snow falls on the mountain.", "en", "zh", "雪.*山|山.*雪"),
        ("The colour of the river", "en", "zh", "河.*色"),
        ("我爱秋天的月亮。", "zh", "en", r"^I love .*moon.*\.$"),
        ("床前明月光", "zh", "en", "moon"),
        ("The white house is cold.", "en", "pt", r"^A casa branca .* fri"),
        ("No peito a dor.", "pt", "en", "^In "),
        ("那颗星在我们的心里。", "zh", "en", r"^[\w ]*star[a-z ]*\.$"),
        ("O pássaro azul canta.", "pt", "en", r"^The blue bird sing"),
    ],
)
def test_carries_the_words_over_in_the_target_order(own, text, source, target, wanted):
    assert re.search(wanted, translate(own, text, source, target))


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("You talked of nothing.", "en", "zh"),
        ("Never!", "en", "zh"),
        ("I can't forget the sea.", "en", "pt"),
        ("A song without words", "en", "zh"),
        ("我没有回家。", "zh", "en"),
        ("Nunca vi o mar.", "pt", "en"),
    ],
)
def test_keeps_a_denial(own, text, source, target):
    clauses = own.lexicon(target).clauses(translate(own, text, source, target))
    assert any(may_deny(key) for clause in clauses for key in clause.keys)


@pytest.mark.parametrize(
    ("source", "target", "text", "wanted"),
    [
        (
            "en",
            "pt",
            "In 1999, Okonkwo's dog said: “water (cold) — now!”",
            "1999.*,.*Okonkwo.*: “.* \\(.*\\) — .*!”$",
        ),
        (
            "en",
            "zh",
            'Okonkwo said: "water (cold) — 3.5 cups!"',
            "^Okonkwo.*：“.*（.*）——.*3\\.5.*！”$",
        ),
        ("zh", "en", "他说：「水（冷）——25杯！」", "^He sa.*: “.* \\(.*\\) — .*25.*!”$"),
    ],
)
def test_names_numbers_and_marks_survive(own, source, target, text, wanted):
    assert re.search(wanted, translate(own, text, source, target))


@pytest.mark.parametrize(
    ("old", "modern"),
    [
        ("thou hast thy song", "you have your song"),
        ("’tis o’er the hill", "it is over the hill"),
        ("the wither'd rose", "the withered rose"),
    ],
)
def test_old_english_reads_as_modern(own, old, modern):
    assert translate(own, old, "en", "pt") == translate(own, modern, "en", "pt")


def test_a_clause_too_long_to_search_at_once_is_translated_whole(own):
    numbers = [str(number) for number in range(100, 150)]
    text = " ".join(f"{number} stars" for number in numbers)
    assert sorted(re.findall(r"\d+", translate(own, text, "en", "pt"))) == numbers


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(ODDMENTS)).map(" ".join) | st.text(max_size=12),
    st.sampled_from(DIRECTIONS),
)
def test_any_text_keeps_some_words_and_shows_no_marker(own, text, direction):
    written = translate(own, text, *direction)
    assert bool(re.search(r"[^\W_]", written)) == bool(re.search(r"[^\W_]", text))
    assert "<unknown>" not in written
    assert "<nothing>" not in written


def test_the_search_covers_each_word_once_and_ranks_by_its_features(own):
    folder, english, chinese = shipped_folder(), own.lexicon("en"), own.lexicon("zh")
    (clause,) = english.clauses("the light of the stars falls upon the sleeping earth")
    book = Phrasebook(PhraseTable.load(folder, "en", "zh"), english, chinese)
    options = book.options(clause.keys, [False] * len(clause.keys))
    weights = PhraseBasedEngine(folder, english, chinese, own.ngrams("zh")).weights
    reading = Reader(folder, english, chinese).read(clause, options)
    found = PhraseSearch(options, reading, own.ngrams("zh"), weights).run(chinese.ids(".."), 3)

    assert np.all(np.diff(found.features @ weights) < 1e-3)
    for path in found.paths:
        places = options.places[path[path >= 0]]
        assert sorted(places[places >= 0]) == list(range(len(clause.keys)))
    for path, fluency in zip(found.paths, found.features[:, -4], strict=True):
        words = options.words[path[path >= 0]]
        ids = np.array([3, 3, *words[words > 0], 3])
        assert fluency == pytest.approx(own.ngrams("zh").score(ids[:-2], ids[1:-1], ids[2:]).sum())


def test_the_search_gives_the_same_interpreted_and_compiled(own, monkeypatch):
    def candidates():
        text = "the wind sings in the dark pines"
        found = engine.candidates(text, *engine.source.clauses(text))
        return [(words, features.tolist()) for words, features in found]

    engine = own._engine("en", "pt")
    candidates()
    jit.compile_kernels()
    compiled = candidates()
    for kernel in (beam.score_alone, beam.search):
        assert kernel.compiled.signatures
        monkeypatch.setattr(kernel, "compiled", kernel.interpreted)
    assert candidates() == compiled


def test_chinese_is_cut_into_words_and_unknown_characters_stay_in_place(own):
    text = "秋天的月亮𠀀𠀁很美丽"
    (clause,) = own.lexicon("zh").clauses(text)
    assert [text[word.start : word.end] for word in clause.words] == clause.keys
    assert clause.keys == ["秋天", "的", "月亮", "𠀀𠀁", "很", "美丽"]
