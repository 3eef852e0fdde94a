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
    RepresentativeForestClassifier,
)
from ...experiments import gains
from .._explorer import Explorer
from .._style import BLUE, GREY, PALE, RED, as_typed
from .._summaries import plot_trend

_FOLDS = range(2, 11)
_AT_FIVE = _FOLDS.index(5)


def explore_votes(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC1's k; see how many members get each test row right."""
    models = {k: ERC1Classifier(n_folds=k).fit(X, y) for k in _FOLDS}
    truth = check_labels(X_test, y_test, "y_test")

    @cache
    def hits(k: int) -> Any:
        return models[k].member_predictions(X_test) == truth[:, None]

    def measure(k: int) -> dict[str, float]:
        return {
            "accuracy of the vote": models[k].score(X_test, y_test),
            "of the average member": hits(k).mean(),
            "rows on which members differ": np.mean(hits(k).any(1) & ~hits(k).all(1)),
        }

    def draw(figure: Figure, k: int) -> None:
        ax = figure.subplots()
        right = np.arange(k + 1)
        shares = np.bincount(hits(k).sum(axis=1), minlength=k + 1) / len(truth)
        colours = np.select([right < k / 2, right > k / 2], [RED, BLUE], GREY)
        ax.bar_label(ax.bar(right, shares, color=colours), fmt="%.2f", fontsize=8)
        ax.set(xlabel="Members that are right", ylabel="Share of test rows")
        ax.set(xticks=right, ylim=(0, 1.05))
        ax.set_title("Orange: a minority is right. Grey: half. Blue: a majority")

    about = "A bar chart of how many members classify each test row correctly"
    return Explorer("k", _FOLDS, measure, draw, about, _AT_FIVE, (6.2, 3))


def explore_selection(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC2's k; see whether the members it keeps are the better ones."""
    models = {k: ERC2Classifier(n_folds=k).fit(X, y) for k in _FOLDS}
    truth = check_labels(X_test, y_test, "y_test")[:, None]
    on_test = {
        k: (m.member_predictions(X_test) == truth).mean(0) for k, m in models.items()
    }
    full = models[2].full_estimator_.score(X_test, y_test)
    heights = np.concatenate([[full], *on_test.values()])

    def measure(k: int) -> dict[str, float]:
        return {
            "members kept": models[k].selected_.sum(),
            "accuracy of the committee": models[k].score(X_test, y_test),
            "of the full model": full,
        }

    def draw(figure: Figure, k: int) -> None:
        ax = figure.subplots()
        model = models[k]
        for chosen, style, label in [(True, "o", "kept"), (False, "x", "dropped")]:
            members = model.selected_ == chosen
            spots = model.member_accuracies_[members], on_test[k][members]
            ax.plot(*spots, style, color=BLUE if chosen else RED, label=label)
        ax.axvline(
            model.full_accuracy_, color=GREY, linestyle="--", label="the bar to beat"
        )
        ax.axhline(full, color="black", linewidth=0.8, label="full model")
        ax.set(
            xlabel="Accuracy on the held-out fold", ylabel="Accuracy on the test rows"
        )
        ax.set_ylim(heights.min() - 0.01, heights.max() + 0.01)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)

    about = "Each member's accuracy on its fold against its accuracy on the test rows"
    return Explorer("k", _FOLDS, measure, draw, about, _AT_FIVE, (6.2, 3.4))


def explore_adoption(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Change ERC3's k; see how many rows it adopts, and how many wrongly."""
    truth = check_labels(X_test, y_test, "y_test")

    @cache
    def measure(k: int) -> dict[str, float]:
        model = ERC3Classifier(n_folds=k).fit(X, y, X_unlabeled=X_test)
        right = truth[model.adopted_indices_] == model.adopted_labels_
        return {
            "adopted rightly": right.sum(),
            "adopted wrongly": (~right).sum(),
            "not adopted": len(X_test) - len(right),
            "final accuracy": model.score(X_test, y_test),
        }

    def draw(figure: Figure, k: int) -> None:
        ax = figure.subplots()
        bottoms = np.zeros(len(_FOLDS))
        parts = {"adopted wrongly": RED, "adopted rightly": BLUE, "not adopted": PALE}
        for name, colour in parts.items():
            heights = [measure(other)[name] for other in _FOLDS]
            ax.bar(_FOLDS, heights, bottom=bottoms, color=colour, label=name)
            bottoms += heights
        ax.bar(k, len(X_test), fill=False, linewidth=2.5)
        ax.set(xlabel="k", ylabel="Test rows", xticks=_FOLDS)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)

    about = "For each k, a stacked bar of rows adopted wrongly, rightly and not at all"
    return Explorer("k", _FOLDS, measure, draw, about, _AT_FIVE, (6.2, 3.2))


def explore_gains(results: pd.DataFrame, table: str) -> Explorer:
    """Change k; see each strategy's gain by training fraction on one table.

    ``results`` come from the paper study of ``experiments.reproduce``.
    """
    results = check_columns("results", results, ["table", "fraction", "repeat"])
    if table not in set(results["table"]):
        raise ValueError(f"results has no table {table!r}: {set(results['table'])}.")
    gained = gains(results[results["table"] == table])
    means = gained.groupby(["k", "strategy", "fraction"])["gain"].mean()

    def measure(k: int) -> dict[str, float]:
        return dict(means[k].groupby("strategy").mean().add_prefix("gain of "))

    def draw(figure: Figure, k: int) -> None:
        ax = figure.subplots()
        plot_trend(gained[gained["k"] == k], "fraction", "gain", "strategy", ax=ax)
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.set(
            xlabel=f"Training fraction of {as_typed(table)}", ylabel="Gain in points"
        )
        # Only a k with large losses gets a longer axis, or the rest would be flat.
        ax.set_ylim(min(means[k].min(), -1) - 0.6, means.max() + 0.6)

    folds = sorted(gained["k"].unique().tolist())
    about = "Each strategy's gain over RCCNRS against the training fraction"
    start = folds.index(5) if 5 in folds else 0
    return Explorer("k", folds, measure, draw, about, start, (6.2, 3.4))


def explore_forest(
    forest: RepresentativeForestClassifier, X_test: Any, y_test: ArrayLike
) -> Explorer:
    """Let more of a fitted forest's members vote; see right and wrong rows part."""
    truth = check_labels(X_test, y_test, "y_test", known=forest.classes_)
    sizes = np.unique(np.geomspace(1, len(forest.estimators_), 12).round().astype(int))
    stages = {
        size: (forest.classes_[shares.argmax(axis=1)] == truth, shares.max(axis=1))
        for size, shares in enumerate(forest.staged_predict_proba(X_test), 1)
        if size in sizes
    }

    def measure(size: int) -> dict[str, float]:
        right, support = stages[size]
        return {
            "test accuracy": right.mean(),
            "mean share of the winner": support.mean(),
        }

    def draw(figure: Figure, size: int) -> None:
        left, ax = figure.subplots(1, 2)
        right, support = stages[size]
        left.semilogx(sizes, [hits.mean() for hits, _ in stages.values()], color=BLUE)
        left.plot(size, right.mean(), "kD")
        left.xaxis.set_major_formatter("{x:g}")
        left.set(xlabel="Members", ylabel="Test accuracy")
        edges = np.linspace(1 / len(forest.classes_), 1, 13)
        for rows, colour, label in [(right, BLUE, "right"), (~right, RED, "wrong")]:
            counts, _ = np.histogram(support[rows].clip(edges[0], 1), edges)
            ax.stairs(
                counts / max(rows.sum(), 1), edges, color=colour, lw=2, label=label
            )
        ax.set(
            xlabel="Winner's share of the vote", ylabel="Share of rows", ylim=(0, 1.02)
        )
        ax.legend(loc="upper left")

    about = "Accuracy by the number of members, and the winner's share of the vote"
    return Explorer("Members", sizes.tolist(), measure, draw, about, len(sizes) // 2)
