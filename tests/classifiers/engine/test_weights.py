"""Learned weights."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import softmax

from rccnrs import RCCNRSClassifier, RepresentativeForestClassifier, datasets
from rccnrs.classifiers._engine import weights as learning

X, y = datasets.load("car")
TRAIN, NEW = slice(0, None, 7), slice(3, None, 41)


@pytest.fixture(scope="module")
def forest():
    return RepresentativeForestClassifier(20).fit(X[TRAIN], y[TRAIN])


@pytest.mark.parametrize("n_ranked", [0, 2])
def test_loss_and_gradient_against_a_full_matrix(n_ranked):
    random = np.random.RandomState(0)
    codes, labels = (
        np.int32(random.randint(3, size=(4, 30))),
        np.int32(np.arange(30) % 3),
    )
    ranks = random.randint(17, size=(n_ranked, 30)) / 16
    codes[:n_ranked] = ranks * learning.TOP_RANK
    differences = 1.0 * (codes[:, :, None] != codes[:, None])
    differences[:n_ranked] = 2 * abs(ranks[:, :, None] - ranks[:, None])

    def loss(weights):
        distances = np.einsum("a,aij->ij", weights, differences)
        chances = softmax(-distances - np.diag([np.inf] * 30), axis=1)
        return -np.log((chances * (labels[:, None] == labels)).sum(axis=1)).sum()

    at = random.rand(4)
    value, gradient = learning.leave_one_out_loss(at, codes, labels, n_ranked)
    assert value == pytest.approx(loss(at))
    assert_allclose(gradient, approx_fprime(at, loss), atol=1e-5)


def test_learning_finds_attributes_that_matter_only_together():
    table = pd.DataFrame(
        np.random.RandomState(0).randint(2, size=(200, 8)), columns=[*"abcdefgh"]
    )
    table["id"] = np.arange(200).astype(str)
    weights = (
        RCCNRSClassifier(weights="learned").fit(table, table["c"] ^ table["f"]).weights_
    )
    assert weights[["c", "f"]].min() > 5 * weights.drop(["c", "f"]).max()
    assert weights["id"] == 0


def test_learning_sees_a_bounded_sample_whatever_the_row_order(monkeypatch):
    sizes, loss = [], learning.leave_one_out_loss

    def watched(weights, codes, labels, n_ranked):
        sizes.append(len(labels))
        return loss(weights, codes, labels, n_ranked)

    monkeypatch.setattr(learning, "leave_one_out_loss", watched)
    forward = RCCNRSClassifier(weights="learned").fit(X, y)
    assert set(sizes) == {learning.MAX_LEARNING_ROWS}
    assert forward.weights_.equals(
        RCCNRSClassifier(weights="learned").fit(X[::-1], y[::-1]).weights_
    )


def test_weights_beat_overlap_on_the_chess_table():
    X, y = datasets.load("kr-vs-kp")
    plain, weighted = (
        RCCNRSClassifier(weights=w).fit(X[::10], y[::10]) for w in (None, "learned")
    )
    assert weighted.score(X[5::10], y[5::10]) > plain.score(X[5::10], y[5::10]) + 0.06
    assert len(weighted.thresholds_) < 0.6 * len(plain.thresholds_)


def test_threads_and_row_order_change_nothing_but_the_seed_does(forest):
    expected = forest.predict_proba(X[NEW])
    threaded = RepresentativeForestClassifier(20, n_jobs=2).fit(
        X[TRAIN][::-1], y[TRAIN][::-1]
    )
    assert_array_equal(threaded.predict_proba(X[NEW]), expected)
    reseeded = RepresentativeForestClassifier(20, random_state=1).fit(
        X[TRAIN], y[TRAIN]
    )
    assert not np.allclose(reseeded.predict_proba(X[NEW]), expected)


@pytest.mark.parametrize(
    ("max_samples", "n_rows"), [(1.0, 247), (50, 50), (0.5, 124), (999, 247)]
)
def test_max_samples(max_samples, n_rows):
    model = RepresentativeForestClassifier(3, max_samples=max_samples).fit(
        X[TRAIN], y[TRAIN]
    )
    assert [len(set(sample)) for sample in model.estimators_samples_] == [n_rows] * 3
    assert np.isfinite(model.predict_proba(X[NEW])).all()


@pytest.mark.parametrize(
    "options", [{"max_samples": 1.5}, {"max_samples": 0}, {"n_estimators": 0}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        RepresentativeForestClassifier(**options).fit(X, y)
