"""The network that reads a classical line for both targets, and scores what is written for it.

The reader gives each character a state. A target's writer remembers the translation so far, and
foresees which character is rendered next. A token is scored from that character's state and the
writer's, and gains where the glossary hints at it. The scores are trained to need no softmax.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from lianzi.engine.runtime import Session, open_session
from lianzi.translation.classical.glossary import TARGETS, Target
from lianzi.translation.classical.vocabulary import Vocabulary, shapes
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids
from lianzi.translation.phrase_based.phrases import PhraseOptions

MEMORY = 128
WRITER_INPUTS = ("history", "place", "visited", "traces", "follows", "hidden", "cell")
STEPS = {"tokens": 16, "narrow": 128, "biases": 8}
"""Each array of `Layers` is stored in whole multiples of 1 / step."""
_FLOOR = 1e-4


class Layers(NamedTuple):
    """A target's last layers."""

    tokens: Floats
    """[token, dimension]: the same vectors serve as hints, as history and as what is scored."""
    narrow: Floats
    """[dimension, unit]: a state's further units are what each kind of hint adds."""
    biases: Floats


class Outputs(NamedTuple):
    states: Floats
    """[character, unit]"""
    traces: Floats
    follows: Floats
    """These two are for the writer, and count places from the stop before the line."""
    leads: Floats
    """[character, lead]: the log probability of each run of small words before what it becomes."""
    tails: Floats


class Foresight(NamedTuple):
    """The writer's, with a row for each unfinished translation."""

    offsets: Floats
    """What to add to a character's state."""
    moves: Floats
    """The log probability that each character is rendered next, and last that none is."""
    memory: Floats


def layers_path(folder: Path, target: Target) -> Path:
    return folder / f"tokens.lzh-{target}.npz"


def writer_path(folder: Path, target: Target) -> Path:
    return folder / f"writer.lzh-{target}.onnx"


def _load_layers(folder: Path, target: Target) -> Layers:
    with np.load(layers_path(folder, target)) as stored:
        return Layers(*(stored[name].astype(np.float32) / step for name, step in STEPS.items()))


class ReadLine:
    """One line, as the network sees it for one target."""

    blank_memory = np.zeros((1, 2 * MEMORY), np.float32)

    def __init__(self, outputs: Outputs, hints: Ids, layers: Layers, writer: Session) -> None:
        self.outputs, self._layers, self._writer = outputs, layers, writer
        self._kinds = np.full((len(hints), len(layers.tokens)), -1, np.int8)
        places, kinds, _ = np.indices(hints.shape)
        self._kinds[places, hints] = kinds
        self._kinds[:, NOTHING] = -1

    def foresee(self, history: Ids, places: Ids, visited: Ids, memory: Floats) -> Foresight:
        """From the last two tokens, the character that the last one renders or else -1, all the
        characters so far as bits, and the memory from before the last token."""
        every = np.arange(len(self.outputs.traces))
        inputs = (
            self._layers.tokens[history].reshape(len(history), 1, -1),
            (every == places[:, None, None] + 1).astype(np.float32),
            ((2 * visited[:, None, None] + 1) >> every & 1).astype(np.float32),
            self.outputs.traces[None],
            self.outputs.follows[None],
            memory[None, :, :MEMORY],
            memory[None, :, MEMORY:],
        )
        offsets, moves, *after = self._writer.run(
            None, dict(zip(WRITER_INPUTS, inputs, strict=True))
        )
        return Foresight(offsets[:, 0], moves[:, 0, 1:], np.concatenate(after, axis=2)[0])

    def score(self, offsets: Floats, places: Ids, tokens: Ids) -> Floats:
        """The log probability of each token, for its character and after its row of `offsets`."""
        vectors, gains = self._last_layer(self.outputs.states[places] + offsets)
        logits = (vectors * self._layers.tokens[tokens]).sum(axis=1) + self._layers.biases[tokens]
        logits += gains[np.arange(len(tokens)), self._kinds[places, tokens]]
        scores: Floats = np.minimum(logits, 0)
        return scores

    def score_all(self, offsets: Floats, tokens: Ids) -> Floats:
        """[row of offsets, character, token]: as `score`."""
        count = len(self._kinds)
        hidden = self.outputs.states + offsets[:, None]
        vectors, gains = self._last_layer(hidden.reshape(-1, hidden.shape[-1]))
        logits = vectors @ self._layers.tokens[tokens].T + self._layers.biases[tokens]
        gains = gains.reshape(len(offsets), count, -1)
        gains = gains[:, np.arange(count)[:, None], self._kinds[:, tokens]]
        return np.minimum(logits.reshape(gains.shape) + gains, 0)

    def score_alone(self, tokens: Ids) -> Floats:
        """[character, *tokens' shape]: as `score`, with nothing known to stand before."""
        distinct, places = np.unique(tokens, return_inverse=True)
        nothing = np.zeros_like(self.outputs.states[:1])
        scores: Floats = self.score_all(nothing, distinct)[0]
        return scores[:, places.reshape(tokens.shape)]

    def fit(self, options: PhraseOptions) -> tuple[Floats, Ids]:
        """For each option: how well its tokens are foreseen and its characters accounted for, and
        the character that each token most likely renders."""
        chars = np.arange(len(self._kinds))[:, None]
        inside, spoken = (
            (options.starts <= chars) & (chars < options.ends),
            options.words != NOTHING,
        )
        chances = (np.exp(self.score_alone(options.words)) + _FLOOR) * inside[..., None]
        foreseen = np.log(chances.max(axis=0)) * spoken
        accounted = np.log((chances * spoken).sum(axis=2).clip(_FLOOR, 1)) * inside
        return np.column_stack([foreseen.sum(axis=1), accounted.sum(axis=0)]), chances.argmax(
            axis=0
        )

    def _last_layer(self, hidden: Floats) -> tuple[Floats, Floats]:
        """A vector to multiply each token's by; and what each kind of hint adds, and then 0."""
        hidden, units = np.maximum(hidden, 0), self._layers.narrow.shape[1]
        gains = np.concatenate([hidden[:, units:], 0 * hidden[:, :1]], axis=1)
        return hidden[:, :units] @ self._layers.narrow.T, gains


class Reader:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary(folder)
        self._session = open_session(folder / "reader.lzh.onnx")
        self._writers = {target: open_session(writer_path(folder, target)) for target in TARGETS}
        self._layers = {target: _load_layers(folder, target) for target in TARGETS}

    def read(self, line: str, target: Target) -> ReadLine:
        """The line is folded, and has no marks."""
        hints = {x: language.hints(line) for x, language in self.vocabulary.languages.items()}
        columns = [shapes(line)]
        for language, ids in hints.items():
            known = (ids != NOTHING)[..., None]
            means = (self._layers[language].tokens[ids] * known).sum(2) / known.sum(2).clip(1)
            columns.append(means.reshape(len(line), -1))
        vectors = np.hstack(columns, dtype=np.float32)
        inputs = {"ids": np.array([self.vocabulary.ids(line)]), "vectors": vectors[None]}
        found = self._session.run([f"{name}_{target}" for name in Outputs._fields], inputs)
        outputs = Outputs(*(x[0] for x in found))
        return ReadLine(outputs, hints[target], self._layers[target], self._writers[target])
