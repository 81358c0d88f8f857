"""Training the classical reader on both targets at once."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from lianzi.engine.vocabulary import Vocabulary as PoetsVocabulary
from lianzi.translation.classical.glossary import TARGETS, Target
from lianzi.translation.classical.vocabulary import STOP_ID, Language, Vocabulary, shapes
from lianzi.translation.phrase_based.lexicon import NOTHING, Floats, Ids, Lexicon, unit
from training.translation.classical.network import DIMENSIONS, Head, Network
from training.translation.classical.tokens import Line

_BATCH, _RATE, _DECAY = 64, 5e-3, 0.12
_LENGTH = 3.0
"""Of a token's first vector."""
_SAMPLED = 0.05
"""A batch's softmax is over its own tokens and this share of the others."""
_UNLISTED = -100
_FORGOTTEN = 0.08
"""The share of tokens that are foreseen from their character alone, as the search first does."""


class Rendered(NamedTuple):
    """A line's translation, as each of the reader's losses takes it."""

    steps: Ids
    """[token, 4]: the character that it renders, the two tokens before it, and itself."""
    small_words: Ids
    """[character, 2]: its lead and its tail."""


class Example(NamedTuple):
    ids: list[int]
    shapes: Floats
    hints: dict[Target, Ids]
    rendered: dict[Target, Rendered]


def _rendered(line: Line, language: Language) -> Rendered:
    ids = [STOP_ID, STOP_ID, *language.ids(line.tokens)]
    rendering = [x.place for x in line.segments for _ in (*x.lead, *x.core, *x.tail)]
    small_words = np.full((len(line.source), 2), _UNLISTED)
    for place, lead, _, _ in reversed(line.segments):
        small_words[place, 0] = language.leads.index(lead) if lead in language.leads else _UNLISTED
    for place, _, _, tail in line.segments:
        small_words[place, 1] = language.tails.index(tail) if tail in language.tails else _UNLISTED
    return Rendered(np.array([rendering, ids[:-2], ids[1:-1], ids[2:]]).T, small_words)


def examples(lines: Mapping[Target, Sequence[Line]], vocabulary: Vocabulary) -> list[Example]:
    found: dict[str, dict[Target, Rendered]] = defaultdict(dict)
    for target, rows in lines.items():
        for line in rows:
            found[line.source][target] = _rendered(line, vocabulary.languages[target])
    return [
        Example(
            vocabulary.ids(source),
            shapes(source),
            {x: vocabulary.languages[x].hints(source).astype(np.int16) for x in TARGETS},
            rendered,
        )
        for source, rendered in found.items()
    ]


def first_vectors(language: Language, repository: Path) -> Floats:
    """The poet's for Chinese, and the engine's for English, with a direction for each ending."""
    rng = np.random.default_rng(0)
    if language.target == "zh":
        weights = load_file(repository / "poet/1/poet.safetensors")
        ids = PoetsVocabulary.load(repository / "poet/1/vocabulary.txt").ids
        known = weights["chars.weight"] * weights["chars.weight.scales"]
    else:
        lexicon = Lexicon.load(repository / "translation/1", "en")
        ids, known = lexicon.index, lexicon.vectors
    rows = np.array([ids.get(token.lower(), NOTHING) for token in language.tokens])
    centred = unit(known[rows]) - unit(known[rows]).mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:DIMENSIONS]
    vectors = unit(centred @ axes.T) * (rows != NOTHING)[:, None]
    vectors += 0.02 * rng.normal(size=vectors.shape)
    for ending in ("s", "ed", "ing", "ly"):
        inflected = [len(x) > 3 and x.endswith(ending) for x in language.tokens]
        vectors[inflected] += 0.05 * rng.normal(size=DIMENSIONS)
    return _LENGTH * unit(vectors)


def _numbered(tables: Sequence[Ids]) -> Tensor:
    """One table of their rows, each after the number of the table that it came from."""
    numbers = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    return torch.tensor(np.column_stack([numbers, np.concatenate(tables)]))


def follow(head: Head, steps: Tensor, traces: Tensor, follows: Tensor) -> tuple[Tensor, Tensor]:
    """What the writer adds to the state of each step, and the loss of its moves."""
    lines, count = steps[:, 0], traces.shape[1]
    lengths = lines.bincount()
    times = torch.arange(len(steps)) - (lengths.cumsum(0) - lengths)[lines]
    # Places count from the stop before the line, and the stop after it ends the translation.
    places = torch.full((len(lengths), int(lengths.max()) + 2), count - 1)
    places[:, 0], places[lines, times + 1] = 0, steps[:, 1] + 1
    tokens = torch.full_like(places, STOP_ID)
    tokens[lines, times + 2] = steps[:, 4]
    history = F.embedding(tokens.unfold(1, 2, 1), head.tokens).flatten(2)
    last = F.one_hot(places[:, :-1], count).float()
    offsets, moves, *_ = head.writer(history, last, last.cumsum(1).clamp(max=1), traces, follows)
    taken = moves.gather(2, places[:, 1:, None])[..., 0] * (places[:, :-1] < count - 1)
    return F.embedding(lines * offsets.shape[1] + times, offsets.flatten(0, 1)), -taken.sum()


