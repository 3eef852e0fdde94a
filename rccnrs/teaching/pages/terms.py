"""Letting a search for a term lead first to the paragraph that defines it."""

import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

_GLOSSARY = "book/reference/glossary"


def index_defined_terms(app: Sphinx, doctree: nodes.document) -> None:
    """A chapter defines a term of the glossary where it first sets it in bold."""
    if not re.match(r"book/\d", app.env.docname) or _GLOSSARY not in app.env.found_docs:
        return
    terms = _terms_in(Path(app.env.doc2path(_GLOSSARY)))
    for bold in list(doctree.findall(nodes.strong)):
        if (term := terms.pop(bold.astext().lower(), None)) is not None:
            anchor = nodes.make_id(f"term-{term}")
            entry = addnodes.index(entries=[("single", term, anchor, "main", None)])
            bold.insert(0, [entry, nodes.target(ids=[anchor])])


def _terms_in(glossary: Path) -> dict[str, str]:
    """Each term and synonym in its first column, by its lower case."""
    cells = re.findall(r"^\| (.+?) \|", glossary.read_text("utf-8"), re.MULTILINE)
    return {term.lower(): term for cell in cells for term in cell.split(", ")}
