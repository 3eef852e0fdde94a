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
            bank.append(category(f"{number:02} {title}"))
        for place, cell in enumerate(quiz, start=1):
            name = f"Chapter {number:02}, question {place}"
            bank.append(_multiple_choice(name, read_question(cell.source)))
    write_whole(path, as_file(bank))
    return len(bank.findall("question[@type='multichoice']"))


def as_file(bank: Element) -> bytes:
    indent(bank)
    return bytes(tostring(bank, "utf-8", xml_declaration=True))


def category(*names: str) -> Element:
    """The entry that files the questions after it."""
    entry = Element("question", type="category")
    # One slash would start a subcategory.
    path = ["$course$/top/Judging Classifiers", *(n.replace("/", "//") for n in names)]
    SubElement(SubElement(entry, "category"), "text").text = "/".join(path)
    return entry


def _multiple_choice(name: str, question: Question) -> Element:
    entry = Element("question", type="multichoice")
    SubElement(SubElement(entry, "name"), "text").text = name
    add_html(entry, "questiontext", escape(question.text, quote=False))
    SubElement(entry, "single").text = "true"
    SubElement(entry, "shuffleanswers").text = "true"
    for choice in question.choices:
        answer = add_html(entry, "answer", escape(choice.text, quote=False))
        answer.set("fraction", "100" if choice.is_right else "0")
        reply = escape(f"{choice.verdict} {choice.why}", quote=False)
        add_html(answer, "feedback", reply)
    return entry


def add_html(parent: Element, tag: str, html: str) -> Element:
    field = SubElement(parent, tag, format="html")
    SubElement(field, "text").text = html
    return field
