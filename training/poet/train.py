"""The training loop. A run is measured in minutes and resumes from its folder."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import torch
from torch import Tensor
from torch.nn import functional as F
from typer import Option

from lianzi.inference.vocabulary import UNKNOWN, UNKNOWN_CHARS, Vocabulary
from training.poet.examples import IGNORED, Augmenter, Batch, batches, find_words, form_only
from training.poet.model import Poet, Shape
from training.poet.optimizer import Optimizer
from training.poet.prepare import Record, read_records
from training.poet.weights import load_weights, new_poet, save_weights

CHUNK = 2048
"""Poems that are sorted by length together. A resumed run goes on with the next chunk."""
ACCUMULATION = 6
COMMON, RARE_ONE_IN = 1280, 8
WARM_UP_STEPS = 60
DECAY_SHARE = 0.7


@dataclass
class Progress:
    seconds: float = 0.0
    steps: int = 0
    chunks: int = 0
    characters: int = 0


def _read(model: Poet, batch: Batch) -> tuple[Tensor, Tensor]:
    *inputs, targets = (tensor.to(model.bias.device) for tensor in batch)
    return model(*inputs)[targets != IGNORED], targets[targets != IGNORED]


def exact_loss(model: Poet, batch: Batch) -> Tensor:
    vectors, targets = _read(model, batch)
    return F.cross_entropy(model.logits(vectors), targets, reduction="sum")


def sampled_loss(model: Poet, batch: Batch) -> Tensor:
    """On kept positions this is the reconstruction loss, and on gaps the mask prediction loss.

    The softmax runs over the common characters, the batch's own, and a weighted sample of the
    rest, which saves a fifth of a step's time.
    """
    vectors, targets = _read(model, batch)
    weights = (torch.rand_like(model.bias) * RARE_ONE_IN < 1) * float(RARE_ONE_IN)
    weights[:COMMON] = 1
    weights[targets] = 1
    ids = weights.nonzero().flatten()
    logits = F.linear(vectors, model.chars.weight[ids], model.bias[ids] + weights[ids].log())
    return F.cross_entropy(logits, torch.searchsorted(ids, targets), reduction="sum")


@torch.no_grad()
def perplexity(model: Poet, dev: Sequence[Batch]) -> float:
    loss = sum(float(exact_loss(model, batch)) for batch in dev)
    targets = torch.cat([batch.targets.flatten() for batch in dev])
    loss += int((targets == UNKNOWN).sum()) * math.log(UNKNOWN_CHARS)
    return math.exp(loss / int((targets != IGNORED).sum()))


def _stream(
    records: list[Record], augment: Augmenter, progress: Progress, seed: int, size: int
) -> Iterator[Batch]:
    per_epoch = math.ceil(len(records) / CHUNK)
    while True:
        epoch, first = divmod(progress.chunks, per_epoch)
        shuffled = random.Random(f"{seed} {epoch}").sample(records, len(records))
        for chunk in range(first, per_epoch):
            rng = random.Random(f"{seed} {epoch} {chunk}")
            poems = shuffled[chunk * CHUNK : (chunk + 1) * CHUNK]
            made = batches((augment(record, rng) for record in poems), size)
            progress.chunks += 1
            yield from rng.sample(made, len(made))


def _starting_point(
    run: Path, records: list[Record], start: Path | None, width: int, layers: int, bert: bool
) -> tuple[Poet, Vocabulary]:
    if start:
        return load_weights(start)
    vocabulary = Vocabulary.load(run / "vocabulary.txt")
    counts = Counter("".join(line for record in records for line in record.lines))
    shape = Shape(len(vocabulary), width, layers, heads=width // 32, hidden=2 * width)
    return new_poet(shape, vocabulary, counts, bert), vocabulary


def train(
    run: Path,
    minutes: Annotated[float, Option(help="Length of the whole run, resumed parts included.")],
    start: Annotated[Path | None, Option(help="Weights to go on from.")] = None,
    width: int = Shape.width,
    layers: int = Shape.layers,
    bert: Annotated[bool, Option(help="Start a new model from BERT's embeddings.")] = True,
    batch: Annotated[int, Option(help="Characters in one optimiser step.")] = 6144,
    device: Annotated[str, Option(help="cpu or cuda.")] = "cpu",
    report_minutes: float = 5,
    seed: int = 0,
) -> None:
    """Train in the prepared folder RUN, resuming if it holds a checkpoint."""
    torch.manual_seed(seed)
    checkpoint, weights = run / "checkpoint.pt", run / "poet.safetensors"
    records = list(read_records(run / "train.jsonl"))
    start = weights if checkpoint.exists() else start
    model, vocabulary = _starting_point(run, records, start, width, layers, bert)
    optimizer = Optimizer(model.to(device))
    progress = Progress()
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        progress = Progress(**state["progress"])
    dev = batches((form_only(r, vocabulary) for r in read_records(run / "dev.jsonl")), 1024)
    augment = Augmenter(vocabulary, find_words(records))
    stream = _stream(records, augment, progress, seed, batch // ACCUMULATION)

    while progress.seconds < minutes * 60:
        loss, before = 0.0, Progress(**asdict(progress))
        while progress.seconds < min(before.seconds + report_minutes * 60, minutes * 60):
            loss += _step(model, optimizer, stream, progress, minutes * 60)
        save_weights(weights, model, vocabulary)
        state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save(state | {"progress": asdict(progress)}, run / "checkpoint.partial")
        (run / "checkpoint.partial").replace(checkpoint)
        read = progress.characters - before.characters
        print(
            f"{progress.seconds / 60:6.1f}/{minutes:g} min  step {progress.steps}  "
            f"{progress.characters / 1e6:.2f}M characters  "
            f"{read / (progress.seconds - before.seconds):.0f}/s  loss {loss / read:.3f}  "
            f"dev perplexity {perplexity(model, dev):.1f}",
            flush=True,
        )


def _step(
    model: Poet, optimizer: Optimizer, stream: Iterator[Batch], progress: Progress, budget: float
) -> float:
    began = time.monotonic()
    parts = [next(stream) for _ in range(ACCUMULATION)]
    characters = sum(int((part.targets != IGNORED).sum()) for part in parts)
    total = 0.0
    for part in parts:
        loss = sampled_loss(model, part)
        torch.autograd.backward(loss / characters)
        total += loss.item()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
    progress.steps += 1
    left = 1 - progress.seconds / budget
    optimizer.step(min(progress.steps / WARM_UP_STEPS, 1, 0.01 + left / DECAY_SHARE))
    model.zero_grad()
    progress.characters += characters
    progress.seconds += time.monotonic() - began
    return total
