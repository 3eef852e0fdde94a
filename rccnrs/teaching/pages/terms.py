"""Letting a search for a term lead first to the paragraph that defines it."""

import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

_GLOSSARY = "book/reference/glossary"
# Its first cell has a term with its synonyms, and its last a link to the chapter.
_LINE = re.compile(r"^\| (.+?) \|.*\]\(\.\./([\w-]+)\.ipynb\) \|$", re.MULTILINE)


def index_defined_terms(app: Sphinx, doctree: nodes.document) -> None:
    """Index each of the glossary's terms in the chapter that the glossary names."""
    if _GLOSSARY not in app.env.found_docs:
        return
    glossary = Path(app.env.doc2path(_GLOSSARY)).read_text("utf-8")
    prose = [each for each in doctree.findall(nodes.paragraph) if _is_prose(each)]
    for cell, page in _LINE.findall(glossary):
        terms = cell.split(", ")
        for term in terms if prose and f"book/{page}" == app.env.docname else []:
            anchor = nodes.make_id(f"term-{term}")
            entry = addnodes.index(entries=[("single", term, anchor, "main", None)])
            paragraph = _defining(prose, [term, *terms])
            paragraph.insert(0, [entry, nodes.target(ids=[anchor])])


def _is_prose(paragraph: nodes.paragraph) -> bool:
    """Not a fold, such as a solution, and not a cell's output."""
    parent = paragraph.parent
    while not isinstance(parent, nodes.section | nodes.document):
        if isinstance(parent, addnodes.only | nodes.container):
            return False
        parent = parent.parent
    return True


def _defining(prose: list[nodes.paragraph], synonyms: list[str]) -> nodes.paragraph:
    """Where the chapter first sets a term in bold, or else first uses it."""
    for term in synonyms:
        pattern = re.compile(rf"(?i)\b{re.escape(term)}s?\b".replace("'", "['’]"))
        using = [each for each in prose if pattern.search(each.astext())]
        for paragraph in using:
            if any(pattern.search(b.astext()) for b in paragraph.findall(nodes.strong)):
                return paragraph
        if using:
            return using[0]
    return prose[0]
