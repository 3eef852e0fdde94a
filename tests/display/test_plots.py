"""What the plots draw, read back from their artists."""

import io
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from rccnrs import RCCNRSClassifier, datasets, display, evaluation
from rccnrs.display._curves import thin

AWKWARD = ["$5-$10", "<b>", "_hidden", r"$\frac{$"]
TRUTH = np.arange(40) % 3 == 0
SCORES = np.round(np.random.RandomState(0).randn(40) + TRUTH, 1)
SWEEP = evaluation.sweep(TRUTH, SCORES)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def line_called(ax, start):
    (line,) = (line for line in ax.lines if line.get_label().startswith(start))
    return line.get_xydata().T


def test_roc_plot_is_the_roc_curve():
    _, ax = plt.subplots()
    assert display.plot_roc(SWEEP, ax=ax) is ax
    theirs = metrics.roc_curve(TRUTH, SCORES, drop_intermediate=False)
    assert_allclose(line_called(ax, "AUC"), theirs[:2])


def test_crossings_are_ringed_where_the_curves_meet():
    y = [1, 1, 0, 0]
    sweeps = {
        "a": evaluation.sweep(y, [4, 1, 3, 2]),
        "b": evaluation.sweep(y, [3, 2, 4, 1]),
    }
    assert line_called(
        display.plot_roc(sweeps, crossings=True), "crossing"
    ).tolist() == [[0.5], [0.5]]


def test_pr_plot_bends_between_tied_blocks_and_invents_no_point():
    y = np.repeat([1, 1, 0], [10, 90, 900])
    recall, precision = line_called(
        display.plot_pr(evaluation.sweep(y, np.arange(1000) < 10)), "AP"
    )
    assert np.interp(0.55, recall, precision) == pytest.approx(55 / 505, abs=1e-4)
    flat = line_called(display.plot_pr(evaluation.sweep(y, np.ones(1000))), "AP")
    assert_allclose(flat[1], 0.1)


def test_cutoff_plot_and_histogram():
    cutoffs, recall = line_called(display.plot_cutoffs(SWEEP, "recall"), "recall")
    assert_allclose(recall, [np.mean(SCORES[TRUTH] >= cutoff) for cutoff in cutoffs])
    above, below = (
        patch.get_data().values for patch in display.plot_scores(SWEEP).patches
    )
    assert (above.sum(), below.sum()) == (14, -26)


def test_a_long_curve_is_thinned_but_keeps_its_extremes():
    x, y = np.arange(10**6), np.random.RandomState(0).randn(10**6)
    kept_x, kept_y = thin(x, y)
    assert len(kept_x) <= 2000
    assert {0, 10**6 - 1, y.argmin(), y.argmax()} <= set(kept_x)
    assert (kept_y == y[kept_x]).all()
    swept = evaluation.sweep(y > 0, y + x / 10**5)
    for plot in (display.plot_roc, display.plot_pr, display.plot_cutoffs):
        assert max(len(line.get_xdata()) for line in plot(swept).lines) <= 2000


def test_infinite_scores_can_be_drawn():
    swept = evaluation.sweep([1, 1, 0, 0], [np.inf, 1, 0, -np.inf])
    assert display.plot_scores(swept).patches[0].get_data().values.sum() == 2
    assert line_called(display.plot_cutoffs(swept, "recall"), "recall")[0].tolist() == [
        0,
        1,
    ]


def test_weights_are_drawn_by_name_heaviest_first():
    ax = display.plot_weights(
        RCCNRSClassifier(weights=[1, 2, 4, 3]).fit(*datasets.load("weather"))
    )
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["humidity", "windy", "temperature", "outlook"]
    assert [bar.get_width() for bar in ax.patches] == [4, 3, 2, 1]


def fitted_on(name):
    X = pd.DataFrame({name: ["a", "b"]})
    return RCCNRSClassifier().fit(X, [name, "z"]), X, [name, "z"]


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "plot",
    [
        lambda n: display.plot_confusion(evaluation.confusion_matrix([n, "z"], [n, n])),
        lambda n: display.plot_roc({n: SWEEP}, hull=True),
        lambda n: display.plot_pr({n: SWEEP}),
        lambda n: display.plot_cutoffs(SWEEP, evaluation.Measure(n, lambda tp, *_: tp)),
        lambda n: display.plot_scores(evaluation.sweep([n, "z"], [1, 0], n)),
        lambda n: display.plot_deferral({n: evaluation.deferral_curve(SWEEP, 0)}),
        lambda n: display.plot_intervals({n: evaluation.auc_interval(TRUTH, SCORES)}),
        lambda n: display.plot_ratings(pd.DataFrame({n: [1, 2], "z": [2, 3]})),
        lambda n: display.plot_trend(
            pd.DataFrame({"x": 1, "y": [1, 2], "repeat": [0, 1], "by": n}),
            "x",
            "y",
            "by",
        ),
        lambda n: display.plot_weights(fitted_on(n)[0]),
        lambda n: display.plot_covering(*fitted_on(n)),
        lambda n: display.plot_election(*fitted_on(n), 1),
        lambda n: display.plot_report(
            evaluation.report(TRUTH, {n: SCORES}, n_resamples=5)
        ),
    ],
)
def test_names_appear_as_typed(plot, name):
    svg = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        plot(name).figure.savefig(svg, format="svg")
    texts = ElementTree.fromstring(svg.getvalue()).iterfind(".//{*}text")
    assert any(name in (text.text or "") for text in texts)
