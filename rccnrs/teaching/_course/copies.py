"""Writing a copy of the book: whole, or for students."""

import re
import shlex
from pathlib import Path

from .files import book_in, copy, new_folder, pages_in, shipped_files, shipped_root
from .student import make_standalone
from .student.notebooks import adapt_for_students, text_for_students
from .tools import missing_tools


def write_book(directory: Path, files: dict[Path, Path], *, student: bool) -> None:
    """Fill a new or empty folder with these files, which are given by their places."""
    with new_folder(directory) as draft:
        for place, source in files.items():
            copy(source, draft / place)
        if student:
            for notebook in draft.rglob("*.ipynb"):
                adapt_for_students(notebook)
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
    text = " ".join(text_for_students(page) for page in pages_in(book))
    found = {}
    for path in sorted(book.rglob("*.*")):
        name = path.relative_to(book).as_posix()
        ways = rf"""["'(`]{re.escape(name)}["')`]"""
        if path.suffix == ".py":
            ways += rf"|\b(import|from) {re.escape(path.stem)}\b"
        # An unlisted notebook may be a draft, and a web page is a chapter's report.
        is_input = path.is_file() and path.suffix not in (".ipynb", ".html")
        if is_input and re.search(ways, text):
            found[path.relative_to(own_copy)] = path
    return found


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
