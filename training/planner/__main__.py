"""`python -m training.planner`: build the planner's data, or measure a recipe for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer

from lianzi.planning.encoder import FILE, Encoder
from lianzi.planning.wording import split_prompt
from lianzi.prosody.glyphs import is_han
from training.planner import imagery
from training.planner.dictionaries import read_glosses
from training.planner.export import arrays_of
from training.planner.model import Features, Recipe, train
from training.planner.pairs import Example, read_examples
from training.planner.vocabulary import build_lexicon

app = typer.Typer()
app.command("imagery")(imagery.build)

VARIANTS = {
    "shipped": Recipe(),
    "no teacher": Recipe(teacher=False),
    "teacher alone": Recipe(forgetting=1.0),
}


def fit(
    examples: Sequence[Example], cedict: Path, cache: Path, recipes: Sequence[Recipe]
) -> Iterator[dict[str, Any]]:
    lexicon, teacher = build_lexicon(examples, read_glosses(cedict), cache)
    features = [Features(example, lexicon) for example in examples]
    models = (train(features, teacher, recipe) for recipe in recipes)
    return (arrays_of(model, lexicon, examples, features) for model in models)


def score(encoder: Encoder, examples: Sequence[Example]) -> dict[str, float]:
    """The share of requests whose tags the heads tell, and of their plans' words that are found.

    A word is found if one of the five nearest plans has it.
    """
    sums, counts = Counter[str](), Counter[str]()
    for example in examples:
        plan = example.plan
        for request in example.requests:
            guess = encoder.guess(encoder.lexicon.cut(split_prompt(request)[0]))
            tags = {"occasion": plan.occasion, "mood": plan.mood, "addressee": plan.addressee}
            marks: dict[str, Any] = {
                name: max(odds, key=odds.__getitem__) == tags[name]
                for name, odds in guess.odds.items()
            }
            near = {word for _, other in encoder.nearest(guess.vector, 5) for word in other.words}
            marks["words"] = len(near.intersection(plan.words)) / len(plan.words)
            marks[f"occasion, {'zh' if any(map(is_han, request)) else 'en and pt'}"] = marks[
                "occasion"
            ]
            sums.update(marks)
            counts.update(marks.keys())
    return {name: sums[name] / count for name, count in sorted(counts.items())}


@app.command()
def build(cedict: Path, cache: Path) -> None:
    """Train on all the plans. CACHE is an .npz file that keeps the teacher's vectors."""
    (arrays,) = fit(read_examples(), cedict, cache, [Recipe()])
    np.savez_compressed(FILE, **arrays)


@app.command()
def measure(cedict: Path, cache: Path) -> None:
    """Train each variant on nine titles in ten, and score it on the requests of the rest."""
    examples = read_examples()
    held_out = [example for example in examples if example.is_held_out]
    print(f"{sum(len(example.requests) for example in held_out):,} held-out requests")
    rest = [example for example in examples if not example.is_held_out]
    for name, arrays in zip(VARIANTS, fit(rest, cedict, cache, [*VARIANTS.values()]), strict=True):
        scores = score(Encoder(arrays), held_out)
        print(f"{name}: {', '.join(f'{key} {share:.1%}' for key, share in scores.items())}")


if __name__ == "__main__":
    app()
