"""The steps that train the in-house engine, on a few made-up examples."""

import re

import numpy as np
import pytest
import torch

from lianzi.translation.phrase_based.lexicon import DIMENSIONS, RESERVED, Lexicon, unit
from lianzi.translation.phrase_based.phrases import STORED
from lianzi.translation.phrase_based.reader import Reader
from training.translation import reader, written
from training.translation.alignment import drop_stray_links
from training.translation.data import Pair
from training.translation.doubt import fit
from training.translation.extraction import Aligned
from training.translation.network import Network, Sizes
from training.translation.phrases import score_phrases
from training.translation.tally import side_by_side, tally_corpus, tally_glosses


def lexicon(language, words):
    spellings = [*RESERVED, *words.split()]
    vectors = unit(np.random.default_rng(0).normal(size=(len(spellings), DIMENSIONS)))
    commonness = np.full(len(spellings), -8, np.float32)
    return Lexicon(language, spellings, commonness, vectors.astype(np.float32))


ENGLISH, CHINESE = lexicon("en", "the of light moon host"), lexicon("zh", "的 光 月亮 主机 一群")


def aligned(english, chinese, links):
    ids = ENGLISH.ids(english.split()).tolist(), CHINESE.ids(chinese.split()).tolist()
    return Aligned(*ids, links, 1)


def test_the_written_verse_is_keyed_by_hash_and_its_sides_have_the_same_lines():
    rows = written.read_table("verse.tsv")
    assert len({row["key"] for row in rows}) == len(rows) > 3000
    for row in rows:
        assert re.fullmatch("[0-9a-f]{12}", row["key"])
        assert len({row[side].count(" / ") for side in ("zh", "pt", "en") if row[side]}) == 1
        assert not re.search("[一-鿿]", row["pt"] + row["en"])


def test_a_particle_loses_its_stray_link_and_goes_with_the_word_before_it():
    links = {(1, 2), (3, 1), (4, 0), (5, 3)}
    row = aligned("the light of the moon .", "月亮 的 光 .", links)
    drop_stray_links([row], ENGLISH, CHINESE)
    assert row.links == {(1, 2), (4, 0), (5, 3)}
    (example,) = reader.examples(row, "zh")
    assert example.written == list(zip((4, 4, 1), row.target, strict=False))
    assert np.argsort(example.places).tolist() == [2, 3, 4, 0, 1]


def test_tables_are_added_up_row_by_row():
    one, other = np.array([[300, 0], [5, 256]]), np.array([[5, 256], [5, 0]])
    rows, counts = side_by_side([(one, np.array([1, 2])), (other, np.array([3, 4]))])
    assert rows.tolist() == [[5, 0], [5, 256], [300, 0]]
    assert counts.tolist() == [[0, 2, 1], [4, 3, 0]]


def test_a_few_uses_in_verse_outweigh_many_in_prose():
    prose, verse = (aligned("host .", f"{x} .", {(0, 0), (1, 1)}) for x in ("主机", "一群"))
    senses = tally_glosses([Pair("host", "一群", "senses")], ENGLISH, CHINESE)
    dictionary = tally_glosses([], ENGLISH, CHINESE)
    tallies = [tally_corpus([prose] * 100), dictionary, tally_corpus([verse] * 3), senses]
    table = score_phrases(tallies, ENGLISH, CHINESE)
    rows = table.find([ENGLISH.index["host"]])
    shares = {
        CHINESE.spellings[table.targets[row, 0]]: np.exp(table.features[row, :2].sum())
        for row in rows
    }
    assert STORED[:2] == ("forward", "in_verse")
    assert shares["一群"] > 2 * shares["主机"]


def test_the_saved_joint_model_scores_as_its_network_does(tmp_path):
    torch.manual_seed(0)
    network = Network(Sizes(words=10, endings=4, classes=200, width=12)).eval()
    states, classes = torch.randn(1, 16), torch.tensor([3, 7, 150])
    network.classes.bias.data -= 3
    wanted = network.next_word(states, classes[None, :2])[0, 150].item()
    network.joint_model().save(tmp_path, "en", "zh")
    loaded = type(network.joint_model()).load(tmp_path, "en", "zh")
    assert loaded.score(states.numpy(), classes.numpy())[0, 0] == pytest.approx(wanted, abs=0.1)


def test_a_reader_learns_a_word_order_and_is_exported_with_it(tmp_path):
    row = aligned("light of moon .", "月亮 的 光 .", {(0, 2), (2, 0)})
    rows = [(example, 1) for example in reader.examples(row, "zh")]
    torch.manual_seed(0)
    network = Network(Sizes(width=12))
    reader._fit(network, (ENGLISH, CHINESE), rows, (15, 0.03), tmp_path / "checkpoint.pt")
    reader.export_reader(network, tmp_path / "reader.en-zh.onnx")
    network.joint_model().save(tmp_path, "en", "zh")
    outputs = Reader(tmp_path, ENGLISH, CHINESE).outputs(*ENGLISH.clauses("light of moon"))
    assert outputs.swaps[0, 2] > 0
    assert outputs.follows[0].argmax() == 3
    assert outputs.chances[0].argmax() == CHINESE.index["光"]


def test_doubt_is_fitted_to_leave_room_for_the_rules():
    rng = np.random.default_rng(0)
    wrong, ruled = rng.random(2000) < 0.5, rng.random(2000) < 0.05
    evidence = rng.normal(size=(2000, 2)) + np.outer(wrong, [2, 0])
    *slopes, bias = fit(evidence, wrong, ruled)
    marked = (evidence @ slopes + bias > 0) | ruled
    assert 0.11 < marked[~wrong].mean() < 0.15
    assert marked[wrong].mean() > 0.7
