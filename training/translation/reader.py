"""Training the reader from word links, and exporting it."""

import math
import random
import warnings
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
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
from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED, Lexicon
from lianzi.translation.phrase_based.search import LONGEST_CLAUSE
from lianzi.translation.types import ModelLanguage
from training.translation.alignment import read_aligned
from training.translation.extraction import Aligned
from training.translation.network import Network, Sizes

_BATCH_WORDS = 768
_RATE = 6e-3
_EPOCHS = {("en", "pt"): 3, ("en", "zh"): 3, ("zh", "en"): 2, ("pt", "en"): 1}
_INHERITED = {
    # Portuguese shows an English word's part of speech, on which Chinese word order turns.
    ("en", "zh"): ("en-pt", ("words.", "endings.", "meanings.", "lstm.")),
    ("pt", "en"): ("zh-en", ("written.", "history.", "classes.")),
}
"""The layers that a reader starts with from an earlier one."""
_ADAPTING = 3, 3e-3
"""Epochs and rate."""
_REHEARSED = 0.4
_TRAILING = (*"的了着地得里中上下个般时", "一样", "似的", "时候", "之中", "之上")
_MARKS = (RESERVED.index(PAUSE), RESERVED.index(STOP))


class Example(NamedTuple):
    ids: list[int]
    translations: list[list[int]]
    places: list[float]
    """Where each word's translation stands."""
    written: list[tuple[int, int]]
    """The clause's translation in order: each word, after the place of the word that it renders."""


Rows = list[tuple[Example, float]]


def _rendered(row: Aligned, target: ModelLanguage) -> list[int]:
    """For each target word, the source word that it renders, or -1. One with no link goes with
    the next word, but in Chinese with the one before."""
    sources = [-1] * len(row.target)
    for i, j in sorted(row.links, key=lambda link: row.source[link[0]]):
        if row.source[i] not in _MARKS and row.target[j] not in _MARKS:
            sources[j] = i
    ahead = range(len(sources))
    for order in (ahead, ahead[::-1]) if target == "zh" else (ahead[::-1], ahead):
        for beside, j in pairwise(order):
            if sources[j] < 0 and row.target[j] not in _MARKS:
                sources[j] = sources[beside]
    return sources


def examples(
    row: Aligned, target: ModelLanguage, trailing: Container[int] = ()
) -> Iterator[Example]:
    """One for each clause that is mostly linked. A source word with no link is placed with the
    next word, unless it is one of the `trailing`."""
    places: list[list[int]] = [[] for _ in row.source]
    translations: list[list[int]] = [[] for _ in row.source]
    rendered = _rendered(row, target)
    for i, j in row.links | {(i, j) for j, i in enumerate(rendered) if i >= 0}:
        if (i, j) in row.links:
            places[i].append(j)
        if row.target[j] >= len(RESERVED):
            translations[i].append(row.target[j])
    ids = [_MARKS[1], *row.source]
    for start, end in pairwise(i for i, word in enumerate(ids) if word in _MARKS):
        linked = [sum(js) / len(js) if js else math.nan for js in places[start : end - 1]]
        if 1 < end - start <= LONGEST_CLAUSE and sum(map(math.isnan, linked)) <= 0.6 * len(linked):
            for i in range(1, len(linked)):
                if math.isnan(linked[i]) and ids[start + 1 + i] in trailing:
                    linked[i] = linked[i - 1] + 0.01
            for i in reversed(range(len(linked) - 1)):
                if math.isnan(linked[i]):
                    linked[i] = linked[i + 1] - 0.01
            pairs = zip(rendered, row.target, strict=True)
            written = [(i - start, word) for i, word in pairs if start <= i < end - 1]
            yield Example(ids[start : end + 1], translations[start : end - 1], linked, written)


def _epoch(rows: Rows, rng: random.Random) -> list[list[Example]]:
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


def _joint_losses(
    network: Network, states: Tensor, follows: Tensor, batch: list[Example], classes: list[int]
) -> list[Tensor]:
    steps, moves = [], []
    for number, example in enumerate(batch):
        first, second, last = _MARKS[1], _MARKS[1], 0
        for place, word in example.written:
            steps.append((number, place, first, second, classes[word]))
            moves.append((number, last, place + 1))
            first, second, last = second, classes[word], place + 1
        moves.append((number, last, len(example.ids) - 1))
    table = torch.tensor(steps).reshape(-1, 5)
    # The search first guesses at a phrase's worth with one or both of its forerunners unknown.
    forgotten = torch.rand(len(table), 1) < torch.tensor([0.12, 0.06])
    history = table[:, 2:4].masked_fill(forgotten, NOTHING)
    logits = network.next_word(states[table[:, 0], table[:, 1]], history)
    totals = logits.logsumexp(-1)
    # The search cannot afford to sum over the classes, so their sum is held near 1.
    words = totals.sum() - logits.gather(1, table[:, 4:]).sum() + 0.1 * totals.square().sum()
    return [words, -0.7 * follows[tuple(torch.tensor(moves).T)].sum()]


