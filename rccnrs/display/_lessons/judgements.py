"""Explorers of how far a measure can be trusted: size, prevalence and raters."""

import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from ..._base.columns import as_scored_rows
from ..._base.labels import find_positives, positive_label
from ..._base.ratings import as_numeric_ratings
from ..._base.text import show_pvalue
from ..._base.types import Floats
from ...evaluation import (
    ConfusionMatrix,
    Difference,
    confusion_matrix,
    delong_test,
    icc,
    kendall_w,
)
from .._explorer import Explorer
from .._style import BLUE, GREY, add_legend, as_typed, line_styles
from .._summaries import both_names, plot_confusion, plot_intervals, plot_ratings


def explore_test_size(y_true: ArrayLike, y_pred: ArrayLike) -> Explorer:
    """Change the size of a test set; see the accuracies that it might report."""
    accuracy = confusion_matrix(y_true, y_pred).accuracy

    def measure(n_rows: int) -> dict[str, float]:
        low, high = np.divide(stats.binom.interval(0.95, n_rows, accuracy), n_rows)
        return {"true accuracy": accuracy, "95% range: low": low, "high": high}

    def draw(figure: Figure, n_rows: int) -> None:
        ax = figure.subplots()
        hits = np.arange(n_rows + 1)
        chances = stats.binom.pmf(hits, n_rows, accuracy)
        seen = hits[chances > 1e-5]
        edges = (np.r_[seen, seen[-1] + 1] - 0.5) / n_rows
        ax.stairs(chances[seen] / chances.max(), edges, fill=True, color=BLUE)
        ax.axvline(accuracy, color="black")
        ax.set(xlabel="Accuracy measured on the test rows", ylabel="Relative chance")
        ax.set(xlim=(max(0, accuracy - 0.45), min(1.05, accuracy + 0.45)))

    sizes = [10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000]
    about = "The distribution of measured accuracy around the true accuracy"
    return Explorer("Test rows", sizes, measure, draw, about, 3, (6.2, 2.8))


def explore_prevalence(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any = None,
    measures: Any = ("accuracy", "kappa"),
) -> Explorer:
    """Make the positive class rare or common, keeping recall and specificity."""
    matrix = confusion_matrix(y_true, y_pred)
    pos_label = positive_label(matrix.labels, pos_label)
    recall = matrix.measure("recall", pos_label)
    fpr = matrix.measure("fpr", pos_label)
    if np.isnan(recall + fpr):
        raise ValueError("y_true must hold both positive and negative rows.")

    chosen = [measures] if isinstance(measures, str) or callable(measures) else measures
    # Any matrix will do to learn what the measures are called.
    names = ConfusionMatrix([[4, 1], [2, 3]]).per_class(chosen).columns
    by_name = dict(zip(names, chosen, strict=True))

    def cells(share: float) -> Floats:
        """The share of all rows in each cell, with the positive class first."""
        positives = share * np.array([recall, 1 - recall])
        negatives = (1 - share) * np.array([fpr, 1 - fpr])
        return np.array([positives, negatives])

    def measures_at(share: float) -> dict[str, float]:
        shifted = ConfusionMatrix(cells(share), labels=[True, False])
        return {name: shifted.measure(each) for name, each in by_name.items()}

    def measure(share: float) -> dict[str, float]:
        baseline = "accuracy of always saying the commoner class"
        return measures_at(share) | {baseline: max(share, 1 - share)}

    grid = np.linspace(0.002, 0.998, 150)
    curves = pd.DataFrame(map(measures_at, grid))

    def draw(figure: Figure, share: float) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3])
        scaled = ConfusionMatrix(np.round(1000 * cells(share)), both_names(pos_label))
        plot_confusion(scaled, ax=left).set_title("Per 1,000 rows")
        handles = []
        for (name, curve), style in zip(curves.items(), line_styles(), strict=False):
            handles += right.plot(grid, curve, label=as_typed(name), **style)
        right.axvline(share, color="black")
        right.set(
            xlabel=f"Share of {as_typed(pos_label)}", ylabel="Value of the measure"
        )
        add_legend(right, handles, loc="lower center")

    shares = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
    about = "A confusion matrix, and each measure against the share of positives"
    return Explorer("Prevalence", shares, measure, draw, about, shares.index(0.5))


