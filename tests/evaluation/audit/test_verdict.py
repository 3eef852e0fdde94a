"""Which model is recommended, if any."""

import numpy as np
import pandas as pd
import pytest
from clinic_audits import COST, ILL, VISITS, advice, advice_on, audit

from rccnrs import evaluation as ev


def printed(report):
    return " ".join(repr(report).split())


def test_the_model_is_chosen_by_its_held_out_value():
    random = np.random.RandomState(1)
    y = np.arange(40) % 2 == 0
    # Many distinct scores offer many cut-offs, and so more luck to be fitted.
    scores = {"fine": y + random.randn(40), "coarse": 1 * (y ^ (random.rand(40) < 0.3))}
    found = ev.report(y, scores, n_resamples=100)
    assert found.cutoffs["value"].idxmax() == "fine"
    assert found.cutoffs["held_out"].idxmax() == found.model == "coarse"
    assert found.cutoff == 1


def test_the_report_says_when_no_model_is_needed():
    y = np.arange(200) % 10 == 0
    noise = np.random.RandomState(0).rand(200)
    found = ev.report(y, noise, measure=ev.expected_cost(fp=1, fn=1), n_resamples=20)
    assert found.advice[0].endswith(
        "For now, flag nobody, and test again with more rows or a better model."
    )
    assert "Recommended" not in printed(found)
    assert "Flagging nobody does as well or better" in printed(found)
    assert "its cost is 0.100" in printed(found)
    found = ev.report(y, noise, measure=ev.expected_cost(fp=1, fn=99), n_resamples=20)
    assert "Flagging everyone does as well or better: its cost is 0.900" in printed(
        found
    )


def test_the_verdict_comes_first(whole):
    assert whole.recommended
    assert repr(whole).startswith(f"Recommended: {whole.model}, calling a row 'ill'")
    assert whole._repr_html_().index("Recommended") < whole._repr_html_().index(
        "<table"
    )
    assert "1,200 rows in 300 groups" in repr(whole)


def test_a_model_that_cannot_meet_the_bounds_is_passed_over():
    found = audit(["noise", "true"], at_least={"precision": 0.3, "recall": 0.3})
    assert found.model == "true"
    assert "No cut-off of noise is shown to keep precision >= 0.3 and" in advice(found)
    with pytest.raises(ValueError, match="in any model"):
        audit(at_least={"precision": 0.99, "recall": 0.99})


@pytest.mark.filterwarnings("ignore:Flagging no row")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"measure": COST},
        {"measure": "recall", "at_most": {"fpr": 0.2}},
        {"measure": "f1"},
    ],
    ids=str,
)
def test_noise_is_seldom_recommended(options):
    random = np.random.RandomState(0)
    y = np.arange(120) % 6 == 0
    reports = (
        ev.report(y, pd.DataFrame(random.randn(120, 3)), n_resamples=30, **options)
        for _ in range(25)
    )
    assert sum(report.recommended for report in reports) <= 2


def test_of_two_models_that_rank_alike_the_calibrated_one_wins():
    found = audit({"squared": VISITS["true"] ** 2, "true": VISITS["true"]})
    assert found.cutoffs["held_out"].nunique() == 1
    assert found.model == "true"


@pytest.mark.parametrize(
    "measure", ["mcc", "precision", "positive_likelihood_ratio", "npv", "f1"]
)
def test_noise_is_seldom_recommended_by_any_measure(measure):
    random = np.random.RandomState(0)
    y = np.arange(150) < 50
    reports = [
        ev.report(y, random.randn(150), measure=measure, n_resamples=30)
        for _ in range(15)
    ]
    assert sum(report.recommended for report in reports) <= 1


def test_a_good_model_is_recommended_by_mcc():
    assert advice_on(ILL, VISITS["true"], measure="mcc").startswith("Recommended")


@pytest.mark.parametrize("seed", range(5))
def test_one_infinite_ratio_does_not_make_noise_the_best(seed):
    random, y = np.random.RandomState(seed), np.arange(300) < 90
    scores = {"noise": random.randn(300), "good": 2.5 * y + random.randn(300)}
    found = ev.report(y, scores, measure="positive_likelihood_ratio", n_resamples=60)
    assert found.model == "good"


def test_labels_have_no_cutoff():
    found = ev.report(ILL, VISITS["true"] > 0.2, n_resamples=20)
    assert found.advice[0].endswith("calling a row positive if its label says so.")
