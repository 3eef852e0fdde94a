"""An explorer's content: the numbers and the picture at each position."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from .._base.text import show_number
from ._style import STYLE

# Text stays text: frames are smaller, and the browser finds fonts for any script.
_SVG_STYLE: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "rccnrs",
}


@dataclass(frozen=True, eq=False)
class Frames:
    """Computes and draws. It knows nothing of HTML or of widgets."""

    control: str
    positions: list[Any]
    numbers: pd.DataFrame
    draw: Callable[[Figure, Any], None]
    description: str
    start: int
    size: tuple[float, float]
    formats: Mapping[str, Callable[[Any], str]]

    @cached_property
    def captions(self) -> list[str]:
        """For each position, its numbers as one line of text."""
        captions = []
        lines = self.numbers.to_dict("records")
        for position, line in zip(self.positions, lines, strict=True):
            facts = [
                f"{name} {self.formats.get(name, show_number)(value)}"
                for name, value in line.items()
            ]
            where = self.formats.get(self.control, _show_position)(position)
            captions.append(f"{self.control} = {where}: {', '.join(facts)}")
        return captions

    @cached_property
    def pictures(self) -> list[str]:
        """For each position, its figure as SVG."""
        pictures = []
        with drawing():
            # One layout for all frames, so that nothing jumps as the slider moves.
            first = self.figure(self.start)
            first.draw_without_rendering()
            places = [ax.get_position(original=True) for ax in first.axes]
            for index in range(len(self.positions)):
                figure = self.figure(index, layout="none")
                for ax, place in zip(figure.axes, places, strict=True):
                    ax.set_position(place)
                pictures.append(as_svg(figure))
        return pictures

    def figure(self, index: int, layout: Any = "constrained") -> Figure:
        """The figure at one position. Call it inside ``drawing()``."""
        figure = Figure(self.size, layout=layout)
        self.draw(figure, self.positions[index])
        return figure


@contextmanager
def drawing() -> Iterator[None]:
    with mpl.rc_context(STYLE | _SVG_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _show_position(position: Any) -> str:
    return f"{position:.4g}" if isinstance(position, float) else str(position)


def as_svg(figure: Figure) -> str:
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    one_line = re.sub(r"\s*\n\s*", " ", svg.getvalue())
    return re.sub(r"(<path d=\")([^\"]*)", _round_path, one_line)


def _round_path(path: re.Match[str]) -> str:
    return path[1] + re.sub(r"(\.\d\d)\d+", r"\1", path[2])
