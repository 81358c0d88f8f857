"""Fitting the weights of doubt to model-labelled lines of the in-house engine's, and scoring them.

`python -m training.translation.doubt DATA/translation`
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lianzi.translation.models import OwnModels
from lianzi.translation.stanzas import read_poem
from lianzi.translation.style.evidence import CALIBRATION, Evidence
from lianzi.translation.types import Passage
from training.markdown import head, row
from training.poet.data.written import read_table
from training.translation.data import LANGUAGES, read_stanzas
from training.translation.written import stanza_key

_RIGHT_LINES_MARKED = 0.13
"""Short of the 15% that is allowed, as lines that were not fitted on fare a little worse."""
_PENALTY = 60.0

Table = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Labelled(NamedTuple):
    direction: str
    is_held_out: bool
    is_wrong: bool
    is_ruled: bool
    """Whether stage II's rules mark it."""
    evidence: Evidence


def labelled_lines(data: Path, models: OwnModels) -> Iterator[Labelled]:
    """Every other stanza is held out."""
    stanzas = {stanza_key(x): x for y in LANGUAGES for x in read_stanzas(data, y, held_out=True)}
    for number, cells in enumerate(read_table("doubt.tsv")):
        source, target = (LANGUAGES[LANGUAGES.index(cells[side])] for side in ("source", "target"))
        originals = tuple(x.plain for x in read_poem(stanzas[cells["key"]], target, source).lines)
        passage = Passage(originals, cells["translation"].replace(" / ", "\n"), is_set=True)
        judged, model = models.style(passage, source, target), models.risk_model(source, target)
        for original, line, right in zip(originals, judged, cells["right"], strict=True):
            labels = number % 2 == 1, right == "0", line.doubtful
            yield Labelled(f"{source}→{target}", *labels, model.evidence(original, line.text))


def fit(evidence: Table, wrong: Flags, ruled: Flags) -> Table:
    """Ridge logistic regression by Newton's method. The last weight is the bias, which is set so
    that the weights and the rules together mark the allowed share of right lines."""
    scale = evidence.std(axis=0)
    inputs = np.column_stack([(evidence - evidence.mean(axis=0)) / scale, np.ones(len(wrong))])
    weights, penalty = np.zeros(inputs.shape[1]), np.diag([_PENALTY] * len(scale) + [0])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + penalty
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - wrong) + penalty @ weights)
    slopes = weights[:-1] / scale
    risks = evidence @ slopes
    risks[ruled] = risks.max()
    return np.append(slopes, -np.quantile(risks[~wrong], 1 - _RIGHT_LINES_MARKED))


def main(data: Path) -> None:
    lines = list(labelled_lines(data, OwnModels.load()))
    names = list(dict.fromkeys(name for line in lines for name in line.evidence))
    evidence = np.array([[line.evidence.get(name, np.nan) for name in names] for line in lines])
    held_out, wrong, ruled = np.array([line[1:4] for line in lines]).T
    # What cannot be seen of a line that came by way of English is taken to be as usual.
    unseen, usual = np.isnan(evidence), np.nanmean(evidence[~held_out], axis=0)
    weights = fit(np.where(unseen, usual, evidence)[~held_out], wrong[~held_out], ruled[~held_out])
    weights[names.index("by_way_of_english")] += (usual * weights[:-1]) @ unseen.any(axis=0)
    named = dict(zip((*names, "bias"), weights.round(4).tolist(), strict=True))
    CALIBRATION.write_text(json.dumps(named, indent=2) + "\n", encoding="utf-8")
    marked = (np.nan_to_num(evidence) @ weights[:-1] + weights[-1] > 0) | ruled
    directions = np.array([line.direction for line in lines])
    parts = [
        ("Fitted on", ~held_out, marked),
        ("Held out", held_out, marked),
        ("Held out, by the rules alone", held_out, ruled),
        *((f"Held out, {x}", held_out & (directions == x), marked) for x in np.unique(directions)),
    ]
    print(head("Lines", "Wrong lines marked", "Right lines marked"))
    for name, part, marks in parts:
        kinds = (marks[part & (wrong == kind)] for kind in (True, False))
        print(
            row(name, *(f"{x.sum()} of {len(x)} ({x.sum() / max(len(x), 1):.0%})" for x in kinds))
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
