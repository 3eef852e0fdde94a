"""What the sections on many classes advise."""

import numpy as np
import pandas as pd
import pytest
from made_up import class_probabilities
from scipy.special import softmax

from rccnrs import evaluation as ev


@pytest.mark.parametrize(
    "measure", ["macro_f1", "accuracy", "balanced_accuracy", "mcc"]
)
def test_random_labels_are_seldom_recommended(measure):
    draws = np.random.RandomState(0).randint(3, size=(15, 2, 300))
    reports = [ev.multiclass_report(*pair, measure=measure) for pair in draws]
    assert sum(report.recommended for report in reports) <= 1


@pytest.mark.parametrize(
    ("boldness", "is_faulty"), [(1, False), (8, True), (0.2, True)]
)
def test_probabilities_of_many_classes_that_are_too_sure_or_unsure(boldness, is_faulty):
    random = np.random.RandomState(0)
    logits = 2 * random.randn(500, 4)
    y = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    found = ev.multiclass_report(y, softmax(boldness * logits, axis=1))
    assert ("cannot be trusted" in " ".join(found.advice)) == is_faulty


def test_probabilities_that_rule_out_a_common_class():
    y, _ = class_probabilities(0)
    classes = np.unique(y)
    table = pd.DataFrame(1 / (len(classes) - 1), range(len(y)), classes)
    table[classes[-1]] = 0.0
    said = " ".join(ev.multiclass_report(y, table).advice)
    assert "cannot be trusted: their log loss is" in said


def test_classes_that_are_counted_from_another_number():
    y = np.arange(60) % 3
    said = " ".join(ev.multiclass_report(y + 1, y).advice)
    assert "It gives class 0, which no row has, and never gives 3" in said


def test_many_classes_rounded_to_two_decimals():
    random = np.random.RandomState(0)
    logits = 2 * random.randn(2000, 37)
    y = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    chances = softmax(logits, axis=1).round(2)
    assert chances.sum(axis=1).min() < 0.95
    assert "cannot be trusted" not in " ".join(ev.multiclass_report(y, chances).advice)
    with pytest.raises(ValueError, match="must add up to 1"):
        ev.multiclass_report(y, (chances / 2).round(2))


def test_being_too_sure_of_some_rows_is_not_cancelled_by_the_rest():
    rows = np.arange(1000)
    sureness, accuracy = np.where(rows < 500, [[0.95], [65]], [[0.55], [85]])
    y = rows % 3
    given = np.where(rows % 100 < accuracy, y, (y + 1) % 3)
    chances = np.where(np.eye(3)[given].T, sureness, (1 - sureness) / 2).T
    said = " ".join(ev.multiclass_report(y, chances).advice)
    assert "it is 95% sure of its answers on average, but right 65%" in said
