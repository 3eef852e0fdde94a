"""Formulas and printed output as pictures, as large as a slide allows.

Pandoc's own equations show in PowerPoint, but leave the slide blank in LibreOffice.
"""

import io
import re
from typing import Any

from matplotlib.figure import Figure
from matplotlib.offsetbox import AnchoredOffsetbox, TextArea, VPacker
from matplotlib.text import Text

from .theme import BODY

# Matplotlib sets one line at a time, and knows these commands by other names.
_SPELLINGS = {r"\\frac": r"\\dfrac", r"\\tfrac": r"\\frac", r"\\ge\b": r"\\geq"}
_ALIGNMENT = re.compile(r"\\(?:begin|end)\{aligned\}|&|\{\}")


def picture_of_formula(formula: str) -> bytes:
    for spelling, known in _SPELLINGS.items():
        formula = re.sub(spelling, known, formula)
    lines = re.split(r"\\\\(?:\[\w+\])?", _ALIGNMENT.sub("", formula))
    typeset = [f"${' '.join(line.split()).rstrip(' .,')}$" for line in lines]
    return _picture_of(typeset, 36)


def picture_of_output(printed: str) -> bytes:
    style = {"family": "monospace", "parse_math": False, "linespacing": 1.5}
    return _picture_of([printed], 28, **style)


def _picture_of(blocks: list[str], largest_size: float, **style: Any) -> bytes:
    """The blocks one under another, and shrunk if they would not fit."""
    figure = Figure((BODY.width, BODY.height), dpi=200)
    texts: Any = [
        TextArea(block, textprops={"size": largest_size} | style) for block in blocks
    ]
    column = VPacker(sep=22, align="left", children=texts)
    centred = AnchoredOffsetbox("center", child=column, frameon=False)
    centred.set_bbox_to_anchor(figure.bbox)
    figure.add_artist(centred)
    needed = column.get_window_extent()
    room = min(figure.bbox.width / needed.width, figure.bbox.height / needed.height)
    for text in figure.findobj(Text):
        text.set_fontsize(largest_size * min(1, 0.9 * room))
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=200)
    return png.getvalue()
