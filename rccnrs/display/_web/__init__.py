"""The pages, styles and scripts that a browser shows, without kernel or network."""

import json
import re
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

from ..._base.text import html_text

_IMPORT = re.compile(r'^import [^;]* from "\./(\S+)";\n', re.MULTILINE)
_WHAT_TO_DO = (
    "This is a still picture. To move it, run the notebook's cells, or choose Trust "
    "Notebook in JupyterLab's command palette. A web page needs JavaScript."
)


def embed(name: str, data: Any, picture: str, caption: str, alt: str) -> str:
    """HTML that runs ``name``.js on ``data``, styled by ``name``.css.

    The script draws over ``picture``, an image's address. Where scripts are not
    allowed, as in an untrusted notebook, the picture remains and says what to do.
    """
    style = read_file("shared.css") + read_file(f"{name}.css")
    arguments = f"{_as_json(style)}, {_as_json(data)}"
    return (
        f'<div class="rccnrs-{name}" data-lm-suppress-shortcuts="true">'
        f"<p><em>{_WHAT_TO_DO}</em></p><p>{html_text(caption)}</p>"
        f'<img src="{picture}" alt="{escape(alt)}" '
        'style="max-width:100%;background:white">'
        f"<script>(() => {{\n{_script(name)}\n"
        f"mount(document.currentScript.parentElement, {arguments});\n}})();</script>"
        "</div>"
    )


def _script(name: str) -> str:
    """A module and those that it imports, as one script that a notebook can hold."""
    joined = "\n".join(map(read_file, _modules(f"{name}.js")))
    return re.sub(r"^export ", "", _IMPORT.sub("", joined), flags=re.MULTILINE)


def _modules(file: str) -> list[str]:
    """The files that ``file`` needs, each once, and then the file itself."""
    imported = _IMPORT.findall(read_file(file))
    needed = [module for each in imported for module in _modules(each)]
    return list(dict.fromkeys([*needed, file]))


@cache
def read_file(file: str) -> str:
    return (files(__name__) / file).read_text("utf-8")


def _as_json(data: Any) -> str:
    text = json.dumps(data, allow_nan=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")  # So that no name can end the script.
