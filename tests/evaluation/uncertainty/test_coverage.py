"""In simulations with a known truth, 95% intervals hold it about 95% of the time."""

import numpy as np
import pytest
import simulated_decisions as decisions
import simulations
from scipy import stats

from rccnrs import evaluation as ev

Y = np.arange(300) < 100


def auc(random):
    return ev.auc_interval(Y, Y + random.randn(300), method="delong"), stats.norm.cdf(
        1 / 2**0.5
    )


def auc_difference(random):
    shared = random.randn(300)
    a, b = (lift * Y + shared + random.randn(300) for lift in (1.5, 1))
    return ev.delong_test(Y, a, b), stats.norm.cdf(0.75) - stats.norm.cdf(0.5)


def accuracy_difference(random):
    a, b = ((random.rand(300) < error) ^ Y for error in (0.1, 0.2))
    return ev.mcnemar_test(Y, a, b), 0.1


def copying_raters(random, n_raters):
    """Each gives the true class with chance 0.7, or guesses: every kappa is 0.49."""
    classes = random.choice(3, size=(200, n_raters + 1), p=[0.5, 0.3, 0.2])
    return np.where(random.rand(200, n_raters) < 0.7, classes[:, :1], classes[:, 1:])


def kappa(random):
    return ev.cohen_kappa(*copying_raters(random, 2).T), 0.49


def quadratic_kappa(random):
    return ev.cohen_kappa(*copying_raters(random, 2).T, "quadratic"), 0.49


def fleiss_with_gaps(random):
    table = np.where(random.rand(200, 4) < 0.25, np.nan, copying_raters(random, 4))
    return ev.fleiss_kappa(table), 0.49


def one_way_icc(random):
    return ev.icc(random.randn(30, 1) + random.randn(30, 6)).loc["ICC(1,1)"], 0.5


def agreement_icc(random):
    table = random.randn(30, 1) + random.randn(6) / 2 + random.randn(30, 6)
    return ev.icc(table).loc["ICC(2,1)"], 1 / 2.25


def consistency_icc(random):
    table = random.randn(30, 1) + np.arange(6) + random.randn(30, 6)
    return ev.icc(table).loc["ICC(3,k)"], 6 / 7


@pytest.mark.parametrize(
    "simulate",
    [
        auc,
        auc_difference,
        accuracy_difference,
        kappa,
        quadratic_kappa,
        fleiss_with_gaps,
        one_way_icc,
        agreement_icc,
        consistency_icc,
    ],
)
@pytest.mark.slow
def test_coverage(simulate):
    random = np.random.RandomState(0)
    trials = (simulate(random) for _ in range(800))
    covered = np.mean([found.low <= truth <= found.high for found, truth in trials])
    assert 0.925 <= covered <= 0.975


QUICK_STUDIES = {
    name: study
    for studies, names in [
        (simulations.RANKING_STUDIES, ["20 + 20, 0.98", "10 + 200, 0.60"]),
        (simulations.RANKING_STUDIES, ["About 40 + 110 in 30 groups, 0.85"]),
        (simulations.RANKING_STUDIES, ["300 picked by class from 4% positive, 0.85"]),
        (simulations.RISK_STUDIES, ["150 rows in about 30 groups"]),
        (decisions.MARK_STUDIES, ["200 grades in 40 groups, survey weights"]),
        (simulations.CLASS_STUDIES, ["30 rows, 3 classes"]),
        (simulations.RATER_STUDIES, ["12 subjects, 4 raters, alpha 0.64"]),
    ]
    for name, study in studies.items()
    if name in names
}


@pytest.mark.parametrize("name", QUICK_STUDIES)
@pytest.mark.slow
def test_the_reports_intervals_cover(name, monkeypatch):
    """A short run of the reference page's table. Each share is good to about 0.03."""
    monkeypatch.setattr(simulations, "N_POPULATION", 100_000)
    monkeypatch.setattr(simulations, "N_RESAMPLES", 40)
    covered = simulations.coverage(QUICK_STUDIES[name], 80)
    assert covered.min() >= 0.85, covered
    assert covered.mean() >= 0.93, covered


@pytest.mark.slow
def test_the_winner_of_many_equal_models_is_not_flattered():
    found = simulations.coverage(decisions.Winner(200, (1.4,) * 12, 0, "labels"), 30)
    assert found["bias on these rows"] > 0.04
    assert abs(found["bias"]) < 0.01
    assert found["measure"] >= 0.9


@pytest.mark.parametrize(
    "name", ["200 marks, survey weights", "40 passages, 5% fail, equal means"]
)
@pytest.mark.slow
def test_the_gate_seldom_passes_a_model_that_is_worse_by_the_margin(name):
    found = simulations.coverage(decisions.GATE_STUDIES[name], 400)
    assert found["passed"] <= 0.04
    assert found["power"] > 0.3


@pytest.mark.slow
def test_a_bound_holds_on_new_rows():
    found = simulations.coverage(decisions.BOUND_STUDIES["200 rows, recall of 0.9"], 60)
    assert found["broken"] <= 0.05
    assert found["recommended"] > 0.9


def test_the_aucs_interval_covers_with_ten_positives():
    random, y = np.random.RandomState(0), np.arange(200) < 10
    trials = (ev.auc_interval(y, 2 * y + random.randn(200)) for _ in range(400))
    truth = stats.norm.cdf(2**0.5)
    assert np.mean([found.low <= truth <= found.high for found in trials]) > 0.93
