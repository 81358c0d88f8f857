"""The reader's layers."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lianzi.translation.phrase_based import reader
from lianzi.translation.phrase_based.joint import JointModel
from lianzi.translation.phrase_based.lexicon import DIMENSIONS, UNKNOWN

_PAIR_WIDTH, _FARTHEST = 32, 15


class Sizes(NamedTuple):
    """How many of each input and class a network tells apart, and how wide its layers are."""

    words: int = reader.COMMON_SOURCES
    endings: int = reader.SOURCE_ENDINGS
    dimensions: int = DIMENSIONS
    classes: int = reader.COMMON_TARGETS + reader.TARGET_ENDINGS
    width: int = 96


def _embedding(count: int, width: int, spread: float) -> nn.Embedding:
    embedding = nn.Embedding(count, width)
    nn.init.normal_(embedding.weight, std=spread)
    return embedding


class PairScorer(nn.Module):
    """A score for each two words of a clause: [clause, word, width] to [clause, i, j]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sides = nn.Linear(width, 3 * _PAIR_WIDTH)
        self.distances = _embedding(2 * _FARTHEST + 1, _PAIR_WIDTH, 0.2)
        self.score = nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, states: Tensor) -> Tensor:
        left, right, between = self.sides(states).split(_PAIR_WIDTH, dim=-1)
        # The running sum lets a pair see what stands between its words, such as "of" or 的.
        passed = (0.3 * between).cumsum(dim=1)
        places = torch.arange(states.shape[1])
        distances = (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        pairs = (left - passed)[:, :, None] + (right + passed)[:, None] + self.distances(distances)
        scores: Tensor = self.score(pairs.relu())[..., 0]
        return scores


class Network(nn.Module):
    """Foresees each word's translation and their order, and each next word of the translation."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, hidden = sizes.width, 4 * sizes.width // 3
        self.words = _embedding(sizes.words, width, 0.2)
        self.endings = _embedding(sizes.endings, width, 0.1)
        self.meanings = nn.Linear(sizes.dimensions, width)
        self.lstm = nn.LSTM(width, width, 2, batch_first=True, bidirectional=True)
        self.narrow = nn.Linear(3 * width, hidden)
        self.classes = nn.Linear(hidden, sizes.classes)
        self.swaps = PairScorer(3 * width)
        self.states = nn.Linear(3 * width, hidden)
        self.written = _embedding(sizes.classes, sizes.dimensions, 0.2)
        self.history = nn.Linear(2 * sizes.dimensions, hidden, bias=False)
        self.follows = PairScorer(3 * width)

    @torch.no_grad()
    def start_from(self, vectors: Tensor) -> None:
        """Those of the common target words, so that words of like meaning start alike."""
        count, dimensions = vectors.shape
        self.written.weight[:count] = 0.3 * self.written.weight[:count] + 3 * vectors
        self.classes.weight[:count, :dimensions] += 1.5 * vectors

    def forward(self, ids: Tensor, endings: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        """For the words between two marks, the fields of `reader.Outputs`. The first stops short
        of `classes`, which is left to `JointModel` so that it is stored once."""
        known = ids < self.words.num_embeddings
        if self.training:
            known &= (torch.rand(ids.shape) > 0.1) | (ids < 100)
        words = self.words(torch.where(known, ids, UNKNOWN))
        words = words + self.endings(endings) + self.meanings(vectors * 4)
        states = F.dropout(torch.cat([self.lstm(words)[0], words], dim=-1), 0.1, self.training)
        inner, follows = states[:, 1:-1], self.follows(states).log_softmax(-1)
        return self.narrow(inner), self.swaps(inner), self.states(inner), follows

    def next_word(self, states: Tensor, history: Tensor) -> Tensor:
        """Logits of classes, from a source word's state and the classes of the last two words."""
        logits: Tensor = self.classes(
            (states + self.history(self.written(history).flatten(1))).relu()
        )
        return logits

    def joint_model(self) -> JointModel:
        layers = self.written.weight, self.history.weight, self.classes.weight, self.classes.bias
        return JointModel(*(np.array(layer.detach().numpy()) for layer in layers))
