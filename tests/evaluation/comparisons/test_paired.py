"""Paired tests of a difference between two models."""

import numpy as np
import pandas as pd
import pytest
from made_up import two_models
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(10))


@seeds
@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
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
    assert ev.auc_interval([0, 0, 1, 1], [1, 2, 3, 4]).low < 0.5
    with pytest.warns(UserWarning, match="too narrow"):
        assert ev.auc_interval([0, 0, 1, 1], [1, 2, 3, 4], method="delong").low == 1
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


@pytest.mark.parametrize(
    ("wins", "losses", "ties"), [(8, 2, 38), (0, 0, 100), (5, 0, 0), (900, 800, 10**5)]
)
def test_mcnemars_interval_against_its_definition_by_simulation(wins, losses, ties):
    a = [1] * wins + [0] * losses + [1] * ties
    b = [0] * wins + [1] * (losses + ties)
    found = ev.mcnemar_test([1] * len(a), a, b, confidence=0.9)

    def beta(a, b):
        draws = random.gamma([a, b], size=(400_000, 2))
        return draws[:, 0] / draws.sum(axis=1)

    def lowest(wins, losses):
        n, lead = wins + losses, 2 * beta(wins, losses + 1) - 1
        return min(np.quantile(beta(n + k, ties + 1 - k) * lead, 0.05) for k in (0, 1))

    random = np.random.RandomState(0)
    assert found.value == found.difference == (wins - losses) / len(a)
    expected = lowest(wins, losses), -lowest(losses, wins)
    assert (found.low, found.high) == pytest.approx(
        expected, abs=np.ptp(expected) / 200
    )
    assert ev.mcnemar_test([1, 1], [1, 0], [0, 0]).statistic == 1


@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
def test_intervals_stay_within_the_range_of_their_measure():
    assert ev.mcnemar_test([1] * 3, [1] * 3, [0] * 3).high == 1
    assert ev.mcnemar_test([1] * 3, [0] * 3, [1] * 3).low == -1
    labels, scores = [*"aababb"], [6, 5, 4, 3, 2, 1]
    assert ev.auc_interval(labels, scores, "a").high == 1
    assert ev.auc_interval(labels, scores, "b").low == 0
    assert ev.ConfusionMatrix([[4, 1], [0, 4]]).kappa().high == 1
    assert ev.ConfusionMatrix([[0, 4], [4, 1]]).kappa().low == -1


@pytest.mark.parametrize("n_splits", [2, 15])
def test_the_corrected_interval_is_the_paired_one_widened(n_splits):
    a, b = np.random.RandomState(0).rand(2, n_splits)
    low, high = stats.ttest_rel(a, b).confidence_interval(0.9)
    half_width = (high - low) / 2 * np.sqrt(1 + n_splits * 0.3 / 0.7)
    found = ev.corrected_t_test(a, b, n_train=0.7, n_test=0.3, confidence=0.9)
    gap = np.mean(a - b)
    assert (found.low, found.high) == pytest.approx(
        (gap - half_width, gap + half_width)
    )


@pytest.mark.parametrize("sizes", [(0, 10), (10, 0)])
def test_the_corrected_test_needs_both_sizes(sizes):
    with pytest.raises(ValueError, match="must be positive"):
        ev.corrected_t_test([1, 2], [2, 4], *sizes)


@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
def test_delongs_interval_is_normal_and_heeds_pos_label():
    y, a, b = two_models(0)
    found = ev.delong_test(np.where(y, "ill", "well"), a, b, "ill", confidence=0.9)
    half_width = stats.norm.ppf(0.95) * found.value / found.statistic
    assert found.value == pytest.approx(roc_auc_score(y, a) - roc_auc_score(y, b))
    assert (found.low, found.high) == pytest.approx(
        (found.value - half_width, found.value + half_width)
    )
