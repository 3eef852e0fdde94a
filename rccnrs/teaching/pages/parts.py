"""The book's parts in the PDF. Sphinx shows their captions only on the web."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.texescape import escape


def open_parts_in_print(app: Sphinx, page: nodes.document) -> None:
    """Put a title page before each list of chapters that has a caption."""
    for chapters in list(page.findall(addnodes.toctree)):
        if caption := chapters.get("caption"):
            title_page = nodes.raw("", f"\\part{{{escape(caption)}}}", format="latex")
            wrapper = chapters.parent
            wrapper.parent.insert(wrapper.parent.index(wrapper), title_page)
