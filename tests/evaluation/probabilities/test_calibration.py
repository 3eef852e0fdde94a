"""Calibration and net benefit, against peer libraries and plain counts."""

import numpy as np
import pytest
import statsmodels.api as sm
from model_diagnostics.scoring import SquaredError, decompose
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from rccnrs import evaluation as ev


def risks(seed, n_rows=400, decimals=9):
    random = np.random.RandomState(seed)
    logits = random.randn(n_rows) - 1
    y = (random.rand(n_rows) < expit(logits)).astype(int)
    return y, expit(1.5 * logits + 0.7).round(decimals).clip(0.01, 0.99)


@pytest.mark.parametrize(("seed", "decimals"), [(0, 9), (1, 1), (2, 2)])
def test_calibration_against_the_peers(seed, decimals):
    y, p = risks(seed, decimals=decimals)
    found = ev.calibration(y, p, n_resamples=20)
    assert found.brier == pytest.approx(metrics.brier_score_loss(y, p))
    assert found.log_loss == pytest.approx(metrics.log_loss(y, p))
    parts = decompose(y, p, scoring_function=SquaredError())
    for name in ("miscalibration", "discrimination", "uncertainty"):
        assert getattr(found, name) == pytest.approx(parts[name][0])

    curve = found.curve
    theirs = IsotonicRegression(out_of_bounds="clip").fit(p, y)
    assert_allclose(curve["value"], theirs.predict(curve["probability"]), atol=1e-9)
    assert curve["rows"].sum() == len(y)
    assert (curve["low"] < curve["high"]).all()
    assert curve["value"].between(curve["low"], curve["high"]).all()


@pytest.mark.parametrize("copies", [1, 3])
def test_slope_and_intercept_against_statsmodels(copies):
    y, p = (column.repeat(copies) for column in risks(0, 2000))
    groups = np.arange(2000).repeat(copies)
    found = ev.calibration(y, p, groups=groups, n_resamples=5).measures
    binomial, errors = (
        sm.families.Binomial(),
        {"cov_type": "cluster", "cov_kwds": {"groups": groups}},
    )
    fits = {
        "slope": sm.GLM(y, sm.add_constant(logit(p)), binomial).fit(**errors),
        "intercept": sm.GLM(y, np.ones(len(y)), binomial, offset=logit(p)).fit(
            **errors
        ),
    }
    for name, fit in fits.items():
        value, low, high = found.loc[name]
        assert value == pytest.approx(fit.params[-1], abs=1e-6)
        assert (high - low) / 2 == pytest.approx(1.96 * fit.bse[-1], rel=0.04)


def test_on_many_rows_the_losses_have_about_their_t_intervals():
    y, p = risks(0, 20_000)
    found = ev.calibration(y, p, confidence=0.9, n_resamples=5).measures
    losses = {"brier": (p - y) ** 2, "log_loss": -np.log(np.where(y, p, 1 - p))}
    for name, loss in losses.items():
        expected = stats.ttest_1samp(loss, 0).confidence_interval(0.9)
        assert list(found.loc[name, ["low", "high"]]) == pytest.approx(
            expected, abs=4e-4
        )


def test_probabilities_of_0_and_1():
    y, p = risks(0)
    without = ev.calibration(y, p, n_resamples=5)
    right = ev.calibration([*y, 1, 0], [*p, 1, 0], n_resamples=5)
    assert right.slope == pytest.approx(without.slope)
    assert right.brier == pytest.approx(without.brier * 400 / 402)
    with pytest.warns(UserWarning, match="2 rows gave their true class a probability"):
        wrong = ev.calibration([*y, 0, 1], [*p, 1, 0], n_resamples=5)
    assert wrong.log_loss == pytest.approx(metrics.log_loss([*y, 0, 1], [*p, 1, 0]))


@pytest.mark.parametrize("p", [[0.2, 0.3, 0.6, 0.7], [0.7, 0.6, 0.3, 0.2], [0.4] * 4])
def test_a_slope_that_does_not_exist_is_nan(p):
    with pytest.warns(ev.UndefinedMeasureWarning, match="do not overlap"):
        found = ev.calibration([0, 0, 1, 1], p)
    assert np.isnan(found.slope)
    assert expit(found.intercept + logit(p)).mean() == pytest.approx(0.5)


@pytest.mark.parametrize("scores", [[10, 80], [-0.1, 0.5]])
def test_scores_that_are_no_probabilities_are_refused(scores):
    with pytest.raises(ValueError, match="must be from 0 to 1"):
        ev.calibration([0, 1], scores)
    with pytest.raises(ValueError, match="must be from 0 to 1"):
        ev.net_benefit([0, 1], scores, 0.5)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_net_benefit_by_counting(dtype):
    y, p = risks(3, decimals=1)
    thresholds = [0.7, 0, 0.1, 0.25, 0.995]
    found = ev.net_benefit(
        np.where(y, "ill", "well"), p.astype(dtype), thresholds, "ill"
    )
    assert list(found.index) == thresholds
    for t in thresholds:
        gains = np.where(y, 1, -t / (1 - t))
        assert dict(found.loc[t]) == pytest.approx(
            {"model": np.mean(gains * (p >= t)), "flag_all": gains.mean()}
        )


@pytest.mark.parametrize("threshold", [1, -0.1, 20])
def test_a_threshold_must_be_a_probability_below_1(threshold):
    with pytest.raises(ValueError, match="at least 0 and below 1"):
        ev.net_benefit([0, 1], [0.2, 0.8], [threshold])


def test_a_threshold_that_arithmetic_left_a_hair_too_high():
    curve = ev.net_benefit([1, 1, 0, 0], [0.3, 0.7, 0.1, 0.1], np.linspace(0, 0.9, 10))
    assert curve["model"].iloc[[3, 7]].tolist() == [0.5, 0.25]
