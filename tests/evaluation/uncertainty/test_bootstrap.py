"""The out-of-bag bootstrap, as a splitter."""

import numpy as np
import pandas as pd
import pytest
from made_up import two_models
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score

from rccnrs import evaluation as ev


def test_bootstrap_leaves_out_exactly_the_undrawn_rows():
    splits = list(ev.OutOfBagBootstrap(200, random_state=0).split(np.zeros((300, 1))))
    assert all(set(test) == set(range(300)) - set(train) for train, test in splits)
    assert np.mean([len(test) / 300 for _, test in splits]) == pytest.approx(
        0.368, abs=0.005
    )
    assert all(len(test) for _, test in ev.OutOfBagBootstrap(20, 0).split([1, 2]))


def test_scikit_learn_takes_the_bootstrap_as_cv():
    y, a, _ = two_models(0)
    cv = ev.OutOfBagBootstrap(7, random_state=0)
    assert len(cross_val_score(DummyClassifier(), a[:, None], y, cv=cv)) == 7
    search = GridSearchCV(DummyClassifier(), {"strategy": ["prior"]}, cv=cv)
    assert search.fit(a[:, None], y).n_splits_ == 7


def test_bootstrap_keeps_groups_whole():
    groups = np.array([*"aaabbcddddef"])
    splits = list(ev.OutOfBagBootstrap(50, 0).split(groups, groups=groups))
    assert len(splits) == 50
    for train, test in splits:
        assert set(groups[train]).isdisjoint(groups[test])
        assert set(train) | set(test) == set(range(12))
        times = pd.Series(np.bincount(train, minlength=12)).groupby(groups)
        assert (times.nunique().max(), times.first().sum()) == (1, 6)


@pytest.mark.parametrize(
    ("groups", "message"),
    [([1, 1, 1], "two groups"), ([1, 2], "each of the 3"), ([1, 2, None], "each of")],
)
def test_bad_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        next(ev.OutOfBagBootstrap().split([1, 2, 3], groups=groups))


def test_the_bootstrap_repeats_itself_and_checks_the_order_of_groups():
    splitter = ev.OutOfBagBootstrap(1, random_state=4)
    (first, _), (second, _) = (next(splitter.split(range(30))) for _ in range(2))
    assert (
        list(first)
        == list(second)
        == list(np.random.RandomState(4).randint(30, size=30))
    )
    X = pd.DataFrame({"group": [1, 1, 2]})
    assert len(list(splitter.split(X, groups=X["group"]))) == 1
    with pytest.raises(ValueError, match="Align"):
        next(splitter.split(X, groups=X["group"][::-1]))
