"""Explorers of one RCCNRS model."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._base.rows import as_table, take_rows
from ...classifiers import RCCNRSClassifier
from .._explorer import Explorer
from .._style import BLUE, as_label
from .election import class_colours, neighbourhoods, plot_election

_MOST_QUERIES = 25
_NEAREST_SHOWN = 8


def explore_election(X: Any, y: ArrayLike) -> Explorer:
    """Step through the election on a table of at most 40 rows."""
    model = RCCNRSClassifier().fit(X, y)
    inside = neighbourhoods(model, X)
    elected = model.representative_indices_

    def measure(step: int) -> dict[str, Any]:
        covered = inside[elected[:step]].any(axis=0)
        gains = (inside[elected[step : step + 1]] & ~covered).sum()
        winner = f"row {elected[step]}" if step < len(elected) else "none"
        return {"rows covered": covered.sum(), "next winner": winner, "its gain": gains}

    def draw(figure: Figure, step: int) -> None:
        plot_election(model, X, y, step, ax=figure.subplots())

    about = "A grid of neighbourhoods, with covered rows grey and the winner outlined"
    steps = range(len(elected) + 1)
    return Explorer("Elected so far", steps, measure, draw, about, 0, (5.6, 4.4))


def explore_queries(model: RCCNRSClassifier, X_train: Any, X: Any) -> Explorer:
    """For each of up to 25 rows of ``X``, see the nearest representatives compete."""
    if len(X) > _MOST_QUERIES:
        raise ValueError(f"Pass at most {_MOST_QUERIES} rows as X, not {len(X)}.")
    if len(X_train) != len(model.row_thresholds_):
        raise ValueError("X_train must be the table that the model was fitted on.")
    elected = model.representative_indices_
    thresholds = model.thresholds_
    labels = model.representatives_["label"].to_numpy()
    predicted = model.predict(X)
    similarities = model.pairwise_similarity(X, take_rows(as_table(X_train), elected))
    with np.errstate(divide="ignore"):
        distances = (1 / similarities - 1 / thresholds).round(12)

    def measure(row: int) -> dict[str, Any]:
        least = distances[row].min()
        n_nearest = np.sum(distances[row] == least) if np.isfinite(least) else 0
        return {
            "predicted": predicted[row],
            "smallest distance": least,
            "representatives there": n_nearest,
        }

    def draw(figure: Figure, row: int) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        shown = distances[row].argsort(kind="stable")[:_NEAREST_SHOWN]
        places = np.arange(len(shown))
        colours = class_colours(model, labels[shown])
        left.barh(places, similarities[row, shown], color=colours)
        left.plot(thresholds[shown], places, "k|", markersize=16, markeredgewidth=2)
        names = [f"{as_label(labels[r], 24)}, row {elected[r]:>4}" for r in shown]
        left.set_yticks(places, names)
        left.set(xlabel="Similarity (bar) and θ* (tick)", ylabel="Representative")
        left.set(xlim=(0, 1.03), ylim=(len(shown) - 0.5, -0.5))
        right.scatter(distances[row, shown], places, c=colours)
        right.axvline(0, color="black", linewidth=0.8)
        right.set(xlabel="Distance (inside if ≤ 0)")

    about = "The nearest representatives' similarities, thresholds and distances"
    return Explorer("Row", range(len(X)), measure, draw, about)


def explore_weights(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Blend from equal weights to learned ones, and watch the test accuracy."""
    learned = (
        RCCNRSClassifier(weights="learned", conflicts="majority").fit(X, y).weights_
    )
    order = learned.to_numpy().argsort(kind="stable")[::-1][:40]

    def blend(share: float) -> pd.Series:
        return ((1 - share) * learned.max() + share * learned).round()

    @cache
    def measure(share: float) -> dict[str, float]:
        model = RCCNRSClassifier(weights=blend(share).to_numpy(), conflicts="majority")
        return {
            "test accuracy": model.fit(X, y).score(X_test, y_test),
            "representatives": len(model.representative_indices_),
        }

    shares = [tenths / 10 for tenths in range(11)]

    def draw(figure: Figure, share: float) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[2, 1])
        left.bar(range(len(order)), blend(share).iloc[order], color=BLUE)
        names = [as_label(name, 40) for name in learned.index[order]]
        left.set_xticks(range(len(order)), names, rotation=90, fontsize=7)
        left.set(xlabel="Attribute", ylabel="Weight")
        right.plot(shares, [measure(s)["test accuracy"] for s in shares], color=BLUE)
        right.plot(share, measure(share)["test accuracy"], "kD")
        right.set(xlabel="Share learned", ylabel="Test accuracy")

    about = "The weight of each attribute, and test accuracy along the blend"
    return Explorer("Share learned", shares, measure, draw, about, 5)
