"""Writing a copy of the book: whole, or for students."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from .files import book_in, copy, new_folder, pages_in, shipped_files, shipped_root
from .student import make_standalone
from .tools import missing_tools

# A student copy installs by itself.
_HOW_TO_INSTALL = re.compile(r"To run this notebook you need .*?`\. ")
_SOLUTION = re.compile(r"^with solution\(", re.MULTILINE)
_UNANSWERED = {"lab": "raise NotImplementedError", "exercise": "None"}


def write_book(directory: Path, files: dict[Path, Path], *, student: bool) -> None:
    """Fill a new or empty folder with these files, which are given by their places."""
    with new_folder(directory) as draft:
        for place, source in files.items():
            copy(source, draft / place)
        if student:
            for notebook in draft.rglob("*.ipynb"):
                _adapt_for_students(notebook)
            make_standalone(draft)


def book_files(own_copy: Path | None = None) -> dict[Path, Path]:
    """The shipped book, or a copy's versions of its files with any pages that it adds.

    Nothing else of a copy is taken: a checkpoint or a draft may hold solutions.
    """
    root = shipped_root()
    shipped = [root / "_config.yml", root / "_toc.yml", *shipped_files("book", root)]
    places = [path.relative_to(root) for path in shipped]
    if own_copy is not None:
        root = own_copy
        places += [page.relative_to(root) for page in pages_in(book_in(root))]
    return {place: root / place for place in places if (root / place).is_file()}


def files_named_in(own_copy: Path) -> dict[Path, Path]:
    """The tables, pictures and modules in a copy's ``book`` that its pages name."""
    book = book_in(own_copy)
    text = " ".join(_without_solutions(page) for page in pages_in(book))
    found = {}
    for path in sorted(book.rglob("*.*")):
        name = path.relative_to(book).as_posix()
        ways = rf"""["'(`]{re.escape(name)}["')`]"""
        if path.suffix == ".py":
            ways += rf"|\b(import|from) {re.escape(path.stem)}\b"
        if path.is_file() and path.suffix != ".ipynb" and re.search(ways, text):
            found[path.relative_to(own_copy)] = path
    return found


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


def _without_solutions(page: Path) -> str:
    if page.suffix != ".ipynb":
        return page.read_text("utf-8")
    cells = _for_students(json.loads(page.read_bytes())["cells"])
    return " ".join("".join(cell["source"]) for cell in cells)


def _adapt_for_students(path: Path) -> None:
    notebook = json.loads(_HOW_TO_INSTALL.sub("", path.read_text("utf-8")))
    notebook["cells"] = _for_students(notebook["cells"])
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", "utf-8")


def next_steps(directory: Path, *, student: bool) -> str:
    """What to run next, or what to install first."""
    start = _quoted(directory / "book" / "start-here.ipynb")
    for_you = missing_tools("book") or (
        f"Open it: jupyter lab {start}\nRead it: rccnrs pages {_quoted(directory)}"
    )
    for_students = "\nStudents need only this folder, and run: uv run jupyter lab"
    return for_you + for_students if student else for_you


def _quoted(directory: Path) -> str:
    """The folder as one argument, for Unix shells, PowerShell and cmd alike."""
    text = directory.as_posix()
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    # Double quotes suit them all, unless the name holds what a shell would expand.
    return shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"'
