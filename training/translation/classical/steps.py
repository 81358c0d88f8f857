"""From the written translations to the shipped files, for each target in turn."""

import json
import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lianzi.translation.classical import model
from lianzi.translation.classical.glossary import Target
from lianzi.translation.phrase_based.lexicon import RESERVED
from training.translation import reader
from training.translation.classical import dictionary, links, phrases, tuning, written
from training.translation.classical.links import Corpus, Dictionary
from training.translation.classical.tokens import in_tokens
from training.translation.ngrams import estimate_ngrams

_MOST_NGRAMS = {"zh": (62_000, 50_000), "en": (14_000, 24_000)}
"""Triples and pairs."""
_READER = reader.Sizes(2000, model.PLACES, model.PLACES, model.CLASSES, width=36)
_EPOCHS = {"zh": 4, "en": 7}
_TUNING_LINES, _ROUNDS = 500, 3


def train(data: Path, run: Path, folder: Path) -> None:
    """The word links and the readers that RUN holds already are kept."""
    sources = written.find_sources(data / "classical", run)
    lines = written.read_lines(sources, "zh")
    corpus = _linked(lines, "zh", dictionary.chinese_dictionary(), run)
    modern = phrases.learn_phrases(corpus, {})
    _build(corpus, modern, written.read_lines(sources, "zh", held_out=True), run, folder)

    senses = dictionary.english_dictionary(data / "translation", folder, modern)
    lines = [*written.read_lines(sources, "en"), *written.published_lines(data / "translation")]
    corpus = _linked(lines, "en", senses, run)
    english = phrases.learn_phrases(corpus, senses)
    _build(corpus, english, written.read_lines(sources, "en", held_out=True), run, folder)


def _linked(lines: list[written.LinePair], target: Target, senses: Dictionary, run: Path) -> Corpus:
    path = run / f"aligned.lzh-{target}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(links.align(lines, target, senses)))
    corpus: Corpus = pickle.loads(path.read_bytes())
    return corpus


def _build(
    corpus: Corpus, table: phrases.Table, held_out: list[written.LinePair], run: Path, folder: Path
) -> None:
    target, name = corpus.target, f"lzh-{corpus.target}"
    phrases.save_phrases(table, folder, target)
    tokens, rows = in_tokens(corpus)
    even = np.full(len(tokens), 1 / len(tokens), np.float32)
    texts = ((row.target, row.weight) for row in rows)
    estimate_ngrams(texts, even, *_MOST_NGRAMS[target]).save(folder, name)

    examples = [(x, row.weight) for row in rows for x in reader.examples(row, target)]
    classes = model.token_classes(len(tokens)).tolist()
    network = reader.fit_reader(
        _READER, examples, model.places, classes, _EPOCHS[target], run / f"reader.{name}.pt"
    )
    reader.export_reader(network, folder / f"reader.{name}.onnx")

    def save(weights: dict[str, tuning.Weights]) -> None:
        lists = {"characters": _listed(corpus.chars), "tokens": _listed(tokens)}
        text = json.dumps(weights | lists, indent=1, ensure_ascii=False)
        model.settings_path(folder, target).write_text(text + "\n", encoding="utf-8")

    save(tuning.first_weights(target))
    save(tuning.tune(model.ClassicalModel(folder, target), held_out[:_TUNING_LINES], _ROUNDS))


def _listed(tokens: Iterable[str]) -> str:
    return " ".join(token for token in tokens if token not in RESERVED)
