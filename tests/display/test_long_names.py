"""Users' names, however long, stay distinct and leave the figure readable."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from rccnrs import display, evaluation
from rccnrs.display._explorers.frames import as_image
from rccnrs.display._plots.names import as_label, as_labels

TWINS = [
    f"gradient boosting {w} income data (tuned, 2024)" for w in ("with", "without")
]
TRUTH = np.arange(60) % 2
SCORES = TRUTH + np.random.RandomState(0).randn(2, 60)


@given(st.lists(st.text("ab _", max_size=60), unique=True), st.integers(8, 45))
def test_names_that_differ_still_do(endings, width):
    names = [f"{'x' * 40}{ending}{'y' * 40}" for ending in endings]
    assert len(set(as_labels(names, width))) == len(names)


@pytest.mark.parametrize("plot", [display.plot_roc, display.plot_pr])
def test_a_legend_keeps_the_words_in_which_two_names_differ(plot):
    sweeps = {n: evaluation.sweep(TRUTH, s) for n, s in zip(TWINS, SCORES, strict=True)}
    first, second = plot(sweeps, ax=Figure().subplots()).get_legend().texts[:2]
    assert "with inc" in first.get_text()
    assert "without inc" in second.get_text()


def test_a_line_breaks_between_words():
    assert as_label("installment_commitment", 14, 2) == "installment_\ncommitment"


@pytest.mark.parametrize("size", [None, (4, 4)])
@pytest.mark.parametrize("n_classes", [2, 5, 8, 25])
def test_long_classes_never_squeeze_the_counts_together(n_classes, size):
    names = [f"a disorder of the digestive system, type {n}" for n in range(n_classes)]
    matrix = evaluation.ConfusionMatrix(np.full((n_classes,) * 2, 102), names)
    ax = Figure(size, layout="constrained").subplots() if size else None
    ax = display.plot_confusion(matrix, ax=ax)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts[:n_classes]]
    plt.close("all")
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
    assert len({label.get_text() for label in ax.get_yticklabels()}) == n_classes


def test_a_frame_with_longer_labels_than_the_first_keeps_them_whole(monkeypatch):
    def draw(figure, name):
        figure.subplots().barh([name], [1])

    def note_the_left_edge(figure):
        picture = as_image(figure)
        edges.append(figure.axes[0].yaxis.get_tightbbox().x0)
        return picture

    edges = []
    monkeypatch.setattr("rccnrs.display._explorers.frames.as_image", note_the_left_edge)
    names = ["age", "installment_commitment"]
    display.Explorer("Row", names, lambda _: {"n": 1}, draw, "A bar")._repr_html_()
    assert min(edges) > -5  # It is measured in pixels, whose type is a little wider.


def test_the_board_names_the_negative_class():
    swept = evaluation.sweep(np.where(TRUTH, "bad", "good"), SCORES[0], "bad")
    assert '"classes":["bad","good"]' in display.decision_board(swept)._repr_html_()
