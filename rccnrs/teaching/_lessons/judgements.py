"""Explorers of how far a measure can be trusted: size, prevalence and raters."""

import warnings
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import stats

from ..._base.columns import as_scored_rows
from ..._base.labels import find_positives, positive_label
from ..._base.text import show_pvalue
from ...display._explorers.explorer import Explorer
from ...display._plots.comparisons import plot_intervals, plot_ratings
from ...display._plots.confusion import plot_confusion
from ...display._plots.names import as_typed, both_names
from ...display._plots.style import BLUE, GREY, PALE, add_legend, line_styles
from ...evaluation import (
    ConfusionMatrix,
    Difference,
    confusion_matrix,
    delong_test,
    icc,
    kendall_w,
)
from ...evaluation._agreement.ratings import as_numeric_ratings


def explore_test_size(y_true: ArrayLike, y_pred: ArrayLike) -> Explorer:
    """Change the size of a test set; see the accuracies that it might report.

    The accuracy of ``y_pred`` is taken for the true one. The live form can change it.

    Parameters
    ----------
    y_true : array-like
        Each row's true class.
    y_pred : array-like
        Each row's predicted class.

    Returns
    -------
    Explorer
        For each size, the range in which 95% of measured accuracies fall.

    Examples
    --------
    >>> explore_test_size([1, 1, 0, 0], [1, 1, 0, 1]).numbers.loc[100].tolist()
    [0.75, 0.66, 0.83]
    """
    observed = confusion_matrix(y_true, y_pred).accuracy

    def measure(n_rows: int, true_accuracy: float) -> dict[str, float]:
        hits = stats.binom.interval(0.95, n_rows, true_accuracy)
        low, high = np.divide(hits, n_rows)
        return {"true accuracy": true_accuracy, "95% range: low": low, "high": high}

    def draw(figure: Figure, n_rows: int, true_accuracy: float) -> None:
        ax = figure.subplots()
        hits = np.arange(n_rows + 1)
        chances = stats.binom.pmf(hits, n_rows, true_accuracy)
        seen = hits[chances > 1e-5]
        edges = (np.r_[seen, seen[-1] + 1] - 0.5) / n_rows
        ax.stairs(chances[seen] / chances.max(), edges, fill=True, color=BLUE)
        ax.axvline(true_accuracy, color="black")
        _, *ends = measure(n_rows, true_accuracy).values()
        ax.axvspan(*ends, color=PALE, zorder=0)
        ax.set_title("Line: the true accuracy. Grey: where 95% of test sets fall")
        ax.set(xlabel="Accuracy measured on the test rows", ylabel="Relative chance")
        ax.set_xlim(max(0, true_accuracy - 0.45), min(1.05, true_accuracy + 0.45))

    sizes = [10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000]
    about = "The distribution of measured accuracy around the true accuracy"
    return Explorer(
        "Test rows",
        sizes,
        measure,
        draw,
        about,
        3,
        (6.2, 2.8),
        continuous=True,
        settings={"true_accuracy": [observed, 0.5, 0.99]},
    )


