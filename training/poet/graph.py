"""The poet as an ONNX graph, written out so that it uses ONNX Runtime's fused kernels.

A traced graph would copy the KV cache at each step. GroupQueryAttention updates it in place.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from lianzi.inference.layout import FEATURES, SOURCES
from training.poet.model import EPSILON, Block, Poet

_FUSED = {"GroupQueryAttention", "RotaryEmbedding", "QuickGelu"}


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Tensor | NDArray[Any]) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def op(self, kind: str, *inputs: str, outputs: tuple[str, ...] = (), **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        node = helper.make_node(kind, inputs, outputs or (name,), name, domain=domain, **attributes)
        self.nodes.append(node)
        return str(node.output[0])

    def linear(self, x: str, weight: Tensor) -> str:
        return self.op("MatMul", x, self.constant(weight.T))

    def norm(self, x: str, layer: nn.RMSNorm) -> str:
        scale = self.constant(layer.weight)
        return self.op("SimplifiedLayerNormalization", x, scale, axis=-1, epsilon=EPSILON)

    def block(self, x: str, block: Block, index: int, turns: tuple[str, str]) -> str:
        normed = self.norm(x, block.attention_norm)
        q, k, v = (self.linear(normed, weight) for weight in block.qkv.weight.chunk(3))
        attended = self.op(
            "GroupQueryAttention",
            self.op("RotaryEmbedding", q, "query_positions", *turns),
            self.op("RotaryEmbedding", k, "key_positions", *turns),
            v,
            *(f"past{2 * index}", f"past{2 * index + 1}", "last_steps", "total_steps"),
            outputs=(f"attended{index}", f"present{2 * index}", f"present{2 * index + 1}"),
            num_heads=block.heads,
            kv_num_heads=block.heads,
        )
        x = self.op("Add", x, self.linear(attended, block.attention_out.weight))
        normed = self.norm(x, block.mlp_norm)
        gate, up = (self.linear(normed, weight) for weight in block.gate_up.weight.chunk(2))
        hidden = self.op("Mul", self.op("QuickGelu", gate, alpha=1.0), up)
        return self.op("Add", x, self.linear(hidden, block.down.weight))


def build_graph(model: Poet) -> onnx.ModelProto:
    """An fp32 graph that gives log probabilities for the steps in `wanted`."""
    shape, g = model.shape, _Builder()
    chars = g.op("Gather", g.constant(model.chars.weight.half()), "chars")
    chars = g.op("Cast", chars, to=TensorProto.FLOAT)
    chars = g.op("Reshape", chars, g.constant(np.array([0, 0, SOURCES * shape.width])))
    features = g.op("Gather", g.constant(model.features.weight), "features")
    features = g.op("ReduceSum", features, g.constant(np.array([2])), keepdims=0)
    x = g.op("Add", g.linear(chars, model.read.weight), features)
    cos, sin = map(g.constant, model.turns.chunk(2, dim=1))
    for index, block in enumerate(model.blocks):
        assert isinstance(block, Block)
        x = g.block(x, block, index, (cos, sin))
    x = g.norm(g.op("Gather", x, "wanted", axis=1), model.norm)
    x = g.linear(g.linear(x, model.write.weight * shape.width**-0.5), model.chars.weight)
    g.op("LogSoftmax", g.op("Add", x, g.constant(model.bias)), outputs=("log_probs",), axis=-1)

    info = helper.make_tensor_value_info
    cache: list[str | int] = ["rows", shape.heads, "capacity", shape.width // shape.heads]
    inputs = [
        info("chars", TensorProto.INT64, ["rows", "steps", SOURCES]),
        info("features", TensorProto.INT64, ["rows", "steps", FEATURES]),
        info("query_positions", TensorProto.INT64, ["rows", "steps"]),
        info("key_positions", TensorProto.INT64, ["rows", "steps"]),
        info("wanted", TensorProto.INT64, ["wanted"]),
        info("last_steps", TensorProto.INT32, ["rows"]),
        info("total_steps", TensorProto.INT32, []),
        *(info(f"past{i}", TensorProto.FLOAT, cache) for i in range(2 * shape.layers)),
    ]
    outputs = [
        info("log_probs", TensorProto.FLOAT, ["rows", "wanted", shape.vocabulary]),
        *(info(f"present{i}", TensorProto.FLOAT, cache) for i in range(2 * shape.layers)),
    ]
    return helper.make_model(
        helper.make_graph(g.nodes, "poet", inputs, outputs, g.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
