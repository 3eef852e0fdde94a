"""Inputs on which other libraries give a wrong answer, or a silent one."""

import numpy as np
import pandas as pd
import pytest

from rccnrs import evaluation as ev
from rccnrs.evaluation import UndefinedMeasureWarning as Undefined


def test_constant_scores_earn_only_the_prevalence():
    y = [1] + [0] * 9
    tied = ev.sweep(y, [0.5] * 10)
    assert (tied.average_precision, tied.break_even, tied.roc_auc) == (0.1, 0.1, 0.5)
    assert tied.pr_curve[["recall", "precision"]].to_numpy().tolist() == [[1, 0.1]]
    # Precision rises from 0 to 0.5 here. An invented (0, 1) would change who leads.
    second_place = ev.sweep(y, [8, 9, 0, 0, 0, 0, 0, 0, 0, 0])
    assert ev.compare_curves(tied, second_place, "pr").leaders == ["first", "second"]


def test_text_labels_need_pos_label():
    y, scores = ["ill", "ill", "well", "well"], [0.9, 0.8, 0.2, 0.1]
    with pytest.raises(ValueError, match="pos_label"):
        ev.sweep(y, scores)
    assert ev.sweep(y, scores, pos_label="ill").roc_auc == 1
    assert ev.sweep(y, scores, pos_label="well").roc_auc == 0
    with pytest.raises(ValueError, match="'Ill' is not one of"):
        ev.sweep(y, scores, pos_label="Ill")
    with pytest.raises(ValueError, match="pos_label"):
        ev.sweep([1, 1, 2, 2], scores)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0, 1), (False, True), (0.0, 1.0)])
def test_best_kappa_whatever_the_labels_are_called(low, high):
    best = ev.sweep([low, low, high, high], [0.1, 0.2, 0.8, 0.9]).best_cutoff("kappa")
    assert (best.cutoff, best.value) == (0.8, 1)


def test_every_distinct_score_is_tried():
    s = ev.sweep([0, 0, 1, 1, 1], [0.001, 0.002, 0.003, 0.004, 0.9])
    assert s.best_cutoff("kappa").cutoff == 0.003


@pytest.mark.parametrize("name", ["auc", "AUC", "roc_auc", "average_precision"])
def test_no_cutoff_by_a_whole_curve_measure(name):
    with pytest.raises(ValueError, match="does not depend on a cut-off"):
        ev.sweep([0, 1], [0, 1]).best_cutoff(name)


def test_nan_scores_are_counted():
    with pytest.raises(ValueError, match="2 NaN"):
        ev.sweep([0, 1, 1], [np.nan, 0.3, None])


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "break_even"])
def test_one_class_gives_nan_and_the_reason(label, name):
    with pytest.warns(Undefined, match="only one class") as caught:
        assert np.isnan(getattr(ev.sweep([label] * 3, [1, 2, 3]), name))
    assert caught[0].filename == __file__


def test_kappa_of_one_class():
    with pytest.warns(Undefined, match="chance agreement is 1"):
        kappa = ev.cohen_kappa([0, 0], [0, 0])
    assert np.isnan(kappa.value)
    assert kappa.observed == 1


def test_weighted_kappa_needs_an_order():
    a, b = ["low", "mid", "high", "high"], ["mid", "mid", "high", "mid"]
    order = ["low", "mid", "high"]
    with pytest.raises(ValueError, match="order"):
        ev.cohen_kappa(a, b, "quadratic")
    with pytest.raises(ValueError, match="order"):
        ev.cohen_kappa(pd.Categorical(a), pd.Categorical(b), "quadratic")
    assert ev.cohen_kappa(a, b, "quadratic", order).value == pytest.approx(3 / 7)
    graded = pd.Series(pd.Categorical(a, order, ordered=True))
    assert ev.cohen_kappa(graded, b, "quadratic").value == pytest.approx(3 / 7)


def test_numeric_grades_are_spaced_by_value():
    kappa = ev.cohen_kappa([1, 2, 5, 5, 1, 2], [2, 1, 5, 2, 1, 5], "quadratic")
    assert kappa.value == pytest.approx(0.423077, abs=1e-6)


def test_ints_equal_floats_but_not_text():
    matrix = ev.confusion_matrix([0, 1, 1], [0.0, 1.0, 1.0])
    assert (len(matrix.labels), matrix.accuracy) == (2, 1)
    for mixed in (["0", "1", "1"], [0, "1", 1]):
        with pytest.raises(ValueError, match=r"mixed types: str .* int"):
            ev.confusion_matrix([0, 1, 1], mixed)


def test_macro_average_says_what_it_covers():
    matrix = ev.confusion_matrix(list("aabbb"), list("aabbc"))
    with pytest.warns(Undefined, match=r"recall .* classes \['c'\]"):
        everything = matrix.averages()
    assert everything.over == ["a", "b", "c"]
    assert everything.mean_of_f == pytest.approx(0.6)
    assert np.isnan(everything.macro_recall)
    present = matrix.averages(classes=["a", "b"])
    assert (present.over, present.mean_of_f) == (["a", "b"], pytest.approx(0.9))


