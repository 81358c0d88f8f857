"""Train the network of lianzi.prosody.couplet.network.

It learns to tell the middle couplets of 律诗 from last couplets, which are seldom antithetical,
and from lines dealt out to the wrong partners. The primers and the model-written couplets add
other lengths and today's words.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, softplus

from lianzi.mending.words import DATA as MENDING_DATA
from lianzi.prosody.couplet.network import EDGE, GAP, UNKNOWN, WEIGHTS
from training.couplets.data import Lushi, Pair

WIDTH, HIDDEN, BATCH = 64, 48, 384
_CHARACTERS = 6000
_REPEATS = 3
"""How often the few couplets that are not from 律诗 are seen in an epoch."""
_BLANKED = 0.04
"""The share of characters that are hidden, so that an unfinished line can be scored."""
_RATE = 8e-3


class Network(nn.Module):
    def __init__(self, embedding: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Parameter(embedding)
        self.context = nn.Linear(3 * WIDTH, WIDTH)
        self.hidden = nn.Linear(WIDTH, HIDDEN)
        self.output = nn.Linear(HIDDEN, 2)

    def read(self, rows: Tensor) -> Tensor:
        """[..., place] rows of the embedding to [..., place, WIDTH]."""
        own = nn.functional.embedding(pad(rows, (1, 1), value=EDGE), self.embedding)
        windows = torch.cat([own[..., :-2, :], own[..., 1:-1, :], own[..., 2:, :]], dim=-1)
        vectors: Tensor = own[..., 1:-1, :] + self.context(windows).relu()
        return vectors

    def compare(self, upper: Tensor, lower: Tensor) -> Tensor:
        scores: Tensor = self.output(self.hidden(upper * lower).relu())
        return scores


class _Group(NamedTuple):
    """[couplet, line, place] rows, all of one length."""

    antithetical: Tensor
    others: Tensor


def _initial_embedding(chars: str) -> Tensor:
    """From the vectors of meaning, which give rare characters a start."""
    with np.load(MENDING_DATA / "meanings.npz") as table:
        rows = {char: row for row, char in enumerate(str(table["chars"]))}
        vectors = nn.functional.normalize(torch.from_numpy(table["vectors"]).float())
    reduced = pad(torch.pca_lowrank(vectors, WIDTH)[0], (0, 0, 0, 1))
    known = reduced[[rows.get(char, -1) for char in chars]]
    return 0.3 * known / known.std() + 0.05 * torch.randn_like(known)


def _loss(network: Network, antithetical: Tensor, others: Tensor) -> Tensor:
    rows, count = torch.cat([antithetical, others]), len(antithetical)
    hidden = torch.rand(rows.shape) < _BLANKED
    upper, lower = network.read(rows.masked_fill(hidden, GAP)).unbind(1)
    shown = ~hidden.any(dim=1)
    scores = network.compare(upper, lower) * shown[..., None]
    dealt = network.compare(upper[:count], lower[:count].roll(1, 0))
    dealt = dealt * (~hidden[:count, 0] & ~hidden[:count, 1].roll(1, 0))[..., None]
    lines, dealt_lines = scores[..., 0].sum(1), dealt[..., 0].sum(1)
    wrong = [softplus(dealt_lines).mean()]
    if len(others):
        wrong.append(softplus(lines[count:]).mean())
    by_place = softplus(-scores[:count, :, 1]).mean() + softplus(dealt[..., 1]).mean()
    return softplus(-lines[:count]).mean() + torch.stack(wrong).mean() + 2 * by_place


def _batches(groups: Sequence[_Group]) -> list[tuple[Tensor, Tensor]]:
    batches: list[tuple[Tensor, Tensor]] = []
    for antithetical, others in groups:
        count = -(-len(antithetical) // BATCH)
        shuffled = (x[torch.randperm(len(x))].tensor_split(count) for x in (antithetical, others))
        batches += zip(*shuffled, strict=True)
    random.shuffle(batches)
    return batches


def train(lushi: Lushi, clauses: Sequence[Pair], epochs: int) -> None:
    torch.manual_seed(0)
    random.seed(0)
    by_length = defaultdict[int, list[Pair]](list)
    for pair in clauses:
        by_length[len(pair[0])] += [pair] * _REPEATS
    kinds = [*zip(lushi.middle, lushi.last, strict=True)]
    kinds += [(pairs, []) for pairs in by_length.values() if len(pairs) > BATCH // 2]
    uses = Counter("".join(line for pairs, _ in kinds for pair in pairs for line in pair))
    common = (char for char, _ in uses.most_common(_CHARACTERS) if ord(char) < 0xFFFF)
    chars = " □?" + "".join(common)
    row_of = np.full(0x110000, UNKNOWN)
    row_of[list(map(ord, chars))] = np.arange(len(chars))

    def rows(pairs: Sequence[Pair], length: int) -> Tensor:
        codes = np.frombuffer("".join(map("".join, pairs)).encode("utf-32-le"), np.uint32)
        return torch.from_numpy(row_of[codes].reshape(-1, 2, length))

    groups = [_Group(*(rows(pairs, len(kind[0][0][0])) for pairs in kind)) for kind in kinds]
    network = Network(_initial_embedding(chars))
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    steps = epochs * len(_batches(groups))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, steps, pct_start=0.1)
    for epoch in range(epochs):
        losses = []
        for batch in _batches(groups):
            loss = _loss(network, *batch)
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
    _save(network, chars)


def _save(network: Network, chars: str) -> None:
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    scales = np.abs(weights["embedding"]).max(axis=1, keepdims=True) / 63
    np.savez_compressed(
        WEIGHTS,
        chars=chars,
        embedding=np.rint(weights["embedding"] / scales).astype(np.int8),
        scales=scales,
        context=np.ascontiguousarray(weights["context.weight"].T).reshape(3, WIDTH, WIDTH),
        context_bias=weights["context.bias"],
        hidden=np.ascontiguousarray(weights["hidden.weight"].T),
        hidden_bias=weights["hidden.bias"],
        output=np.ascontiguousarray(weights["output.weight"].T),
        output_bias=weights["output.bias"],
    )
