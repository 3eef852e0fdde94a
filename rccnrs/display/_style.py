"""The book's one look, and the rule that users' text is drawn as typed."""

from collections.abc import Iterator
from itertools import cycle, islice
from textwrap import wrap
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D

# Okabe and Ito's palette, which colour-blind readers can tell apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
BLUE, RED, GREEN = PALETTE[:3]
GREY, PALE = "#6B6B6B", "#E4E4E4"
_FAINT = "#BDBDBD"
MOST_LINES_NAMED = 10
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
    """Give every later Matplotlib figure the book's palette and sizes.

    It changes Matplotlib's ``rcParams``. To use the style for a few figures only, call
    it inside ``rc_context``.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> from rccnrs.display import use_style
    >>> with mpl.rc_context():
    ...     use_style()
    ...     print(mpl.rcParams["figure.figsize"])
    [6.2, 3.6]
    """
    mpl.rcParams.update(STYLE)


def axes_or_new(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt  # Only now, as importing it picks a backend.

    return plt.subplots(figsize=size, layout="constrained")[1]


def as_typed(text: object) -> str:
    """Text that Matplotlib will not take for a formula."""
    return str(text).replace("$", r"\$")


def both_names(pos_label: object) -> list[str]:
    """What to call the positive class and the other one."""
    if pos_label == 1:  # Also True. Neither says anything of the class.
        return ["positive", "negative"]
    return [str(pos_label), f"not {pos_label}"]


def line_styles() -> Iterator[dict[str, Any]]:
    """Colours paired with dashes, so that lines differ in grey print too.

    No legend has room for more than a few lines, so the later ones are all faint.
    """
    pairs = zip(cycle(PALETTE), cycle(["-", "--", "-.", ":"]))
    for colour, dashes in islice(pairs, MOST_LINES_NAMED):
        yield {"color": colour, "linestyle": dashes}
    while True:
        yield {"color": _FAINT, "linestyle": "-", "linewidth": 0.8, "zorder": 1}


def shortened(name: object, length: int) -> str:
    """A name without its middle, if it is too long."""
    text, half = str(name), (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def as_label(name: object, width: int, n_lines: int = 1) -> str:
    """A name that is wrapped, and if need be cut, so as to leave room for the plot."""
    text = shortened(name, width * n_lines)
    return as_typed(text if len(text) <= width else "\n".join(wrap(text, width)))


def legend_on(
    parent: Axes | Figure, handles: list[Any], labels: list[str], **options: Any
) -> Legend:
    # Set afterwards, or a name that starts with an underscore would be dropped.
    legend = parent.legend(handles, [" "] * len(handles), **options)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    return legend


def add_legend(ax: Axes, handles: list[Any], **options: Any) -> None:
    faint = [h for h in handles if isinstance(h, Line2D) and h.get_color() == _FAINT]
    shown = [handle for handle in handles if handle not in faint[1:]]
    labels = [handle.get_label() for handle in shown]
    if len(faint) > 1:
        labels[shown.index(faint[0])] = f"{len(faint)} more"
    if len(shown) > len(PALETTE):
        options = {"fontsize": "x-small", "labelspacing": 0.25} | options

    legend = legend_on(ax, shown, labels, **options)
    # Making room for a large legend inside the axes would shrink them to nothing.
    legend.set_in_layout("bbox_to_anchor" in options)
