"""From trained weights to the int8 ONNX graph that the package ships."""

from pathlib import Path

import onnx

import lianzi.inference.network  # noqa: F401  (it turns ONNX Runtime's telemetry off)
from training.poet.graph import build_graph
from training.poet.model import Poet
from training.poet.weights import load_weights

MODEL = Path("model_repository/poet/1")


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
