"""A trained model, its lexicon and the plans, as the arrays that `planning.encoder` reads."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize

from lianzi.planning.encoder import StoredPlan
from lianzi.planning.lexicon import Kind, Lexicon
from training.planner.model import HEADS, WIDTH, Features, Model
from training.planner.pairs import Example

_STEP = 0.335
"""The spacing of 16 levels that suits a normal distribution best, in standard deviations."""


def _pack(vectors: torch.Tensor) -> NDArray[np.uint8]:
    values = normalize(vectors).numpy() * WIDTH**0.5
    high, low = np.split((values / _STEP + 7.5).round().clip(0, 15).astype(np.uint8), 2, axis=1)
    packed: NDArray[np.uint8] = high << 4 | low
    return packed


def _text(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _row(plan: StoredPlan) -> str:
    tags = ["poem" if plan.from_poem else "plan", plan.occasion, plan.mood, plan.addressee or ""]
    return " ".join([*tags, plan.title, *plan.words]) + f" \t{plan.request}"


@torch.inference_mode()
def arrays_of(
    model: Model, lexicon: Lexicon, examples: Sequence[Example], features: Sequence[Features]
) -> dict[str, Any]:
    table = model.table(torch.arange(len(lexicon.words)))
    lengths = table.norm(dim=1)
    things = lengths[torch.from_numpy(lexicon.kinds >= Kind.THING) & (lengths > 0)].median()
    # A plan lies between its title and its requests.
    texts = [[each.title, each.whole, *each.requests] for each in features]
    states = torch.split(
        normalize(model([text for own in texts for text in own])), [*map(len, texts)]
    )
    arrays = {
        "words": _text(lexicon.words),
        "costs": lexicon.costs,
        "kinds": lexicon.kinds,
        "glosses": lexicon.glosses,
        "vectors": _pack(table),
        "lengths": (lengths / things).numpy().astype(np.float16),
        "plans": _text(_row(example.plan) for example in examples),
        "plan_vectors": _pack(torch.stack([own.mean(dim=0) for own in states])),
        "hidden.weight": model.hidden.weight.numpy(),
        "hidden.bias": model.hidden.bias.numpy(),
        "output.weight": model.output.weight.numpy(),
    }
    for name, parameter in model.heads.named_parameters():
        arrays[name] = parameter.numpy() * (3 if name.endswith("weight") else 1)
    return arrays | {f"{name}.values": _text(values) for name, values in HEADS.items()}