def _token_loss(
    head: Head, hidden: Tensor, hints: Tensor, wanted: Tensor, shares: Tensor
) -> Tensor:
    """The search cannot afford to sum over the tokens, so their sum is held near 1."""
    vectors, gains = head.next_token(hidden)
    sampled = torch.rand(len(shares)) < _SAMPLED
    sampled[wanted] = True
    columns = sampled.nonzero()[:, 0]
    chances = 1 - (1 - shares[columns]) ** len(wanted) * (1 - _SAMPLED)
    logits = torch.addmm(head.biases[columns], vectors, F.embedding(columns, head.tokens).T)
    odds, own = logits.clamp(max=20).exp(), (sampled.cumsum(0) - 1)[wanted, None]
    right = logits.gather(1, own)[:, 0]
    totals = odds @ (1 / chances) + right.exp() * (1 - 1 / chances[own[:, 0]])

    step, kind, slot = hints.nonzero().T
    token, gain = hints[step, kind, slot], gains[step, kind]
    plain = (F.embedding(step, vectors) * F.embedding(token, head.tokens)).sum(1) + head.biases[
        token
    ]
    totals = totals.index_add(0, step, (plain + gain).clamp(max=30).exp() * -(-gain).expm1())
    logs = totals.clamp(min=1e-9).log()
    return (logs - right + 0.1 * logs.square()).sum() - (gain * (token == wanted[step])).sum()


def _losses(network: Network, batch: Sequence[Example], shares: Mapping[Target, Tensor]) -> Tensor:
    """[target, 3]: of its tokens, moves and small words, for each line of the batch."""
    hints = {x: torch.tensor(np.stack([e.hints[x] for e in batch])).long() for x in TARGETS}
    vectors = [torch.tensor(np.stack([example.shapes for example in batch]))]
    vectors += [network.heads[x].hinted(hints[x]) for x in TARGETS]
    encoded = network.encode(torch.tensor([e.ids for e in batch]), torch.cat(vectors, dim=-1))
    losses = torch.zeros(len(TARGETS), 3)
    for row, (target, head) in enumerate(network.heads.items()):
        if not (some := [i for i, example in enumerate(batch) if target in example.rendered]):
            continue
        rendered = [batch[i].rendered[target] for i in some]
        steps = _numbered([x.steps for x in rendered])
        lines, places, wanted = steps[:, 0], steps[:, 1], steps[:, 4]
        states, traces, follows, *runs = head(encoded[some])
        offsets, losses[row, 1] = follow(head, steps, traces, follows)
        hidden = F.embedding(lines * states.shape[1] + places, states.flatten(0, 1))
        hidden = hidden + offsets * (torch.rand(len(steps), 1) > _FORGOTTEN)
        hinted = hints[target][some][lines, places]
        losses[row, 0] = _token_loss(head, hidden, hinted, wanted, shares[target])
        small_words = torch.tensor(np.concatenate([x.small_words for x in rendered]))
        for logs, run in zip(runs, small_words.T, strict=True):
            losses[row, 2] += 0.5 * F.nll_loss(logs.flatten(0, 1), run, reduction="sum")
    return losses / _BATCH


def _batches(rows: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    """Lines of one length go together, so nothing is padded."""
    by_length = defaultdict(list)
    for example in rng.sample(rows, len(rows)):
        by_length[len(example.ids)].append(example)
    batches = [x[i : i + _BATCH] for x in by_length.values() for i in range(0, len(x), _BATCH)]
    return rng.sample(batches, len(batches))


def fit_reader(
    rows: Sequence[Example], vocabulary: Vocabulary, repository: Path, epochs: int, checkpoint: Path
) -> Network:
    """Resumes after the last whole epoch."""
    torch.manual_seed(0)
    shares: dict[Target, Tensor] = {}
    heads: dict[Target, Head] = {}
    for target, language in vocabulary.languages.items():
        written = [x.rendered[target].steps[:, 3] for x in rows if target in x.rendered]
        uses = np.bincount(np.concatenate(written), minlength=len(language.tokens)) + 0.5
        shares[target] = torch.tensor(uses / uses.sum()).float()
        heads[target] = Head(
            torch.tensor(first_vectors(language, repository)).float(), shares[target]
        )
    network, done = Network(len(vocabulary.chars), heads), 0
    # The tokens' vectors would lose what they started with.
    decays = {x: _DECAY * (x.ndim > 1) for x in network.parameters()}
    decays |= {head.tokens: _DECAY / 10 for head in heads.values()}
    groups = [{"params": [x], "weight_decay": decay} for x, decay in decays.items()]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimizer.load_state_dict(state)
    for epoch in range(done, epochs):
        batches, total = _batches(rows, random.Random(epoch)), torch.zeros(len(TARGETS), 3)
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            for group in optimizer.param_groups:
                group["lr"] = _RATE * min(0.05 + progress * 60, 1, 1.4 * (1 - progress))
            losses = _losses(network, batch, shares)
            torch.autograd.backward(losses.sum())
            nn.utils.clip_grad_norm_(network.parameters(), 10.0)
            optimizer.step()
            optimizer.zero_grad()
            total += losses.detach() / len(batches)
        torch.save((network.state_dict(), optimizer.state_dict(), epoch + 1), checkpoint)
        print(f"reader epoch {epoch + 1}: {total.double().numpy().round(2).tolist()}", flush=True)
    return network
