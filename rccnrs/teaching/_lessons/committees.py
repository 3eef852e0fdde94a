"""Explorers of committees. Test labels only ever score what was already fitted."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._base.checks import check_columns
from ..._base.labels import check_labels
from ...classifiers import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
)
from ...display._explorers.explorer import Explorer
from ...display._plots.comparisons import plot_trend
from ...display._plots.names import as_typed
from ...display._plots.style import BLUE, GREY, PALE, RED
from .._paper.claims import gains

_FOLDS = range(2, 11)
_AT_FIVE = _FOLDS.index(5)
_SHUFFLES = {"shuffle": range(20)}


def explore_votes(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC1's k; see how many members get each test row right.

    The live form can also shuffle the rows into other folds.

    Parameters
    ----------
    X : table
        The training rows.
    y : array-like
        Their classes.
    X_test : table
        The test rows.
    y_test : array-like
        Their classes, which only ever score a model that is already fitted.

    Returns
    -------
    Explorer
        For each k, the accuracy of the vote and of the average member, and the share
        of rows on which the members differ.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("voting")
    >>> explore_votes(X[:40], y[:40], X[40:140], y[40:140]).numbers.index.tolist()
    [2, 3, 4, 5, 6, 7, 8, 9, 10]
    """
    truth = check_labels(X_test, y_test, "y_test")

    @cache
    def outcome(k: int, shuffle: int) -> tuple[float, Any]:
        """The vote's accuracy, and how many members get each row right."""
        model = ERC1Classifier(n_folds=k, random_state=shuffle).fit(X, y)
        hits = model.member_predictions(X_test) == truth[:, None]
        return model.score(X_test, y_test), hits.sum(axis=1)

    def measure(k: int, shuffle: int) -> dict[str, float]:
        accuracy, n_right = outcome(k, shuffle)
        return {
            "accuracy of the vote": accuracy,
            "of the average member": n_right.mean() / k,
            "rows on which members differ": np.mean((n_right > 0) & (n_right < k)),
        }

    def draw(figure: Figure, k: int, shuffle: int) -> None:
        ax = figure.subplots()
        _, n_right = outcome(k, shuffle)
        right = np.arange(k + 1)
        shares = np.bincount(n_right, minlength=k + 1) / len(truth)
        colours = np.select([right < k / 2, right > k / 2], [RED, BLUE], GREY)
        ax.bar_label(ax.bar(right, shares, color=colours), fmt="%.2f", fontsize="small")
        ax.set(xlabel="Members that are right", ylabel="Share of test rows")
        ax.set(xticks=right, ylim=(0, 1.05))
        ax.set_title("Orange: a minority is right. Grey: half. Blue: a majority")

    about = "A bar chart of how many members classify each test row correctly"
    return Explorer(
        "k", _FOLDS, measure, draw, about, _AT_FIVE, (6.2, 3), settings=_SHUFFLES
    )


def explore_selection(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC2's k; see whether the members it keeps are the better ones.

    The live form can also shuffle the rows into other folds.

    Parameters
    ----------
    X : table
        The training rows.
    y : array-like
        Their classes.
    X_test : table
        The test rows.
    y_test : array-like
        Their classes, which only ever score a model that is already fitted.

    Returns
    -------
    Explorer
        For each k, the number of members kept, and the accuracy of the committee and
        of the full model.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("voting")
    >>> explorer = explore_selection(X[:40], y[:40], X[40:140], y[40:140])
    >>> explorer.numbers["members kept"].tolist()
    [1, 2, 2, 3, 4, 5, 6, 7, 8]
    """
    truth = check_labels(X_test, y_test, "y_test")[:, None]

    @cache
    def outcome(k: int, shuffle: int) -> tuple[ERC2Classifier, Any]:
        """The model, and each member's accuracy on the test rows."""
        model = ERC2Classifier(n_folds=k, random_state=shuffle).fit(X, y)
        return model, (model.member_predictions(X_test) == truth).mean(axis=0)

    full = RCCNRSClassifier().fit(X, y).score(X_test, y_test)

    def measure(k: int, shuffle: int) -> dict[str, float]:
        model, _ = outcome(k, shuffle)
        return {
            "members kept": model.selected_.sum(),
            "accuracy of the committee": model.score(X_test, y_test),
            "of the full model": full,
        }

    def draw(figure: Figure, k: int, shuffle: int) -> None:
        ax = figure.subplots()
        model, on_test = outcome(k, shuffle)
        heights = np.concatenate([[full], *(outcome(n, shuffle)[1] for n in _FOLDS)])
        for chosen, style, label in [(True, "o", "kept"), (False, "x", "dropped")]:
            members = model.selected_ == chosen
            spots = model.member_accuracies_[members], on_test[members]
            ax.plot(*spots, style, color=BLUE if chosen else RED, label=label)
        ax.axvline(
            model.full_accuracy_, color=GREY, linestyle="--", label="the bar to beat"
        )
        ax.axhline(
            full, color="black", linewidth=0.8, label="full model, on the test rows"
        )
        ax.set(
            xlabel="Accuracy on the held-out fold", ylabel="Accuracy on the test rows"
        )
        ax.set_ylim(heights.min() - 0.01, heights.max() + 0.01)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)

    about = "Each member's accuracy on its fold against its accuracy on the test rows"
    return Explorer(
        "k", _FOLDS, measure, draw, about, _AT_FIVE, (6.2, 3.7), settings=_SHUFFLES
    )


