"""What a student's version of a notebook leaves out."""

import json
import re
from typing import Any

from .answers import tags_of

# A student copy installs by itself.
_HOW_TO_INSTALL = re.compile(r"To run this notebook you need .*?`\. ")
_SOLUTION = re.compile(r"^with solution\(", re.MULTILINE)


def cells_for_students(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    """Without the solutions, and without the offer of this very copy."""
    return [
        cell
        for cell in notebook["cells"]
        if not {"solution", "download"} & tags_of(cell)
        and not _SOLUTION.search("".join(cell["source"]))
    ]


def adapted_for_students(text: str) -> str:
    notebook = json.loads(_HOW_TO_INSTALL.sub("", text))
    notebook["cells"] = cells_for_students(notebook)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