def _losses(
    network: Network, inputs: Sequence[Tensor], batch: list[Example], classes: list[int]
) -> Tensor:
    foreseen, swaps, states, follows = network(*inputs)
    foreseen = foreseen.flatten(0, 1)
    wanted = [classes[random.choice(words or [NOTHING])] for e in batch for words in e.translations]
    # The joint model trains the same layers, so a third of the words are enough for this loss.
    some = torch.randperm(len(wanted))[: len(wanted) // 3]
    words = F.cross_entropy(
        network.classes(foreseen[some]), torch.tensor(wanted)[some], reduction="sum"
    )
    places = torch.tensor([example.places for example in batch])
    lead = (places[:, :, None] - places[:, None]).nan_to_num().triu(1)
    order = F.binary_cross_entropy_with_logits(
        swaps, (lead > 0).float(), lead.sign().abs(), reduction="sum"
    )
    losses = [words, order, *_joint_losses(network, states, follows, batch, classes)]
    return torch.stack(losses) / _BATCH_WORDS


def _rows(aligned: list[Aligned], source: Lexicon, target: ModelLanguage, share: float) -> Rows:
    """Each clause with its chance of being in an epoch."""
    trailing = {source.index[word] for word in _TRAILING if word in source.index}
    found = ((x, row) for row in aligned for x in examples(row, target, trailing))
    return [(example, share * row.weight) for example, row in found if example.written]


def pretrain_reader(folder: Path, source: ModelLanguage, target: ModelLanguage) -> None:
    """On the published pairs."""
    lexicons = Lexicon.load(folder / "drawn", source), Lexicon.load(folder / "drawn", target)
    torch.manual_seed(0)
    network = Network(Sizes())
    network.start_from(torch.tensor(lexicons[1].vectors[: reader.COMMON_TARGETS]))
    if (source, target) in _INHERITED:
        earlier, layers = _INHERITED[source, target]
        learnt = torch.load(folder / f"reader.{earlier}.pt")
        network.load_state_dict({k: x for k, x in learnt.items() if k.startswith(layers)}, False)
    rows = _rows(read_aligned(folder, source, target), lexicons[0], target, 1)
    schedule = _EPOCHS[source, target], _RATE
    _fit(network, lexicons, rows, schedule, folder / f"checkpoint.{source}-{target}.pt")
    torch.save(network.state_dict(), folder / f"reader.{source}-{target}.pt")


def adapt_reader(
    published: Path, verse: Path, model: Path, source: ModelLanguage, target: ModelLanguage
) -> None:
    """Goes on with the verse and a little of the rest, and exports the reader."""
    name, network = f"reader.{source}-{target}", Network(Sizes())
    network.load_state_dict(torch.load(published / f"{name}.pt"))
    lexicons = Lexicon.load(model, source), Lexicon.load(model, target)
    rows = _rows(read_aligned(verse, source, target), lexicons[0], target, 1)
    rows += _rows(read_aligned(published, source, target)[::8], lexicons[0], target, _REHEARSED)
    _fit(network, lexicons, rows, _ADAPTING, verse / f"checkpoint.{source}-{target}.pt")
    export_reader(network, model / f"{name}.onnx")
    network.joint_model().save(model, source, target)


def _fit(
    network: Network,
    lexicons: tuple[Lexicon, Lexicon],
    rows: Rows,
    schedule: tuple[int, float],
    checkpoint: Path,
) -> None:
    """`schedule` is the epochs and the rate. Resumes after the last whole epoch."""
    (source, target), (epochs, rate) = lexicons, schedule
    endings, classes = reader.source_endings(source), reader.target_classes(target).tolist()
    random.seed(0)
    done = 0
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(state)
    for epoch in range(done, epochs):
        batches, history = _epoch(rows, random.Random(epoch)), []
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = rate * min(0.05 + progress * 50, 1 - progress)
            ids = np.array([example.ids for example in batch])
            inputs = list(map(torch.tensor, (ids, endings[ids], source.vectors[ids])))
            losses = _losses(network, inputs, batch, classes)
            torch.autograd.backward(losses.sum())
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            history.append(losses.tolist())
        torch.save((network.state_dict(), optimizer.state_dict(), epoch + 1), checkpoint)
        means = np.mean(history, axis=0).round(3)
        print(f"{checkpoint.stem} epoch {epoch + 1}: {len(batches)} steps, {means}", flush=True)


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
            output_names=["foreseen", "swaps", "states", "follows"],
            dynamic_axes={name: {1: "words"} for name in names},
            dynamo=False,
        )
        quantize_dynamic(full, path, reduce_range=True, per_channel=True)
