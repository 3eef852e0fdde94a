"""Paragraphs and lists of HTML as PowerPoint's text, which a teacher can edit."""

from typing import Any

from lxml.etree import SubElement
from pptx.oxml.ns import qn
from pptx.util import Pt

_RAISED_BY = {"sup": "30000", "sub": "-25000"}  # In thousandths of a percent.


def paragraphs_in(words: Any) -> list[Any]:
    return list(words.xpath("p | blockquote/p | ul/li | ol/li"))


def write_paragraphs(frame: Any, paragraphs: list[Any], size: int) -> None:
    for place, content in enumerate(paragraphs):
        line = frame.add_paragraph() if place else frame.paragraphs[0]
        line.space_before = Pt(0.4 * size)
        style, holder = line._p.get_or_add_pPr(), content.getparent()
        if holder.tag == "ol":
            kind = "alphaUcPeriod" if holder.get("type") == "A" else "arabicPeriod"
            SubElement(style, qn("a:buAutoNum"), type=kind)
            style.attrib.update({"marL": str(Pt(32)), "indent": str(-Pt(32))})
        elif holder.tag != "ul":
            SubElement(style, qn("a:buNone"))
            style.attrib.update({"marL": "0", "indent": "0"})
        write_line(line, content, size)


def write_line(line: Any, content: Any, size: int) -> None:
    """Add a run for each piece of text, in the style of the tags around it."""
    line.font.size = Pt(size)  # An empty cell would otherwise be taller.
    for piece in content.xpath(".//text()"):
        holder = piece.getparent()
        around = [*holder.iterancestors(), *([] if piece.is_tail else [holder])]
        tags = {element.tag for element in around}
        run = line.add_run()
        run.text, run.font.size = piece.strip("\n").replace("\n", " "), Pt(size)
        run.font.bold = "strong" in tags or None
        run.font.italic = "em" in tags or None
        if "code" in tags:
            run.font.name, run.font.size = "Courier New", Pt(size - 2)  # It is wide.
        for tag in tags & _RAISED_BY.keys():
            run._r.get_or_add_rPr().set("baseline", _RAISED_BY[tag])
