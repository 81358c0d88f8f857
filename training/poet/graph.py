"""The poet as an ONNX graph: a batch of steps in, and a shortlist of characters out for each row.

It is written by hand, since a traced graph would copy the KV cache at each step, and would round a
step differently in different company. `lianzi.engine.batch.merge` makes its inputs.
"""

from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from lianzi.engine.layout import FEATURES, SOURCES
from lianzi.engine.runtime import Device
from training.poet.model import EPSILON, Shape
from training.poet.packing import Pack

_FUSED = {"MatMulIntegerToFloat", "QuickGelu", "RotaryEmbedding"}
_NORMED_PEAK = 5.0
"""Normalised activations are clipped here. Fewer than one step in 1,000 has any beyond it."""
_MOST_GUIDANCE = 3.0
"""Nats that a character's gain from the subject counts for, either way."""

_INT, _FLOAT = TensorProto.INT64, TensorProto.FLOAT
_INPUTS: dict[str, tuple[int, list[str | int]]] = {
    # Each step's characters, features and two positions, and its key's and value's cache entries.
    "steps": (_INT, ["step", SOURCES + FEATURES + 2]),
    "entries": (_INT, ["step", 2, 1]),
    # Attention: each tile's steps (an index, and 0), its keys' cache entries, the seats that
    # see each of those, and each step's tile and seat.
    "queries": (_INT, ["tile", "seat", 2]),
    "keys": (_INT, ["tile", "key"]),
    "is_seen": (TensorProto.BOOL, ["tile", 1, "seat", "key"]),
    "seats": (_INT, ["step", 1, 2]),
    # The steps that are scored, and single scores that are asked for: an index of those, and an id.
    "wanted": (_INT, ["wanted"]),
    "probes": (_INT, ["probe", 2]),
    # For each shortlist, the wanted steps with its subject and without, and what is added to them.
    "own": (_INT, ["list"]),
    "plain": (_INT, ["list"]),
    "guidance": (_FLOAT, ["list", 1]),
    "is_guided": (TensorProto.BOOL, [1]),
    # `lianzi.engine.constraints.Masks`.
    "tones": (_FLOAT, ["tone", "id"]),
    "bases": (_INT, ["mask"]),
    "edits": (_INT, ["edit", 2]),
    "edited": (_FLOAT, ["edit"]),
    "mask_of": (_INT, ["list"]),
    "cells": (_INT, ["cell", 2]),
    "nats": (_FLOAT, ["cell"]),
    "length": (_INT, [1]),
}
_OUTPUTS: dict[str, tuple[int, list[str | int]]] = {
    "ids": (_INT, ["list", "place"]),
    "scores": (_FLOAT, ["list", "place"]),
    "log_probs": (_FLOAT, ["list", "place", 2]),
    "probed": (_FLOAT, ["probe"]),
}


class _Nodes:
    def __init__(self, pack: Pack) -> None:
        self.pack, self._numbers = pack, count()
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, outputs: tuple[str, ...] = (), **attributes: Any) -> str:
        name = f"{kind}{next(self._numbers)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        node = helper.make_node(kind, inputs, outputs or (name,), name, domain=domain, **attributes)
        self.nodes.append(node)
        return str(node.output[0])

    def constant(self, value: object, dtype: type = np.int64) -> str:
        name = f"{dtype.__name__} {value}"
        self.constants[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def packed(self, name: str) -> str:
        self.constants[name] = self.pack.tensor(name)
        return name

    def split(self, x: str, *sizes: int, axis: int = -1) -> tuple[str, ...]:
        parts = tuple(f"{x}.{i}" for i in range(len(sizes)))
        self.op("Split", x, self.constant(list(sizes)), outputs=parts, axis=axis)
        return parts

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(list(shape)))


