"""The layers of the classical reader: one encoder, and a head and a writer for each target."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lianzi.translation.classical.glossary import Target
from lianzi.translation.classical.reader import (
    MEMORY,
    STEPS,
    WRITER_INPUTS,
    Outputs,
    layers_path,
    writer_path,
)
from lianzi.translation.classical.vocabulary import HINT_KINDS, HINT_SLOTS, SHAPES
from lianzi.translation.phrase_based.lexicon import NOTHING, UNKNOWN
from training.translation.classical.tokens import LEADS, TAILS
from training.translation.network import PairScorer

DIMENSIONS = 96
_OWN, _INPUT, _WIDTH, _HIDDEN, _TRACE, _KEY = 32, 128, 96, 192, 48, 32
_STATE = 2 * _WIDTH + _INPUT


class Writer(nn.Module):
    """Follows a translation token by token, and foresees which character is rendered next."""

    def __init__(self) -> None:
        super().__init__()
        self.history = nn.Linear(2 * DIMENSIONS, _HIDDEN + HINT_KINDS, bias=False)
        self.lstm = nn.LSTM(DIMENSIONS + 2 * _TRACE, MEMORY, batch_first=True)
        self.recall = nn.Linear(MEMORY, _HIDDEN + HINT_KINDS, bias=False)
        self.query = nn.Linear(MEMORY, _KEY + 2)
        for layer in (self.recall, self.query):
            nn.init.normal_(layer.weight, std=0.02)

    def forward(
        self,
        history: Tensor,
        place: Tensor,
        visited: Tensor,
        traces: Tensor,
        follows: Tensor,
        *memory: Tensor,
    ) -> tuple[Tensor, ...]:
        """For [line, step]: the last two tokens' vectors, the last place as a one-hot, and all the
        places so far. Gives what to add to a character's state, the next place, and the memory."""
        done, to_do, keys = torch.split(traces, [_TRACE, _TRACE, _KEY], dim=-1)
        inputs = torch.cat([history[..., DIMENSIONS:], place @ done, (1 - visited) @ to_do], dim=-1)
        recalled, after = self.lstm(inputs, memory or None)
        recalled = F.dropout(recalled, 0.15, self.training)
        query, again, stay = self.query(recalled).split([_KEY, 1, 1], dim=-1)
        moves = place @ follows + query @ keys.transpose(1, 2)
        moves = moves + (2 * again - 3) * visited + (2 * stay + 3) * place
        return self.history(history) + self.recall(recalled), moves.log_softmax(-1), *after

    def export(self, path: Path) -> None:
        history, places = torch.zeros(2, 1, 2 * DIMENSIONS), torch.zeros(2, 1, 7)
        traces, follows = torch.zeros(1, 7, 2 * _TRACE + _KEY), torch.zeros(1, 7, 7)
        memory = torch.zeros(1, 2, MEMORY)
        axes = [
            {0: "rows"},
            *[{0: "rows", 2: "places"}] * 2,
            {1: "places"},
            {1: "places", 2: "places"},
            *[{1: "rows"}] * 2,
        ]
        inputs = history, places, places + 1, traces, follows, memory, memory + 1
        names = ["offsets", "moves", "next_hidden", "next_cell"]
        _export(self, inputs, dict(zip(WRITER_INPUTS, axes, strict=True)), names, path)


class Head(nn.Module):
    def __init__(self, vectors: Tensor, shares: Tensor) -> None:
        """Starts from each token's vector, and its share of running text."""
        super().__init__()
        self.tokens = nn.Parameter(vectors)
        self.biases = nn.Parameter(shares.log())
        self.states = nn.Linear(_STATE, _HIDDEN + HINT_KINDS)
        nn.init.constant_(self.states.bias[_HIDDEN:], 3.0)
        self.narrow = nn.Linear(_HIDDEN, DIMENSIONS, bias=False)
        self.traces = nn.Linear(_STATE, 2 * _TRACE + _KEY)
        self.follows = PairScorer(_STATE)
        self.small_words = nn.Linear(_STATE, LEADS + TAILS)
        self.writer = Writer()

    def forward(self, states: Tensor) -> list[Tensor]:
        """As `Outputs` has them."""
        inner = states[:, 1:-1]
        runs = (x.log_softmax(-1) for x in self.small_words(inner).split([LEADS, TAILS], dim=-1))
        return [self.states(inner), 0.5 * self.traces(states), self.follows(states), *runs]

    def hinted(self, hints: Tensor) -> Tensor:
        """[line, character, kind, slot] ids as the mean vector of each kind, side by side."""
        means = F.embedding_bag(hints.reshape(-1, HINT_SLOTS), self.tokens, padding_idx=NOTHING)
        return means.reshape(*hints.shape[:2], -1)

    def next_token(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """A vector to multiply each token's by, and what each kind of hint adds."""
        plain, gains = torch.split(hidden.relu(), [_HIDDEN, HINT_KINDS], dim=-1)
        return self.narrow(plain), gains

    def export(self, folder: Path, target: Target) -> None:
        layers = self.tokens, self.narrow.weight, self.biases
        arrays = {
            name: np.rint(layer.detach().numpy() * step).clip(-127, 127).astype(np.int8)
            for (name, step), layer in zip(STEPS.items(), layers, strict=True)
        }
        np.savez_compressed(layers_path(folder, target), allow_pickle=False, **arrays)
        self.writer.export(writer_path(folder, target))


class Network(nn.Module):
    def __init__(self, characters: int, heads: Mapping[Target, Head]) -> None:
        super().__init__()
        self.heads = dict(heads)
        self.parts = nn.ModuleList(heads.values())
        self.chars = nn.Embedding(characters, _OWN)
        nn.init.normal_(self.chars.weight, std=0.1)
        self.mix = nn.Linear(_OWN + SHAPES + len(heads) * HINT_KINDS * DIMENSIONS, _INPUT)
        self.lstm = nn.LSTM(_INPUT, _WIDTH, 2, batch_first=True, bidirectional=True)

    def encode(self, ids: Tensor, vectors: Tensor) -> Tensor:
        """`ids` has a stop on either side of the line, and `vectors` has not."""
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape) < 0.1, UNKNOWN)
        inputs = self.mix(torch.cat([self.chars(ids), F.pad(vectors, (0, 0, 1, 1))], dim=-1))
        inputs = F.dropout(inputs, 0.1, self.training)
        return torch.cat([F.dropout(self.lstm(inputs)[0], 0.15, self.training), inputs], dim=-1)

    def forward(self, ids: Tensor, vectors: Tensor) -> list[Tensor]:
        states = self.encode(ids, vectors)
        return [output for head in self.heads.values() for output in head(states)]

    def export(self, folder: Path) -> None:
        inputs = torch.ones(1, 7, dtype=torch.int64), torch.zeros(1, 5, self.mix.in_features - _OWN)
        axes = {"ids": {1: "places"}, "vectors": {1: "characters"}}
        names = [f"{name}_{target}" for target in self.heads for name in Outputs._fields]
        _export(self, inputs, axes, names, folder / "reader.lzh.onnx")
        for target, head in self.heads.items():
            head.export(folder, target)


def _export(
    network: nn.Module,
    inputs: tuple[Tensor, ...],
    axes: dict[str, dict[int, str]],
    outputs: list[str],
    path: Path,
) -> None:
    # Only now has lianzi.engine.runtime surely turned ONNX Runtime's telemetry off.
    from onnxruntime.quantization import quantize_dynamic

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            network.eval(),
            inputs,
            full,
            input_names=list(axes),
            output_names=outputs,
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(full, path, reduce_range=True, per_channel=True)
