"""A figure on a slider that works in JupyterLab, in static HTML and in print."""

from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ._frames import Frames, drawing
from ._renderers import render_html, render_still, render_widget


class Explorer:
    """A figure and its numbers at each position of one slider.

    Leave it as the last line of a cell. JupyterLab shows a live widget, a built page
    shows the same frames with no kernel, and a PDF shows the starting frame.

    Parameters
    ----------
    control : str
        The slider's label.
    positions : list
        The values that it takes. Each adds a frame of some 30 kB to the page.
    measure : callable
        From a position to a mapping of the numbers to print.
    draw : callable
        Draws a position on an empty Matplotlib figure: ``draw(figure, position)``.
    description : str
        What the figure shows, for readers who cannot see it.
    start : int
        The index of the first position shown.
    size : tuple
        The figure's width and height in inches.
    formats : mapping, optional
        By the name of a number, or of the control, a function that writes it as text.
        Other numbers get three decimals.

    Attributes
    ----------
    numbers : DataFrame
        The printed numbers, a row for each position.
    """

    def __init__(
        self,
        control: str,
        positions: Sequence[Any],
        measure: Callable[[Any], Mapping[str, Any]],
        draw: Callable[[Figure, Any], None],
        description: str,
        start: int = 0,
        size: tuple[float, float] = (7, 3.2),
        *,
        formats: Mapping[str, Callable[[Any], str]] | None = None,
    ) -> None:
        positions = list(positions)
        lines = [measure(position) for position in positions]
        self.numbers = pd.DataFrame(lines, pd.Index(positions, name=control))
        self._frames = Frames(
            control,
            positions,
            self.numbers,
            draw,
            description,
            start,
            size,
            formats or {},
        )

    def figure(self, index: int) -> Figure:
        """The Matplotlib figure at the position with this index."""
        with drawing():
            return self._frames.figure(index)

    def __repr__(self) -> str:
        return "\n".join(self._frames.captions)

    def _repr_html_(self) -> str:
        return render_html(self._frames)

    def _repr_png_(self) -> bytes:
        return render_still(self._frames)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if find_spec("ipywidgets") is None:
            return {}  # The HTML form works without it.
        kind = "application/vnd.jupyter.widget-view+json"
        return {kind: self._widget()._repr_mimebundle_()[kind]}

    def _widget(self) -> Any:
        return render_widget(self._frames)
