"""The advice of a report says what the rows show, and no more."""

import numpy as np
import pandas as pd
import pytest
from made_up import class_probabilities, clinic
from scipy.special import expit, softmax

from rccnrs import evaluation as ev

VISITS = clinic(0)
ILL = VISITS["outcome"] == "ill"
COST = ev.expected_cost(fp=1, fn=5)


def advice(y, scores, **options):
    return " ".join(ev.report(y, scores, n_resamples=40, **options).advice)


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
    assert advice(ILL, VISITS["true"], measure="mcc").startswith("Recommended")


@pytest.mark.parametrize("seed", range(5))
def test_one_infinite_ratio_does_not_make_noise_the_best(seed):
    random, y = np.random.RandomState(seed), np.arange(300) < 90
    scores = {"noise": random.randn(300), "good": 2.5 * y + random.randn(300)}
    found = ev.report(y, scores, measure="positive_likelihood_ratio", n_resamples=60)
    assert found.model == "good"


@pytest.mark.parametrize(
    "measure", ["macro_f1", "accuracy", "balanced_accuracy", "mcc"]
)
def test_random_labels_are_seldom_recommended(measure):
    draws = np.random.RandomState(0).randint(3, size=(15, 2, 300))
    reports = [ev.multiclass_report(*pair, measure=measure) for pair in draws]
    assert sum(report.recommended for report in reports) <= 1


def test_the_gain_over_having_no_model_comes_second():
    found = ev.report(ILL, VISITS["true"], measure=COST, n_resamples=40)
    assert (
        f"its cost to be {found.cutoffs.loc['model', 'held_out']:.3f}"
        in found.advice[1]
    )
    assert f"{5 * ILL.mean():.3f} for flagging nobody" in found.advice[1]
    assert "would cost less" not in " ".join(found.advice)


def test_a_bound_that_costs_more_than_doing_nothing():
    cheap_misses = ev.expected_cost(fp=1, fn=1)
    said = advice(ILL, VISITS["true"], measure=cheap_misses, at_least={"recall": 0.95})
    assert "flagging nobody would cost less" in said
    assert "because you asked for recall >= 0.95" in said


def test_a_bound_in_percent():
    with pytest.warns(UserWarning, match="For 10%, give 0.1"):
        advice(ILL, VISITS["true"], at_most={"fpr": 10})
    advice(ILL, VISITS["true"], at_most={"fp": 10})


@pytest.mark.parametrize(("cutoff", "is_poor"), [(0.7, True), (1 / 6, False)])
def test_a_poor_cutoff_is_pointed_out(cutoff, is_poor):
    said = advice(ILL, VISITS["true"], measure=COST, cutoff=cutoff)
    assert ("Another cut-off may do better" in said) == is_poor


def test_a_subgroup_in_which_the_model_is_of_no_use():
    site = pd.Series(np.where(VISITS.index < 300, "north", "south"), name="site")
    scores = VISITS["true"].where(site == "south", VISITS["true"].to_numpy()[::-1])
    found = ev.report(ILL, scores, measure=COST, by=site, groups=VISITS["patient"])
    assert "In subgroup north, its cost on these rows is no" in " ".join(found.advice)
    assert "Subgroups by site" in repr(found)
    assert "The groups, by patient," in found.methods["Scope"]


def test_no_gap_is_measured_from_a_subgroup_too_small_to_judge():
    y = np.r_[np.arange(300) < 3, np.arange(200) < 100]
    by = np.repeat(["large", "small"], [300, 200])
    said = advice(y, 2 * y + np.random.RandomState(0).randn(500), by=by)
    assert "a gap of" not in said
    assert "Too small to judge" in said


def test_a_fault_among_the_few_rows_at_high_risk():
    y = np.arange(1000) < 10
    assert "cannot be trusted" in advice(y, np.where(y, 0.3, 0.01))


def test_copies_of_rows_in_their_groups_do_not_narrow_the_band():
    random = np.random.RandomState(0)
    chances = expit(random.randn(40) - 1)
    y, groups = random.rand(40) < chances, np.arange(40).repeat(50)
    once = ev.calibration(y, chances).curve
    copied = ev.calibration(y[groups], chances[groups], groups=groups).curve
    ratio = (copied["high"] - copied["low"]).mean() / (
        once["high"] - once["low"]
    ).mean()
    assert ratio == pytest.approx(1, abs=0.05)


def test_one_group_that_holds_half_the_rows():
    groups = np.maximum(VISITS["patient"].factorize()[0], 150)
    with pytest.warns(
        UserWarning, match="so uneven in size that they count as about 4"
    ):
        found = ev.report(ILL, VISITS[["true", "noise"]], groups=groups, n_resamples=20)
    test = found.comparisons.iloc[0]
    standard_errors = (test["high"] - test["difference"]) * (
        test["statistic"] / test["difference"]
    )
    assert standard_errors == pytest.approx(3.2, abs=0.1)  # Student's t, with 3 df.


def test_both_columns_of_predict_proba_are_one_model():
    table = pd.DataFrame({"ill": VISITS["true"], "well": 1 - VISITS["true"]})
    assert advice(VISITS["outcome"], table, pos_label="ill") == advice(
        VISITS["outcome"], VISITS["true"], pos_label="ill"
    )


def test_a_column_of_ids_among_the_models():
    table = VISITS[["true"]].reset_index()
    with pytest.warns(UserWarning, match="'index' of scores is judged as a model"):
        advice(ILL, table)
    with pytest.warns(UserWarning, match="'id' of predictions is judged as a model"):
        ev.multiclass_report([0, 1, 2] * 9, {"a": [0, 1, 1] * 9, "id": range(27)})