def explore_prevalence(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any = None,
    measures: Any = ("accuracy", "kappa"),
) -> Explorer:
    """Make the positive class rare or common, keeping recall and specificity.

    The live form can change those two as well.

    Parameters
    ----------
    y_true : array-like
        Each row's true class.
    y_pred : array-like
        Each row's predicted class.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.
    measures : list, default=accuracy and kappa
        The measures to draw, as for :class:`~rccnrs.evaluation.Measure`.

    Returns
    -------
    Explorer
        For each prevalence, the measures, and the accuracy of always saying the
        commoner class.

    Examples
    --------
    >>> explorer = explore_prevalence([1, 1, 0, 0], [1, 0, 0, 0])
    >>> explorer.numbers.loc[[0.1, 0.9], "accuracy"].round(2).tolist()
    [0.95, 0.55]
    """
    matrix = confusion_matrix(y_true, y_pred)
    pos_label = positive_label(matrix.labels, pos_label)
    recall = matrix.measure("recall", pos_label)
    specificity = matrix.measure("specificity", pos_label)
    if np.isnan(recall + specificity):
        raise ValueError("y_true must hold both positive and negative rows.")

    others = [label for label in matrix.labels if label != pos_label]
    neg_label = others[0] if len(others) == 1 else None

    chosen = [measures] if isinstance(measures, str) or callable(measures) else measures
    # Any matrix will do to learn what the measures are called.
    names = ConfusionMatrix([[4, 1], [2, 3]]).per_class(chosen).columns
    by_name = dict(zip(names, chosen, strict=True))

    def matrix_at(share: float, recall: float, specificity: float) -> ConfusionMatrix:
        """The share of all rows in each cell, with the positive class first."""
        positives = share * np.array([recall, 1 - recall])
        negatives = (1 - share) * np.array([1 - specificity, specificity])
        return ConfusionMatrix([positives, negatives], labels=[True, False])

    def measures_at(share: float, **rates: float) -> dict[str, float]:
        shifted = matrix_at(share, **rates)
        return {name: shifted.measure(each) for name, each in by_name.items()}

    def measure(share: float, **rates: float) -> dict[str, float]:
        baseline = "accuracy of always saying the commoner class"
        return measures_at(share, **rates) | {baseline: max(share, 1 - share)}

    grid = np.linspace(0.002, 0.998, 150)

    @lru_cache(maxsize=1)
    def curves(**rates: float) -> pd.DataFrame:
        return pd.DataFrame(measures_at(share, **rates) for share in grid)

    def draw(figure: Figure, share: float, **rates: float) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3])
        counts = np.round(1000 * matrix_at(share, **rates).counts)
        scaled = ConfusionMatrix(counts, both_names(pos_label, neg_label))
        plot_confusion(scaled, ax=left).set_title("Per 1,000 rows")
        handles = []
        lines = curves(**rates).items()
        for (name, curve), style in zip(lines, line_styles(), strict=False):
            handles += right.plot(grid, curve, label=as_typed(name), **style)
        if "accuracy" in by_name:
            baseline = {
                "color": GREY,
                "linestyle": ":",
                "label": "always the larger class",
            }
            handles += right.plot([0, 0.5, 1], [1, 0.5, 1], **baseline)
        right.axvline(share, color="black")
        right.set(xlabel="Prevalence", ylabel="Value of the measure")
        add_legend(right, handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    shares = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
    about = "A confusion matrix, and each measure against the share of positives"
    return Explorer(
        "Prevalence",
        shares,
        measure,
        draw,
        about,
        shares.index(0.5),
        continuous=True,
        settings={
            "recall": [recall, 0.01, 0.99],
            "specificity": [specificity, 0.01, 0.99],
        },
    )


def explore_rater_offset(ratings: ArrayLike) -> Explorer:
    """Make the first rater harsher or kinder; see which coefficients notice.

    The live form can also stretch that rater's scores about their mean.

    Parameters
    ----------
    ratings : table
        Numbers, with a row for each subject and a column for each rater.

    Returns
    -------
    Explorer
        For each offset, ICC(2,1), ICC(3,1) and Kendall's W.

    Examples
    --------
    >>> numbers = explore_rater_offset([[1, 2], [3, 3], [5, 6], [8, 7]]).numbers
    >>> numbers["ICC(3,1)"].round(2).unique().tolist()
    [0.94]
    """
    table = as_numeric_ratings(ratings)
    step = float(f"{table.to_numpy().std() / 2:.1g}") or 1.0
    is_first = np.arange(table.shape[1]) == 0

    def changed(offset: float, stretch: float) -> pd.DataFrame:
        from_mean = table - table.mean()
        return table + (offset + (stretch - 1) * from_mean) * is_first

    @cache
    def measure(offset: float, stretch: float) -> dict[str, float]:
        moved = changed(offset, stretch)
        values = icc(moved)["value"]
        return {
            "ICC(2,1)": values["ICC(2,1)"],
            "ICC(3,1)": values["ICC(3,1)"],
            "Kendall's W": kendall_w(moved).value,
        }

    def draw(figure: Figure, offset: float, stretch: float) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2])
        plot_ratings(changed(offset, stretch), ax=left)
        drawn = changed(offset, stretch).to_numpy()
        left.set_ylim(
            min(table.min(axis=None) - 5 * step, drawn.min() - step),
            max(table.max(axis=None) + 10 * step, drawn.max() + 4 * step),
        )
        found = measure(offset, stretch=stretch)
        right.barh(list(found), list(found.values()), color=BLUE)
        right.set(xlabel="Value", xlim=(min(0, *found.values()), 1), ylim=(2.5, -0.5))

    offsets = [step * notch for notch in range(-5, 6)]
    about = "Each rater's ratings as a line, beside two ICCs and Kendall's W"
    return Explorer(
        "Offset of the first rater",
        offsets,
        measure,
        draw,
        about,
        5,
        continuous=True,
        settings={"stretch": [1.0, 0.2, 3.0]},
    )


