"""Writing numbers and users' names as text that says what they are."""

import re
from html import escape


def html_text(text: str) -> str:
    """Text that neither a browser nor MathJax will take for markup."""
    # MathJax cannot pair two dollar signs that are in different elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))
