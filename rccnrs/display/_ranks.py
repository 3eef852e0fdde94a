"""The diagram of mean ranks, and of which models differ."""

from itertools import combinations
from typing import Any

from matplotlib.axes import Axes

from ..evaluation import RankTest
from ._names import as_labels
from ._style import BLUE, PALE, add_legend, axes_or_new


def plot_ranks(test: RankTest, *, ax: Axes | None = None) -> Axes:
    """Each model's mean rank, with bars that join the models not shown to differ.

    Two models differ exactly when no bar has a knot for both. A bar may pass over a
    model that is not in its set.

    Parameters
    ----------
    test : RankTest
        The result of ``evaluation.rank_test``.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on, with the best model at the top.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_ranks
    >>> from rccnrs.evaluation import rank_test
    >>> results = {"old": [70, 81, 62, 90, 55, 77], "new": [72, 85, 63, 93, 60, 83]}
    >>> ax = plot_ranks(rank_test(results), ax=Figure().subplots())
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['new', 'old']
    """
    if not isinstance(test, RankTest):
        raise ValueError("test must be the result of evaluation.rank_test.")
    ranks = test.mean_ranks.sort_values(kind="stable")
    n_models = len(ranks)
    places = range(n_models)
    ax = axes_or_new(ax, (6.2, 1.4 + 0.32 * n_models))
    ax.hlines(places, 1, n_models, color=PALE, zorder=1)
    ax.plot(ranks, places, "o", color=BLUE)
    for place, rank in enumerate(ranks):
        ax.text(rank, place - 0.18, f"{rank:.2f}", ha="center", fontsize="small")

    spacing = 0.06 * n_models
    sets = _sets_alike(list(ranks.index), test)
    bars = [
        ax.plot(
            [n_models + spacing * (number + 1)] * len(members),
            members,
            "ks-",
            markersize=5,
            label="not shown to differ",
        )[0]
        for number, members in enumerate(sets)
    ]
    ax.set_yticks(places, as_labels(ranks.index, 30))
    ax.set_xticks(range(1, n_models + 1, 1 + n_models // 15))
    ax.set_xlabel(f"Mean rank over {test.n_tables} tables (1 is the best)")
    ax.set_ylim(n_models - 0.5, -0.7)
    if bars:
        add_legend(ax, bars[:1], loc="lower right", bbox_to_anchor=(1, 1))
    return ax


def _sets_alike(models: list[Any], test: RankTest) -> list[list[int]]:
    """Sets of places in which no two differ, which together hold every such pair."""
    differing = {frozenset(pair) for pair in test.pairs.index[test.pairs["differ"]]}

    def alike(one: int, other: int) -> bool:
        return frozenset([models[one], models[other]]) not in differing

    sets: list[set[int]] = []
    for one, other in combinations(range(len(models)), 2):
        if alike(one, other) and not any({one, other} <= members for members in sets):
            members = {one, other}
            for candidate in range(len(models)):
                if all(alike(candidate, member) for member in members):
                    members.add(candidate)
            sets.append(members)
    return [sorted(members) for members in sets]
