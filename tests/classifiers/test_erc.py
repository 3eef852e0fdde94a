"""ERC1 to ERC3 against the same steps taken by hand with ordinary fits."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
    datasets,
)

X_ALL, Y_ALL = datasets.load("car")
X, y, X_NEW, Y_NEW = X_ALL[::13], Y_ALL[::13], X_ALL[1::5], Y_ALL[1::5]
TREE = make_pipeline(
    OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier(random_state=0)
)
bases = pytest.mark.parametrize(
    "base", [RCCNRSClassifier(), RCCNRSClassifier("of"), TREE]
)
ALL = [ERC1Classifier, ERC2Classifier, ERC3Classifier]


def members_by_hand(base, folds):
    assert sorted(np.concatenate(folds)) == list(range(len(X)))
    return [clone(base).fit(X.drop(X.index[f]), y.drop(y.index[f])) for f in folds]


def vote(ballot, accuracies):
    def claim(label):
        backers = [
            a for a, cast in zip(accuracies, ballot, strict=True) if cast == label
        ]
        return len(backers), max(backers), Counter(y)[label]

    return max(sorted(set(ballot)), key=claim)


@bases
@pytest.mark.parametrize("k", [2, 5])
def test_erc1(base, k):
    model = ERC1Classifier(base, k).fit(X, y)
    ballots = np.transpose(
        [m.predict(X_NEW) for m in members_by_hand(base, model.folds_)]
    )
    assert_array_equal(model.member_predictions(X_NEW), ballots)
    assert_array_equal(model.estimators_[0].predict(X_NEW), ballots[:, 0])
    assert model.predict(X_NEW).tolist() == [vote(b, [0] * k) for b in ballots]
    shares = (ballots[:, :, None] == model.classes_).mean(axis=1)
    assert_allclose(model.predict_proba(X_NEW), shares, atol=1e-8)


@bases
@pytest.mark.parametrize("validation", [(), (X_ALL[2::31], Y_ALL[2::31])])
def test_erc2(base, validation):
    model = ERC2Classifier(base, 7).fit(X, y, *validation)
    members, full = members_by_hand(base, model.folds_), clone(base).fit(X, y)
    rows = [validation or (X.iloc[f], y.iloc[f]) for f in model.folds_]
    scores = [member.score(*own) for member, own in zip(members, rows, strict=True)]
    bar = full.score(*validation) if validation else np.mean(scores)
    assert model.selected_.tolist() == [score > bar for score in scores]
    committee = {full: bar} | {
        m: s for m, s in zip(members, scores, strict=True) if s > bar
    }
    ballots = np.transpose([voter.predict(X_NEW) for voter in committee])
    assert model.predict(X_NEW).tolist() == [
        vote(b, committee.values()) for b in ballots
    ]


def test_erc2_keeps_no_member_that_only_ties():
    model = ERC2Classifier().fit([["a"], ["b"]] * 10, [0, 1] * 10)
    assert model.committee_ == [model.full_estimator_]


def test_erc2_validation_rows_are_checked():
    with pytest.raises(ValueError, match="both X_val and y_val"):
        ERC2Classifier().fit(X, y, X_val=X_NEW)
    with pytest.raises(ValueError, match="no class in common"):
        ERC2Classifier().fit(X, y, X_NEW, np.zeros(len(X_NEW)))


@bases
def test_erc3(base):
    model = ERC3Classifier(base).fit(X, y, X_unlabeled=X_NEW)
    ballots = np.transpose(
        [m.predict(X_NEW) for m in members_by_hand(base, model.folds_)]
    )
    adopted = [i for i, ballot in enumerate(ballots) if len(set(ballot)) == 1]
    assert model.adopted_indices_.tolist() == adopted
    assert_array_equal(model.adopted_labels_, ballots[adopted, 0])
    enlarged = pd.concat([X, X_NEW.iloc[adopted]]), np.r_[y, ballots[adopted, 0]]
    assert_array_equal(model.predict(X_NEW), clone(base).fit(*enlarged).predict(X_NEW))


def test_erc3_without_unlabelled_rows_is_its_base():
    with pytest.warns(UserWarning, match="equals its base"):
        model = ERC3Classifier().fit(X, y)
    assert_array_equal(
        model.predict(X_NEW), RCCNRSClassifier().fit(X, y).predict(X_NEW)
    )


def test_erc3_adopts_the_most_confident_of_each_class():
    everything = ERC3Classifier().fit(X, y, X_NEW)
    half = ERC3Classifier(adopt_share=0.5).fit(X, y, X_NEW)
    confidence = sum(m.predict_proba(X_NEW).max(axis=1) for m in half.estimators_)
    for label, count in Counter(everything.adopted_labels_).items():
        kept = half.adopted_indices_[half.adopted_labels_ == label]
        unanimous = everything.adopted_indices_[everything.adopted_labels_ == label]
        assert len(kept) == -(-count // 2)
        assert confidence[kept].min() >= confidence[np.setdiff1d(unanimous, kept)].max(
            initial=0
        )


@pytest.mark.filterwarnings("ignore:Without X_unlabeled")
@pytest.mark.parametrize("strategy", ALL)
@pytest.mark.parametrize("base", [None, LogisticRegression()])
def test_a_fold_may_lack_a_class(strategy, base):
    rows = np.arange(6)[:, None]
    model = strategy(base, n_folds=6).fit(rows, ["common"] * 5 + ["rare"])
    assert model.predict(rows[:1]).tolist() == ["common"]
    assert model.predict_proba(rows).shape == (6, 2)


@pytest.mark.parametrize("strategy", ALL)
def test_more_folds_than_rows(strategy):
    with pytest.raises(ValueError, match="n_folds=5 is more than the number of rows"):
        strategy().fit(X[:4], y[:4])


def test_sparse_rows_and_an_unseeded_base():
    encoder = OneHotEncoder().fit(X_ALL)
    rows, new = encoder.transform(X), encoder.transform(X_NEW)
    first, second = (
        ERC3Classifier(DecisionTreeClassifier(), n_jobs=n_jobs).fit(rows, y, new)
        for n_jobs in (1, 2)
    )
    assert_array_equal(first.predict(new), second.predict(new))
    assert first.score(new, Y_NEW) > 0.7
