"""Explorers of one RCCNRS model."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..._base.labels import check_labels
from ..._base.tables import as_table, take_rows
from ...classifiers import RCCNRSClassifier
from ...display._explorers.explorer import Explorer
from ...display._plots.names import as_label, as_labels
from ...display._plots.style import BLUE
from .election import class_colours, neighbourhoods, plot_election

_MOST_QUERIES = 25
_NEAREST_SHOWN = 8


def explore_election(X: Any, y: ArrayLike, *, show_next: bool = True) -> Explorer:
    """Step through the election of RCCNRS, one representative at a time.

    Parameters
    ----------
    X : table
        At most 40 rows.
    y : array-like
        Their classes.
    show_next : bool, default=True
        Whether to show the next winner. Pass False to let the reader work it out.

    Returns
    -------
    Explorer
        For each step, the rows covered, the next winner (or else the last) with its
        gain, and the class whose turn it is.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("weather")
    >>> explore_election(X, y).with_positions([0])
    Elected so far = 0: rows covered 0, next winner row 1, its gain 2, class in play no
    """
    model = RCCNRSClassifier().fit(X, y)
    inside = neighbourhoods(model, X)
    elected = model.representative_indices_
    labels = model.representatives_["label"].tolist()

    def result_of(step: int) -> tuple[str, int]:
        """Who wins the election with this number, and how many rows that covers."""
        if step not in range(len(elected)):
            return "none", 0
        covered = inside[elected[:step]].any(axis=0)
        return f"row {elected[step]}", (inside[elected[step]] & ~covered).sum()

    def measure(step: int) -> dict[str, Any]:
        winner, gain = result_of(step if show_next else step - 1)
        return {
            "rows covered": inside[elected[:step]].any(axis=0).sum(),
            "next winner" if show_next else "last winner": winner,
            "its gain": gain,
            "class in play": labels[step] if step < len(elected) else "none",
        }

    def draw(figure: Figure, step: int) -> None:
        plot_election(model, X, y, step, show_next=show_next, ax=figure.subplots())

    about = "A grid of neighbourhoods, with covered rows grey and each row's gain"
    steps = range(len(elected) + 1)
    return Explorer("Elected so far", steps, measure, draw, about, 0, (5.6, 4.6))


def explore_queries(
    model: RCCNRSClassifier, X_train: Any, X: Any, *, y: ArrayLike | None = None
) -> Explorer:
    """For each of a few rows, see the nearest representatives compete.

    Parameters
    ----------
    model : RCCNRSClassifier
        A fitted model.
    X_train : table
        The rows that it was fitted on.
    X : table
        At most 25 rows to classify.
    y : array-like, default=None
        Their true classes, to show beside the predictions.

    Returns
    -------
    Explorer
        For each row, its prediction, its smallest distance, and how many
        representatives are at that distance.

    Examples
    --------
    >>> from rccnrs import RCCNRSClassifier, datasets
    >>> X, y = datasets.load("weather")
    >>> model = RCCNRSClassifier().fit(X, y)
    >>> explore_queries(model, X, X[:3]).numbers["predicted"].tolist()
    ['no', 'no', 'yes']
    """
    if len(X) > _MOST_QUERIES:
        raise ValueError(f"Pass at most {_MOST_QUERIES} rows as X, not {len(X)}.")
    if len(X_train) != len(model.row_thresholds_):
        raise ValueError("X_train must be the table that the model was fitted on.")
    elected = model.representative_indices_
    thresholds = model.thresholds_
    labels = model.representatives_["label"].to_numpy()
    predicted = model.predict(X)
    truth = None if y is None else check_labels(X, y)
    similarities = model.pairwise_similarity(X, take_rows(as_table(X_train), elected))
    with np.errstate(divide="ignore"):
        distances = (1 / similarities - 1 / thresholds).round(12)

    def measure(row: int) -> dict[str, Any]:
        least = distances[row].min()
        n_nearest = np.sum(distances[row] == least) if np.isfinite(least) else 0
        known = {} if truth is None else {"true class": truth[row]}
        return known | {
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
        right.set_title(f"Predicted: {as_label(predicted[row], 24)}")
        if truth is not None:
            left.set_title(f"True class: {as_label(truth[row], 24)}")

    about = "The nearest representatives' similarities, thresholds and distances"
    return Explorer("Row", range(len(X)), measure, draw, about)


def explore_weights(X: Any, y: ArrayLike, X_test: Any, y_test: ArrayLike) -> Explorer:
    """Blend from equal weights to learned ones, and watch the test accuracy.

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
        For each share from 0 (equal) to 1 (learned), the test accuracy and the number
        of representatives.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("voting")
    >>> numbers = explore_weights(X[:100], y[:100], X[100:], y[100:]).numbers
    >>> list(numbers.columns)
    ['test accuracy', 'representatives']
    """
    learned = RCCNRSClassifier(weights="learned").fit(X, y).weights_
    order = learned.to_numpy().argsort(kind="stable")[::-1][:40]

    def blend(share: float) -> pd.Series:
        return ((1 - share) * learned.max() + share * learned).round()

    @cache
    def measure(share: float) -> dict[str, float]:
        model = RCCNRSClassifier(weights=blend(share).to_numpy())
        return {
            "test accuracy": model.fit(X, y).score(X_test, y_test),
            "representatives": len(model.representative_indices_),
        }

    shares = [tenths / 10 for tenths in range(11)]

    def draw(figure: Figure, share: float) -> None:
        above, below = figure.subplots(2)
        above.bar(range(len(order)), blend(share).iloc[order], color=BLUE)
        names = as_labels(learned.index[order], 40)
        above.set_xticks(range(len(order)), names, rotation=90, fontsize="small")
        above.set(xlabel="Attribute", ylabel="Weight", xlim=(-1, len(order)))
        below.plot(shares, [measure(s)["test accuracy"] for s in shares], color=BLUE)
        below.plot(share, measure(share)["test accuracy"], "kD")
        below.set(xlabel="Share learned", ylabel="Test accuracy")

    about = "The weight of each attribute, and test accuracy along the blend"
    return Explorer(
        "Share learned", shares, measure, draw, about, 5, (6.6, 4.6), continuous=True
    )
