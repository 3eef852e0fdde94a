"""Explorers of a model's scores. Each takes labels and scores as ``sweep`` does."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._base.checks import check_sweep
from ..._base.columns import by_model, holds_several_models
from ...display._board.board import cutoff_formats
from ...display._explorers.explorer import Explorer
from ...display._plots.curves import plot_cutoffs, plot_pr, plot_roc, plot_scores
from ...display._plots.style import GREEN, PALE, POINT, line_styles
from ...evaluation import Sweep, ThreeWayRule, f_beta, sweep


def explore_beta(
    y_true: ArrayLike, scores: ArrayLike, pos_label: Any = None
) -> Explorer:
    """Change β; the best point slides along the P-R curve.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, one of two.
    scores : array-like
        Numbers that are higher for rows more likely to be positive.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.

    Returns
    -------
    Explorer
        For each β, the best cut-off, with its F, precision and recall.

    Examples
    --------
    >>> truth, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    >>> explore_beta(truth, scores).numbers.loc[[0.5, 2], "best cut-off"].tolist()
    [0.9, 0.7]
    """
    swept = _sweep_to_explore(y_true, scores, pos_label)

    def measure(beta: float) -> dict[str, float]:
        best = swept.best_cutoff(f_beta(beta))
        rates = _rates_at(swept, best.cutoff, "precision", "recall")
        return {"best cut-off": best.cutoff, "F": best.value} | rates

    def draw(figure: Figure, beta: float) -> None:
        pr, cutoffs = figure.subplots(1, 2)
        best = measure(beta)
        plot_pr(swept, ax=pr).plot(best["recall"], best["precision"], **POINT)
        # In reciprocals, the points with equal F lie on a straight line.
        total = (1 + beta**2) / best["F"]
        precision = np.linspace(1 / (total - beta**2), 1, 300)
        recall = beta**2 / (total - 1 / precision)
        pr.plot(recall, precision, "--", color=GREEN)
        pr.set_title("Dashed: every point with the best F")
        plot_cutoffs(swept, f_beta(beta), ax=cutoffs).set(ylim=(0, 1), ylabel="F-beta")
        cutoffs.plot(best["best cut-off"], best["F"], **POINT)

    betas = [0.1, 0.25, 0.33, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 4.0, 10.0]
    about = "The P-R curve with its best point for one beta, and F against the cut-off"
    formats = cutoff_formats(swept, "best cut-off")
    start = betas.index(1)
    return Explorer(
        "β", betas, measure, draw, about, start, formats=formats, continuous=True
    )


def explore_fpr_cap(
    y_true: ArrayLike, scores: Mapping[str, ArrayLike], pos_label: Any = None
) -> Explorer:
    """Raise a cap on the false positive rate; see which named model finds the most.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, one of two.
    scores : dict or table
        By model, numbers that are higher for rows more likely to be positive.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.

    Returns
    -------
    Explorer
        For each cap, each model's highest true positive rate within it.

    Examples
    --------
    >>> truth, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    >>> explore_fpr_cap(truth, {"tree": scores}).with_positions([0.2, 0.5])
    Cap on FPR = 0.2: TPR of tree 0.500
    Cap on FPR = 0.5: TPR of tree 1.000
    """
    if not holds_several_models(scores):
        raise ValueError('scores must map names to scores: {"name": scores}.')
    sweeps = {
        name: _sweep_to_explore(y_true, column, pos_label)
        for name, column in by_model(scores).items()
    }

    def best_point(swept: Sweep, cap: float) -> tuple[float, float]:
        curve = swept.roc_curve
        _, fpr, tpr = curve.loc[curve.loc[curve["fpr"] <= cap, "tpr"].idxmax()]
        return fpr, tpr

    def measure(cap: float) -> dict[str, float]:
        return {f"TPR of {name}": best_point(s, cap)[1] for name, s in sweeps.items()}

    def draw(figure: Figure, cap: float) -> None:
        ax = plot_roc(sweeps, ax=figure.subplots())
        ax.axvspan(cap, 1.02, color=PALE, zorder=0)
        # Each diamond is smaller than the one before, so none can hide another.
        sizes = np.linspace(11, 5, len(sweeps))
        for swept, style, size in zip(
            sweeps.values(), line_styles(), sizes, strict=False
        ):
            mark = POINT | {"markerfacecolor": style["color"], "markersize": size}
            ax.plot(*best_point(swept, cap), **mark)

    caps = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    about = "ROC curves with the part beyond the cap shaded and the best points marked"
    return Explorer(
        "Cap on FPR",
        caps,
        measure,
        draw,
        about,
        caps.index(0.2),
        (5.4, 4.2),
        continuous=True,
    )


def explore_deferral(
    y_true: ArrayLike,
    scores: ArrayLike,
    pos_label: Any = None,
    *,
    fp: float = 1,
    fn: float = 1,
) -> Explorer:
    """Change the price of deferring; the band of deferred scores narrows.

    Parameters
    ----------
    y_true : array-like
        Each row's true class, one of two.
    scores : array-like
        Numbers that are higher for rows more likely to be positive.
    pos_label : label, default=None
        The positive class. Only 0/1, -1/1 and booleans have a default.
    fp : float, default=1
        The cost of accepting a negative row. The live form has a control for it.
    fn : float, default=1
        The cost of rejecting a positive row.

    Returns
    -------
    Explorer
        For each price, the two cut-offs, the share deferred and the cost per row.

    Examples
    --------
    >>> truth, scores = [1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]
    >>> explorer = explore_deferral(truth, scores).with_positions([0.1])
    >>> explorer.numbers["share deferred"].tolist()
    [0.5]
    """
    swept = _sweep_to_explore(y_true, scores, pos_label)

    def measure(price: float, wrong_acceptance: float) -> dict[str, float]:
        costs = {
            "accept": (0, wrong_acceptance),
            "defer": (price, price),
            "reject": (fn, 0),
        }
        rule = ThreeWayRule.for_scores(swept, costs)
        rows = rule.outcomes(swept).sum(axis=1)
        return {
            "reject below": rule.reject_below,
            "accept from": rule.accept_from,
            "share deferred": rows["defer"] / rows.sum(),
            "cost per row": rule.cost(swept, costs),
        }

    def draw(figure: Figure, price: float, wrong_acceptance: float) -> None:
        ax = plot_scores(swept, ax=figure.subplots())
        found = measure(price, wrong_acceptance)
        ends = np.clip([found["reject below"], found["accept from"]], *ax.get_xlim())
        ax.axvspan(*ends, facecolor=PALE, edgecolor="black", zorder=0)
        ax.set_title("Reject on the left, defer in the band, accept on the right")

    prices = (np.arange(1, 12) / 11 * fp * fn / (fp + fn)).tolist()
    prices = [float(f"{price:.2g}") for price in prices]
    about = "Score histograms with the band of deferred scores shaded"
    formats = cutoff_formats(swept, "reject below", "accept from")
    return Explorer(
        "Price of deferring",
        prices,
        measure,
        draw,
        about,
        4,
        (6.2, 3.2),
        formats=formats,
        continuous=True,
        settings={"wrong_acceptance": [float(fp), fp / 5, fp * 4]},
    )


def _sweep_to_explore(y_true: ArrayLike, scores: ArrayLike, pos_label: Any) -> Sweep:
    swept = sweep(y_true, scores, pos_label)
    check_sweep("The explorer", swept)
    return swept


def _rates_at(swept: Sweep, cutoff: float, *names: str) -> dict[str, float]:
    matrix = swept.at(cutoff)
    return {name: matrix.measure(name) for name in names}
