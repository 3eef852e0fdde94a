"""The forest of representatives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import softmax

from rccnrs import RCCNRSClassifier, RepresentativeForestClassifier, datasets

X, y = datasets.load("car")
TRAIN, NEW = slice(0, None, 7), slice(3, None, 41)


@pytest.fixture(scope="module")
def forest():
    return RepresentativeForestClassifier(20).fit(X[TRAIN], y[TRAIN])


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
