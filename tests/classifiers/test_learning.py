"""Learned weights, and the forest that is built on them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, minimize
from scipy.special import softmax

from rccnrs import RCCNRSClassifier, RepresentativeForestClassifier, datasets
from rccnrs.classifiers import _learning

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
    codes[:n_ranked] = ranks * _learning.TOP_RANK
    differences = 1.0 * (codes[:, :, None] != codes[:, None])
    differences[:n_ranked] = 2 * abs(ranks[:, :, None] - ranks[:, None])

    def loss(weights):
        distances = np.einsum("a,aij->ij", weights, differences)
        chances = softmax(-distances - np.diag([np.inf] * 30), axis=1)
        return -np.log((chances * (labels[:, None] == labels)).sum(axis=1)).sum()

    at = random.rand(4)
    value, gradient = _learning.leave_one_out_loss(at, codes, labels, n_ranked)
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
    sizes, loss = [], _learning.leave_one_out_loss

    def watched(weights, codes, labels, n_ranked):
        sizes.append(len(labels))
        return loss(weights, codes, labels, n_ranked)

    monkeypatch.setattr(_learning, "leave_one_out_loss", watched)
    forward = RCCNRSClassifier(weights="learned").fit(X, y)
    assert set(sizes) == {_learning.MAX_LEARNING_ROWS}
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


def test_probabilities_are_rescaled_votes(forest):
    votes = sum(member.predict_proba(X[NEW]) for member in forest.estimators_)
    votes *= forest.class_factors_
    assert_allclose(
        forest.predict_proba(X[NEW]), votes / votes.sum(axis=1, keepdims=True)
    )
    assert_array_equal(
        list(forest.staged_predict_proba(X[NEW]))[-1], forest.predict_proba(X[NEW])
    )
    assert_array_equal(
        forest.member_predictions(X[NEW])[:, 3], forest.estimators_[3].predict(X[NEW])
    )


@pytest.mark.filterwarnings("ignore:No representative")
def test_a_member_is_an_rccnrs_on_its_own_view(forest):
    member, sample = forest.estimators_[0], forest.estimators_samples_[0]
    shown = member.representatives_[X.columns]
    assert shown.map(lambda value: " | " in value).any(axis=None)

    def view(rows):
        groups = {c: {v: g for g in shown[c] for v in g.split(" | ")} for c in rows}
        return rows.astype(str).apply(lambda column: column.map(groups[column.name]))

    twin = RCCNRSClassifier(weights=member.weights_, conflicts="majority")
    twin.fit(view(X[TRAIN].iloc[sample]), y[TRAIN].iloc[sample])
    assert_array_equal(twin.row_thresholds_, member.row_thresholds_)


def test_explain_shares_out_the_members_votes(forest):
    rows = X[NEW][:6]
    lines = forest.explain(rows, top=1000)
    for row, label in enumerate(forest.predict(rows)):
        query, column = rows[row : row + 1], list(forest.classes_).index(label)
        total = sum(
            m.predict_proba(query)[0] @ forest.class_factors_
            for m in forest.estimators_
        )
        expected = pd.Series(0.0, range(len(X)))
        for member, sample in zip(
            forest.estimators_, forest.estimators_samples_, strict=True
        ):
            backers = member.explain(query).query("label == @label")["representative"]
            vote = (
                member.predict_proba(query)[0, column] * forest.class_factors_[column]
            )
            expected[sample[backers.to_numpy(int)]] += (
                vote / total / max(len(backers), 1)
            )
        found = lines[lines["row"] == row]
        assert_allclose(found["share"], expected[found["representative"].to_numpy(int)])
        assert_allclose(found["share"], np.sort(expected[expected > 0])[::-1])
    best = lines.iloc[0]
    unequal = X[TRAIN].iloc[best["representative"]] != rows.iloc[0]
    assert best["differs"] == tuple(X.columns[unequal])
    assert forest.explain(rows, top=2).groupby("row").size().max() == 2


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


def test_class_factors_are_fitted_on_the_rows_that_members_left_out(forest):
    rows, truth = X[TRAIN], np.searchsorted(forest.classes_, y[TRAIN])
    votes = np.zeros((len(rows), 4))
    for member, sample in zip(
        forest.estimators_, forest.estimators_samples_, strict=True
    ):
        left_out = np.setdiff1d(np.arange(len(rows)), sample)
        votes[left_out] += member.predict_proba(rows.iloc[left_out])
    judged = votes.any(axis=1)
    shares, truth = votes[judged] / votes[judged].sum(1, keepdims=True), truth[judged]

    def penalised_loss(logs):
        chances = softmax(np.exp(logs[0]) * np.exp(logs[1:]) * shares, axis=1)
        prior = (logs[0] - 1.5) ** 2 / 2 + 2 * (logs[1:] ** 2).sum()
        return prior - np.log(chances[np.arange(len(truth)), truth]).sum()

    best = minimize(penalised_loss, np.zeros(5), method="Powell", tol=1e-10).x
    assert_allclose(forest.class_factors_, np.exp(best[1:]), rtol=1e-3)
    assert np.ptp(forest.class_factors_) > 0.2
