"""compare: models that have a mark on each item."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from rccnrs import evaluation as ev

RANDOM = np.random.RandomState(0)
PASSAGE = np.arange(80).repeat(10)
# Each model finds some passages easy, so one passage's questions go together.
MARKS = pd.DataFrame(
    RANDOM.randn(80, 2)[PASSAGE] + 0.5 * RANDOM.randn(800, 2) + [0.3, 0.35] > 0,
    columns=["old", "new"],
)
GRADES = pd.DataFrame(RANDOM.randn(200, 3) + RANDOM.randn(200, 1) + 5, columns=[*"abc"])


def test_with_groups_it_agrees_with_a_clustered_regression():
    found = ev.compare(MARKS, baseline="old", groups=PASSAGE)
    gaps = MARKS.astype(float).diff(axis=1)["new"]
    theirs = sm.OLS(gaps, np.ones(800)).fit(
        cov_type="cluster", cov_kwds={"groups": PASSAGE}, use_t=True
    )
    expected = [gaps.mean(), *theirs.conf_int().iloc[0], theirs.pvalues.iloc[0]]
    assert list(found.differences.loc["new"]) == pytest.approx(expected, abs=0.005)
    assert ev.compare(MARKS, baseline="old").passed
    assert found.passed is False
    assert "not shown to be better" in found.verdict
    assert "800 items in 80 groups" in found.verdict


def test_right_or_wrong_agrees_with_the_intervals_of_a_share():
    found = ev.compare(MARKS)
    ends = proportion_confint(MARKS["old"].sum(), 800, method="agresti_coull")
    assert list(found.means.loc["old"]) == pytest.approx(
        [MARKS["old"].mean(), *ends], abs=1e-3
    )
    test = ev.mcnemar_test(np.ones(800, bool), MARKS["new"], MARKS["old"])
    assert list(found.differences.loc["new"][:3]) == pytest.approx(
        [test.difference, test.low, test.high], abs=2e-3
    )


def test_grades_agree_with_the_t_test():
    found = ev.compare(GRADES, baseline="b", margin=0.5)
    test = stats.ttest_rel(GRADES["c"], GRADES["b"])
    assert list(found.differences.index) == ["a", "c"]
    assert list(found.differences.loc["c"][1:]) == pytest.approx(
        [*test.confidence_interval(), test.pvalue], abs=0.005
    )
    mean = stats.ttest_1samp(GRADES["a"], 0).confidence_interval()
    assert list(found.means.loc["a"][1:]) == pytest.approx(mean, abs=0.005)
    assert found.passed


def test_models_that_never_differ_still_leave_room_for_doubt():
    same = {"old": [1] * 50, "new": [1] * 50}
    found = ev.compare(same, baseline="old", margin=0.01)
    assert (found.passed, found.differences.loc["new", "pvalue"]) == (False, 1)
    assert found.means.loc["old", "low"] < 0.95
    assert ev.compare(same, baseline="old", margin=0.1).passed


def test_without_a_baseline_the_first_model_is_the_reference():
    found = ev.compare(GRADES)
    assert (found.passed, found.baseline) == (None, "a")
    assert ev.compare(GRADES[["a"]]).differences.empty


def test_polars_and_lists_give_the_same_and_it_pickles():
    expected = repr(ev.compare(MARKS, groups=PASSAGE))
    for marks in (
        pl.DataFrame(MARKS.to_dict("list")),
        MARKS.astype("Int64"),
        MARKS.to_dict("list"),
    ):
        assert (
            repr(pickle.loads(pickle.dumps(ev.compare(marks, groups=PASSAGE))))
            == expected
        )


def test_names_stay_text():
    marks = MARKS.set_axis(["<b>$old$", "<b>$new$"], axis=1)
    html = ev.compare(marks, baseline="<b>$old$")._repr_html_()
    assert "<b>" not in html
    assert "$old$" not in html
    assert "$new$" not in html


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ([0, 1], "a column for each model"),
        ({}, "one or more models"),
        ({"a": [1, None, 0]}, r"marks\['a'\] holds 1 NaN"),
        ({"a": [1, np.inf]}, "must be finite"),
        ({"a": ["right", "wrong"]}, "must hold numbers"),
        ({"a": [1, 0], "b": [1]}, "same length"),
        ({"a": [1]}, "at least two items"),
    ],
)
def test_bad_marks(marks, message):
    with pytest.raises(ValueError, match=message):
        ev.compare(marks)


def test_a_weighted_difference_is_that_of_the_repeated_rows():
    weights = np.where(GRADES["c"] > GRADES["a"], 3, 1)
    found = ev.compare(GRADES, sample_weight=weights)
    repeated = GRADES.loc[GRADES.index.repeat(weights)].mean()
    assert list(found.means["value"]) == pytest.approx(list(repeated))
    gains = (repeated - repeated["a"])[["b", "c"]]
    assert list(found.differences["value"]) == pytest.approx(list(gains))


@pytest.mark.parametrize("confidence", [0.8, 0.99])
def test_the_intervals_follow_the_confidence(confidence):
    found = ev.compare(GRADES, confidence=confidence)
    for line, test in [
        (found.differences.loc["c"], stats.ttest_rel(GRADES["c"], GRADES["a"])),
        (found.means.loc["c"], stats.ttest_1samp(GRADES["c"], 0)),
    ]:
        ends = test.confidence_interval(confidence)
        assert [line["low"], line["high"]] == pytest.approx(ends, abs=0.005)


def test_a_heavy_group_counts_as_the_jackknife_says():
    groups = np.r_[np.zeros(50), np.arange(1, 151)]
    gaps = (GRADES["c"] - GRADES["a"]).to_numpy() + 3 * (groups == 0)
    with pytest.warns(UserWarning, match="so uneven in size"):
        found = ev.compare({"old": 0 * gaps, "new": gaps}, groups=groups)
    left_out = [gaps[groups != group].mean() for group in np.unique(groups)]
    error = np.sqrt((len(left_out) - 1) * np.var(left_out))
    value, low, _, pvalue = found.differences.loc["new"]
    df = 200**2 / (50**2 + 150) - 1
    assert (value - low) / stats.t.ppf(0.975, df) == pytest.approx(error, rel=0.02)
    assert pvalue == pytest.approx(2 * stats.t.sf(value / error, df), abs=0.01)


@pytest.mark.parametrize("passage", [PASSAGE, 1000 + 7 * PASSAGE, PASSAGE % 4])
def test_a_column_of_passages_is_no_model(passage):
    with pytest.raises(ValueError, match="'passage' holds whole numbers"):
        ev.compare(MARKS.assign(passage=passage, item=range(800)), baseline="old")


@pytest.mark.parametrize("seed", range(50))
def test_whole_grades_are_not_taken_for_numbering(seed):
    random = np.random.RandomState(seed)
    top, n_items = random.choice([2, 4, 10, 100]), random.choice([6, 30, 300])
    grades = random.binomial(top, random.uniform(0.1, 0.9, 2), (n_items, 2))
    assert len(ev.compare(pd.DataFrame(grades)).means) == 2


def test_series_that_name_different_rows_are_not_paired():
    old, new = MARKS["old"].drop(3), MARKS["new"].drop(290)
    with pytest.raises(ValueError, match="name different rows"):
        ev.compare({"old": old, "new": new})
    assert ev.compare({"old": old.reset_index(drop=True), "new": new}).baseline == "old"


def test_groups_that_differ_only_in_letter_case_are_refused():
    marks = {"old": [0, 1] * 40, "new": [1, 1, 0, 1] * 20}
    people = [f"p{row // 2:03}" for row in range(80)]
    assert "in 40 groups" in ev.compare(marks, groups=people).verdict
    with pytest.raises(ValueError, match=r"look alike: \['P000', 'p000'\]"):
        ev.compare(marks, groups=["P000", *people[1:]])


@pytest.mark.parametrize("gate", [{}, {"baseline": "old"}])
def test_an_interval_excludes_0_just_when_its_pvalue_is_small(gate):
    items = np.arange(100)
    for wins, losses in np.ndindex(13, 13):
        marks = {"old": items >= wins, "new": items < 100 - losses}
        exact = ev.mcnemar_test(np.ones(100, bool), marks["new"], marks["old"])
        found = ev.compare(marks, **gate).differences.loc["new"]
        for each in (exact, found):
            assert (each.low > 0 or each.high < 0) == (each.pvalue < 0.05)
