"""Writing a transformers encoder-decoder as the opus-mt repositories have theirs.

That is Optimum's layout: an encoder, and a decoder whose `use_cache_branch` picks one of two
graphs. The second gives empty tensors in place of the source's keys and values.
"""

import io
import json
import warnings

import numpy as np
import onnx
import sentencepiece
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import (
    DynamicCache,
    EncoderDecoderCache,
    GenerationConfig,
    MarianConfig,
    MarianMTModel,
)

from lianzi.translation.pretrained.catalogue import DECODER, ENCODER

SENTENCES = [
    "The moon rises over the quiet sea.",
    "I wandered lonely as a cloud that floats on high.",
    "Who has seen the wind?",
    "Rain.",
    "A lua nasce sobre o mar, e a noite é longa.",
    "月亮从安静的海上升起。",
]


class _Encoder(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.encoder = model.get_encoder()

    def forward(self, ids, mask):
        return self.encoder(input_ids=ids, attention_mask=_additive(mask)).last_hidden_state


class _Decoder(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, mask, ids, states, *past):
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        for layer in range(len(past) // 4):
            own, source = past[4 * layer : 4 * layer + 2], past[4 * layer + 2 : 4 * layer + 4]
            cache.self_attention_cache.update(*own, layer)
            cache.cross_attention_cache.update(*source, layer)
            cache.is_updated[layer] = True
        logits = self.model(
            encoder_outputs=(states,),
            attention_mask=_additive(mask),
            decoder_input_ids=ids,
            decoder_attention_mask=torch.zeros(1, 1, 1, 1),
            cache=cache,
            use_cache=True,
        ).logits
        layers = zip(
            cache.self_attention_cache.layers, cache.cross_attention_cache.layers, strict=True
        )
        return logits, *(t for pair in layers for half in pair for t in (half.keys, half.values))


def _additive(mask):
    return (mask[:, None, None, :].float() - 1) * 1e9


def _trace(module, example, inputs, outputs):
    """`inputs` and `outputs` map names to the axes that vary."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            example,
            buffer,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=inputs | outputs,
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def export(model, folder, *, quantize=False):
    (folder / ENCODER).parent.mkdir(parents=True)
    model.generation_config.save_pretrained(folder)
    ids = torch.ones(2, 5, dtype=torch.long)
    source = {0: "batch", 1: "source"}
    inputs = {"input_ids": source, "attention_mask": source}
    encoder = _trace(_Encoder(model), (ids, ids.clone()), inputs, {"last_hidden_state": source})

    inputs = {
        "encoder_attention_mask": source,
        "input_ids": {0: "batch"},
        "encoder_hidden_states": source,
    }
    with torch.no_grad():
        example = (ids, ids[:, :1].clone(), _Encoder(model)(ids, ids))
        past = _Decoder(model)(*example)[1:]
    names = [
        f"{layer}.{side}.{kind}"
        for layer in range(len(past) // 4)
        for side in ("decoder", "encoder")
        for kind in ("key", "value")
    ]
    pasts = {f"past_key_values.{n}": {0: "batch", 2: f"past_{n.split('.')[1]}"} for n in names}
    outputs = {"logits": {0: "batch"}}
    outputs |= {f"present.{n}": {0: "batch", 2: n.split(".")[1]} for n in names}
    first = _trace(_Decoder(model), example, inputs, outputs)
    later = _trace(_Decoder(model), (*example, *past), inputs | pasts, outputs)
    for graph, name in ((encoder, ENCODER), (_merge(first, later, past[0].shape), DECODER)):
        if quantize:
            options = {"EnableSubgraph": True}
            quantize_dynamic(
                graph, folder / name, weight_type=QuantType.QInt8, extra_options=options
            )
        else:
            onnx.save(graph, folder / name)


def _merge(first, later, shape):
    empty = numpy_helper.from_array(np.zeros((0, shape[1], 1, shape[3]), np.float32))
    outputs = [output.name for output in first.graph.output]
    branches = {}
    for branch, graph in (("else_branch", first.graph), ("then_branch", later.graph)):
        nodes, results = list(graph.node), []
        for name in outputs:
            result = f"{branch}.{name}"
            if branch == "then_branch" and ".encoder." in name:
                nodes.append(helper.make_node("Constant", [], [result], value=empty))
            else:
                nodes.append(helper.make_node("Identity", [name], [result]))
            results.append(helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None))
        branches[branch] = helper.make_graph(nodes, branch, [], results)
    both = (first.graph, later.graph)
    inputs = {tensor.name: tensor for graph in both for tensor in graph.input}
    switch = helper.make_tensor_value_info("use_cache_branch", onnx.TensorProto.BOOL, [1])
    graph = helper.make_graph(
        [helper.make_node("If", [switch.name], outputs, **branches)],
        "merged",
        [*inputs.values(), switch],
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
        {weight.name: weight for graph in both for weight in graph.initializer}.values(),
    )
    return helper.make_model(graph, opset_imports=first.opset_import, ir_version=first.ir_version)


def tiny_marian(folder):
    """Random weights, with opus-mt's tokens and generation settings. Writes its tokenizer."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "source.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(SENTENCES), model_writer=file, vocab_size=60, minloglevel=2
        )
    spm = sentencepiece.SentencePieceProcessor(str(folder / "source.spm"))
    # As in opus-mt, the vocabulary's numbers are not SentencePiece's.
    pieces = sorted(map(spm.id_to_piece, range(3, len(spm))))
    tokens = ["</s>", "<unk>", ">>cmn_Hans<<", ">>pt<<", *pieces, "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(tokens)}))
    pad = len(tokens) - 1
    special = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    shape = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    torch.manual_seed(0)
    config = MarianConfig(
        vocab_size=len(tokens),
        d_model=16,
        max_position_embeddings=512,
        activation_function="swish",
        scale_embedding=True,
        init_std=0.5,
        attn_implementation="eager",
        **special,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in shape.items()},
    )
    model = MarianMTModel(config).eval()
    # Sentences should end now and then, and the ban on padding should matter.
    model.final_logits_bias[0, [0, pad]] = torch.tensor([3.5, 4.0])
    model.generation_config = GenerationConfig(
        bad_words_ids=[[pad]],
        forced_eos_token_id=0,
        num_beams=4,
        renormalize_logits=True,
        **special,
    )
    return model
