"""Where the shipped files are, and writing a folder of material all at once."""

import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PACKAGE = Path(__file__).parents[1]


def shipped_root() -> Path:
    """The folder that holds the book and ``pyproject.toml``: in a wheel, or a clone."""
    for root in (PACKAGE / "_book", PACKAGE.parent):
        if (root / "_toc.yml").is_file() and (root / "pyproject.toml").is_file():
            return root
    raise ValueError(
        "This is the package of a student copy, which leaves out the teacher's "
        "material. Install the whole package to use this command."
    )


def shipped_names() -> list[str]:
    """What a wheel includes, relative to a clone. A reader's own files are not."""
    project = tomllib.loads((shipped_root() / "pyproject.toml").read_text("utf-8"))
    return [name.lstrip("/") for name in project["tool"]["hatch"]["build"]["include"]]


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


def chapters_in(book: Path) -> dict[int, Path]:
    return {
        int(path.name[:2]): path for path in sorted(book.glob("[0-9][0-9]-*.ipynb"))
    }


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


@contextmanager
def new_folder(directory: Path) -> Iterator[Path]:
    """A place to write, whose files go to ``directory`` only if all goes well.

    The directory must be new or empty, so that nobody's edits are ever replaced.
    """
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise ValueError(
            f"{directory} already exists and is not an empty folder. Nothing was "
            "written. Choose another name."
        )
    directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=directory) as draft:
        yield Path(draft)
        for finished in list(Path(draft).iterdir()):
            finished.rename(directory / finished.name)