def explore_rater_offset(ratings: ArrayLike) -> Explorer:
    """Make the first rater harsher or kinder; see which coefficients notice."""
    table = as_numeric_ratings(ratings)
    step = float(f"{table.to_numpy().std() / 2:.1g}") or 1.0
    is_first = np.arange(table.shape[1]) == 0

    @cache
    def measure(offset: float) -> dict[str, float]:
        moved = table + offset * is_first
        values = icc(moved)["value"]
        return {
            "ICC(2,1)": values["ICC(2,1)"],
            "ICC(3,1)": values["ICC(3,1)"],
            "Kendall's W": kendall_w(moved).value,
        }

    def draw(figure: Figure, offset: float) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        plot_ratings(table + offset * is_first, ax=left)
        left.set_ylim(table.min(axis=None) - 5 * step, table.max(axis=None) + 10 * step)
        found = measure(offset)
        right.barh(list(found), list(found.values()), color=BLUE)
        right.set(xlabel="Value", xlim=(min(0, *found.values()), 1), ylim=(2.5, -0.5))

    offsets = [step * notch for notch in range(-5, 6)]
    about = "Each rater's ratings as a line, beside two ICCs and Kendall's W"
    return Explorer("Offset of the first rater", offsets, measure, draw, about, 5)


def explore_difference(
    y_true: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any = None
) -> Explorer:
    """Use more of the rows; the interval of the difference in AUC narrows.

    The intervals are DeLong's, so on the fewest rows they are narrower than they should
    be, above all for AUCs near 1.
    """
    truth, (first, second) = as_scored_rows(y_true, a=a, b=b)
    positive, _ = find_positives(truth, pos_label)
    fewest = min(positive.sum(), (~positive).sum())
    if fewest < 10:
        raise ValueError(f"y_true needs ten rows of each class, not {fewest}.")
    # A random order in which every beginning has the classes in proportion.
    luck = pd.Series(np.random.RandomState(0).rand(len(truth)))
    order = luck.groupby(positive).rank(pct=True).to_numpy().argsort(kind="stable")
    smallest = max(len(truth) * 5 / fewest, min(40, len(truth) / 2))
    steps = np.geomspace(smallest, len(truth), 10)
    sizes = np.unique(steps.round().astype(int)).tolist()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "DeLong's interval may be too narrow")
        tests: dict[int, Difference] = {
            n: delong_test(positive[order[:n]], first[order[:n]], second[order[:n]])
            for n in sizes
        }
    widest = 1.05 * max(max(-test.low, test.high, 0.01) for test in tests.values())

    def measure(n_rows: int) -> dict[str, float]:
        test = tests[n_rows]
        return {
            "difference": test.difference,
            "95% interval: low": test.low,
            "high": test.high,
            "p": test.pvalue,
        }

    def draw(figure: Figure, n_rows: int) -> None:
        so_far = {f"{n:,}": tests[n] for n in sizes if n <= n_rows}
        ax = plot_intervals(so_far, "AUC of a less AUC of b", ax=figure.subplots())
        ax.set_yticks(range(len(sizes)), [f"{n:,}" for n in sizes])
        ax.set(
            xlim=(-widest, widest), ylim=(len(sizes) - 0.5, -0.5), ylabel="Test rows"
        )
        ax.axvline(0, color=GREY, linewidth=0.8)

    about = "Intervals of the difference in AUC, one for each size of test set so far"
    start = len(sizes) // 2
    formats = {"p": show_pvalue}
    return Explorer(
        "Test rows", sizes, measure, draw, about, start, (6.2, 3.2), formats=formats
    )
