"""Matrices and their averages, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(10))


def ratings(seed, n_subjects=60, n_raters=4):
    random = np.random.RandomState(seed)
    truth = random.randint(4, size=(n_subjects, 1))
    noise = random.randint(4, size=(n_subjects, n_raters))
    return np.where(random.rand(n_subjects, n_raters) < 0.6, truth, noise)


@seeds
def test_matrix_and_averages(seed):
    a, b = ratings(seed).T[:2]
    w = np.random.RandomState(seed).rand(len(a)) if seed % 2 else None
    matrix = ev.confusion_matrix(a, b, sample_weight=w)
    assert_allclose(matrix.counts, metrics.confusion_matrix(a, b, sample_weight=w))
    assert matrix.accuracy == pytest.approx(
        metrics.accuracy_score(a, b, sample_weight=w)
    )

    def theirs(**options):
        return metrics.precision_recall_fscore_support(
            a, b, beta=2, sample_weight=w, **options
        )[:3]

    per_class = matrix.per_class(["precision", "recall", ev.f_beta(2)])
    assert_allclose(per_class.T, theirs(average=None))
    ours = matrix.averages(beta=2, classes=[1, 3])
    macro = ours.macro_precision, ours.macro_recall, ours.mean_of_f
    micro = ours.micro_precision, ours.micro_recall, ours.micro_f
    assert macro == pytest.approx(theirs(average="macro", labels=[1, 3]))
    assert micro == pytest.approx(theirs(average="micro", labels=[1, 3]))


def test_averages_over_runs():
    runs = [(ratings(seed, 20 + 9 * seed).T[:2] > 1) for seed in range(4)]
    ours = ev.average_runs([ev.confusion_matrix(*run) for run in runs])
    assert ours.mean_of_f == pytest.approx(
        np.mean([metrics.f1_score(*run) for run in runs])
    )
    assert ours.micro_f == pytest.approx(metrics.f1_score(*np.hstack(runs)))


def test_a_frame_of_counts_is_read_by_name():
    frame = pd.DataFrame([[1, 8], [6, 2]], index=["a", "b"], columns=["b", "a"])
    assert ev.ConfusionMatrix(frame).counts.tolist() == [[8, 1], [2, 6]]


def test_f_of_means_heeds_beta_and_is_zero_when_both_means_are():
    matrix = ev.confusion_matrix([0, 0, 0, 1, 1], [0, 1, 1, 1, 1])
    found = matrix.averages(beta=2)
    assert (found.macro_precision, found.macro_recall) == pytest.approx((3 / 4, 2 / 3))
    assert found.f_of_means == pytest.approx(5 / (4 / (2 / 3) + 1 / (3 / 4)))
    assert ev.confusion_matrix([0, 1], [1, 0]).averages().f_of_means == 0
    for classes in ([], [0, 0], [2]):
        with pytest.raises(ValueError, match="classes must be some of"):
            matrix.averages(classes=classes)


def test_a_matrix_names_its_sides_and_its_classes():
    matrix = ev.confusion_matrix([*"aab"], [*"aaa"])
    assert repr(matrix).split()[:4] == ["predicted", "a", "b", "true"]
    assert matrix.per_class("tn")["tn"].to_dict() == {"a": 0, "b": 2}
    assert ev.average_runs([matrix], pos_label="a").micro_precision == 2 / 3
    nobody = ev.confusion_matrix([0, 0], [0, 0])
    assert (nobody.tp, nobody.fp, nobody.fn, nobody.tn) == (0, 0, 0, 2)
