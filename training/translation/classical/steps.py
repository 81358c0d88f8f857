"""From the written translations to the shipped files."""

import json
import pickle
from pathlib import Path

import numpy as np

from lianzi.translation.classical.glossary import TARGETS, Target
from lianzi.translation.classical.model import ClassicalModel, settings_path
from lianzi.translation.classical.reader import Reader
from lianzi.translation.classical.vocabulary import STOP_ID, Language, Vocabulary
from training.translation.classical import links, phrases, reader, tokens, tuning, written
from training.translation.classical.links import Corpus
from training.translation.classical.written import LinePair
from training.translation.ngrams import estimate_ngrams

_MOST_NGRAMS = {"zh": (45_000, 50_000), "en": (25_000, 45_000)}
"""Triples and pairs."""
_EPOCHS, _ROUNDS = 11, 3


def train(data: Path, run: Path, folder: Path) -> None:
    """The word links and the reader's epochs that RUN holds already are kept."""
    sources = written.find_sources(data / "classical", run)
    lines: dict[Target, list[tokens.Line]] = {}
    for target in TARGETS:
        pairs = written.read_lines(sources, target)
        if target == "en":
            pairs += written.published_lines(data / "translation")
        dictionary = links.read_dictionary(target)
        corpus = _linked(pairs, target, dictionary, run)
        # The published English is too old and free to learn grammar from.
        lines[target] = [line for line in tokens.in_tokens(corpus) if line.weight == 1]
        phrases.save_phrases(phrases.learn_phrases(corpus, dictionary), folder, target)

    tokens.save_vocabulary(lines, folder)
    vocabulary = Vocabulary(folder)
    examples = reader.examples(lines, vocabulary)
    checkpoint = run / "reader.lzh.pt"
    reader.fit_reader(examples, vocabulary, folder.parents[1], _EPOCHS, checkpoint).export(folder)
    for target in TARGETS:
        count_ngrams(lines[target], vocabulary.languages[target], folder)
        # The other half of the held-out lines is for scores, and for labels of sense.
        set_weights(written.read_lines(sources, target, held_out=True)[::2], target, folder)


def _linked(lines: list[LinePair], target: Target, senses: links.Dictionary, run: Path) -> Corpus:
    path = run / f"aligned.lzh-{target}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(links.align(lines, target, senses)))
    corpus: Corpus = pickle.loads(path.read_bytes())
    return corpus


def count_ngrams(lines: list[tokens.Line], language: Language, folder: Path) -> None:
    even = np.full(len(language.tokens), 1 / len(language.tokens), np.float32)
    texts = (([*language.ids(line.tokens), STOP_ID], line.weight) for line in lines)
    ngrams = estimate_ngrams(texts, even, *_MOST_NGRAMS[language.target])
    ngrams.save(folder, f"lzh-{language.target}")


def set_weights(held_out: list[LinePair], target: Target, folder: Path) -> None:
    def save(weights: dict[str, tuning.Weights]) -> None:
        text = json.dumps(weights, indent=1)
        settings_path(folder, target).write_text(text + "\n", encoding="utf-8")

    save(tuning.first_weights(target))
    save(tuning.tune(ClassicalModel(folder, target, Reader(folder)), held_out, _ROUNDS))
