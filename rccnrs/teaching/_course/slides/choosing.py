"""Which parts of a chapter become slides, and which become their notes."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._chapters import CAPTION_OPENS, SLIDE_MARK, read_question
from .pictures import picture_of_formula, picture_of_output


class Picture(NamedTuple):
    png: bytes
    description: str
    explorer: str = ""  # The HTML that moves, if this is its still.


class Slide(NamedTuple):
    title: str
    body: str | Picture | None  # Markdown or a picture. None opens a chapter.
    notes: str


def slides_of(number: int, notebook: Any) -> list[Slide]:
    cells = [cell for cell in notebook.cells if _is_read_in_class(cell)]
    heading, _, opening = cells[0].source.partition("\n")
    slides = [Slide(f"{number}. {heading.removeprefix('# ')}", None, opening)]
    for place, cell in enumerate(cells):
        if _has_tag(cell, "quiz"):
            question = read_question(cell.source)
            slides.append(
                Slide("Vote, then discuss", question.asking, question.replies)
            )
        elif cell.cell_type == "markdown":
            slides += _marked_slides(cells, place)
    return slides


def _is_read_in_class(cell: Any) -> bool:
    unread = ["claims", "live", "remove-cell", "solution"]
    is_about_live = cell.source.startswith("In JupyterLab, the next cell")
    return not is_about_live and not any(_has_tag(cell, tag) for tag in unread)


def _has_tag(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _marked_slides(cells: list[Any], place: int) -> Iterator[Slide]:
    source = cells[place].source
    for mark in SLIDE_MARK.finditer(source):
        before, after = source[: mark.start()], source[mark.end() :]
        if mark["kind"] == "slide":
            block, _, rest = after.strip().partition("\n\n")
            notes = _notes(_end_of(before), _start_of(rest))
            yield Slide(mark["words"], _body_of(block), notes)
            continue

        lead_in, reading = _prose_around(cells, place)
        if mark["kind"] == "ask":
            wait = "Let the class commit to an answer before you show the next slide."
            yield Slide("What do you expect?", mark["words"], _notes(wait, lead_in))
        else:
            picture = _picture_from(cells[place - 1], mark["words"])
            how = "Click the picture to open the explorer." if picture.explorer else ""
            yield Slide(mark["words"], picture, _notes(how, lead_in, reading))


def _prose_around(cells: list[Any], place: int) -> tuple[str, str]:
    """What the chapter says before the output above this cell, and then about it."""
    prose = [cell.source if cell.cell_type == "markdown" else "" for cell in cells]
    earlier = [text for text in prose[:place] if text]
    reading = _start_of(prose[place])
    if _has_tag(cells[place], "caption"):
        following = next(filter(None, prose[place + 1 :]), "")
        reading = f"{reading.removeprefix(CAPTION_OPENS)}\n\n{_start_of(following)}"
    return _end_of(earlier[-1]), reading


def _start_of(prose: str) -> str:
    """Up to the first heading, or to the first block that has a slide of its own."""
    return re.split(r"^(?:#+ |<!-- slide: )", prose, flags=re.MULTILINE)[0]


def _end_of(prose: str) -> str:
    """The last two paragraphs, within the last section."""
    section = re.split(r"^#+ .*", prose, flags=re.MULTILINE)[-1]
    return "\n\n".join(section.strip().split("\n\n")[-2:])


def _notes(*passages: str) -> str:
    """Their paragraphs, without the tables that notes cannot hold."""
    paragraphs = SLIDE_MARK.sub("", "\n\n".join(passages)).split("\n\n")
    return "\n\n".join(p for p in map(str.strip, paragraphs) if p and p[0] != "|")


def _body_of(block: str) -> str | Picture:
    if block.startswith("$$"):
        formula = block.strip("$\n ")
        return Picture(picture_of_formula(formula), " ".join(formula.split()))
    return block


def _picture_from(cell: Any, title: str) -> Picture:
    outputs = cell.get("outputs", [])
    for forms in (output.get("data", {}) for output in outputs):
        if "image/png" in forms:
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", title)
            png = b64decode(forms["image/png"])
            return Picture(png, alt, forms.get("text/html", ""))
    texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    if not (printed := "".join(texts).rstrip()):
        raise ValueError(f"The slide {title!r} needs an output in the cell above it.")
    return Picture(picture_of_output(printed), " ".join(printed.split()))
