"""Write the files that `lianzi.inference.poet.Poet` loads."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import onnx

from lianzi.inference.known_lines import KnownLines
from lianzi.inference.network import onnxruntime  # noqa: F401  Turns telemetry off first.
from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import to_traditional
from training.corpus import read_poems
from training.poet.graph import build_graph
from training.poet.model import Poet
from training.poet.weights import load_weights

MODEL = Path("model_repository/poet/1")
STOCK_PHRASES = 400
DOUBLED_ONE_IN, DOUBLED_SHARE = 1_000_000, 0.004
"""A reduplication is this common in the corpus, and among its character's uses."""


def export_graph(model: Poet, path: Path, int8: bool = True) -> None:
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    graph = build_graph(model)
    if int8:
        # This kernel scales activations row by row, so a row's result is the same in any batch.
        quantizer = MatMulNBitsQuantizer(
            graph, bits=8, block_size=128, is_symmetric=True, accuracy_level=4
        )
        quantizer.process()
        graph = quantizer.model.model
    onnx.save(graph, path)


def export(weights: Path, out: Path = MODEL) -> None:
    """Export WEIGHTS, a run's poet.safetensors, as an int8 ONNX graph and its vocabulary."""
    model, vocabulary = load_weights(weights)
    out.mkdir(parents=True, exist_ok=True)
    export_graph(model, out / "poet.onnx")
    vocabulary.save(out / "vocabulary.txt")


def _is_standard(char: str) -> bool:
    return bool(char.encode("gb2312", "ignore") or to_traditional(char).encode("big5", "ignore"))


def write_index(lines: Iterable[str], out: Path) -> None:
    distinct = sorted(set(lines))
    KnownLines.build(distinct).save(out / "lines.bloom")
    chars = Counter("".join(distinct))
    pairs = Counter(line[i : i + 2] for line in distinct for i in range(len(line) - 1))
    often = chars.total() / DOUBLED_ONE_IN
    usage = {
        "counts": dict(chars.most_common(8000)),
        "stock_phrases": dict(pairs.most_common(STOCK_PHRASES)),
        "doubled": "".join(
            char for char in chars if pairs[char * 2] >= max(often, chars[char] * DOUBLED_SHARE)
        ),
        "variants": "".join(c for c, _ in chars.most_common(8000) if not _is_standard(c)),
    }
    (out / "usage.json").write_text(json.dumps(usage, ensure_ascii=False), encoding="utf-8")


def index(corpus: Path, out: Path = MODEL) -> None:
    """Record CORPUS's lines, so that none is passed off as new, and how common its words are."""
    out.mkdir(parents=True, exist_ok=True)
    poems = (poem for part in ("shi", "ci") for poem in read_poems(corpus, part))
    write_index((fold(line) for poem in poems for line in poem.lines), out)
