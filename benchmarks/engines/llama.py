"""llama.cpp in Q8_0, through its C API, with the prompt read once for all the sequences.

llama-cpp-python compiles it for this processor. Packaged builds may lack even AVX2.
"""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import llama_cpp as api

from benchmarks.engines import LENGTH, PROMPT, TEMPERATURE, TOP_K, Setups

_SILENCE = api.llama_log_callback(lambda *_: None)


def _write(context: Any, batch: int, top_k: int, seed: int) -> int:
    sampler = api.llama_sampler_chain_init(api.llama_sampler_chain_default_params())
    api.llama_sampler_chain_add(sampler, api.llama_sampler_init_top_k(top_k))
    api.llama_sampler_chain_add(sampler, api.llama_sampler_init_temp(TEMPERATURE))
    api.llama_sampler_chain_add(sampler, api.llama_sampler_init_dist(seed))
    memory, tokens = api.llama_get_memory(context), api.llama_batch_init(batch + len(PROMPT), 0, 1)

    def decode(entries: list[tuple[int, int, int]]) -> None:
        tokens.n_tokens = len(entries)
        for i, (token, position, row) in enumerate(entries):
            tokens.token[i], tokens.pos[i], tokens.seq_id[i][0] = token, position, row
            tokens.n_seq_id[i], tokens.logits[i] = 1, position >= len(PROMPT) - 1
        if api.llama_decode(context, tokens):
            raise RuntimeError("llama_decode failed")

    api.llama_memory_clear(memory, False)
    decode([(token, position, 0) for position, token in enumerate(PROMPT)])
    for row in range(1, batch):
        api.llama_memory_seq_cp(memory, 0, row, -1, -1)
    written = [[api.llama_sampler_sample(sampler, context, -1) for _ in range(batch)]]
    for position in range(len(PROMPT), len(PROMPT) + LENGTH - 1):
        decode([(token, position, row) for row, token in enumerate(written[-1])])
        written.append([api.llama_sampler_sample(sampler, context, row) for row in range(batch)])
    api.llama_batch_free(tokens)
    api.llama_sampler_free(sampler)
    return sum(map(len, written))


def setups(models: Path, threads: int, batch: int) -> Setups:
    api.llama_log_set(_SILENCE, None)
    api.llama_backend_init()
    path = bytes(models / "q8.gguf")
    model = api.llama_model_load_from_file(path, api.llama_model_default_params())
    for flash, unified in product((0, 1), (False, True)):
        options = api.llama_context_default_params()
        options.n_ctx, options.n_seq_max = batch * (len(PROMPT) + LENGTH), batch
        options.n_threads = options.n_threads_batch = threads
        options.flash_attn_type, options.kv_unified = flash, unified
        context = api.llama_init_from_model(model, options)
        for top_k in TOP_K:
            name = f"flash attention {flash}, unified cache {unified:d}, top-k {top_k}"
            yield name, partial(_write, context, batch, top_k)
