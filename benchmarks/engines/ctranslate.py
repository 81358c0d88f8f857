"""CTranslate2 in int8, with the prompt's state cached between calls."""

from functools import partial
from itertools import product
from pathlib import Path

from ctranslate2 import Generator

from benchmarks.engines import LENGTH, PROMPT, TEMPERATURE, TOP_K, Setups


def _write(generator: Generator, batch: int, top_k: int, _seed: int) -> int:
    *prompt, last = map(str, PROMPT)
    results = generator.generate_batch(
        [[last]] * batch,
        max_batch_size=batch // generator.num_generators,
        static_prompt=prompt,
        include_prompt_in_result=False,
        min_length=LENGTH,
        max_length=LENGTH,
        sampling_topk=top_k,
        sampling_temperature=TEMPERATURE,
    )
    return sum(len(result.sequences_ids[0]) for result in results)


def setups(models: Path, threads: int, batch: int) -> Setups:
    for parts, top_k in product(sorted({1, min(threads, batch)}), TOP_K):
        generator = Generator(
            str(models / "ctranslate2"),
            compute_type="int8",
            inter_threads=parts,
            intra_threads=threads // parts,
        )
        yield f"inter_threads {parts}, top-k {top_k}", partial(_write, generator, batch, top_k)
