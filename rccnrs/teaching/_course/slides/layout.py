"""Placing a slide's exhibit and its words, in type that suits a large room.

Lengths are in inches, on a slide of 10 by 5.625. Sizes of type are in points.
"""

import io
import math
from typing import Any

from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Inches, Pt

from .choosing import Slide
from .exhibits import Picture
from .text import paragraphs_in, write_line, write_paragraphs

_LEFT, _WIDTH, _TOP, _HEIGHT, _GAP = 0.3, 9.4, 0.8, 4.7, 0.1
_TITLE_SLIDE, _TITLE_AND_WORDS = 0, 1


def empty_deck() -> Any:
    """PowerPoint's plain theme, made wide, with more room under the title."""
    deck: Any = Presentation()
    deck.slide_height = Inches(5.625)
    master = deck.slide_master
    for layout in [master, *deck.slide_layouts]:
        for shape in layout.placeholders:
            if shape.element.xfrm is not None:
                shape.top, shape.height = shape.top * 3 // 4, shape.height * 3 // 4
    _place(master.placeholders[0], 0.1, 0.65)
    _place(master.placeholders[1], _TOP, _HEIGHT)
    master.placeholders[1].text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    for font in master.element.xpath("//p:titleStyle/a:lvl1pPr/a:defRPr"):
        font.attrib.update({"sz": "2600", "b": "1"})
    for colour in master.element.xpath("//p:titleStyle//a:schemeClr"):
        colour.set("val", "tx2")  # The theme's dark blue.
    return deck


def add_slide(deck: Any, slide: Slide, words: Any, link: str | None) -> Any:
    """Add it, with its words as an element of HTML. A click on its picture may link."""
    layout = _TITLE_SLIDE if slide.opens_chapter else _TITLE_AND_WORDS
    added = deck.slides.add_slide(deck.slide_layouts[layout])
    added.shapes.title.text = slide.title
    if slide.opens_chapter:
        added.shapes.title.text_frame.paragraphs[0].font.size = Pt(36)
    body, paragraphs = added.placeholders[1], paragraphs_in(words)

    n_exhibits = bool(slide.picture) + len(words.xpath(".//table|.//pre"))
    if n_exhibits > 1:
        raise ValueError(
            f"The slide {slide.title!r} has room for only one figure, formula, table "
            "or block of code. Give the other a mark of its own."
        )
    size = 20 if n_exhibits else 24
    while size > 14 and _height_of(paragraphs, size) > _HEIGHT:
        size -= 2
    needed = _height_of(paragraphs, size)

    exhibit, room = None, _HEIGHT - needed - _GAP
    if slide.picture:
        exhibit = _add_picture(added.shapes, slide.picture, room)
        exhibit.click_action.hyperlink.address = link
    elif (table := words.find("table")) is not None:
        exhibit = _add_table(added.shapes, table, room)
    elif (code := words.find(".//pre")) is not None:
        exhibit = _add_code(added.shapes, code.text_content(), room)

    is_figure = slide.picture and not slide.picture.is_formula
    if exhibit and is_figure and paragraphs and exhibit.width < 1.45 * exhibit.height:
        _side_by_side(exhibit, body)
    elif exhibit:
        _one_above_the_other(exhibit, body, needed)
    if paragraphs:
        write_paragraphs(body.text_frame, paragraphs, size)
    else:
        body.element.getparent().remove(body.element)
    return added


def _side_by_side(figure: Any, body: Any) -> None:
    """A square figure can then take the slide's whole height."""
    width = _HEIGHT * figure.width / figure.height
    _place(figure, _TOP, _HEIGHT, _LEFT, width)
    _place(body, _TOP, _HEIGHT, _LEFT + width + _GAP, _WIDTH - width - _GAP)


def _one_above_the_other(exhibit: Any, body: Any, body_height: float) -> None:
    width, height = exhibit.width.inches, exhibit.height.inches
    top = _TOP + (_HEIGHT - height - _GAP - body_height) / 2
    _place(exhibit, top, height, _LEFT + (_WIDTH - width) / 2, width)
    _place(body, top + height + _GAP, body_height)


def _place(
    shape: Any, top: float, height: float, left: float = _LEFT, width: float = _WIDTH
) -> None:
    shape.left, shape.top = Inches(left), Inches(top)
    shape.width, shape.height = Inches(width), Inches(height)


def _n_lines(text: str, size: float, width: float) -> int:
    """About how many lines it takes. A letter is nearly half as wide as high."""
    return max(1, math.ceil(len(text) * 0.45 * size / 72 / width))


def _height_of(paragraphs: list[Any], size: int) -> float:
    lines = [_n_lines(each.text_content(), size, _WIDTH - 0.6) for each in paragraphs]
    return (1.2 * sum(lines) + 0.4 * len(lines)) * size / 72 + (0.05 if lines else 0)


def _add_picture(shapes: Any, picture: Picture, room: float) -> Any:
    shape = shapes.add_picture(io.BytesIO(picture.png), 0, 0)
    scale = min(_WIDTH / shape.width.inches, room / shape.height.inches)
    scale = min(scale, 1) if picture.is_formula else scale
    shape.width, shape.height = round(shape.width * scale), round(shape.height * scale)
    shape.element.xpath(".//p:cNvPr")[0].set("descr", picture.description)
    return shape


def _add_code(shapes: Any, code: str, room: float) -> Any:
    lines = code.splitlines()
    longest = 0.6 * max(map(len, lines))  # In this font, every letter is that wide.
    size = int(min(20, 72 * (_WIDTH - 0.3) / longest, 72 * room / (1.2 * len(lines))))
    height = Inches(1.2 * len(lines) * size / 72 + 0.1)
    box = shapes.add_textbox(0, 0, Inches(_WIDTH), height)
    box.text_frame.text, box.text_frame.word_wrap = code, True
    for line in box.text_frame.paragraphs:
        line.font.name, line.font.size = "Courier New", Pt(size)
    return box


def _add_table(shapes: Any, table: Any, room: float) -> Any:
    rows = [list(row) for row in table.iter("tr")]
    texts = [[cell.text_content() for cell in row] for row in rows]
    needs = [max(map(_room_for, column)) for column in zip(*texts, strict=True)]
    widths = [_WIDTH * need / sum(needs) for need in needs]
    for size in range(20, 8, -2):
        lines = [
            max(
                _n_lines(text, size, w - 0.25)
                for text, w in zip(row, widths, strict=True)
            )
            for row in texts
        ]
        heights = [1.2 * n * size / 72 + 0.12 for n in lines]
        if sum(heights) <= room:
            break

    shape = shapes.add_table(len(rows), len(widths), 0, 0, 1, 1)
    shape.table.first_row = table.find("thead") is not None
    for column, width in zip(shape.table.columns, widths, strict=True):
        column.width = Inches(width)
    for row, cells, height in zip(shape.table.rows, rows, heights, strict=True):
        row.height = Inches(height + min(0.15, (room - sum(heights)) / len(rows)))
        for cell, content in zip(row.cells, cells, strict=True):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            write_line(cell.text_frame.paragraphs[0], content, size)
    return shape


def _room_for(text: str) -> float:
    """In characters, with margins. A long cell may wrap, but not within a word."""
    longest_word = max(map(len, text.split()), default=0)
    return max(min(len(text), 45), 1.4 * longest_word) + 4
