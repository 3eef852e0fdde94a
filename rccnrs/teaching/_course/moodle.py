"""The chapters' quizzes as one file of Moodle XML, with a category for each chapter."""

from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import nbformat

from ..._base.files import write_whole
from .._chapters import Question, read_question
from .files import chapters_in


def write_quizzes(book: Path, path: Path) -> int:
    """Write a new file, and return the number of questions in it."""
    if path.exists():
        raise ValueError(
            f"{path} already exists. Nothing was written. Choose another name."
        )
    bank = Element("quiz")
    for number, chapter in chapters_in(book).items():
        cells = nbformat.read(chapter, 4).cells
        quiz = [cell for cell in cells if "quiz" in cell.metadata.get("tags", [])]
        if quiz:
            title = cells[0].source.splitlines()[0].removeprefix("# ")
            bank.append(_category(f"{number:02} {title}"))
        for place, cell in enumerate(quiz, start=1):
            name = f"Chapter {number:02}, question {place}"
            bank.append(_multiple_choice(name, read_question(cell.source)))
    indent(bank)
    write_whole(path, tostring(bank, "utf-8", xml_declaration=True))
    return len(bank.findall("question[@type='multichoice']"))


def _category(name: str) -> Element:
    """The entry that files the questions after it."""
    entry = Element("question", type="category")
    # One slash would start a subcategory.
    path = f"$course$/top/Judging Classifiers/{name.replace('/', '//')}"
    SubElement(SubElement(entry, "category"), "text").text = path
    return entry


def _multiple_choice(name: str, question: Question) -> Element:
    entry = Element("question", type="multichoice")
    SubElement(SubElement(entry, "name"), "text").text = name
    _add_text(entry, "questiontext", question.text)
    SubElement(entry, "single").text = "true"
    SubElement(entry, "shuffleanswers").text = "true"
    for choice in question.choices:
        answer = _add_text(entry, "answer", choice.text)
        answer.set("fraction", "100" if choice.is_right else "0")
        _add_text(answer, "feedback", f"{choice.verdict} {choice.why}")
    return entry


def _add_text(parent: Element, tag: str, text: str) -> Element:
    field = SubElement(parent, tag, format="html")
    SubElement(field, "text").text = escape(text, quote=False)
    return field
