"""Tests of a difference, and the bootstrap."""

import numpy as np
import pandas as pd
import pytest
from made_up import two_models
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from statsmodels.stats.contingency_tables import mcnemar

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(10))


@seeds
def test_delong_against_every_pair(seed):
    y, *models = two_models(seed)
    wins = np.array([(np.sign(s[y, None] - s[~y]) + 1) / 2 for s in models])
    covariance = np.cov(wins.mean(2)) / y.sum() + np.cov(wins.mean(1)) / (~y).sum()
    contrast = np.array([1, -1])
    z = contrast @ wins.mean((1, 2)) / np.sqrt(contrast @ covariance @ contrast)
    found = ev.delong_test(y, *models)
    assert (found.statistic, found.pvalue) == pytest.approx(
        (z, 2 * stats.norm.sf(abs(z)))
    )
    assert ev.auc_interval(y, models[0]).standard_error ** 2 == pytest.approx(
        covariance[0, 0]
    )


def test_a_model_does_not_differ_from_itself():
    y, a, _ = two_models(0)
    assert ev.delong_test(y, a, 2 * a).pvalue == 1
    assert ev.mcnemar_test(y, a > 0, a > 0).pvalue == 1
    assert ev.corrected_t_test(a, a, 9, 1).pvalue == 1


def test_degenerate_aucs_say_why():
    with pytest.warns(UserWarning, match="no width"):
        assert ev.auc_interval([0, 0, 1, 1], [1, 2, 3, 4]).low == 1
    with pytest.warns(ev.UndefinedMeasureWarning, match="single row"):
        assert np.isnan(ev.auc_interval([0, 0, 1], [1, 3, 2]).low)
    with pytest.warns(ev.UndefinedMeasureWarning, match="one class"):
        assert np.isnan(ev.delong_test([0, 0], [1, 2], [2, 1]).pvalue)


@seeds
def test_mcnemar(seed):
    y, a, b = two_models(seed)
    table = pd.crosstab((a > 0) == y, (b > 0) == y).to_numpy()
    found = ev.mcnemar_test(y, a > 0, b > 0)
    assert found.pvalue == pytest.approx(mcnemar(table).pvalue)
    assert found.statistic**2 == pytest.approx(mcnemar(table, False, False).statistic)


@seeds
def test_corrected_t_is_the_paired_t_with_a_wider_error(seed):
    _, a, b = two_models(seed, 15)
    expected = stats.ttest_rel(a, b).statistic / np.sqrt(1 + 15 * 30 / 70)
    found = ev.corrected_t_test(a, b, n_train=70, n_test=30)
    assert found.statistic == pytest.approx(expected)
    assert found.pvalue == pytest.approx(2 * stats.t.sf(abs(expected), 14))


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
