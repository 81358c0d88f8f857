"""Fitting the weights of doubt to model-labelled lines of the in-house engine's, and scoring them.

`python -m training.translation.doubt DATA/translation`
"""

import csv
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.models import OwnModels
from lianzi.translation.stanzas import read_poem
from lianzi.translation.style.evidence import CALIBRATION, Evidence
from lianzi.translation.types import Passage
from training.translation.data import LANGUAGES, read_stanzas

LABELS = Path(__file__).parents[1] / "written/doubt.tsv"
_RIGHT_LINES_MARKED = 0.15
_PENALTY = 5.0

Table = NDArray[np.float64]


def _rows(data: Path, models: OwnModels) -> Iterator[tuple[float, ...]]:
    """For each line: whether it is held out, wrong, and marked by the rules; then its evidence."""
    stanzas = {
        f"{zlib.crc32(stanza.encode()):08x}": stanza
        for language in LANGUAGES
        for stanza in read_stanzas(data, language, held_out=True)
    }
    with LABELS.open(encoding="utf-8", newline="") as file:
        labelled = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for number, row in enumerate(labelled):
        source, target = (LANGUAGES[LANGUAGES.index(row[side])] for side in ("source", "target"))
        originals = tuple(x.plain for x in read_poem(stanzas[row["key"]], target, source).lines)
        passage = Passage(originals, row["translation"].replace(" / ", "\n"), is_set=True)
        judged = models.style(passage, source, target)
        tables = models.lexicon(source), models.lexicon(target), models.ngrams(target)
        for original, line, right in zip(originals, judged, row["right"], strict=True):
            evidence = Evidence.of(original, line.text, *tables)
            yield number % 2, right == "0", line.doubtful, *evidence


def fit(evidence: Table, wrong: Table) -> Table:
    """Ridge logistic regression by Newton's method. The last weight is the bias, which is set so
    that the allowed share of right lines is marked."""
    scale = evidence.std(axis=0)
    inputs = np.column_stack([(evidence - evidence.mean(axis=0)) / scale, np.ones(len(wrong))])
    weights, penalty = np.zeros(inputs.shape[1]), np.diag([_PENALTY] * len(scale) + [0])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + penalty
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - wrong) + penalty @ weights)
    slopes = weights[:-1] / scale
    return np.append(slopes, -np.quantile(evidence[wrong == 0] @ slopes, 1 - _RIGHT_LINES_MARKED))


def main(data: Path) -> None:
    table = np.array(list(_rows(data, OwnModels.load())), np.float64)
    (held_out, wrong, ruled), evidence = table[:, :3].T, table[:, 3:]
    weights = fit(evidence[held_out == 0], wrong[held_out == 0]).round(3)
    named = dict(zip((*Evidence._fields, "bias"), weights.tolist(), strict=True))
    CALIBRATION.write_text(json.dumps(named, indent=2) + "\n", encoding="utf-8")
    marked = (evidence @ weights[:-1] + weights[-1] > 0) | (ruled == 1)
    print("| Lines | Check | Wrong lines marked | Right lines marked |\n| --- | --- | --- | --- |")
    for part, name in enumerate(("Fitted on", "Held out")):
        for check, marks in (("Rules", ruled), ("Rules and weights", marked)):
            kinds = (marks[(held_out == part) & (wrong == kind)] for kind in (1, 0))
            cells = " | ".join(f"{x.mean():.0%} of {len(x)}" for x in kinds)
            print(f"| {name} | {check} | {cells} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
