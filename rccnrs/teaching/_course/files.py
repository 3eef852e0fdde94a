"""Where the shipped files are, and writing a folder of material all at once."""

import re
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from ..._base.files import DRAFT_PREFIX, drafting

PACKAGE = Path(__file__).parents[2]


def shipped_root() -> Path:
    """The folder that holds the book and ``pyproject.toml``: in a wheel, or a clone."""
    for root in (PACKAGE / "_book", PACKAGE.parent):
        if (root / "_toc.yml").is_file() and (root / "pyproject.toml").is_file():
            return root
    raise ValueError(
        "This is the package of a student copy, which leaves out the teacher's "
        "material. Install the whole package to use this command."
    )


def shipped_files(folder: str, parent: Path) -> list[Path]:
    """What a wheel includes of ``parent / folder``. A reader's own files are not."""
    # A student's package has no book, but keeps this list.
    projects = [PACKAGE / "_book" / "pyproject.toml", PACKAGE.parent / "pyproject.toml"]
    project = next(filter(Path.is_file, projects)).read_text("utf-8")
    rules = tomllib.loads(project)["tool"]["hatch"]["build"]
    patterns = [each[1:] for each in rules["include"] if each.startswith(f"/{folder}/")]
    found = {path for pattern in patterns for path in parent.glob(pattern)}
    return sorted(path for path in found if not any(map(path.match, rules["exclude"])))


def supporting_files(book: Path) -> list[Path]:
    """The book's own files that are not pages, and the key of each listed chapter."""
    files = shipped_files("book", book.parent)
    keys = [book / f"labs/keys/{number:02}.json" for number in chapters_in(book)]
    others = [path for path in files if path.suffix not in (".ipynb", ".md")]
    return sorted(filter(Path.is_file, {*others, *keys, book / "start-here.ipynb"}))


def book_in(directory: Path | None) -> Path:
    """The folder of chapters in a copy of the book, or else in the shipped one."""
    if directory is None:
        return shipped_root() / "book"
    if not (directory / "_toc.yml").is_file():
        raise ValueError(
            f"{directory.absolute()} holds no book. Name a clone of the project, or a "
            "folder that `rccnrs book` wrote."
        )
    return directory / "book"


def pages_in(book: Path) -> list[Path]:
    """The notebooks and Markdown files that ``_toc.yml`` lists."""
    try:
        names = list(_files_in(yaml.safe_load((book.parent / "_toc.yml").read_bytes())))
    except yaml.YAMLError as error:
        raise ValueError(f"_toc.yml must list the chapters, but: {error}") from None
    if not names:
        raise ValueError("_toc.yml must list the chapters, but it names no file.")
    pages = []
    for name in names:
        paths = [book.parent / f"{name}{suffix}" for suffix in (".ipynb", ".md", "")]
        if not (page := next(filter(Path.is_file, paths), None)):
            raise ValueError(f"_toc.yml lists {name}, but there is no {paths[0]}.")
        pages.append(page)
    return pages


def _files_in(contents: Any) -> Iterator[str]:
    if isinstance(contents, dict):
        yield from (str(contents[key]) for key in ("root", "file") if key in contents)
        contents = list(contents.values())
    for part in contents if isinstance(contents, list) else []:
        yield from _files_in(part)


def chapters_in(book: Path) -> dict[int, Path]:
    """The notebooks that ``_toc.yml`` lists, by the number that opens their names."""
    chapters: dict[int, Path] = {}
    for path in pages_in(book):
        number = re.match(r"(\d+)-.*\.ipynb$", path.name)
        if number and chapters.setdefault(int(number[1]), path) != path:
            raise ValueError(f"_toc.yml lists two chapters numbered {number[1]}.")
    return chapters


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


@contextmanager
def new_folder(directory: Path) -> Iterator[Path]:
    """A place to write, whose files go to ``directory`` only if all goes well.

    The directory must be new or empty, so that nobody's edits are ever replaced.
    """
    held = directory.iterdir() if directory.is_dir() else []
    if directory.is_file() or any(not p.name.startswith(DRAFT_PREFIX) for p in held):
        raise ValueError(
            f"{directory} already exists and is not an empty folder. Nothing was "
            "written. Choose another name."
        )
    with drafting(directory) as draft:
        draft.mkdir(parents=True)
        yield draft


@contextmanager
def private_folder(directory: Path, seed: str) -> Iterator[Path]:
    """A new folder that holds its seed, and that git passes over."""
    with new_folder(directory) as draft:
        (draft / ".gitignore").write_text("*\n", "utf-8")
        (draft / "seed.txt").write_text(f"{seed}\n", "utf-8")
        yield draft
