"""Every column of a table of ratings must be a rater's."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

from rccnrs import evaluation as ev

measures = pytest.mark.parametrize("measure", [ev.fleiss_kappa, ev.icc, ev.kendall_w])
LEVELS = np.random.RandomState(0).randint(1, 4, size=12)
WIDE = pd.DataFrame({"first": LEVELS, "second": LEVELS, "third": LEVELS})
LONG = WIDE.reset_index(names="item").melt("item", var_name="rater", value_name="label")
NAMELESS = LONG.set_axis([*"abc"], axis=1)


@measures
@pytest.mark.parametrize(
    "table",
    [
        LONG,
        LONG[["rater", "label", "item"]],
        LONG[LONG["item"] < 3],
        LONG.sample(30, random_state=0),
        pl.DataFrame(LONG.to_dict("list")),
    ],
)
def test_a_long_table_is_refused_with_the_pivot(measure, table):
    with pytest.raises(ValueError, match=r"pivot\(index=.*values='label'\)"):
        measure(table)


@measures
@pytest.mark.parametrize("n_items", [3, 12])
def test_a_long_table_of_nothing_but_numbers(measure, n_items):
    table = NAMELESS.assign(b=pd.factorize(NAMELESS["b"])[0]).query("a < @n_items")
    with pytest.raises(ValueError, match="pivot"):
        measure(table)


def test_the_pivot_that_is_shown_works():
    with pytest.raises(ValueError, match="pivot") as caught:
        ev.fleiss_kappa(LONG)
    shown = str(caught.value).split(": ")[-1].rstrip(".")
    assert ev.fleiss_kappa(eval(shown, {"ratings": LONG})).value == 1


@measures
def test_a_rater_may_have_any_name(measure):
    table = WIDE.assign(third=np.roll(LEVELS, 1))
    assert repr(measure(table.set_axis(["id", "mean", "All"], axis=1))) == repr(
        measure(table)
    )


@measures
@pytest.mark.parametrize("ids", [np.arange(12), 1000 + 7 * np.arange(12) % 12])
def test_ids_under_any_name_are_refused(measure, ids):
    with pytest.raises(ValueError, match=r"drop\(columns='wine'"):
        measure(WIDE.assign(wine=ids))


JUDGES = pd.DataFrame(
    {"A": [*"12345324"], "B": [*"12355314"], "C": [*"22344325"]}, dtype=object
).astype(int)


@pytest.mark.parametrize(
    "extra",
    [
        JUDGES.sum(axis=1),
        JUDGES.mean(axis=1).round(2),
        [34, 51, 34, 28, 60, 45, 39, 51],
    ],
)
def test_a_total_or_another_measurement_is_refused(extra):
    with pytest.raises(ValueError, match="values of 'D'"):
        ev.icc(JUDGES.assign(D=extra))


@pytest.mark.parametrize("seed", range(20))
def test_harsh_raters_tied_ranks_and_many_classes_raise_no_alarm(seed):
    random = np.random.RandomState(seed)
    scores = 10 * random.randn(8, 1) + 5 * random.randn(8, 3) + [0, 0, 30]
    assert ev.icc(scores.round())["value"].notna().all()
    ranks = stats.rankdata(random.randint(6, size=(8, 3)), axis=0)
    assert ev.kendall_w(np.column_stack([np.arange(1, 9), ranks])).value < 1
    classes = random.randint(100, size=(30, 3))
    given = np.where(random.rand(30, 2) < 0.6, classes[:, :1], classes[:, 1:])
    assert ev.fleiss_kappa(given).value > 0


def test_a_class_of_counts_may_be_called_all():
    counts = pd.DataFrame(
        {"none": [3, 0, 0, 1], "some": [0, 3, 0, 2], "all": [0, 0, 3, 0]}
    )
    assert ev.fleiss_kappa_from_counts(counts).observed == pytest.approx(5 / 6)


def test_text_that_no_rater_shares():
    notes = WIDE.astype(str).assign(note=[f"note {n}" for n in range(12)])
    with pytest.raises(ValueError, match="values of 'note'"):
        ev.fleiss_kappa(notes)
    with pytest.raises(ValueError, match="values of 'note'"):
        ev.icc(WIDE.assign(note=notes["note"]))


@pytest.mark.parametrize("seed", range(200))
def test_real_raters_raise_no_alarm(seed):
    random = np.random.RandomState(seed)
    n_subjects, n_raters = random.randint(4, 40), random.randint(2, 6)
    top = random.choice([2, 3, 5, 10, 100])
    quality = random.rand(n_subjects, 1) * random.rand()
    table = (top * (quality + random.rand(n_subjects, n_raters)) / 2).round()
    ranks = np.argsort(np.argsort(table, axis=0), axis=0)
    for ratings in (table, ranks[ranks[:, 0].argsort()]):
        assert 0 <= ev.kendall_w(ratings).value <= 1
    if top <= 5:
        assert ev.fleiss_kappa(table).value <= 1


def test_a_rater_on_another_scale_raises_no_alarm():
    table = np.column_stack(
        [np.arange(20), 100 + 3 * np.arange(20), np.arange(20) // 5]
    )
    assert ev.kendall_w(table).value > 0.95


def test_raters_as_rows_are_turned_if_the_axis_says_so():
    table = WIDE.assign(third=np.roll(LEVELS, 1))
    assert ev.fleiss_kappa(table.T.rename_axis("rater")) == ev.fleiss_kappa(table)


def test_ordered_grades_count_as_their_ranks():
    table = WIDE.assign(third=np.roll(LEVELS, 1))
    words = table.map({1: "low", 2: "mid", 3: "high"}.get)
    graded = words.astype(pd.CategoricalDtype(["low", "mid", "high"], ordered=True))
    assert ev.kendall_w(graded) == ev.kendall_w(table)
    assert_frame_equal(ev.icc(graded), ev.icc(table))
    with pytest.raises(ValueError, match="different grades"):
        ev.icc(graded.assign(third=pd.Categorical(words["third"], ordered=True)))


def test_counts_with_margins_or_ids_or_in_the_wrong_function():
    long = LONG.assign(label=np.roll(LONG["label"], 1) * (LONG["rater"] != "third"))
    counts = pd.crosstab(long["item"], long["label"])
    expected = ev.fleiss_kappa_from_counts(counts)
    with_margins = pd.crosstab(long["item"], long["label"], margins=True)
    assert ev.fleiss_kappa_from_counts(with_margins) == expected
    with pytest.raises(ValueError, match="'wine' holds IDs"):
        ev.fleiss_kappa_from_counts(counts.reset_index(names="wine"))
    with pytest.raises(ValueError, match=r"adds up to 3.*from_counts"):
        ev.fleiss_kappa(counts)


def test_rankings_given_a_judge_to_a_row_get_a_warning():
    by_judge = np.array([[1, 2, 3, 4], [2, 1, 3, 4], [1, 2, 4, 3]])
    with pytest.warns(UserWarning, match="transpose"):
        ev.kendall_w(by_judge)
    assert ev.kendall_w(by_judge.T).value == pytest.approx(37 / 45)


def test_a_small_table_is_not_refused_for_what_chance_explains():
    never_agree = np.transpose([[0] * 5, [1] * 5])
    assert ev.fleiss_kappa(never_agree).value == pytest.approx(-1)
    # By hand: the sums of ranks are 7, 3, 6, 6 and 8, so W = 12 * 14 / (4 * 120).
    consecutive_by_chance = np.transpose([[1, 0, 4, 2, 3], [3.5, 1.5, 0.5, 2.5, 2.8]])
    assert ev.kendall_w(consecutive_by_chance).value == pytest.approx(0.35)