def test_the_two_macro_fs():
    averages = ev.confusion_matrix([0, 0, 0, 1], [0, 1, 1, 1]).averages()
    assert (averages.mean_of_f, averages.f_of_means) == pytest.approx((0.5, 2 / 3))


def test_a_missing_rating_is_no_category():
    assert ev.fleiss_kappa([[0, 0, np.nan], [1, 1, np.nan], [0, 0, 0]]).value == 1
    assert ev.fleiss_kappa([["a", "a", None], ["b", np.nan, "b"]]).value == 1


def test_icc_without_error_variance():
    table = ev.icc(np.transpose([[1, 2, 3, 4, 5], [3, 4, 5, 6, 7]]))
    assert table.loc["ICC(2,1)", "value"] == pytest.approx(5 / 9)
    assert list(table.loc["ICC(3,1)", ["value", "low", "high"]]) == [1, 1, 1]
    assert table[["low", "high"]].notna().all(axis=None)
    identical = ev.icc([[1, 1], [2, 2], [4, 4]])
    assert (identical[["value", "low", "high"]] == 1).all(axis=None)


@pytest.mark.parametrize(
    "function",
    [
        ev.sweep,
        ev.confusion_matrix,
        ev.cohen_kappa,
        ev.auc_interval,
        ev.report,
        lambda a, b: ev.delong_test(a, a, b),
        lambda a, b: ev.mcnemar_test(a, a, b),
        lambda a, b: ev.corrected_t_test(a, b, 9, 1),
        lambda a, b: ev.sweep(a, a, sample_weight=b),
    ],
)
def test_series_in_different_orders_are_refused(function):
    series = pd.Series([0, 1, 1], index=[7, 8, 9])
    with pytest.raises(ValueError, match="Align"):
        function(series, series[::-1])


def test_counts_do_not_overflow_at_ten_million_rows():
    y = np.repeat(np.int8([1, 1, 0, 0]), [4_000_000, 1_000_000, 1_000_000, 4_000_000])
    guess = np.repeat(
        np.int8([1, 0, 1, 0]), [4_000_000, 1_000_000, 1_000_000, 4_000_000]
    )
    s = ev.sweep(y, guess)
    assert (s.roc_auc, s.best_cutoff("kappa").value) == pytest.approx((0.8, 0.6))
    assert ev.cohen_kappa(y, guess).value == pytest.approx(0.6)
    product = s.table(
        lambda tp, fp, fn, tn: (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    )
    assert product.iloc[0, 0] == pytest.approx(5e6**4)


def test_scores_passed_as_labels_are_refused():
    with pytest.raises(ValueError, match="continuous scores"):
        ev.confusion_matrix([0, 1], [0.2, 0.9])
    many = np.linspace(0, 1, 200_000)
    with pytest.raises(ValueError, match=r"limit is 10,000.*cut-off"):
        ev.confusion_matrix(many > 0.5, many)


def test_large_integer_scores_stay_distinct():
    assert ev.sweep([0, 1], np.array([2**60, 2**60 + 1])).roc_auc == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ev.sweep([], []), "y_true is empty"),
        (lambda: ev.sweep([0, 1], [1]), "y_true has 2, scores has 1"),
        (lambda: ev.sweep([0, 1], [[0.4, 0.6], [0.1, 0.9]]), "positive class's column"),
        (lambda: ev.sweep([0, 1, 2], [1, 2, 3]), "two classes"),
        (lambda: ev.sweep([0, None], [1, 2]), "1 missing label"),
        (lambda: ev.sweep([0, 1], ["a", "b"]), "must hold numbers"),
        (lambda: ev.sweep([0, 1], [1, 2], sample_weight=[1, -1]), "not negative"),
        (lambda: ev.sweep([0, 1], [1, 2]).table(["recal"]), "no measure named"),
        (lambda: ev.confusion_matrix(["a"], ["b"], labels=["a"]), "leaves out"),
        (lambda: ev.ConfusionMatrix([[1, 2, 3]]), "square"),
        (lambda: ev.cohen_kappa([0, 1], [0, 1], np.eye(2)), "zeros on its diagonal"),
        (lambda: ev.cohen_kappa([0, 1], [0, 1], confidence=95), "between 0 and 1"),
        (lambda: ev.icc([[1, 2], [3, np.nan]]), "1 NaN"),
        (lambda: ev.icc([["a", "b"], ["a", "a"]]), "must hold numbers"),
        (lambda: ev.kendall_w([1, 2, 3]), "row for each subject"),
        (lambda: ev.fleiss_kappa_from_counts([[0.5, 1], [1, 1]]), "whole numbers"),
        (lambda: ev.f_beta(0), "positive"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "y",
    [
        np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0]]),
        [["a", "b"], ["a"], ["c"]],
        pd.Series([{"a", "b"}, {"a"}, set()]),
    ],
)
@pytest.mark.parametrize(
    "judge", [ev.confusion_matrix, ev.cohen_kappa, ev.multiclass_report, ev.report]
)
def test_several_labels_for_a_row(judge, y):
    with pytest.raises(ValueError, match="several labels for a row"):
        judge(y, y)