def explore_difference(
    y_true: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any = None
) -> Explorer:
    """Use more of the rows; the interval of the difference in AUC narrows.

    The intervals are DeLong's, so on the fewest rows they are narrower than they should
    be, above all for AUCs near 1. The live form can shuffle which rows come first.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, with at least ten rows of each of the two.
    a : array-like
        One model's scores.
    b : array-like
        Another's, for the same rows.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.

    Returns
    -------
    Explorer
        For each number of rows, the AUC of ``a`` minus that of ``b``, with its interval
        and p-value.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("credit-g")
    >>> explorer = explore_difference(y, X["duration"], X["credit_amount"], "bad")
    >>> explorer.numbers.index[[0, -1]].tolist()
    [40, 1000]
    """
    truth, (first, second) = as_scored_rows(y_true, a=a, b=b)
    positive, _ = find_positives(truth, pos_label)
    fewest = min(positive.sum(), (~positive).sum())
    if fewest < 10:
        raise ValueError(f"y_true needs ten rows of each class, not {fewest}.")
    smallest = max(len(truth) * 5 / fewest, min(40, len(truth) / 2))
    steps = np.geomspace(smallest, len(truth), 10)
    sizes = np.unique(steps.round().astype(int)).tolist()

    @cache
    def test_on(n_rows: int, shuffle: int) -> Difference:
        # A random order in which every beginning has the classes in proportion.
        luck = pd.Series(np.random.RandomState(shuffle).rand(len(truth)))
        order = luck.groupby(positive).rank(pct=True).to_numpy().argsort(kind="stable")
        rows = order[:n_rows]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "DeLong's interval may be too narrow")
            return delong_test(positive[rows], first[rows], second[rows])

    def measure(n_rows: int, shuffle: int) -> dict[str, float]:
        test = test_on(n_rows, shuffle)
        return {
            "difference": test.difference,
            "95% interval: low": test.low,
            "high": test.high,
            "p": test.pvalue,
        }

    def draw(figure: Figure, n_rows: int, shuffle: int) -> None:
        tests = {n: test_on(n, shuffle) for n in sorted({*sizes, n_rows})}
        widest = 1.05 * max(max(-test.low, test.high, 0.01) for test in tests.values())
        so_far = {f"{n:,}": test for n, test in tests.items() if n <= n_rows}
        ax = plot_intervals(so_far, "AUC of a minus AUC of b", ax=figure.subplots())
        ax.set_yticks(range(len(tests)), [f"{n:,}" for n in tests])
        ax.set(
            xlim=(-widest, widest), ylim=(len(tests) - 0.5, -0.5), ylabel="Test rows"
        )
        ax.axvline(0, color=GREY, linewidth=0.8)

    about = "Intervals of the difference in AUC, one for each size of test set so far"
    start = len(sizes) // 2
    formats = {"p": show_pvalue}
    return Explorer(
        "Test rows",
        sizes,
        measure,
        draw,
        about,
        start,
        (6.2, 3.2),
        formats=formats,
        continuous=True,
        settings={"shuffle": range(20)},
    )