@pytest.mark.parametrize(
    ("boldness", "is_faulty"), [(1, False), (8, True), (0.2, True)]
)
def test_probabilities_of_many_classes_that_are_too_sure_or_unsure(boldness, is_faulty):
    random = np.random.RandomState(0)
    logits = 2 * random.randn(500, 4)
    y = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    found = ev.multiclass_report(y, softmax(boldness * logits, axis=1))
    assert ("cannot be trusted" in " ".join(found.advice)) == is_faulty


def test_probabilities_that_rule_out_a_common_class():
    y, _ = class_probabilities(0)
    classes = np.unique(y)
    table = pd.DataFrame(1 / (len(classes) - 1), range(len(y)), classes)
    table[classes[-1]] = 0.0
    said = " ".join(ev.multiclass_report(y, table).advice)
    assert "cannot be trusted: their log loss is" in said


def test_classes_that_are_counted_from_another_number():
    y = np.arange(60) % 3
    said = " ".join(ev.multiclass_report(y + 1, y).advice)
    assert "It gives class 0, which no row has, and never gives 3" in said


def test_a_nearly_perfect_column_may_be_a_leak():
    for leak in (ILL, ILL - VISITS["true"]):
        said = advice(ILL, {"fitted": VISITS["true"], "other": leak})
        assert "Rule out a leak before you rely on other." in said
    assert "leak" not in advice(ILL, VISITS["true"])
    y, chances = class_probabilities(0)
    found = ev.multiclass_report(y, {"net": chances, "copy": y})
    assert "Rule out a leak before you rely on copy." in found.advice[1]


def rare_outcome(seed):
    random = np.random.RandomState(seed)
    chances = expit(1.5 * random.randn(3000) - 4.4)
    return random.rand(3000) < chances, chances


def test_a_rounded_zero_means_small():
    said = [advice(y, p.round(2)) for y, p in map(rare_outcome, range(20))]
    assert sum("cannot be trusted" in each for each in said) <= 2


def test_more_wrong_zeros_than_rounding_can_explain():
    y, chances = rare_outcome(0)
    said = advice(y, np.where(chances < 0.05, 0, chances).round(2))
    assert "more than rounding can explain" in said


def test_the_slope_says_how_many_rows_it_leaves_out():
    random = np.random.RandomState(0)
    chances = np.r_[np.arange(98) % 2, random.uniform(0.05, 0.95, 302)]
    found = ev.report(random.rand(400) < chances, chances, n_resamples=20)
    assert found.calibrations["model"].n_left_out == 98
    assert "leaving out the 98 rows with a probability of 0 or 1" in found.advice[-1]


def test_many_classes_rounded_to_two_decimals():
    random = np.random.RandomState(0)
    logits = 2 * random.randn(2000, 37)
    y = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    chances = softmax(logits, axis=1).round(2)
    assert chances.sum(axis=1).min() < 0.95
    assert "cannot be trusted" not in " ".join(ev.multiclass_report(y, chances).advice)
    with pytest.raises(ValueError, match="must add up to 1"):
        ev.multiclass_report(y, (chances / 2).round(2))


def test_being_too_sure_of_some_rows_is_not_cancelled_by_the_rest():
    rows = np.arange(1000)
    sureness, accuracy = np.where(rows < 500, [[0.95], [65]], [[0.55], [85]])
    y = rows % 3
    given = np.where(rows % 100 < accuracy, y, (y + 1) % 3)
    chances = np.where(np.eye(3)[given].T, sureness, (1 - sureness) / 2).T
    said = " ".join(ev.multiclass_report(y, chances).advice)
    assert "it is 95% sure of its answers on average, but right 65%" in said


def test_gaps_are_measured_from_the_largest_subgroup_that_can_be_judged():
    by = np.repeat(["no positives", "served", "unserved"], [600, 400, 300])
    y = (np.arange(1300) % 3 == 0) & (by != "no positives")
    scores = 1.4 * y * (by == "served") + np.random.RandomState(0).randn(1300)
    found = ev.report(y, scores, by=by, n_resamples=40)
    aucs = found.subgroups.xs("roc_auc", level="measure")
    gap = aucs.loc["unserved", "value"] - aucs.loc["served", "value"]
    assert aucs.loc["unserved", "gap"] == pytest.approx(gap)
    assert f"a gap of {gap:.3f}" in " ".join(found.advice)


def test_identical_subgroups_are_seldom_told_apart():
    def is_accused(seed):
        random = np.random.RandomState(seed)
        chances = expit(random.randn(800) - 1.5)
        y, by = random.rand(800) < chances, np.arange(800) % 8
        return "In subgroup" in advice(y, chances, measure=COST, by=by)

    assert sum(map(is_accused, range(20))) <= 2


def test_labels_have_no_cutoff():
    found = ev.report(ILL, VISITS["true"] > 0.2, n_resamples=20)
    assert found.advice[0].endswith("calling a row positive if its label says so.")


def test_names_are_given_as_typed():
    name = "要\u3000再検査"
    found = ev.report(np.where(ILL, name, "可"), VISITS["true"], name, n_resamples=20)
    assert f"calling a row '{name}'" in found.advice[0]
    assert "The rest are '可'." in " ".join(repr(found).split())
    y, chances = class_probabilities(0, classes=["a", "b", name])
    assert "u3000" not in repr(ev.multiclass_report(y, chances))
