"""Training the encoder to bring a request near its plan, and to tell the plan's tags."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.lexicon import Lexicon
from lianzi.planning.people import RELATIONS
from lianzi.planning.wording import split_prompt
from training.planner.pairs import Example
from training.tables.encoder import Vectors

WIDTH, HIDDEN, BATCH = 128, 256, 384
_ONE_WORD = 0.15
"""How often a plan is asked for by one of its words, as people ask for 雪 or 明月."""
HEADS: dict[str, list[str]] = {
    "occasion": list(Occasion),
    "mood": list(Mood),
    "addressee": ["", *(relation.name for relation in RELATIONS)],
}


@dataclass(frozen=True)
class Recipe:
    epochs: int = 16
    rate: float = 3e-3
    temperature: float = 0.08
    noise: float = 0.03
    """Added to the teacher's vectors, so that a word's neighbours learn with it."""
    forgetting: float = 0.4
    """How often a feature goes without its own offset, as one that no request had always does."""
    dropout: float = 0.12
    """How often a feature is left out."""
    teacher: bool = True


class Model(nn.Module):
    """A feature's vector is a function of the teacher's, plus an offset if training has met it."""

    def __init__(self, teacher: Vectors, met: Sequence[int], recipe: Recipe) -> None:
        super().__init__()
        self.recipe, self.teacher = recipe, torch.from_numpy(teacher) * recipe.teacher
        self.rows = torch.zeros(len(teacher), dtype=torch.long)
        self.rows[list(met)] = torch.arange(1, len(met) + 1)
        size = teacher.shape[1]
        self.project = nn.Linear(size, WIDTH, bias=False)
        sample = torch.from_numpy(teacher[::5])
        self.project.weight.data = torch.linalg.eigh(sample.T @ sample)[1][:, -WIDTH:].T.clone()
        self.adjust = nn.Sequential(
            nn.Linear(size, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, WIDTH + 1)
        )
        self.offsets = nn.Embedding(len(met) + 1, WIDTH + 1, padding_idx=0)
        self.hidden, self.output = nn.Linear(WIDTH, HIDDEN), nn.Linear(HIDDEN, WIDTH, bias=False)
        self.heads = nn.ModuleDict({k: nn.Linear(WIDTH, len(v)) for k, v in HEADS.items()})
        nn.init.normal_(self.offsets.weight[1:], std=0.001)
        nn.init.zeros_(self.output.weight)

    def table(self, ids: Tensor) -> Tensor:
        """[feature, WIDTH]. The last output of each part scales the rest."""
        teacher, offsets = self.teacher[ids], self.offsets(self.rows[ids])
        known = teacher.any(dim=1, keepdim=True)
        if self.training:
            teacher = teacher + self.recipe.noise * torch.randn_like(teacher)
            offsets = offsets * (torch.rand(len(ids), 1) > self.recipe.forgetting)
        parts = known * self.adjust(teacher) + offsets
        vectors = known * self.project(teacher) + parts[:, :-1]
        scaled: Tensor = vectors * 2 * torch.sigmoid(3 * parts[:, -1:])
        return scaled

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """[text, WIDTH], for the features of each text."""
        every = torch.tensor([*chain(*texts)], dtype=torch.long)
        ids, places = every.unique(return_inverse=True)  # type: ignore[no-untyped-call]
        starts = torch.tensor([0, *accumulate(map(len, texts[:-1]))])
        kept = (torch.rand(len(places)) >= self.recipe.dropout * self.training).float()
        summed = functional.embedding_bag(
            places, self.table(ids), starts, mode="sum", per_sample_weights=kept
        )
        pooled = functional.normalize(summed, eps=1e-3)
        hidden = functional.dropout(self.hidden(pooled).relu(), 0.1, self.training)
        state: Tensor = pooled + self.output(hidden)
        return state


class Features:
    """An example as the ids that the model reads."""

    def __init__(self, example: Example, lexicon: Lexicon) -> None:
        def read(text: str) -> list[int]:
            return lexicon.features(lexicon.cut(text))

        plan = example.plan
        self.title = read(plan.title)
        self.words = [read(word) for word in plan.words]
        self.requests = [read(split_prompt(request)[0]) for request in example.requests]
        tags = {"occasion": plan.occasion, "mood": plan.mood, "addressee": plan.addressee}
        self.tags = [HEADS[name].index(tags[name] or "") for name in HEADS]

    @property
    def whole(self) -> list[int]:
        return [*self.title, *self.title, *chain(*self.words)]

    def views(self, rng: random.Random) -> tuple[list[int], list[int]]:
        """Two texts that should lie together: first a request, the title or a word."""
        if self.words and rng.random() < _ONE_WORD:
            return rng.choice(self.words), self.whole
        if not self.requests:
            return self.title, [*chain(*self.words)] or self.title
        others = [*self.requests, self.title, self.whole, self.whole]
        return others.pop(rng.randrange(len(self.requests) + 1)), rng.choice(others)


def train(examples: Sequence[Features], teacher: Vectors, recipe: Recipe) -> Model:
    rng = random.Random(0)
    torch.manual_seed(0)
    met = sorted({i for each in examples for text in (each.whole, *each.requests) for i in text})
    model = Model(teacher, met, recipe)
    # A plan comes once for each of its requests.
    epoch = [each for each in examples for _ in range(len(each.requests) or 1)]
    steps = recipe.epochs * len(epoch) // BATCH
    shared = [p for name, p in model.named_parameters() if not name.startswith("offsets")]
    groups: list[dict[str, Any]] = [
        {"params": shared},
        {"params": [model.offsets.weight], "weight_decay": 0.3},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    rates = [recipe.rate, 3 * recipe.rate]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rates, steps, pct_start=0.1)
    for _ in range(steps):
        batch = list(dict.fromkeys(rng.choices(epoch, k=BATCH)))
        firsts, seconds = zip(*(each.views(rng) for each in batch), strict=True)
        states = model([*firsts, *seconds]).split(len(batch))
        a, b = (functional.normalize(state) for state in states)
        logits, own = a @ b.T / recipe.temperature, torch.arange(len(batch))
        # Plans with one title are not to be told apart.
        titles = torch.tensor([hash(tuple(each.title)) for each in batch])
        logits = logits.masked_fill((titles == titles[:, None]) & (own != own[:, None]), -torch.inf)
        loss = (functional.cross_entropy(logits, own) + functional.cross_entropy(logits.T, own)) / 2
        tags = torch.tensor([each.tags for each in batch])
        for column, head in enumerate(model.heads.values()):
            told = head(3 * states[0])
            loss = loss + 0.7 * functional.cross_entropy(
                told, tags[:, column], label_smoothing=0.02
            )
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return model.eval()
