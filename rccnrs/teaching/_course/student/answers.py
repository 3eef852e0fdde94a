"""Taking out of a page what its owner has filled in, or has marked for nbgrader.

``book/labs/blanks.json`` has each such task before anybody has written in it.
"""

import ast
import json
import re
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
_WITH_AN_OUTLINE = {"lab", "challenge"}

# A region that is never closed runs to the end.
_PRIVATE = re.compile(
    r"^([ \t]*).*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[\s\S]*?(END \2.*|\Z)", re.M
)
_KEY = re.compile(r"check\(\s*answer,\s*[\"']([\w=-]+)")
_BLANK_ANSWER = re.compile(r"^answer = (None|\[[None,\s]*\]) *(#.*)?$", re.M)


def without_answers(page: Path, text: str, book: Path) -> str:
    """The text of a notebook or a Markdown page, as it may be handed out."""
    if page.suffix != ".ipynb":
        return _without_private(text, is_code=False)
    notebook = _read_notebook(page, text)
    blanks = book / "labs" / "blanks.json"
    known = json.loads(blanks.read_bytes()) if blanks.is_file() else {}
    cells = _blanked(notebook["cells"], known.get(page.stem, {}))
    if cells == notebook["cells"]:
        return text
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n"


def _read_notebook(page: Path, text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except ValueError as error:
        raise ValueError(f"{page} is not a readable notebook: {error}") from None


def is_task(cell: Cell) -> bool:
    """Whether a reader writes in it the answer to a lab, a challenge or an exercise."""
    kinds = tags_of(cell) & {*_WITH_AN_OUTLINE, "exercise", "solution"}
    return cell["cell_type"] == "code" and len(kinds) == 1 and "solution" not in kinds


def name_of(task: Cell) -> str:
    """Among its chapter's blanks."""
    return min(tags_of(task) & _WITH_AN_OUTLINE, default=str(task.get("id")))


def is_filled_in(cell: Cell) -> bool:
    """For a teacher's own task, which has no blank to go back to."""
    source = "".join(cell["source"])
    if "exercise" in tags_of(cell):
        return bool(re.search(r"(?m)^answer\b", _BLANK_ANSWER.sub("", source)))
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return True
    checked = re.findall(r"\w+", " ".join(re.findall(r"\.check\(([^)]*)", source)))
    return any(
        len(function.body) > 1 + bool(ast.get_docstring(function))
        or not isinstance(function.body[-1], ast.Raise)
        for function in statements
        if isinstance(function, ast.FunctionDef) and function.name in checked
    )


def tags_of(cell: Cell) -> set[str]:
    return set(cell["metadata"].get("tags", []))


def _blanked(cells: list[Cell], blanks: dict[str, str]) -> list[Cell]:
    blanked, is_in_lab, has_scratch = [], False, False
    for cell in cells:
        source = "".join(cell["source"])
        blank = _blank_of(
            cell, source, blanks.get(name_of(cell)) if is_task(cell) else None
        )
        if tags_of(cell) & _WITH_AN_OUTLINE:
            is_in_lab, has_scratch = True, has_scratch or blank != source
        if blank != source:
            cell = cell | {"source": blank}
            if cell["cell_type"] == "code":
                cell |= {"outputs": [], "execution_count": None}
        is_added = is_in_lab and cell["cell_type"] == "code" and not tags_of(cell)
        blanked.append((cell, is_added))
    # Whoever worked in the lab may have put its helpers in cells beside it.
    return [cell for cell, is_added in blanked if not (has_scratch and is_added)]


def _blank_of(cell: Cell, source: str, blank: str | None) -> str:
    # Another key means that the teacher has set another exercise.
    is_ours = blank is not None and _KEY.findall(source) in ([], _KEY.findall(blank))
    if blank and is_ours and "own-outline" not in tags_of(cell):
        return blank
    is_code = cell["cell_type"] == "code"
    is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
    if is_answer and not _PRIVATE.search(source):
        return _stub(is_code)
    return _without_private(source, is_code)


def _without_private(text: str, is_code: bool) -> str:
    def replacement(region: re.Match[str]) -> str:
        return region[1] + _stub(is_code) if region[2] == "SOLUTION" else ""

    return _PRIVATE.sub(replacement, text)


def _stub(is_code: bool) -> str:
    return "raise NotImplementedError" if is_code else "Your answer goes here."
