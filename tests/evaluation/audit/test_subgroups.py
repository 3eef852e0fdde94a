"""The section on subgroups: their figures, their gaps, and what is said of them."""

import re

import numpy as np
import pandas as pd
import pytest
from clinic_audits import COST, ILL, VISITS, advice, advice_on, audit
from made_up import class_probabilities
from scipy.special import expit, logit
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep

from rccnrs import evaluation as ev


def test_subgroups_by_hand():
    is_male = (VISITS["sex"] == "M").to_numpy()
    scores = expit(logit(VISITS["true"].to_numpy()) + is_male)
    found = audit({"mine": scores}, by=VISITS["sex"], cutoff=0.2)
    y, p = ILL[is_male], scores[is_male]
    lines = found.subgroups.loc["M"]
    assert dict(lines["value"].drop(["slope", "intercept", "cost"])) == pytest.approx(
        {
            "prevalence": y.mean(),
            "recall": metrics.recall_score(y, p >= 0.2),
            "fpr": np.mean(p[~y] >= 0.2),
            "precision": metrics.precision_score(y, p >= 0.2),
            "roc_auc": metrics.roc_auc_score(y, p),
            "brier": metrics.brier_score_loss(y, p),
        }
    )
    men, women = (scores[~ILL & rows] >= 0.2 for rows in (is_male, ~is_male))
    newcombe = confint_proportions_2indep(
        men.sum(), len(men), women.sum(), len(women), method="newcomb"
    )
    assert list(lines.loc["fpr", ["gap_low", "gap_high"]]) == pytest.approx(
        newcombe, abs=5e-4
    )
    assert f"false positive rate of mine is {men.mean():.3f} in sex M" in advice(found)
    assert found.subgroup_sizes.loc["M", "flag_all"] == pytest.approx((~y).mean())


def test_alike_subgroups_raise_no_alarm(whole):
    assert "For true, no gap between subgroups is clear" in advice(whole)


@pytest.mark.parametrize(
    ("n_rare", "n_missing", "expected"),
    [
        (10, 10, {0: 590, 1: 590, 7: 10, "(missing)": 10}),
        (6, 4, {0: 595, 1: 595, "(small subgroups)": 10}),
        (1, 0, {1: 600, "0 and smaller ones": 600}),
    ],
)
def test_a_subgroup_of_under_ten_rows_is_joined_to_others(n_rare, n_missing, expected):
    site = pd.Series(np.arange(1200) % 2, dtype=float)
    site[:n_rare], site[n_rare : n_rare + n_missing] = 7, np.nan
    found = audit(["true"], by=site)
    assert found.subgroup_sizes["rows"].to_dict() == expected
    assert ("are joined to others" in advice(found)) == (n_rare < 10)


def test_one_person_with_many_rows_is_no_subgroup():
    patient = VISITS["patient"].clip(lower=10)
    found = audit(["true"], by=np.where(patient == 10, "her", "rest"), groups=patient)
    assert list(found.subgroup_sizes.index) == ["rest and smaller ones"]


def test_several_columns_are_crossed():
    by = VISITS[["sex"]].assign(age=np.where(VISITS["patient"] % 2, "old", "young"))
    sizes = audit(["true"], by=by).subgroup_sizes["rows"]
    assert sizes.to_dict() == (by["sex"] + ", " + by["age"]).value_counts().to_dict()


def test_copies_of_a_row_add_no_certainty_in_a_subgroup_either():
    def widths(copies, groups):
        y, scores, by = (
            np.repeat(c, copies) for c in (ILL, *VISITS[["true", "sex"]].T.values)
        )
        found = ev.report(
            y, scores.astype(float), cutoff=0.2, by=by, groups=groups, n_resamples=20
        )
        return (found.subgroups["high"] - found.subgroups["low"]).to_numpy()

    grouped = widths(4, np.arange(1200).repeat(4))
    assert grouped / widths(1, None) == pytest.approx(1, abs=0.2)


def test_a_subgroup_called_missing_beside_real_gaps():
    by = np.array(["(missing)", None, "x"])[np.arange(1200) % 3]
    sizes = audit(["true"], by=by).subgroup_sizes["rows"]
    assert sizes.to_dict() == {"(missing)": 400, "x": 400, "(missing) 2": 400}


def test_a_subgroup_in_which_the_model_is_of_no_use():
    site = pd.Series(np.where(VISITS.index < 300, "north", "south"), name="site")
    scores = VISITS["true"].where(site == "south", VISITS["true"].to_numpy()[::-1])
    found = ev.report(ILL, scores, measure=COST, by=site, groups=VISITS["patient"])
    assert "In site north, the cost of model on these rows is" in " ".join(found.advice)
    assert "Subgroups by site" in repr(found)
    assert "The groups, by patient," in found.methods["Scope"]


