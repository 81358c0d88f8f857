"""What the poet is taught, and how it is put to it."""

import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from lianzi.engine.layout import FEATURE_SIZES, Brief, lay_out
from lianzi.engine.tags import Genre, Mood, Occasion, Register
from lianzi.engine.vocabulary import NOTHING, Vocabulary
from lianzi.prosody.analyzer import analyze
from training.poet.data.batches import ROW, Stream
from training.poet.data.examples import IGNORED, Augmenter
from training.poet.data.labels import Labeller, short_title
from training.poet.data.maskings import index_synonyms, paraphrase
from training.poet.data.moods import MoodClassifier
from training.poet.data.occasions import occasion_of
from training.poet.data.records import Records, save_records
from training.poet.data.written import read_written, read_written_poems


@pytest.fixture(scope="module")
def written():
    return list(read_written(Labeller(), ["poems", "couplets"]))[::40]


def vocabulary_of(records):
    return Vocabulary("".join({c: 0 for record in records for c in "".join(record.lines)}))


def test_packed_records_come_back_whole(written, tmp_path):
    save_records(tmp_path / "poems.npz", written)
    assert list(Records(tmp_path / "poems.npz")) == written
    assert {record.register for record in written} == {Register.PRESENT_DAY}


def test_model_written_poems_pass_the_checker():
    for row in random.Random(0).sample(read_written_poems(), 400):
        assert analyze(row["text"].replace("/", "\n\n"), tune=row["tune"] or None).regular, row


@pytest.mark.parametrize(
    ("title", "short", "occasion"),
    [
        ("秋興八首 其一", "秋兴", Occasion.AUTUMN),
        ("送友人二首（并序）", "送友人", Occasion.FAREWELL),
        ("寿阳" + "道" * 30, "寿阳" + "道" * 14, None),
    ],
)
def test_a_title_is_shortened_and_names_an_occasion(title, short, occasion):
    assert (short_title(title), occasion_of(short)) == (short, occasion)


def test_moods_are_learnt_from_labels(written):
    glad, sad = (replace(written[0], title="", lines=[line]) for line in ("喜笑欢歌", "悲泪哀愁"))
    labelled = [(glad, Mood.JOYFUL), (sad, Mood.SORROWFUL)] * 5
    classifier = MoodClassifier(labelled, vocabulary_of([glad, sad]))
    asked = [replace(glad, lines=[line]) for line in ("欢笑", "哀泪", "山")]
    assert classifier.moods(asked) == [Mood.JOYFUL, Mood.SORROWFUL, None]


def test_a_stream_reads_every_poem_once_in_a_pass(written, tmp_path):
    save_records(tmp_path / "poems.npz", written)
    records, seen = Records(tmp_path / "poems.npz"), []

    def augment(record, rng):
        seen.append(record)
        return Augmenter(vocabulary_of([record]), {}, {})(record, rng)

    batches = list(islice(Stream(records, records, 0, augment, 8, 0, 0), 12))
    assert sorted(map(repr, seen[: len(written)])) == sorted(map(repr, written))
    assert all(batch.targets.shape == (8, ROW) for batch in batches)
    assert all((batch.targets[batch.examples == 0] == IGNORED).all() for batch in batches)


def test_a_poem_of_today_never_goes_without_its_register(written):
    vocabulary, column = vocabulary_of(written), list(FEATURE_SIZES).index("register")
    tagged = lay_out(Brief((5,), "。", register=Register.PRESENT_DAY), vocabulary, None)
    augment, rng = Augmenter(vocabulary, {}, {}), random.Random(0)
    told = {augment(record, rng).layout.features[-1, column] for record in written}
    assert told == {tagged.features[-1, column]}


def test_a_paraphrase_changes_only_the_gaps():
    synonyms, kept = index_synonyms(["故乡 家园 桑梓", "思 念"]), np.array([True] * 3 + [False] * 2)
    hints = {paraphrase(["低头思故乡"], kept, synonyms, random.Random(i)) for i in range(30)}
    assert {hint[:3] for hint in hints} == {"低头思"}
    assert {"家园", "桑梓"} <= {hint[3:] for hint in hints}


def test_a_gap_reads_its_hint_and_kept_text_does_not():
    vocabulary, brief = (
        Vocabulary("低头思故乡家园"),
        Brief((5,), "¶", title="乡", hint="低头思家园"),
    )
    layout = lay_out(brief, vocabulary, np.array([True] * 3 + [False] * 2))
    hints = layout.inputs(vocabulary.encode("低头思故乡")[None])[0, :, -3:]
    assert (hints[:-2] == NOTHING).all()
    assert [[vocabulary.chars[i] for i in row if i] for row in hints[-2:]] == [["家", "园"], ["园"]]


def test_a_couplets_clause_faces_the_one_that_it_answers():
    text = "两鬓风霜早行客一蓑烟雨晚钓翁"
    vocabulary, brief = Vocabulary(text), Brief((4, 3, 4, 3), "，，，¶", genre=Genre.COUPLET)
    opposite = lay_out(brief, vocabulary).inputs(vocabulary.encode(text)[None])[0, -7:, 3]
    assert "".join(vocabulary.chars[i] for i in opposite) == text[:7]
