"""Embeddings of short texts from a multilingual sentence encoder, kept on disk between runs."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LONGEST_TEXT = 10
BATCH = 256

Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


@torch.inference_mode()
def encode(texts: Sequence[str], longest: int = LONGEST_TEXT) -> dict[str, Vectors]:
    model = AutoModel.from_pretrained(MODEL).eval()
    quantize = torch.ao.quantization.quantize_dynamic
    quantize(model, {torch.nn.Linear}, inplace=True)  # type: ignore[no-untyped-call]
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    ids = tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"]
    found: dict[str, Vectors] = {}
    # Texts of one length go together, so nothing is padded.
    by_length = sorted(zip(texts, ids, strict=True), key=lambda pair: len(pair[1]))
    for _, group in groupby(by_length, key=lambda pair: len(pair[1])):
        pairs = list(group)
        for start in range(0, len(pairs), BATCH):
            names, rows = zip(*pairs[start : start + BATCH], strict=True)
            states = model(torch.tensor(rows)).last_hidden_state
            found.update(zip(names, states.mean(dim=1).numpy(), strict=True))
    return found


def embed(texts: Iterable[str], cache: Path) -> dict[str, Vectors]:
    """A vector for each text. Only those that the .npz file `cache` lacks are computed."""
    known: dict[str, Vectors] = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if missing := sorted(set(texts) - known.keys()):
        known |= encode(missing)
        np.savez(cache, texts=list(known), vectors=np.stack(list(known.values())))
    return known