def explore_adoption(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC3's k; see how many rows it adopts, and how many wrongly.

    The live form can also adopt only the surest share of the unanimous rows.

    Parameters
    ----------
    X : table
        The training rows.
    y : array-like
        Their classes.
    X_test : table
        The test rows.
    y_test : array-like
        Their classes, which only ever score a model that is already fitted.

    Returns
    -------
    Explorer
        For each k, the rows adopted rightly, wrongly and not at all, and the accuracy.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("voting")
    >>> explorer = explore_adoption(X[:40], y[:40], X[40:140], y[40:140])
    >>> explorer.numbers["adopted wrongly"].tolist()
    [5, 2, 1, 1, 1, 1, 1, 1, 1]
    """
    truth = check_labels(X_test, y_test, "y_test")

    @cache
    def measure(k: int, share_adopted: float) -> dict[str, float]:
        model = ERC3Classifier(n_folds=k, adopt_share=share_adopted)
        model.fit(X, y, X_unlabeled=X_test)
        right = truth[model.adopted_indices_] == model.adopted_labels_
        return {
            "adopted rightly": right.sum(),
            "adopted wrongly": (~right).sum(),
            "not adopted": len(X_test) - len(right),
            "final accuracy": model.score(X_test, y_test),
        }

    def draw(figure: Figure, k: int, share_adopted: float) -> None:
        ax = figure.subplots()
        lines = [measure(other, share_adopted=share_adopted) for other in _FOLDS]
        bottoms = np.zeros(len(_FOLDS))
        parts = {"adopted wrongly": RED, "adopted rightly": BLUE, "not adopted": PALE}
        for name, colour in parts.items():
            heights = [line[name] for line in lines]
            ax.bar(_FOLDS, heights, bottom=bottoms, color=colour, label=name)
            bottoms += heights
        ax.bar(k, len(X_test), fill=False, linewidth=2.5)
        ax.set(xlabel="k", ylabel="Test rows", xticks=_FOLDS)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)

    about = "For each k, a stacked bar of rows adopted wrongly, rightly and not at all"
    return Explorer(
        "k",
        _FOLDS,
        measure,
        draw,
        about,
        _AT_FIVE,
        (6.2, 3.2),
        settings={"share_adopted": [1.0, 0.05]},
    )


def explore_gains(results: pd.DataFrame, table: str) -> Explorer:
    """Change k; see each strategy's gain by training fraction on one table.

    Parameters
    ----------
    results : DataFrame
        The paper study, from ``teaching.reproduce``.
    table : str
        The table to show. The live form offers the others too.

    Returns
    -------
    Explorer
        For each k, each strategy's mean gain over RCCNRS, in points.

    Examples
    --------
    >>> from rccnrs.teaching import reproduce
    >>> small = {"fractions": [0.1], "repeats": 2, "folds": [3], "progress": False}
    >>> results = reproduce(tables=["voting"], **small)
    >>> explore_gains(results, "voting")
    k = 3: gain of ERC1 0.128, gain of ERC2 0.256, gain of ERC3 0.512
    """
    results = check_columns("results", results, ["table", "fraction", "repeat"])
    if table not in set(results["table"]):
        raise ValueError(f"results has no table {table!r}: {set(results['table'])}.")

    @cache
    def gains_on(table: str) -> tuple[pd.DataFrame, pd.Series]:
        gained = gains(results[results["table"] == table])
        return gained, gained.groupby(["k", "strategy", "fraction"])["gain"].mean()

    def measure(k: int, table: str) -> dict[str, float]:
        _, means = gains_on(table)
        return dict(means[k].groupby("strategy").mean().add_prefix("gain of "))

    def draw(figure: Figure, k: int, table: str) -> None:
        ax = figure.subplots()
        gained, means = gains_on(table)
        plot_trend(gained[gained["k"] == k], "fraction", "gain", "strategy", ax=ax)
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.set(
            xlabel=f"Training fraction of {as_typed(table)}", ylabel="Gain in points"
        )
        # Only a k with large losses gets a longer axis, or the rest would be flat.
        ax.set_ylim(min(means[k].min(), -1) - 0.6, means.max() + 0.6)

    folds = sorted(gains_on(table)[0]["k"].unique().tolist())
    tables = list(dict.fromkeys([table, *results["table"]]))
    about = "Each strategy's gain over RCCNRS against the training fraction"
    start = folds.index(5) if 5 in folds else 0
    return Explorer(
        "k", folds, measure, draw, about, start, (6.2, 3.4), settings={"table": tables}
    )
