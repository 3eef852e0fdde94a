"""The questions as Moodle's embedded answers, which it marks by itself."""

from xml.etree.ElementTree import Element, SubElement

from ..moodle import add_html, as_file, category
from .drawing import Part, Question


def bank_of(versions: list[list[Question]]) -> bytes:
    """Each template gets a category, from which a quiz can draw one version."""
    bank = Element("quiz")
    for questions in versions:
        template = questions[0].template
        bank.append(category("Exam", f"{template.chapter:02} {template.title}"))
        for number, question in enumerate(questions, start=1):
            bank.append(_entry(f"{template.title}, version {number}", question))
    return as_file(bank)


def _entry(name: str, question: Question) -> Element:
    entry = Element("question", type="cloze")
    SubElement(SubElement(entry, "name"), "text").text = name
    figure = question.figure(dpi=90)  # Many sites refuse an upload of over 2 MB.
    image = '<img src="@@PLUGINFILE@@/figure.png" alt="The figure">'
    parts = [f"<li><p>{p.prompt}</p><p>{_field(p)}</p></li>" for p in question.parts]
    html = (
        f"{question.stem}{image if figure else ''}"
        "<p>Give shares as decimals, to four places.</p>"
        f'<ol type="a">{"".join(parts)}</ol>'
    )
    text = add_html(entry, "questiontext", html)
    if figure:
        file = SubElement(text, "file", name="figure.png", path="/", encoding="base64")
        file.text = figure
    working = "".join(f"<li><p>{p.answer}</p>{p.working}</li>" for p in question.parts)
    add_html(entry, "generalfeedback", f'<ol type="a">{working}</ol>')
    return entry


def _field(part: Part) -> str:
    if part.number is not None:
        return f"{{{part.marks}:NUMERICAL:={part.number:.6f}:{part.tolerance:g}}}"
    # VS stands for vertical and shuffled.
    choices = "~".join([part.answer, *part.wrong_choices])
    return f"{{{part.marks}:MULTICHOICE_VS:={choices}}}"
