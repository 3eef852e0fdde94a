"""What a student's version of a notebook leaves out."""

import json
import re
from pathlib import Path
from typing import Any

# A student copy installs by itself.
_HOW_TO_INSTALL = re.compile(r"To run this notebook you need .*?`\. ")
_SOLUTION = re.compile(r"^with solution\(", re.MULTILINE)
_UNANSWERED = {"lab": "raise NotImplementedError", "exercise": "None"}


def answered_in(directory: Path) -> list[Path]:
    """The notebooks in which somebody has filled in a lab or an exercise."""
    return [
        path.relative_to(directory)
        for path in sorted(directory.glob("book/*.ipynb"))
        if any(map(_is_answered, json.loads(path.read_bytes())["cells"]))
    ]


def _is_answered(cell: dict[str, Any]) -> bool:
    blanks = [_UNANSWERED[tag] for tag in _tags(cell) if tag in _UNANSWERED]
    is_code = cell["cell_type"] == "code"
    return is_code and any(blank not in "".join(cell["source"]) for blank in blanks)


def _tags(cell: dict[str, Any]) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def _for_students(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without the solutions, and without the offer of this very copy."""
    return [
        cell
        for cell in cells
        if not {"solution", "download"} & set(_tags(cell))
        and not _SOLUTION.search("".join(cell["source"]))
    ]


def text_for_students(page: Path) -> str:
    if page.suffix != ".ipynb":
        return page.read_text("utf-8")
    cells = _for_students(json.loads(page.read_bytes())["cells"])
    return " ".join("".join(cell["source"]) for cell in cells)


def adapt_for_students(path: Path) -> None:
    notebook = json.loads(_HOW_TO_INSTALL.sub("", path.read_text("utf-8")))
    notebook["cells"] = _for_students(notebook["cells"])
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", "utf-8")
