"""What Sample says that weighted rows are worth, against counts by hand."""

import numpy as np
import pytest
from scipy import stats

from rccnrs.evaluation._uncertainty.sample import Sample


def weighted(*weights):
    return Sample(len(weights), weights=np.array(weights, dtype=float))


def test_the_typical_weight_is_that_behind_a_case_and_not_the_mean():
    # Of the twelve cases, nine stand behind the heavy row.
    sample = weighted(1, 1, 1, 9)
    assert sample.typical_weight() == pytest.approx((3 * 1 + 9 * 9) / 12)
    assert sample.typical_weight(np.array([False, False, True, True])) == 8.2


def test_a_subgroups_prevalence_is_not_known_as_the_whole_samples_is():
    positive = np.array([True, False, True, False, False, False])
    whole = Sample(6).at_prevalence(0.5, positive)
    assert whole.influence_on_mean(positive) == pytest.approx(np.zeros(6))

    part = whole.take(np.arange(6) < 3)
    # Its rows weigh 1.5, 0.75 and 1.5, so four fifths of it are positive.
    by_hand = np.array([1.5 * 0.2, 0.75 * -0.8, 1.5 * 0.2]) / 3.75
    assert part.influence_on_mean(positive[:3]) == pytest.approx(by_hand)


def test_a_variance_that_rests_on_a_few_heavy_rows_is_inflated():
    # Three rows make up the variance, and each gives two degrees of freedom.
    by_table = (stats.t.ppf(0.975, 6) / stats.norm.ppf(0.975)) ** 2
    few_heavy = weighted(*[1000] * 3, *[1] * 100)
    assert few_heavy.inflation == pytest.approx(by_table, rel=1e-3)
    assert weighted(*[5] * 100).inflation == 1
