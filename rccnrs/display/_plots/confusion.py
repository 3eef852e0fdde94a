"""The plot of a confusion matrix."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ..._base.types import Floats
from ...evaluation import ConfusionMatrix, Sweep
from .names import as_labels, both_names
from .style import SHADES, axes_or_new

_MOST_CLASSES_LABELLED = 25
_MOST_CELLS_ACROSS = 500
_CHARACTER_WIDTH = 0.64  # A digit's, as a share of the font size.


def plot_confusion(matrix: ConfusionMatrix, *, ax: Axes | None = None) -> Axes:
    """The counts, each shaded by its share of the true class.

    With more classes than a picture has pixels, neighbouring classes are pooled.

    Parameters
    ----------
    matrix : ConfusionMatrix or array-like
        The matrix, or a square table of counts with the true classes as rows. The
        counts are written in the cells only for 25 classes or fewer.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_confusion
    >>> from rccnrs.evaluation import ConfusionMatrix
    >>> matrix = ConfusionMatrix([[3, 1], [2, 4]], labels=["ill", "well"])
    >>> ax = plot_confusion(matrix, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.texts]
    ['3', '1', '2', '4']
    """
    if not isinstance(matrix, ConfusionMatrix):
        matrix = ConfusionMatrix(matrix)
    n_classes = len(matrix.labels)
    ax = axes_or_new(ax, size_for_confusion(matrix))

    starts = np.arange(0, n_classes, int(np.ceil(n_classes / _MOST_CELLS_ACROSS)))
    counts = np.add.reduceat(np.add.reduceat(matrix.counts, starts), starts, axis=1)
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.where(totals > 0, totals, 1)
    ax.imshow(
        shares,
        cmap=SHADES,
        vmin=0,
        vmax=1,
        aspect="auto",
        interpolation="none",
        extent=(-0.5, n_classes - 0.5, n_classes - 0.5, -0.5),
    )
    if n_classes <= _MOST_CLASSES_LABELLED:
        _write_counts(ax, matrix, shares)
    ax.set(xlabel="Predicted class", ylabel="True class")
    return ax


def size_for_confusion(matrix: ConfusionMatrix) -> tuple[float, float]:
    """The inches that leave room for the classes' names beside the cells."""
    n_classes = len(matrix.labels)
    longest = max(len(str(label)) for label in matrix.labels)
    is_labelled = n_classes <= _MOST_CLASSES_LABELLED
    side = min(2.6 + 0.3 * n_classes, 7.5) + 0.08 * min(longest, 24) * is_labelled
    return side + 0.4, side


def _write_counts(ax: Axes, matrix: ConfusionMatrix, shares: Floats) -> None:
    places = range(len(matrix.labels))
    crowded = len(places) > 5
    size = mpl.rcParams["font.size"] * (0.85 if crowded else 1)
    # Room is counted in characters. The names get a third of it at the most.
    room = 72 * ax.bbox.width / ax.figure.dpi / (_CHARACTER_WIDTH * size)
    width = int(np.clip(room / 3, 8, 30 if crowded else 14))
    names = as_labels(matrix.labels, width, 1 if crowded else 3)
    longest = max(len(line) for name in names for line in name.split("\n"))
    in_a_cell = max(room - longest, room / 2) / len(places)
    turned = longest > max(1.2 * in_a_cell, 2) and len(places) > 2
    ax.set_xticks(places, names, rotation=90 if turned else 0, fontsize=size)
    ax.set_yticks(places, names, fontsize=size)

    texts = {
        cell: f"{count:,.0f}" if count % 1 == 0 or count > 99 else f"{count:.3g}"
        for cell, count in np.ndenumerate(matrix.counts)
        if count or not crowded
    }
    size *= min(1, in_a_cell / max(map(len, texts.values()), default=1))
    for (row, column), text in texts.items():
        ink = "white" if shares[row, column] > 0.7 else "black"
        ax.text(column, row, text, c=ink, ha="center", va="center", size=size)


def named_matrix(swept: Sweep, cutoff: float) -> ConfusionMatrix:
    return ConfusionMatrix(
        swept.at(cutoff).counts, both_names(swept.pos_label, swept.neg_label)
    )
