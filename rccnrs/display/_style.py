"""The book's one look, and the rule that users' text is drawn as typed."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
BLUE, RED, GREEN = PALETTE[:3]
GREY, PALE = "#6B6B6B", "#E4E4E4"
SHADES = LinearSegmentedColormap.from_list("shades", ["white", BLUE])
POINT: dict[str, Any] = {"marker": "D", "color": "black", "markersize": 7}

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": mpl.rcsetup.cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "figure.dpi": 120,
    "figure.figsize": (6.2, 3.6),
    "font.size": 10,
    "legend.edgecolor": "none",
    "legend.fontsize": 9,
    "legend.framealpha": 0.85,
}


def use_style() -> None:
    """Give every later Matplotlib figure the book's palette and sizes."""
    mpl.rcParams.update(STYLE)


def axes_or_new(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt  # Only now, as importing it picks a backend.

    return plt.subplots(figsize=size, layout="constrained")[1]


def as_typed(text: object) -> str:
    """Text that Matplotlib will not take for a formula."""
    return str(text).replace("$", r"\$")


def line_styles() -> Iterator[dict[str, Any]]:
    """Colours paired with dashes, so that lines differ in grey print too."""
    dashes = cycle(["-", "--", "-.", ":"])
    return ({"color": c, "linestyle": d} for c, d in zip(cycle(PALETTE), dashes))


def add_legend(ax: Axes, handles: list[Any], **options: Any) -> None:
    # Set afterwards, or a name that starts with an underscore would be dropped.
    legend = ax.legend(handles, [" "] * len(handles), **options)
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set_text(handle.get_label())
