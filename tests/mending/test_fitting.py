import json
from itertools import islice

import numpy as np
import pytest

from lianzi.mending.measures import PoetMeasures, TableMeasures
from lianzi.mending.ranking import WEIGHTS, score
from training.mending.fitting import fit
from training.mending.labels import read_labels


def test_the_weights_name_every_measure():
    models = json.loads(WEIGHTS.read_text("utf-8"))
    assert list(models["tables"]) == [*TableMeasures._fields, "bias"]
    assert list(models["all"]) == [*TableMeasures._fields, *PoetMeasures._fields, "bias"]


def test_the_shipped_weights_and_poet_agree_with_the_labels(poet):
    firsts = []
    for _, slot, passed in islice(read_labels(), 12):
        best = max(score(poet, slot, list(passed), lambda: False), key=lambda own: own.score)
        firsts.append(passed[best.text])
    assert sum(firsts) >= 8


def test_a_fit_finds_the_weights_and_keeps_their_signs():
    rng = np.random.default_rng(0)
    measures = rng.normal(size=(4000, 3))
    odds = measures @ [-2, 1, 1] + 0.5
    passed = (rng.logistic(size=len(odds)) < odds).astype(float)
    loss, torn_words, alone, bias = fit(["loss", "torn_words", "alone"], measures, passed)
    assert (loss, alone, bias) == pytest.approx((-1.7, 0.85, 0.4), abs=0.25)
    assert torn_words == 0
