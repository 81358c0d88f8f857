"""Training the reader from word links, and exporting it."""

import random
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lianzi.translation.phrase_based import reader
from lianzi.translation.phrase_based.clauses import PAUSE, STOP
from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED, UNKNOWN, Floats, Ids, Lexicon
from lianzi.translation.phrase_based.search import LONGEST_CLAUSE
from lianzi.translation.types import ModelLanguage
from training.translation.alignment import read_aligned
from training.translation.extraction import Aligned
from training.translation.lexicons import DIMENSIONS

_PAIR_WIDTH = 32
_BATCH_WORDS = 768
_RATE = 6e-3
_MARKS = (RESERVED.index(PAUSE), RESERVED.index(STOP))


class Sizes(NamedTuple):
    """How many of each input and class a network tells apart, and how wide its layers are."""

    words: int = reader.COMMON_SOURCES
    endings: int = reader.SOURCE_ENDINGS
    dimensions: int = DIMENSIONS
    classes: int = reader.COMMON_TARGETS + reader.TARGET_ENDINGS
    width: int = 96


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.words = nn.Embedding(sizes.words, width)
        self.endings = nn.Embedding(sizes.endings, width)
        nn.init.normal_(self.words.weight, std=0.2)
        nn.init.normal_(self.endings.weight, std=0.1)
        self.meanings = nn.Linear(sizes.dimensions, width)
        self.lstm = nn.LSTM(width, width, 2, batch_first=True, bidirectional=True)
        self.narrow = nn.Linear(3 * width, 4 * width // 3)
        self.classes = nn.Linear(4 * width // 3, sizes.classes)
        self.sides = nn.Linear(3 * width, 3 * _PAIR_WIDTH)
        self.distances = nn.Embedding(16, _PAIR_WIDTH)
        nn.init.normal_(self.distances.weight, std=0.2)
        self.swap = nn.Linear(_PAIR_WIDTH, 1)

    def forward(self, ids: Tensor, endings: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """For the words between two marks: each one's class of translation, and [i, j] the log
        odds that j, which stands later, is translated first. Outside training the classes come as
        probabilities."""
        known = ids < self.words.num_embeddings
        if self.training:
            known &= (torch.rand(ids.shape) > 0.1) | (ids < 100)
        words = self.words(torch.where(known, ids, UNKNOWN))
        words = words + self.endings(endings) + self.meanings(vectors * 4)
        states = torch.cat([self.lstm(words)[0], words], dim=-1)[:, 1:-1]
        states = F.dropout(states, 0.1, self.training)
        left, right, between = self.sides(states).split(_PAIR_WIDTH, dim=-1)
        # The running sum lets a pair see what stands between its words, such as "of" or 的.
        passed = (0.3 * between).cumsum(dim=1)
        places = torch.arange(states.shape[1])
        distances = self.distances((places - places[:, None]).clamp(0, 15))
        pairs = (left - passed)[:, :, None] + (right + passed)[:, None] + distances
        logits = self.classes(self.narrow(states))
        return logits if self.training else logits.softmax(-1), self.swap(pairs.relu())[..., 0]


class Example(NamedTuple):
    ids: list[int]
    translations: list[list[int]]
    places: list[float]
    """Where each word's translation stands."""


def examples(row: Aligned, target: ModelLanguage) -> Iterator[Example]:
    """A word with no link goes with the next word, but in Chinese with the one before."""
    sources_of: list[list[int]] = [[] for _ in row.target]
    places: list[list[int]] = [[] for _ in row.source]
    for i, j in row.links:
        sources_of[j].append(i)
        places[i].append(j)
    translations: list[list[int]] = [[] for _ in row.source]
    for j, word in enumerate(row.target):
        beside = sources_of[max(j - 1, 0) if target == "zh" else min(j + 1, len(row.target) - 1)]
        for i in sources_of[j] or beside[:1]:
            if word >= len(RESERVED):
                translations[i].append(word)
    ids = [_MARKS[1], *row.source]
    for start, end in pairwise(i for i, word in enumerate(ids) if word in _MARKS):
        linked = [sum(js) / len(js) if js else np.nan for js in places[start : end - 1]]
        if 1 < end - start <= LONGEST_CLAUSE and sum(map(np.isnan, linked)) <= 0.6 * len(linked):
            for i in reversed(range(len(linked) - 1)):
                if np.isnan(linked[i]):
                    linked[i] = linked[i + 1] - 0.01
            yield Example(ids[start : end + 1], translations[start : end - 1], linked)


def _epoch(rows: list[tuple[Example, float]], rng: random.Random) -> list[list[Example]]:
    """Clauses of one length go together, so nothing is padded."""
    by_length = defaultdict(list)
    for example, weight in rng.sample(rows, len(rows)):
        if rng.random() < weight:
            by_length[len(example.ids)].append(example)
    batches = [
        group[start : start + _BATCH_WORDS // length]
        for length, group in by_length.items()
        for start in range(0, len(group), _BATCH_WORDS // length)
    ]
    return rng.sample(batches, len(batches))


def _losses(outputs: tuple[Tensor, Tensor], batch: list[Example], classes: list[int]) -> Tensor:
    logits, swaps = outputs
    wanted = [classes[random.choice(words or [NOTHING])] for e in batch for words in e.translations]
    words = F.cross_entropy(logits.flatten(0, 1), torch.tensor(wanted), reduction="sum")
    places = torch.tensor([example.places for example in batch])
    lead = (places[:, :, None] - places[:, None]).nan_to_num().triu(1)
    order = F.binary_cross_entropy_with_logits(
        swaps, (lead > 0).float(), lead.sign().abs(), reduction="sum"
    )
    return torch.stack([words, order]) / _BATCH_WORDS


def train_reader(run: Path, source: ModelLanguage, target: ModelLanguage, epochs: int) -> None:
    lexicon = Lexicon.load(run / "model", source)
    endings = reader.source_endings(lexicon)
    classes = reader.target_classes(Lexicon.load(run / "model", target)).tolist()
    rows = [
        (example, row.weight**0.7)
        for row in read_aligned(run, source, target)
        for example in examples(row, target)
    ]
    name = f"reader.{source}-{target}"
    network = fit_reader(
        Sizes(),
        rows,
        lambda ids: (endings[ids], lexicon.vectors[ids]),
        classes,
        epochs,
        run / f"{name}.pt",
    )
    export_reader(network, run / "model" / f"{name}.onnx")


def fit_reader(
    sizes: Sizes,
    rows: list[tuple[Example, float]],
    describe: Callable[[Ids], tuple[Ids, Floats]],
    classes: list[int],
    epochs: int,
    checkpoint: Path,
) -> Network:
    """`describe` gives a batch's endings and vectors. Resumes after the last whole epoch."""
    torch.manual_seed(0)
    random.seed(0)
    network, done = Network(sizes), 0
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(state)
    for epoch in range(done, epochs):
        batches, total = _epoch(rows, random.Random(epoch)), torch.zeros(2)
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = _RATE * min(0.05 + progress * 50, 1 - progress)
            ids = np.array([example.ids for example in batch])
            losses = _losses(network(*map(torch.tensor, (ids, *describe(ids)))), batch, classes)
            torch.autograd.backward(losses[0] + losses[1])
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += losses.detach() / len(batches)
        torch.save((network.state_dict(), optimizer.state_dict(), epoch + 1), checkpoint)
        print(f"{checkpoint.stem} epoch {epoch + 1}: words {total[0]:.3f}, order {total[1]:.3f}")
    return network


def export_reader(network: Network, path: Path) -> None:
    # Only now has lianzi.engine.runtime surely turned ONNX Runtime's telemetry off.
    from onnxruntime.quantization import quantize_dynamic

    ids = torch.ones(1, 5, dtype=torch.int64)
    names = ["ids", "endings", "vectors"]
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            network.eval(),
            (ids, ids + 1, torch.zeros(1, 5, network.meanings.in_features)),
            full,
            input_names=names,
            output_names=["chances", "swaps"],
            dynamic_axes={name: {1: "words"} for name in names},
            dynamo=False,
        )
        quantize_dynamic(full, path, reduce_range=True, per_channel=True)
