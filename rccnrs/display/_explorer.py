"""A figure on a slider that works in JupyterLab, in static HTML and in print."""

import io
import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from html import escape
from importlib.util import find_spec
from textwrap import wrap
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from ._style import STYLE, as_typed

# Text stays text: frames are smaller, and the browser finds fonts for any script.
_SVG_STYLE: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "rccnrs",
}
_SHOW_FRAME = (
    "const box = this.closest('.rccnrs-explorer');"
    "box.querySelectorAll('.rccnrs-frame').forEach((frame, i) => {"
    "frame.style.display = i == this.value ? 'block' : 'none';"
    "if (i == this.value) this.setAttribute('aria-valuetext', frame.innerText);"
    "});"
)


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
    ) -> None:
        self._control, self._positions, self._draw = control, list(positions), draw
        self._description, self._start, self._size = description, start, size
        lines = [measure(position) for position in self._positions]
        self.numbers = pd.DataFrame(lines, pd.Index(self._positions, name=control))

    def figure(self, index: int) -> Figure:
        """The Matplotlib figure at the position with this index."""
        with _drawing():
            return self._render(index, "constrained")

    def __repr__(self) -> str:
        return "\n".join(self._captions)

    def _repr_html_(self) -> str:
        frames = "".join(
            f'<div class="rccnrs-frame" style="display:'
            f'{"block" if index == self._start else "none"}">{frame}</div>'
            for index, frame in enumerate(self._frames)
        )
        return (
            '<div class="rccnrs-explorer"><label style="display:block">'
            f"<b>{_as_html(self._control)}</b> "
            f'<input type="range" min="0" max="{len(self._frames) - 1}" '
            f'value="{self._start}" autocomplete="off" oninput="{escape(_SHOW_FRAME)}" '
            'style="width:22em;max-width:100%;vertical-align:middle">'
            f"</label>{frames}</div>"
        )

    def _repr_png_(self) -> bytes:
        still, (width, height) = io.BytesIO(), self._size
        caption = wrap(self._captions[self._start], round(12 * width))
        with _drawing():
            figure = self._render(self._start, "constrained")
            figure.set_figheight(height + 0.2 * len(caption))
            figure.suptitle(as_typed("\n".join(caption)), fontsize="small")
            figure.savefig(still, format="png")
        return still.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if find_spec("ipywidgets") is None:
            return {}  # The HTML form works without it.
        kind = "application/vnd.jupyter.widget-view+json"
        return {kind: self._widget()._repr_mimebundle_()[kind]}

    def _widget(self) -> Any:
        import ipywidgets

        slider = ipywidgets.IntSlider(
            self._start,
            max=len(self._frames) - 1,
            description=self._control,
            readout=False,
            style={"description_width": "initial"},
            layout={"width": "34em", "max_width": "98%"},
        )
        view = ipywidgets.HTML(self._frames[self._start])
        ipywidgets.dlink((slider, "value"), (view, "value"), self._frames.__getitem__)
        return ipywidgets.VBox([slider, view])

    @cached_property
    def _captions(self) -> list[str]:
        def shown(value: Any, digits: str) -> str:
            return format(value, digits) if isinstance(value, float) else str(value)

        lines = zip(self._positions, self.numbers.to_dict("records"), strict=True)
        return [
            f"{self._control} = {shown(position, '.4g')}: "
            + ", ".join(f"{name} {shown(value, '.3f')}" for name, value in line.items())
            for position, line in lines
        ]

    @cached_property
    def _frames(self) -> list[str]:
        frames = []
        with _drawing():
            # One layout for all frames, so that nothing jumps as the slider moves.
            first = self._render(self._start, "constrained")
            first.draw_without_rendering()
            places = [ax.get_position(original=True) for ax in first.axes]
            for index, caption in enumerate(self._captions):
                figure = self._render(index, "none")
                for ax, place in zip(figure.axes, places, strict=True):
                    ax.set_position(place)
                frames.append(
                    '<p style="min-height:3.2em;margin:0.4em 0;line-height:1.6">'
                    f'{_as_html(caption)}</p><img src="{_as_svg_address(figure)}" '
                    f'alt="{escape(self._description)}" '
                    'style="max-width:100%;height:auto;background:white">'
                )
        return frames

    def _render(self, index: int, layout: Any) -> Figure:
        figure = Figure(self._size, layout=layout)
        self._draw(figure, self._positions[index])
        return figure


@contextmanager
def _drawing() -> Iterator[None]:
    with mpl.rc_context(STYLE | _SVG_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _as_html(text: str) -> str:
    # MathJax cannot pair two dollar signs that are in different elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))


def _as_svg_address(figure: Figure) -> str:
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    compact = re.sub(r"\s*\n\s*", " ", svg.getvalue())
    compact = re.sub(r"(<path d=\")([^\"]*)", _round_path, compact)
    return f"data:image/svg+xml;base64,{b64encode(compact.encode()).decode()}"


def _round_path(path: re.Match[str]) -> str:
    return path[1] + re.sub(r"(\.\d\d)\d+", r"\1", path[2])