class _Builder(_Nodes):
    """In int8 on a CPU, where sums are exact, and in fp16 on a GPU. A step is [step, 1, width]."""

    def __init__(self, shape: Shape, pack: Pack, device: Device) -> None:
        super().__init__(pack)
        self.shape = shape
        self.integers = pack.int8 and device == "cpu"
        self.floats = TensorProto.FLOAT16 if device == "cuda" else TensorProto.FLOAT

    def cast(self, x: str) -> str:
        return self.op("Cast", x, to=self.floats)

    def weight(self, name: str) -> str:
        return self.cast(self.packed(name))

    def linear(self, x: str, weight: str) -> str:
        """Each step is scaled by its own peak."""
        if not self.integers:
            return self.product(x, 1, weight)
        peaks = self.op("ReduceMax", self.op("Abs", x), self.constant([-1]))
        return self.product(self.op("Div", x, peaks), 1, weight, peaks)

    def normed_linear(self, x: str, norm: str, weight: str, bias: str = "") -> str:
        """With the norm's gains moved into the weights, one scale suits every step."""
        x = self.op("RMSNormalization", x, self.weight(f"{norm}.weight"), epsilon=EPSILON)
        return self.product(x, _NORMED_PEAK, weight, bias=bias)

    def product(self, x: str, peak: float, weight: str, factors: str = "", bias: str = "") -> str:
        """Of steps within `peak`. In integers, each result may be multiplied by a factor.

        Factors are [step, 1, 1]. As a vector, those of a lone step would be rounded differently.
        """
        matrix, scales = self.packed(f"{weight}.weight"), self.packed(f"{weight}.weight.scales")
        # ONNX Runtime works out what depends only on weights once, as it loads the graph.
        if self.integers:
            unit, zero = self.constant(peak / 127, np.float32), self.constant(128, np.uint8)
            levels, scales = self.op("QuantizeLinear", x, unit, zero), self.op("Mul", scales, unit)
            factors = factors or self.constant(1, np.float32)
            return self.op("MatMulIntegerToFloat", levels, matrix, factors, scales, zero, "", bias)
        restored = self.cast(self.op("Mul", self.op("Cast", matrix, to=_FLOAT), scales))
        x = self.op("MatMul", x, restored)
        return self.op("Add", x, bias) if bias else x

    def embed(self) -> tuple[str, str]:
        """The steps, and the positions of their queries, keys and values."""
        chars, features, positions = self.split("steps", SOURCES, FEATURES, 2)
        levels, scales = (
            self.cast(self.op("Gather", self.packed(name), chars))
            for name in ("chars.weight", "chars.weight.scales")
        )
        chars = self.reshape(self.op("Mul", levels, scales), 0, 1, SOURCES * self.shape.width)
        features = self.op("Gather", self.weight("features.weight"), features)
        # ReduceSum would add them in an order that depends on the number of steps.
        summed = self.op("MatMul", self.cast(self.constant([[1] * FEATURES], np.float32)), features)
        # Position 0 turns nothing.
        positions = self.op("Pad", positions, self.constant([0, 0, 0, 1]))
        return self.op("Add", self.linear(chars, "read"), summed), positions

    def attend(self, x: str, layer: int, positions: str, values: str) -> str:
        """Write the steps into the layer's cache, and attend to each tile's part of it."""
        qkv = self.normed_linear(x, f"blocks.{layer}.attention_norm", f"blocks.{layer}.qkv")
        qkv = self.reshape(qkv, 0, 3, self.shape.width)
        qkv = self.op("RotaryEmbedding", qkv, positions, self.weight("cos"), self.weight("sin"))
        q, kv = self.split(qkv, 1, 2, axis=1)
        kv = self.op("Cast", kv, to=TensorProto.FLOAT16)
        cache = self.op("ScatterND", f"past{layer}", "entries", kv, outputs=(f"present{layer}",))
        k, v = (self.cast(self.op("Gather", cache, rows)) for rows in ("keys", values))
        q, heads = self.op("GatherND", q, "queries"), self.shape.heads
        attended = self.op("Attention", q, k, v, "is_seen", q_num_heads=heads, kv_num_heads=heads)
        return self.op("GatherND", attended, "seats")

    def poet(self) -> str:
        """[wanted, id] log probabilities."""
        (x, positions), values = self.embed(), self.op("Add", "keys", self.constant(1))
        for layer in range(self.shape.layers):
            block, attended = f"blocks.{layer}", self.attend(x, layer, positions, values)
            if layer == self.shape.layers - 1:  # A step that is only read is done by now.
                x, attended = (self.op("Gather", y, "wanted") for y in (x, attended))
            x = self.op("Add", x, self.linear(attended, f"{block}.attention_out"))
            gate_up = self.normed_linear(x, f"{block}.mlp_norm", f"{block}.gate_up")
            gate, up = self.split(gate_up, self.shape.hidden, self.shape.hidden)
            gated = self.op("Mul", self.op("QuickGelu", gate, alpha=1.0), up)
            x = self.op("Add", x, self.linear(gated, f"{block}.down"))
        x = self.normed_linear(x, "norm", "output", self.weight("bias"))
        return self.op("LogSoftmax", self.op("Cast", self.reshape(x, 0, -1), to=_FLOAT), axis=-1)

    def shortlist(self, log_probs: str, is_guided: bool) -> list[str]:
        """Guide, mask and keep the best, so that no whole distribution leaves the device."""
        scores = own = plain = self.op("Gather", log_probs, "own")
        if is_guided:
            plain = self.op("Gather", log_probs, "plain")
            least, most = (self.constant(sign * _MOST_GUIDANCE, np.float32) for sign in (-1, 1))
            gain = self.op("Clip", self.op("Sub", own, plain), least, most)
            scores = self.op("Add", self.op("Mul", gain, "guidance"), own)
        masks = self.op("ScatterND", self.op("Gather", "tones", "bases"), "edits", "edited")
        scores = self.op("Add", scores, self.op("Gather", masks, "mask_of"))
        scores = self.op("ScatterND", scores, "cells", "nats", reduction="add")
        best, ids = f"{scores}.best", f"{scores}.ids"
        self.op("TopK", scores, "length", outputs=(best, ids))
        both = (
            self.op("Unsqueeze", self.op("GatherElements", x, ids, axis=1), self.constant([2]))
            for x in (own, plain)
        )
        return [ids, best, self.op("Concat", *both, axis=2)]

    def answer(self, log_probs: str) -> None:
        """A run with no guidance is spared its four passes over the vocabulary."""
        *listed, probed = _OUTPUTS
        branches = {}
        for name, is_guided in (("then_branch", True), ("else_branch", False)):
            start = len(self.nodes)
            results = zip(self.shortlist(log_probs, is_guided), _OUTPUTS.values(), strict=False)
            outputs = [helper.make_tensor_value_info(result, *kind) for result, kind in results]
            branches[name] = helper.make_graph(self.nodes[start:], name, [], outputs)
            del self.nodes[start:]
        self.op("If", "is_guided", outputs=tuple(listed), **branches)
        self.op("GatherND", log_probs, "probes", outputs=(probed,))


def build_graph(shape: Shape, pack: Pack, device: Device) -> onnx.ModelProto:
    """Its weights are `pack`'s. Tensors `past0`… are the KV cache, and come out as `present0`…."""
    builder, info = _Builder(shape, pack, device), helper.make_tensor_value_info
    builder.answer(builder.poet())
    inputs, outputs = ([info(name, *kind) for name, kind in x.items()] for x in (_INPUTS, _OUTPUTS))
    cache: list[str | int] = ["entry", shape.width]
    for i in range(shape.layers):
        inputs.append(info(f"past{i}", TensorProto.FLOAT16, cache))
        outputs.append(info(f"present{i}", TensorProto.FLOAT16, cache))
    return helper.make_model(
        helper.make_graph(builder.nodes, "poet", inputs, outputs, list(builder.constants.values())),
        opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)],
        ir_version=11,
    )
