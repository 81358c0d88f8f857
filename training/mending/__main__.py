"""`python -m training.mending` fits the weights that rank mends, and writes them to the package."""

import json
import zlib

import numpy as np

from lianzi.mending.measures import PoetMeasures, TableMeasures, by_poet, by_tables
from lianzi.mending.ranking import WEIGHTS
from lianzi.poet.poet import Poet
from training.mending.fitting import Floats, fit
from training.mending.labels import LabelledLine, read_labels

FOLDS = 5
MODELS = {"tables": TableMeasures._fields, "all": TableMeasures._fields + PoetMeasures._fields}


def measured(poet: Poet, line: LabelledLine) -> Floats:
    """[rewording, measure]"""
    texts = list(line.passed)
    readings = zip(texts, by_poet(poet, line.slot, texts, lambda: False), strict=True)
    return np.array([(*by_tables(line.slot, text), *read) for text, read in readings], float)


def main() -> None:
    poet, lines = Poet.load(), list(read_labels())
    sizes = [len(line.passed) for line in lines]
    measures = np.concatenate([measured(poet, line) for line in lines])
    passed = np.array([own for line in lines for own in line.passed.values()], float)
    folds = np.repeat([zlib.crc32(line.draft.encode()) % FOLDS for line in lines], sizes)
    groups = [
        rows for rows in np.split(np.arange(len(passed)), np.cumsum(sizes)) if passed[rows].any()
    ]
    print(f"{len(passed):,} rewordings of {len(lines)} lines, {len(groups)} with one that passes")
    models = {}
    for model, names in MODELS.items():
        own, odds = measures[:, : len(names)], np.zeros(len(passed))
        for held in (folds == fold for fold in range(FOLDS)):
            weights = fit(names, own[~held], passed[~held])
            odds[held] = own[held] @ weights[:-1] + weights[-1]
        first = np.mean([passed[rows[odds[rows].argmax()]] for rows in groups])
        print(f"{model}: in drafts held out, the first passes for {first:.1%} of those")
        weights = fit(names, own, passed).round(3)
        models[model] = dict(zip((*names, "bias"), weights.tolist(), strict=True))
    WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
