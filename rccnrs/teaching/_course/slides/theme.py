"""Pandoc's plain theme, with more room for pictures and type for a large room."""

import io
from pathlib import Path
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Inches


class Box(NamedTuple):
    """In inches, on a slide of 10 by 5.625."""

    left: float
    top: float
    width: float
    height: float


TITLE = Box(0.3, 0.1, 9.4, 0.65)
BODY = Box(0.3, 0.8, 9.4, 4.7)
# Sizes are in hundredths of a point. Tables take the "other" style.
_TITLE_SIZE, _BODY_SIZE, _TABLE_SIZE = "2600", "2400", "2000"


def themed(plain: bytes) -> bytes:
    deck: Any = Presentation(io.BytesIO(plain))
    master = deck.slide_master
    for shape, box in zip(master.placeholders, [TITLE, BODY], strict=False):
        shape.left, shape.top, shape.width, shape.height = map(Inches, box)
    master.placeholders[1].text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE

    for style, size in [
        ("titleStyle", _TITLE_SIZE),
        ("bodyStyle", _BODY_SIZE),
        ("otherStyle", _TABLE_SIZE),
    ]:
        for font in master.element.xpath(f"//p:{style}/a:lvl1pPr/a:defRPr"):
            font.set("sz", size)
            font.set("b", "1" if style == "titleStyle" else "0")
    for colour in master.element.xpath("//p:titleStyle//a:schemeClr"):
        colour.set("val", "tx2")  # The theme's dark blue.
    for gap in master.element.xpath("//p:bodyStyle/a:lvl1pPr/a:spcBef/a:spcPct"):
        gap.set("val", "50000")  # Half a line between paragraphs.

    changed = io.BytesIO()
    deck.save(changed)
    return changed.getvalue()


def lay_out_tables(path: Path) -> None:
    """Fit each table's columns to its words, and centre it. Pandoc does neither."""
    deck = Presentation(str(path))
    shapes: Any = [shape for slide in deck.slides for shape in slide.shapes]
    for shape in shapes:
        if shape.has_table:
            _lay_out(shape.table)
            shape.top = Inches(BODY.top + BODY.height / 2) - shape.height // 2
    deck.save(str(path))


def _lay_out(table: Any) -> None:
    lengths = [[_room_for(cell.text) for cell in row.cells] for row in table.rows]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Inches(BODY.width * width / sum(widths))
    for row in table.rows:
        row.height = Inches(min(0.8, 0.9 * BODY.height / len(table.rows)))
    for cell in table.iter_cells():
        cell.vertical_anchor = MSO_ANCHOR.MIDDLE


def _room_for(text: str) -> float:
    """In characters, with margins. A long cell may wrap, but not within a word."""
    longest_word = max(map(len, text.split()), default=0)
    return max(min(len(text), 32), 1.4 * longest_word) + 4
