"""Diagrams of how rows flow through ERC1, ERC2 and ERC3."""

from itertools import pairwise

from matplotlib.axes import Axes

from ..._base.checks import check_choice
from ...display._plots.style import BLUE, GREEN, RED, axes_or_new

_ROWS, _MODEL, _STEP = BLUE, RED, GREEN
_SHARED = {
    "train": (0, 1, "Training\nrows", _ROWS),
    "first": (1.1, 2, "Member 1\n(no fold 1)", _MODEL),
    "some": (1.1, 1, "…", _MODEL),
    "last": (1.1, 0, "Member k\n(no fold k)", _MODEL),
    "labels": (4.4, 1, "Predicted\nlabels", _ROWS),
}
# Each chain of names is a path of arrows.
_DIAGRAMS = {
    "ERC1": (
        {
            "join": (2.75, 1, "Majority\nvote", _STEP),
            "test": (2.75, 2.3, "Test rows", _ROWS),
        },
        ["test join labels"],
    ),
    "ERC2": (
        {
            "join": (2.2, 1, "Keep those\nthat beat\nthe full model", _STEP),
            "full": (2.2, -1, "Full model\n(all rows)", _MODEL),
            "vote": (3.35, 1, "Majority\nvote", _STEP),
            "test": (3.35, 2.3, "Test rows", _ROWS),
        },
        ["train full join vote labels", "full vote", "test vote"],
    ),
    "ERC3": (
        {
            "join": (2.2, 1, "Label the rows\nthat all\nagree on", _STEP),
            "more": (2.2, -1, "Training rows +\nadopted rows", _ROWS),
            "final": (3.35, 1, "Final\nmodel", _MODEL),
            "test": (2.75, 2.4, "Test rows, without labels", _ROWS),
        },
        ["train more final labels", "test join more", "test final"],
    ),
}


def plot_data_flow(strategy: str, *, ax: Axes | None = None) -> Axes:
    """A diagram of how rows flow through one of the ERC strategies.

    Parameters
    ----------
    strategy : {"ERC1", "ERC2", "ERC3"}
        The strategy to draw.
    ax : Axes, default=None
        The Matplotlib axes to draw on. None makes a new figure.

    Returns
    -------
    Axes
        The axes that were drawn on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from rccnrs.teaching import plot_data_flow
    >>> ax = plot_data_flow("ERC1", ax=Figure().subplots())
    >>> [text.get_text().split() for text in ax.texts if "vote" in text.get_text()]
    [['Majority', 'vote']]
    """
    check_choice("strategy", strategy, _DIAGRAMS)
    own, chains = _DIAGRAMS[strategy]
    nodes = _SHARED | own
    ax = axes_or_new(ax, (7, 3.3))
    boxes = {}
    for name, (x, y, text, colour) in nodes.items():
        box = {"boxstyle": "round,pad=0.45", "ec": colour, "fc": f"{colour}22"}
        boxes[name] = ax.text(x, y, text, ha="center", va="center", size=9, bbox=box)
    for chain in chains + [
        f"train {member} join" for member in ("first", "some", "last")
    ]:
        for source, target in pairwise(chain.split()):
            arrow = {
                "arrowstyle": "-|>",
                "color": "black",
                "patchA": boxes[source].get_bbox_patch(),
                "patchB": boxes[target].get_bbox_patch(),
            }
            if source == "train" and nodes[target][1] < 0:  # Go round the members.
                arrow["connectionstyle"] = "angle,angleA=90,angleB=0,rad=8"
            ax.annotate("", nodes[target][:2], nodes[source][:2], arrowprops=arrow)
    lowest = min(y for _, y, _, _ in nodes.values())
    ax.set(xlim=(-0.4, 4.85), ylim=(lowest - 0.5, 2.75))
    ax.set_axis_off()
    return ax