def test_no_gap_is_measured_from_a_subgroup_too_small_to_judge():
    y = np.r_[np.arange(300) < 3, np.arange(200) < 100]
    by = np.repeat(["large", "small"], [300, 200])
    said = advice_on(y, 2 * y + np.random.RandomState(0).randn(500), by=by)
    assert "a gap of" not in said
    assert "Too small to judge" in said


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
        return "In subgroup" in advice_on(y, chances, measure=COST, by=by)

    assert sum(map(is_accused, range(20))) <= 2


def by_month(lifts):
    """Later months have more rows, and the model's skill in each is its lift."""
    month = np.repeat(np.arange(12), 400 + 10 * np.arange(12))
    y = np.arange(len(month)) % 3 == 0
    scores = y * np.array(lifts)[month] + np.random.RandomState(0).randn(len(y))
    months = pd.period_range("2025-01", periods=12, freq="M")[month]
    return ev.report(y, scores, by=months, cutoff=1, n_resamples=5)


def test_the_worst_month_is_named_first_and_each_bad_one_before_any_twice():
    found = by_month([0.8, 0.7, 0.6, 2, 2, 2, 2, 2, 2, 0, 2, 2])
    named = re.findall(r"in subgroup (\S+),", advice(found))
    assert named[0] == "2025-10"
    assert set(named[1:4]) == {"2025-01", "2025-02", "2025-03"}
    assert "2025-10" in " ".join(found.summary["What could make this wrong"])


def test_if_the_largest_month_is_the_odd_one_no_other_is_blamed():
    found = by_month([2] * 11 + [0.5])
    assert set(re.findall(r"in subgroup (\S+),", advice(found))) == {"2025-12"}
    recalls = found.subgroups["value"].xs("recall", level="measure")
    others = np.average(recalls[:-1], weights=found.subgroup_sizes["rows"][:-1])
    gap = found.subgroup_gaps.xs("recall", level="measure").iloc[-1]
    assert list(gap[:2]) == pytest.approx([others, recalls.iloc[-1] - others])


def test_a_clear_gap_that_is_small_stays_off_the_first_screen():
    rows = np.arange(60_000)
    y, site = rows % 3, rows % 2
    wrong = rows // 6 % 100 < 10 + 2 * site
    found = ev.multiclass_report(y, np.where(wrong, (y + 1) % 3, y), by=site)
    assert "clear, but small" in " ".join(found.summary["For a reviewer"])


def test_columns_judged_separately_give_what_each_gives_alone():
    by = VISITS[["sex"]].assign(age=np.where(VISITS["patient"] % 2, "old", "young"))
    found = audit(["true"], by=by, separately=True)
    assert list(found.subgroup_sizes.index) == [
        "sex: F",
        "sex: M",
        "age: old",
        "age: young",
    ]
    alone = audit(["true"], by=by["age"])
    for table in ("subgroups", "subgroup_gaps"):
        np.testing.assert_allclose(
            getattr(found, table).loc["age: young"], getattr(alone, table).loc["young"]
        )
    with pytest.raises(ValueError, match="none are named"):
        audit(["true"], separately=True)


@pytest.mark.parametrize("measure", ["accuracy", "kappa", "roc_auc"])
def test_many_classes_by_subgroup(measure):
    y, chances = class_probabilities(0, 900)
    site = np.where(np.arange(900) % 3, "north", "south").astype(object)
    chances[site == "south"] = chances[site == "south"].to_numpy()[::-1]
    site[np.flatnonzero(y == "a")[:12]], site[-1] = "one class", "tiny"
    found = ev.multiclass_report(y, chances, by=site, measure=measure)
    truth, guess = y[site == "south"], chances.idxmax(axis=1)[site == "south"]
    assert list(found.subgroups.loc["south", "value"][:3]) == pytest.approx(
        [
            metrics.accuracy_score(truth, guess),
            metrics.balanced_accuracy_score(truth, guess),
            metrics.f1_score(truth, guess, average="macro"),
        ]
    )
    assert "in subgroup south" in " ".join(found.summary["What could make this wrong"])
    assert "tiny" not in repr(found)
    assert "Gaps between subgroups" in repr(found)


def test_two_columns_that_differ_in_one_row_cannot_be_shown_separately():
    home = np.arange(1200) < 100
    with pytest.raises(ValueError, match="subtraction would reveal"):
        audit(by={"home": home, "clinic": np.arange(1200) < 101}, separately=True)
    assert len(audit(by={"a": home, "b": home}, separately=True).subgroup_sizes) == 4
