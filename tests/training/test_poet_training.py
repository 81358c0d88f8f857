"""The whole pipeline, on a tiny model and a corpus laid out as chinese-poetry is."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from lianzi.api.generation import ComposeRequest
from lianzi.engine.job import NONE, Prompts, ReadJob
from lianzi.engine.vocabulary import Vocabulary
from lianzi.generation.composer import Composer
from lianzi.poet.poet import Poet
from lianzi.prosody.books.book import load_book
from training.corpus import read_poems
from training.evaluation.likelihood import perplexity
from training.poet.blend import blend
from training.poet.data import written
from training.poet.data.batches import pack
from training.poet.data.examples import IGNORED, Augmenter
from training.poet.data.labels import Labeller
from training.poet.data.prepare import prepare
from training.poet.data.records import Records
from training.poet.export import MODEL, export
from training.poet.index import index
from training.poet.train import train
from training.poet.weights import load_weights, save_weights

ROOT = Path(__file__).parents[2]
WEIGHTS = ROOT / MODEL / "poet.safetensors"
TOWER = {
    "title": "登鸛雀樓",
    "author": "王之渙",
    "paragraphs": ["白日依山盡，黃河入海流。", "欲窮千里目，更上一層樓。"],
}
DREAM = {
    "rhythmic": "如梦令",
    "author": "李清照",
    "paragraphs": ["昨夜雨疏风骤。", "浓睡、不消残酒。"],
}


@pytest.fixture(scope="module", autouse=True)
def few_written_poems():
    read = written.read_table
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(written, "read_table", lambda name: read(name)[::20])
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("chinese-poetry"), random.Random(0)
    chars = list(load_book().entries)[:600]
    lost = TOWER | {"paragraphs": ["白日□山盡，黃河入海流。"]}
    made = [
        TOWER | {"paragraphs": ["".join(rng.choices(chars, k=5)) + "。" for _ in range(4)]}
        for _ in range(1500)
    ]
    files = {"全唐诗/poet.tang.0.json": [TOWER, lost, *made], "宋词/ci.song.0.json": [DREAM]}
    for name, rows in files.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(json.dumps(rows), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def run(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    prepare(corpus, folder, bert=False)
    train(folder, minutes=0.01, width=32, layers=2, hidden=64, batch=512)
    return folder


def test_a_blend_lies_between_its_weights(run, tmp_path):
    model, vocabulary = load_weights(run / "poet.safetensors")
    before = model.bias.detach().clone()
    model.bias.data += 4
    save_weights(tmp_path / "tuned", model, vocabulary)
    blend(run / "poet.safetensors", tmp_path / "tuned", tmp_path / "out", share=0.25)
    assert torch.allclose(load_weights(tmp_path / "out")[0].bias, before + 1, atol=0.02)


def test_a_clone_is_read_and_labelled(corpus):
    tower, *rest = read_poems(corpus, "shi")
    assert not any("□" in "".join(poem.lines) for poem in rest)
    record = Labeller()(tower)
    assert (record.lines[1], record.title) == ("黄河入海流", "登鹳雀楼")
    assert (record.tones[:10], record.rhymes) == ("仄仄平平仄平平仄仄平", [None, "十一尤"] * 2)
    (ci,) = read_poems(corpus, "ci")
    assert (ci.lines[1], ci.stops, ci.tune) == ("浓睡", "。、¶", "如梦令")


def test_no_dev_line_is_trained_on(corpus, run):
    dev = {line for poem in read_poems(corpus, "dev") for line in Labeller()(poem).lines}
    trained = {line for record in Records(run / "corpus.npz") for line in record.lines}
    assert dev
    assert dev.isdisjoint(trained)


def test_a_run_resumes_where_it_stopped(run, capsys):
    before = torch.load(run / "checkpoint.pt")
    train(run, minutes=before["progress"]["seconds"] / 60 + 1e-6, batch=512)
    after = torch.load(run / "checkpoint.pt")
    assert after["progress"]["steps"] == before["progress"]["steps"] + 2
    assert torch.allclose(after["model"]["bias"], before["model"]["bias"], atol=0.01)
    assert not torch.equal(after["model"]["read.weight"], before["model"]["read.weight"])
    assert "tuning perplexity" in capsys.readouterr().out


def test_a_student_learns_from_its_teacher(run, tmp_path):
    teacher, vocabulary = load_weights(run / "poet.safetensors")
    with torch.no_grad():
        teacher.bias[vocabulary.ids["山"]] = 50
    save_weights(tmp_path / "teacher", teacher, vocabulary)
    start = run / "poet.safetensors"
    train(tmp_path, 0.01, run, start, teacher=tmp_path / "teacher", batch=256, last_phase=0.1)
    gains = torch.load(tmp_path / "checkpoint.pt")["model"]["bias"] - load_weights(start)[0].bias
    assert gains[vocabulary.ids["山"]] > 0 > gains.median()


def test_weights_saved_by_the_first_release_still_export(corpus, tmp_path):
    """The file is a small random poet, and the figure is what that release made of it."""
    export(Path(__file__).with_name("poet-0.1.0.safetensors"), tmp_path, int8=False)
    tower = next(read_poems(corpus, "shi"))
    assert perplexity(Poet.load(tmp_path), [tower]) == pytest.approx(27.7, rel=1e-3)


def test_an_exported_run_composes(corpus, run, tmp_path):
    export(run / "poet.safetensors", tmp_path)
    index(corpus, tmp_path)
    (poem,) = Composer(Poet.load(tmp_path)).compose(ComposeRequest(seed=0)).poems
    assert poem.analysis.regular


def outputs(model, vocabulary, poet, corpus):
    """Log probabilities from torch and from ONNX."""
    record = Labeller()(next(read_poems(corpus, "shi")))
    augment = Augmenter(vocabulary, {"黄河": 10}, {"山": ["峰"]})
    examples = [augment(replace(record, title=""), random.Random(seed)) for seed in range(40)]
    examples = [e for e in examples if len(e) == len(examples[0])]
    (batch,) = pack(examples, rows=40)
    with torch.no_grad():
        packed = model.logits(model(batch.steps, batch.examples)).log_softmax(-1)
    tables = np.stack([example.table() for example in examples])
    targets = np.where(tables[..., -1] == IGNORED, NONE, tables[..., -1])
    prompts = Prompts(tables[..., :-1].astype(int), np.full(len(tables), tables.shape[1]), targets)
    (reading,) = poet.backend.run([ReadJob(prompts, len(vocabulary))], bool)
    by_id = np.take_along_axis(reading.choice_log_probs, reading.choices.argsort(axis=1), axis=1)
    return packed[batch.targets != IGNORED].numpy(), by_id


def test_onnx_agrees_with_torch(corpus, tmp_path):
    model, vocabulary = load_weights(WEIGHTS)
    export(WEIGHTS, tmp_path, int8=False)
    expected, result = outputs(model, vocabulary, Poet.load(tmp_path), corpus)
    np.testing.assert_allclose(result, expected, atol=2e-2)  # The KV cache is in fp16.


def test_training_can_resume_from_the_shipped_weights(corpus, poet):
    model, vocabulary = load_weights(WEIGHTS)
    assert vocabulary.chars == Vocabulary.load(ROOT / MODEL / "vocabulary.txt").chars
    expected, result = outputs(model, vocabulary, poet, corpus)
    assert (np.exp(expected) * (expected - result)).sum(axis=1).mean() < 0.005
