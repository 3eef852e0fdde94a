"""Drawing a report: in one figure, or as the figures that its sections ask for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..._base.text import show_cutoff
from ...evaluation import MulticlassReport, Report
from .._plots.comparisons import plot_intervals
from .._plots.confusion import (
    named_matrix,
    plot_confusion,
    size_for_confusion,
)
from .._plots.curves import plot_cutoffs, plot_pr, plot_roc
from .._plots.names import as_labels, shortened
from .._plots.probabilities import plot_calibration, plot_net_benefit
from .._plots.style import MOST_LINES_NAMED

# At this width a figure's text is still legible across a phone.
WIDTH = 5.0
_MOST_CALIBRATION_CURVES = 6
_MOST_INTERVALS = 30


def plot_report(report: Report, *, figure: Figure | None = None) -> Figure:
    """A report's ROC and P-R curves, its best model's cut-off, and the matrix there.

    Parameters
    ----------
    report : Report
        The result of ``evaluation.report``. A multiclass report is refused.
    figure : Figure, default=None
        An empty Matplotlib figure to draw on. None makes a new one.

    Returns
    -------
    Figure
        The figure, with four axes. The ROC and P-R curves are above. Below are the best
        model's measure against the cut-off, and its confusion matrix.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.display import plot_report
    >>> from rccnrs.evaluation import report
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> figure = plot_report(found, figure=Figure())
    >>> figure.axes[3].get_title()
    'mine at cut-off 6'
    """
    if not isinstance(report, Report):
        raise ValueError(
            "plot_report draws the result of evaluation.report. For many classes, use "
            "save_report, or plot_confusion on one of the report's matrices."
        )
    if figure is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(8.4, 7), layout="constrained")
    (roc, pr), (cutoffs, matrix) = figure.subplots(2, 2, height_ratios=[4, 3])
    sweeps = {model: report.sweeps[model] for model in in_drawing_order(report)}
    with mpl.rc_context({"legend.fontsize": "small"}):
        plot_roc(sweeps, ax=roc)
        plot_pr(sweeps, ax=pr)
    chosen = report.sweeps[report.model]
    name = as_labels(sweeps, 30)[list(sweeps).index(report.model)]
    plot_cutoffs(chosen, report.measure, ax=cutoffs).set_title(name)
    cutoffs.axvline(report.cutoff, color="black", linewidth=1)
    plot_confusion(named_matrix(chosen, report.cutoff), ax=matrix)
    matrix.set_title(f"{name} at cut-off {show_cutoff(report.cutoff, chosen.cutoffs)}")
    return figure


def in_drawing_order(report: Report) -> list[Any]:
    """The models. If a legend cannot name them all, the best come first."""
    if len(report.sweeps) <= MOST_LINES_NAMED:
        return list(report.sweeps)
    best_first = report.cutoffs["held_out"].sort_values(
        ascending=not report.measure.greater_is_better, kind="stable"
    )
    return list(best_first.index)


@dataclass(frozen=True)
class Plate:
    caption: str
    draw: Callable[..., object]
    size: tuple[float, float] = (WIDTH, 4.5)


def two_class_plates(report: Report) -> Iterator[Plate]:
    models = in_drawing_order(report)
    sweeps = {name: report.sweeps[name] for name in models}
    if not set(sweeps[report.model].cutoffs[:3]) <= {0, 1}:  # Labels have no cut-off.
        yield Plate(
            f"The {report.measure.name} of {report.model} at each cut-off, on these "
            "rows. The upright line is the cut-off in the verdict.",
            partial(_draw_cutoff, report),
        )
    if report.decision_curves:
        curves = {
            n: report.decision_curves[n] for n in models if n in report.calibrations
        }
        yield Plate(
            "Decision curves. A model is worth using at the probabilities where it is "
            "above both flagging everyone and flagging nobody.",
            partial(plot_net_benefit, curves),
        )
    yield Plate(
        "ROC curves. Nearer the top left is better, and the diagonal is guessing.",
        partial(plot_roc, sweeps),
    )
    yield Plate(
        "Precision against recall. Nearer the top right is better. Each dot is a "
        "break-even point.",
        partial(plot_pr, sweeps),
    )
    best_first = dict.fromkeys([report.model, *models])
    with_curves = [name for name in best_first if name in report.calibrations]
    for name in with_curves[:_MOST_CALIBRATION_CURVES]:
        yield Plate(
            f"Calibration of {name}. Where the band is below the diagonal, the "
            "probabilities are too high. Each tick marks a fiftieth of the rows.",
            partial(plot_calibration, report.calibrations[name]),
        )
    if report.subgroups is not None:
        for measure, label in [("recall", "Recall"), ("fpr", "False positive rate")]:
            lines = report.subgroups.xs(measure, level="measure")
            yield _intervals(lines, label, f"{label} of {report.model} by subgroup")


def _draw_cutoff(report: Report, ax: Axes) -> None:
    plot_cutoffs(report.sweeps[report.model], report.measure, ax=ax)
    ax.axvline(report.cutoff, color="black", linewidth=1)


def multiclass_plates(report: MulticlassReport) -> Iterator[Plate]:
    label = report.measure.replace("_", " ").capitalize()
    lines = report.measures.xs(report.measure, level="measure")
    yield _intervals(lines, label, f"{label} of each model")
    recalls = report.by_class.loc[report.model].xs("recall", level="measure")
    yield _intervals(recalls, "Recall", f"Recall of {report.model} by class")
    width, height = size_for_confusion(report.matrices[report.model])
    yield Plate(
        f"What {report.model} takes each class for. A darker cell holds more of its "
        "true class's rows.",
        partial(plot_confusion, report.matrices[report.model]),
        (max(WIDTH, width), max(WIDTH, height)),
    )


def _intervals(lines: pd.DataFrame, label: str, subject: str) -> Plate:
    caption = f"{subject}, with intervals."
    if len(lines) > _MOST_INTERVALS:
        half = _MOST_INTERVALS // 2
        ordered = lines.sort_values("value", kind="stable", na_position="first")
        lines = pd.concat([ordered.head(half), ordered.tail(half)])
        caption += f" Only the {half} lowest and the {half} highest are drawn."
    lines = lines.set_axis(shortened(lines.index, 22))
    size = WIDTH, 1.1 + 0.3 * len(lines)
    return Plate(caption, partial(plot_intervals, lines, label), size)
