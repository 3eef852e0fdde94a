"""Writing a copy of the book, with or without its solutions."""

import json
import shlex
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
_TOOLS = ["jupyter_book", "jupyterlab", "ipywidgets", "nbval", "sphinx-mathjax-offline"]


def write_book(directory: Path, *, student: bool) -> None:
    """Fill a new or empty folder with everything that the book needs to build."""
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise ValueError(
            f"{directory} already exists and is not an empty folder. Nothing was "
            "written. Choose another name."
        )
    # A wheel carries the book inside the package; a checkout keeps it alongside.
    root = _PACKAGE / "_book" if (_PACKAGE / "_book").is_dir() else _PACKAGE.parent
    for source in [
        root / "_config.yml",
        root / "_toc.yml",
        *(root / "book").rglob("*"),
    ]:
        name = source.relative_to(root)
        if source.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        content = source.read_bytes()
        if student and source.suffix == ".ipynb":
            content = _without_solutions(content)
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        with (directory / name).open("xb") as copy:
            copy.write(content)


def _without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if "solution" not in cell["metadata"].get("tags", [])
    ]
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def advice_on_tools(directory: Path) -> str:
    """What to run next, or what to install first."""
    if missing := [tool for tool in _TOOLS if find_spec(tool) is None]:
        return (
            f"To run or build it you still need {', '.join(missing)}. They come with "
            'the book extra, rccnrs[book]: in a clone, run pip install ".[book]"'
        )
    folder = shlex.quote(str(directory))
    return f"Open it:  jupyter lab {folder}\nBuild it: jupyter-book build {folder}"
