"""Cohen's and Fleiss' kappas, against scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn import metrics
from statsmodels.stats import inter_rater

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(10))


def ratings(seed, n_subjects=60, n_raters=4):
    random = np.random.RandomState(seed)
    truth = random.randint(4, size=(n_subjects, 1))
    noise = random.randint(4, size=(n_subjects, n_raters))
    return np.where(random.rand(n_subjects, n_raters) < 0.6, truth, noise)


@seeds
@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_cohen_kappa(seed, weights):
    a, b = ratings(seed).T[:2]
    ours = ev.cohen_kappa(a, b, weights)
    theirs = inter_rater.cohens_kappa(metrics.confusion_matrix(a, b), wt=weights)
    assert ours.value == pytest.approx(metrics.cohen_kappa_score(a, b, weights=weights))
    assert (ours.low, ours.high) == pytest.approx((theirs.kappa_low, theirs.kappa_upp))


def test_kappa_with_a_table_of_penalties():
    a, b = ratings(0).T[:2]
    penalties = np.array([[0, 1, 5, 2], [1, 0, 1, 3], [5, 1, 0, 4], [2, 3, 4, 0]])
    theirs = inter_rater.cohens_kappa(metrics.confusion_matrix(a, b), penalties / 5)
    ours = ev.cohen_kappa(a, b, penalties)
    assert (ours.value, ours.standard_error) == pytest.approx(
        (theirs.kappa, theirs.std_kappa)
    )


@pytest.mark.parametrize(
    ("agreeing", "band"),
    [
        (9, "poor"),
        (10, "slight"),
        (12, "slight"),
        (14, "fair"),
        (16, "moderate"),
        (18, "substantial"),
        (19, "almost perfect"),
    ],
)
def test_bands_include_their_upper_ends(agreeing, band):
    counts = [[agreeing, 20 - agreeing], [20 - agreeing, agreeing]]
    assert ev.ConfusionMatrix(counts).kappa().band == band


@seeds
def test_fleiss_kappa(seed):
    table = ratings(seed)
    theirs = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    assert ev.fleiss_kappa(table).value == pytest.approx(theirs)


def test_fleiss_kappa_with_gaps_by_hand():
    # Agreement 1, 1/3 and 0; the shares of "a" are 1, 2/3, 1/2 and 0.
    table = [["a", "a", None], ["a", "a", "b"], [None, "a", "b"], ["b", None, None]]
    kappa = ev.fleiss_kappa([*table, [None] * 3])
    assert kappa.observed == pytest.approx(4 / 9)
    assert kappa.chance == pytest.approx((13 / 24) ** 2 + (11 / 24) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_fleiss_standard_error_is_the_delta_methods(seed):
    counts = inter_rater.aggregate_raters(ratings(seed, 15))[0]

    def kappa(subject_weights):
        agreement = (counts * (counts - 1)).sum(axis=1) / 12
        observed = np.average(agreement, weights=subject_weights)
        chance = (np.average(counts / 4, axis=0, weights=subject_weights) ** 2).sum()
        return (observed - chance) / (1 - chance)

    influence = 15 * approx_fprime(np.ones(15), kappa, 1e-7)
    error = stats.sem(influence)
    found = ev.fleiss_kappa_from_counts(counts, confidence=0.9)
    assert found.standard_error == pytest.approx(error, rel=1e-5)
    assert (found.low, found.high) == pytest.approx(
        stats.t.interval(0.9, 14, found.value, error), rel=1e-4
    )


def test_fleiss_standard_error_with_gaps_follows_gwets_steps():
    counts = np.array([[2, 0], [2, 1], [1, 1], [0, 1], [0, 3]])
    found = ev.fleiss_kappa_from_counts(counts)
    class_shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
    chance, terms = found.chance, []
    for row, agreement in zip(counts, [1, 1 / 3, 0, None, 1], strict=True):
        own = 0 if agreement is None else 5 / 4 * (agreement - chance) / (1 - chance)
        own_chance = row @ class_shares / row.sum()
        terms.append(own - 2 * (1 - found.value) * (own_chance - chance) / (1 - chance))
    assert found.standard_error == pytest.approx(stats.sem(terms))


def test_fleiss_kappa_of_one_class_is_undefined():
    with pytest.warns(ev.UndefinedMeasureWarning, match="chance agreement is 1"):
        found = ev.fleiss_kappa([["a", "a"]] * 3)
    assert np.isnan([found.value, found.low, found.high, found.standard_error]).all()
    assert (found.observed, found.chance) == (1, 1)


def test_weighted_agreement_gives_partial_credit():
    # One pair agrees, one is a step apart, and one is as far apart as can be.
    found = ev.cohen_kappa([1, 1, 1], [1, 2, 3], "quadratic")
    assert found.observed == pytest.approx((1 + 0.75 + 0) / 3)


def test_two_declared_orders_must_agree():
    rising = pd.Categorical([*"abc"], ordered=True)
    assert ev.cohen_kappa(rising, rising, "linear").value == 1
    with pytest.raises(ValueError, match="order their categories differently"):
        ev.cohen_kappa(rising, rising.reorder_categories([*"bac"]), "linear")
