"""What Python hands to the decision board. tests/book drives it in a browser."""

import numpy as np
import pytest
from sklearn import metrics

from rccnrs import display, evaluation

RANDOM = np.random.RandomState(0)
TRUTH = RANDOM.rand(1_000_000) < 0.1
SCORES = 1.5 * TRUTH + RANDOM.randn(len(TRUTH))
SMALL = evaluation.sweep(TRUTH[:300], SCORES[:300])


@pytest.mark.parametrize("n_models", [1, 10])
@pytest.mark.slow
def test_a_million_scores_stay_small_and_exact(n_models):
    swept = evaluation.sweep(TRUTH, SCORES)
    board = display.decision_board(dict.fromkeys(range(n_models), swept))
    assert len(board._repr_html_().encode()) + len(board._repr_png_()) * 4 / 3 < 1e6

    model = board.data["models"][0]
    cutoffs, tp, fp = (np.array(model[name], float) for name in ["cutoffs", "tp", "fp"])
    assert 500 < len(cutoffs) < model["nScores"] == 1_000_000
    for stop in RANDOM.choice(len(cutoffs), 20):
        flagged = cutoffs[stop] <= SCORES
        assert [tp[stop], fp[stop]] == [(flagged & t).sum() for t in (TRUTH, ~TRUTH)]
    for miss in (0.3, 1, 7, 100):
        assert (fp - miss * tp).min() == (swept.fp - miss * swept.tp).min()
    assert np.trapezoid(tp / tp[-1], fp / fp[-1]) == pytest.approx(swept.roc_auc, 1e-4)
    assert [sum(model["positives"]), sum(model["negatives"])] == [tp[-1], fp[-1]]


def test_weighted_rows_stay_under_a_megabyte():
    weights = RANDOM.rand(12_000)
    swept = evaluation.sweep(TRUTH[:12_000], 1e-7 * SCORES[:12_000], None, weights)
    assert len(display.decision_board(swept)._repr_html_()) < 0.9e6


def test_the_still_is_drawn_at_the_opening_cutoff():
    cost = evaluation.expected_cost(fp=1, fn=5)
    board = display.decision_board(SMALL, best_by=cost, cutoff=1.0)
    (tn, fp), (fn, tp) = metrics.confusion_matrix(TRUTH[:300], SCORES[:300] >= 1)
    scores, matrix, roc, pr, costs = board.still.figure(0).axes
    assert scores.lines[-1].get_xdata()[0] == 1
    assert [int(text.get_text()) for text in matrix.texts] == [tp, fn, fp, tn]
    points = [ax.lines[-1].get_xydata()[0].tolist() for ax in (roc, pr, costs)]
    recall = tp / (tp + fn)
    expected = [
        [fp / (fp + tn), recall],
        [recall, tp / (tp + fp)],
        [1, (fp + 5 * fn) / 300],
    ]
    np.testing.assert_allclose(points, expected)


def test_a_readers_own_copy_of_a_named_measure_is_shown_as_that_measure():
    def recall(tp, fp, fn, tn):
        return tp / (tp + fn)

    own = display.decision_board(SMALL, measures=[recall], best_by=recall)
    named = display.decision_board(SMALL, measures=["recall"], best_by="recall")
    assert own.data == named.data


def test_a_report_opens_at_its_own_choice_whatever_its_measure():
    def recall(tp, fp, fn, tn):  # Not the package's recall, despite its name.
        return tp / (tp + fp + fn)

    scores = {f"m{i}": i * TRUTH[:300] + RANDOM.randn(300) for i in range(12)}
    report = evaluation.report(TRUTH[:300], scores, measure=recall, n_resamples=20)
    data = display.decision_board(report).data
    first = data["models"][data["first"]]
    assert (first["name"], len(data["models"])) == (report.model, 10)
    assert (
        first["tp"][first["start"]] == report.sweeps[report.model].at(report.cutoff).tp
    )
    assert data["best"]["name"] == "cost"
    assert "Only the 10 best models are here." in data["remarks"]


@pytest.mark.parametrize(
    ("sweeps", "options", "message"),
    [
        ([0.1, 0.9], {}, "result of sweep"),
        (evaluation.sweep([1, 1], [1, 2]), {}, "only one class"),
        (dict.fromkeys(range(11), SMALL), {}, "holds 10 models"),
        (SMALL, {"panels": ["ROC"]}, "Each of panels must be one of"),
        (SMALL, {"controls": "price"}, "Each of controls must be one of"),
        (SMALL, {"measures": ["auc"]}, "whole curve"),
        (SMALL, {"best_by": lambda tp, fp, fn, tn: tp - fp}, "cannot run your own"),
        (SMALL, {"cutoff": np.nan}, "cutoff must be a number"),
    ],
)
def test_bad_input(sweeps, options, message):
    with pytest.raises(ValueError, match=message):
        display.decision_board(sweeps, **options)
