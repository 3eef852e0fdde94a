"""Tables and labels must be read as they describe themselves."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

from rccnrs import evaluation as ev

TRUTH, GUESS = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 1, 1])
NO_YES = pd.DataFrame([[8, 1], [2, 9]], ["no", "yes"], ["no", "yes"])
GRADES = ["low", "mid", "high"]
A, B = (
    pd.Series(["low", "mid", "high", "high"]),
    pd.Series(["mid", "mid", "high", "low"]),
)


@pytest.mark.parametrize(
    "options",
    [{}, {"margins_name": "Σ"}, {"normalize": True}],
)
def test_margins_are_no_class(options):
    matrix = ev.ConfusionMatrix(pd.crosstab(TRUTH, GUESS, margins=True, **options))
    assert (matrix.labels, matrix.accuracy) == ([0, 1], pytest.approx(5 / 6))


def test_a_margin_on_one_side():
    table = pd.crosstab(TRUTH, GUESS, margins=True)
    for part in (table.iloc[:-1], table.iloc[:, :-1]):
        assert ev.ConfusionMatrix(part).counts.tolist() == [[2, 1], [0, 3]]
    by_row = pd.crosstab(TRUTH, GUESS, margins=True, normalize="index")
    with pytest.raises(ValueError, match="'All' on one side only"):
        ev.ConfusionMatrix(by_row)


def test_margins_without_a_known_name_are_refused():
    table = pd.crosstab(TRUTH.astype(str), GUESS.astype(str), margins=True)
    for counts in (table.to_numpy(), table.rename({"All": "Σ"}).T.rename({"All": "Σ"})):
        with pytest.raises(ValueError, match="sums of the others"):
            ev.ConfusionMatrix(counts)
    assert ev.ConfusionMatrix(table.to_numpy(), [1, 2, 3]).kappa().observed == 11 / 24


def test_a_class_may_be_called_all():
    table = pd.DataFrame([[5, 1], [2, 7]], ["AML", "ALL"], ["AML", "ALL"])
    assert ev.ConfusionMatrix(table).labels == ["AML", "ALL"]
    assert ev.ConfusionMatrix(table[["AML"]], ["ALL", "AML"]).counts.tolist() == [
        [0, 2],
        [0, 5],
    ]


@pytest.mark.parametrize(
    ("truth", "guess"),
    [([*"abcc"], [*"abbb"]), ([*"abbb"], [*"abcc"]), ([*"aabb"], [*"bbcc"])],
)
def test_a_class_that_one_side_lacks_gets_zeros(truth, guess):
    matrix = ev.ConfusionMatrix(pd.crosstab(np.array(truth), np.array(guess)))
    assert matrix.labels == [*"abc"]
    assert (matrix.counts == metrics.confusion_matrix(truth, guess)).all()


def test_labels_reorder_a_labelled_frame_and_name_a_bare_one():
    matrix = ev.ConfusionMatrix(NO_YES, labels=["yes", "no"])
    assert matrix.counts.tolist() == [[9, 2], [1, 8]]
    assert matrix.measure("recall", "yes") == pytest.approx(9 / 11)
    bare = pd.DataFrame(NO_YES.to_numpy())
    assert ev.ConfusionMatrix(bare, [1, 0]).counts.tolist() == [[8, 1], [2, 9]]
    renamed = ev.ConfusionMatrix(NO_YES[["yes", "no"]], ["well", "ill"])
    assert (renamed.labels, renamed.counts.tolist()) == (
        ["well", "ill"],
        [[8, 1], [2, 9]],
    )
    assert ev.ConfusionMatrix(matrix).labels == ["yes", "no"]


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ("predicted", "true"),
        ("y_pred", "y"),
        ("model", "Actual class"),
        ("Prediction", None),
        ("y_hat", "outcome"),
    ],
)
def test_the_names_of_the_axes_say_which_side_is_true(rows, columns):
    turned = NO_YES.T.rename_axis(index=rows, columns=columns)
    for table in (turned, turned.T):
        assert ev.ConfusionMatrix(table).counts.tolist() == [[8, 1], [2, 9]]


@pytest.mark.parametrize(
    ("rows", "columns"), [("prediabetes", "m"), ("y", "construed")]
)
def test_only_whole_words_turn_a_table(rows, columns):
    table = NO_YES.rename_axis(index=rows, columns=columns)
    assert ev.ConfusionMatrix(table).counts.tolist() == [[8, 1], [2, 9]]


@pytest.mark.parametrize(
    "table",
    [
        NO_YES.rename(index=str.title, columns=str.title),
        NO_YES.add_prefix("pred ").add_prefix("actual ", axis=0).iloc[:, ::-1],
        NO_YES.reset_index(drop=True),
        NO_YES.set_axis(range(2), axis=1),
        pl.DataFrame(NO_YES.to_dict("list")),
    ],
)
def test_labels_reorder_a_frame_however_it_spells_them(table):
    assert ev.ConfusionMatrix(table, ["yes", "no"]).counts.tolist() == [[9, 2], [1, 8]]


def test_a_polars_frame_of_counts():
    assert ev.ConfusionMatrix(pl.DataFrame([[8, 2], [1, 9]])).labels == [0, 1]
    assert ev.ConfusionMatrix(pl.DataFrame(NO_YES.to_dict("list"))).labels == [
        "no",
        "yes",
    ]


def test_sides_that_are_named_differently_need_labels():
    table = NO_YES.add_prefix("predicted ").add_prefix("actual ", axis=0)
    with pytest.raises(ValueError, match=r"unclear which belong together.*pass labels"):
        ev.ConfusionMatrix(table)
    for either in (table, table.T):
        assert ev.ConfusionMatrix(either, [0, 1]).counts.tolist() == [[8, 1], [2, 9]]


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        (NO_YES, ["yes", "maybe"], r"leaves out \['no'\]"),
        (NO_YES.set_axis(["n", "y"]), ["yes", "no"], "Name both sides"),
        (NO_YES.set_axis(["no", "no"]), None, "twice"),
        (NO_YES.set_axis(["no", None]), None, "missing label"),
        (NO_YES.mask(NO_YES == 1), None, "1 NaN"),
        (NO_YES.to_numpy(), ["no", "no"], "once each"),
    ],
)
def test_tables_that_cannot_be_read(table, labels, message):
    with pytest.raises(ValueError, match=message):
        ev.ConfusionMatrix(table, labels)


def test_the_alphabet_is_no_order_for_weighted_kappa():
    table = pd.crosstab(A, B)
    with pytest.raises(ValueError, match="order of the classes"):
        ev.ConfusionMatrix(table).kappa("quadratic")
    nameless = table.rename_axis(index=None, columns=None)
    for doubtful in (nameless, table.loc[["mid", "low", "high"]]):
        with pytest.raises(ValueError, match="may be an accident"):
            ev.ConfusionMatrix(doubtful).kappa("quadratic")

    graded = pd.CategoricalDtype(GRADES, ordered=True)
    for matrix in [
        ev.ConfusionMatrix(table, GRADES),
        ev.ConfusionMatrix(table.loc[GRADES, GRADES]),
        ev.ConfusionMatrix(pd.crosstab(A.astype(graded), B.astype(graded))),
        ev.confusion_matrix(pl.Series(A.tolist(), dtype=pl.Enum(GRADES)), B),
    ]:
        assert matrix.kappa("quadratic").value == pytest.approx(0, abs=1e-12)
    assert ev.ConfusionMatrix(table, ordered=True).kappa("quadratic").value > 0.69


def test_orders_that_need_no_confirming():
    expected = ev.ConfusionMatrix(NO_YES).kappa().value
    assert ev.ConfusionMatrix(NO_YES).kappa("linear").value == pytest.approx(expected)
    marks = pd.Categorical([*"ABCC"], ordered=True)
    assert ev.ConfusionMatrix(pd.crosstab(marks, marks)).kappa("linear").value == 1
    saved = ev.confusion_matrix(marks, marks).to_frame()
    assert ev.ConfusionMatrix(saved).kappa("linear").value == 1


def test_a_labelled_table_of_penalties_is_read_by_its_labels():
    penalties = pd.DataFrame([[0, 1, 9], [1, 0, 2], [3, 1, 0]], GRADES, GRADES)
    expected = ev.cohen_kappa(A, B, penalties.to_numpy(), GRADES).value
    turned = penalties.T.rename_axis(index="predicted")
    for table in (penalties, penalties.iloc[::-1], turned):
        assert ev.cohen_kappa(A, B, table).value == pytest.approx(expected)
    with pytest.raises(ValueError, match="weights must name each"):
        ev.cohen_kappa(A, B, penalties.rename({"mid": "medium"}), GRADES)


@pytest.mark.parametrize("blank", ["", " ", "nan"])
def test_blank_labels_are_missing(blank):
    a, b = [*"yynn", *[blank] * 4], [*"ynny", *[blank] * 4]
    for function in (ev.cohen_kappa, ev.confusion_matrix):
        with pytest.raises(ValueError, match="has 4 missing labels"):
            function(a, b)
    assert ev.fleiss_kappa(list(zip(a, b, strict=True))).value == 0
    assert ev.cohen_kappa(a, b, labels=["y", "n", blank]).value == pytest.approx(0.6)


def test_a_blank_beside_one_other_label_may_be_a_class():
    with pytest.warns(UserWarning, match="blank label ''"):
        assert ev.sweep(["", "fraud"], [0, 1], "fraud").roc_auc == 1


@pytest.mark.parametrize(
    "function",
    [ev.confusion_matrix, ev.cohen_kappa, lambda a, b: ev.mcnemar_test(a, a, b)],
)
def test_labels_written_in_two_ways(function):
    with pytest.warns(UserWarning, match="share no label"):
        function(["rich", "poor"], [">50K", "<=50K"])
    with pytest.raises(ValueError, match=r"look alike.*'yes', 'yes '"):
        function(["no", "yes"], ["no", "yes "])


def test_labels_that_only_seem_mismatched():
    assert ev.confusion_matrix([1, 1], [0, 0]).accuracy == 0
    assert ev.confusion_matrix([*"aAb"], [*"aab"]).labels == [*"Aab"]
    assert ev.confusion_matrix([1, 2], [3, 3], labels=[1, 2, 3]).accuracy == 0


def test_kappas_interval_is_for_the_rows_whatever_they_weigh():
    random = np.random.RandomState(0)
    truth = random.rand(400) < 0.4
    scores, weights = truth + random.randn(400), random.lognormal(size=400) + truth

    def kappas(weights):
        return [
            ev.confusion_matrix(truth, scores >= 0.5, sample_weight=weights).kappa(),
            ev.sweep(truth, scores, sample_weight=weights).at(0.5).kappa(),
            ev.multiclass_report(truth, scores >= 0.5, sample_weight=weights)
            .matrices["model"]
            .kappa(),
        ]

    plain = ev.cohen_kappa(truth, scores >= 0.5)
    assert [k.low for k in kappas(np.full(400, 100))] == pytest.approx([plain.low] * 3)
    resampled = [
        ev.confusion_matrix(truth[r], scores[r] >= 0.5, sample_weight=weights[r])
        for r in random.randint(400, size=(500, 400))
    ]
    spread = np.std([matrix.measure("kappa") for matrix in resampled])
    errors = [kappa.standard_error for kappa in kappas(weights / 7)]
    assert errors == pytest.approx([spread] * 3, rel=0.1)
    with pytest.warns(ev.UndefinedMeasureWarning, match="no numbers of rows"):
        assert np.isnan(ev.ConfusionMatrix([[0.4, 0.1], [0.2, 0.3]]).kappa().low)


def test_named_counts_are_the_same_in_both_orders():
    truth, guess = [1] * 3 + [0] * 7, [1, 0, 0] + [1] * 3 + [0] * 4
    swept, counted = ev.sweep(truth, guess).at(1), ev.confusion_matrix(truth, guess)
    for matrix in (swept, counted):
        assert (matrix.tp, matrix.fn, matrix.fp, matrix.tn) == (1, 2, 3, 4)
    assert np.asarray(swept).tolist() == [[1, 2], [3, 4]]
    assert np.asarray(counted).tolist() == [[4, 3], [2, 1]]
    with pytest.raises(ValueError, match=r'measure\("tp", pos_label\)'):
        _ = ev.ConfusionMatrix(NO_YES).tp


RISKS = ["low", "low", "mid", "mid", "high", "high"]


@pytest.mark.parametrize(
    "scores",
    [
        pd.Categorical(RISKS, GRADES, ordered=True),
        pd.Series(pd.Categorical(RISKS, GRADES, ordered=True)),
        pd.Categorical([3, 3, 2, 2, 1, 1], [3, 2, 1], ordered=True),
        pd.cut([1, 1, 2, 2, 3, 3], 3),
        pl.Series(RISKS, dtype=pl.Enum(GRADES)),
    ],
)
@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
def test_ordered_grades_are_scores(scores):
    assert ev.sweep(TRUTH, scores).roc_auc == pytest.approx(17 / 18)
    assert ev.auc_interval(TRUTH, scores).value == pytest.approx(17 / 18)
    assert ev.delong_test(TRUTH, scores, [0, 0, 1, 1, 2, 2]).value == 0
    decisions = ev.ThreeWayRule(1, 2).decide(scores)[::2]
    assert decisions.tolist() == ["reject", "defer", "accept"]


def test_a_cutoff_on_grades_is_known_by_its_name():
    grades = pd.Categorical(RISKS * 5, GRADES, ordered=True)
    truth = [0, 0, 1, 1, 1, 0] * 5
    swept = ev.sweep(truth, grades)
    assert (swept.at("mid").tp, swept.at("high").tp, swept.at(1).tp) == (15, 5, 15)
    with pytest.raises(ValueError, match="a number or a grade, not 'medium'"):
        swept.at("medium")
    verdict = ev.report(truth, grades, n_resamples=20).advice[0]
    assert verdict.endswith("its grade is at least mid.")


def test_grades_that_are_numbers_keep_their_values_and_others_need_an_order():
    numbers = pd.Categorical([10, 10, 20, 20, 50, 50], ordered=True)
    assert ev.sweep(TRUTH, numbers).cutoffs.tolist() == [50, 20, 10]
    with pytest.raises(ValueError, match="ordered=True"):
        ev.sweep(TRUTH, pd.Categorical(RISKS))
    with pytest.raises(ValueError, match="1 NaN"):
        ev.sweep(TRUTH, pd.Categorical([None, *RISKS[1:]], GRADES, ordered=True))
    with pytest.raises(ValueError, match="1 NaN"):
        ev.sweep([0, 1], np.ma.masked_array([1, 2], mask=[True, False]))


def test_labelled_costs_are_read_by_their_labels():
    costs = {"accept": (0, 5), "defer": (0.4, 0.6), "reject": (1, 0)}
    frame = pd.DataFrame(costs, ["positive", "negative"])[::-1]
    for form in (frame, frame.T, frame.to_dict()):
        rule = ev.ThreeWayRule.for_probabilities(form)
        assert rule == ev.ThreeWayRule.for_probabilities(costs)
