"""The sections on calibration and net benefit, and what they advise."""

import numpy as np
import pytest
from clinic_audits import ILL, VISITS, advice, advice_on, audit
from pandas.testing import assert_frame_equal
from scipy.special import expit, logit

from rccnrs import evaluation as ev


def test_calibration_and_net_benefit_are_those_of_the_functions(whole):
    alone = ev.calibration(
        ILL, VISITS["bold"], groups=VISITS["patient"], n_resamples=60
    )
    assert_frame_equal(whole.calibrations["bold"].measures, alone.measures)
    assert_frame_equal(whole.calibrations["bold"].curve, alone.curve)
    lines = whole.net_benefit.loc["bold"]
    assert list(lines.index) == [0.091, 1 / 6, 0.29]
    expected = ev.net_benefit(ILL, VISITS["bold"], lines.index)
    assert lines[["value", "flag_all"]].to_numpy() == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("distort", "fault"),
    [
        (lambda logits: 2.5 * logits + 2, "too extreme"),
        (lambda logits: logits / 3 - 1.2, "too timid"),
        (lambda logits: logits + 1, "too high"),
        (lambda logits: logits - 1, "too low"),
        (
            lambda logits: np.where(logits < -3, -np.inf, logits),
            "more than rounding can explain",
        ),
    ],
)
def test_the_advice_names_what_is_wrong_with_probabilities(distort, fault):
    found = audit({"mine": expit(distort(logit(VISITS["true"])))})
    assert "probabilities of mine cannot be trusted" in advice(found)
    assert fault in advice(found)


def test_true_probabilities_are_trusted_and_other_scores_are_not_judged():
    scores = {
        "true": VISITS["true"],
        "logit": logit(VISITS["true"]),
        "hard": VISITS["true"] > 0.3,
    }
    found = audit(scores)
    assert "cannot be trusted" not in advice(found)
    assert list(found.calibrations) == list(found.decision_curves) == ["true"]


def test_the_advice_points_to_sound_probabilities():
    flat = ILL.mean() + VISITS["noise"] / 1e6
    found = audit({"squared": VISITS["true"] ** 2, "flat": flat})
    assert "prove no large fault in those of flat" in advice(found)


def test_a_fault_among_the_few_rows_at_high_risk():
    y = np.arange(1000) < 10
    assert "cannot be trusted" in advice_on(y, np.where(y, 0.3, 0.01))


def rare_outcome(seed):
    random = np.random.RandomState(seed)
    chances = expit(1.5 * random.randn(3000) - 4.4)
    return random.rand(3000) < chances, chances


def test_a_rounded_zero_means_small():
    said = [advice_on(y, p.round(2)) for y, p in map(rare_outcome, range(20))]
    assert sum("cannot be trusted" in each for each in said) <= 2


def test_more_wrong_zeros_than_rounding_can_explain():
    y, chances = rare_outcome(0)
    said = advice_on(y, np.where(chances < 0.05, 0, chances).round(2))
    assert "more than rounding can explain" in said


def test_the_slope_says_how_many_rows_it_leaves_out():
    random = np.random.RandomState(0)
    chances = np.r_[np.arange(98) % 2, random.uniform(0.05, 0.95, 302)]
    found = ev.report(random.rand(400) < chances, chances, n_resamples=20)
    assert found.calibrations["model"].n_left_out == 98
    assert "leaving out the 98 rows with a probability of 0 or 1" in found.advice[-1]
