"""Writing a copy of the book, with or without its solutions, and building its pages."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
_TOOLS = ["jupyter_book", "jupyterlab", "ipywidgets", "nbval", "sphinx-mathjax-offline"]


def write_book(directory: Path, *, student: bool) -> None:
    """Fill a new or empty folder with everything that the book needs to build.

    If that fails or is interrupted, the folder is left empty, ready for another try.
    """
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise ValueError(
            f"{directory} already exists and is not an empty folder. Nothing was "
            "written. Choose another name."
        )
    root, names = _book_files()
    try:
        for name in names:
            content = (root / name).read_bytes()
            if student and name.suffix == ".ipynb":
                content = _without_solutions(content)
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(content)
    except BaseException:
        _remove(directory, names)
        raise


def _book_files() -> tuple[Path, list[Path]]:
    """Where the book is, and its files. A reader's own files are not among them."""
    packed = _PACKAGE / "_book"
    if packed.is_dir():
        files = [path for path in packed.rglob("*") if path.is_file()]
        names = [path.relative_to(packed) for path in files]
        return packed, [name for name in names if "__pycache__" not in name.parts]
    # A checkout keeps the book beside the package, and lists it for the wheel.
    root = _PACKAGE.parent
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    listed = project["tool"]["hatch"]["build"]["include"]
    return root, [Path(p.lstrip("/")) for p in listed if not p.startswith("/rccnrs/")]


def _remove(directory: Path, names: list[Path]) -> None:
    for name in names:
        (directory / name).unlink(missing_ok=True)
    folders = {folder for name in names for folder in name.parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # It was never made, or holds something else by now.
            (directory / folder).rmdir()


def _without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if "solution" not in cell["metadata"].get("tags", [])
    ]
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def build_from_saved_outputs(directory: Path) -> Path:
    """Build the pages without running any chapter, and return the first."""
    if not (directory / "_toc.yml").is_file():
        raise ValueError(
            f"{directory.absolute()} holds no book. Name a clone of the project, or a "
            "folder that `rccnrs book` wrote."
        )
    if missing := _missing_tools():
        raise ValueError(missing)
    # Jupyter Book's own script need not be on the path.
    jupyter_book = [
        sys.executable,
        "-c",
        "from jupyter_book.cli.main import main; main()",
    ]
    command = [*jupyter_book, "build", "--quiet", directory.absolute().as_posix()]
    saved = os.environ | {"RCCNRS_SAVED_OUTPUTS": "1"}
    print("Building the pages. It takes up to a minute.", flush=True)
    if subprocess.run(command, env=saved, stdout=subprocess.DEVNULL).returncode:
        raise ValueError("The pages could not be built, for the reason above.")
    return (directory / "_build/html/index.html").absolute()


def advice_on_tools(directory: Path) -> str:
    """What to run next, or what to install first."""
    start = _quoted(directory / "book" / "start-here.ipynb")
    return _missing_tools() or (
        f"Open it: jupyter lab {start}\nRead it: rccnrs pages {_quoted(directory)}"
    )


def _missing_tools() -> str:
    missing = [tool for tool in _TOOLS if find_spec(tool) is None]
    if not missing:
        return ""
    return (
        f"To run or build the book you still need {', '.join(missing)}. They come with "
        'the book extra, rccnrs[book]: in a clone, run pip install ".[book]"'
    )


def _quoted(directory: Path) -> str:
    """The folder as one argument, for Unix shells, PowerShell and cmd alike."""
    text = directory.as_posix()
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    # Double quotes suit them all, unless the name holds what a shell would expand.
    return shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"'
