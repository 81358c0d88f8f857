"""Taking tuned weights part of the way back, which undoes forgetting sooner than learning."""

from pathlib import Path
from typing import Annotated

from typer import Option

from training.poet.weights import load_weights, save_weights


def blend(
    start: Path,
    tuned: Path,
    out: Path,
    share: Annotated[float, Option(help="Of the way from START to TUNED.")] = 0.8,
) -> None:
    """Write to OUT the weights between START and TUNED, a run that went on from them."""
    (model, vocabulary), ends = load_weights(start), load_weights(tuned)[0].state_dict()
    model.load_state_dict({k: x.lerp(ends[k], share) for k, x in model.state_dict().items()})
    save_weights(out, model, vocabulary)
