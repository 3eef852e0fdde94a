"""Saying which extra to install, before a job fails for want of it."""

from importlib.util import find_spec

_MODULES = {
    "book": [
        "jupyter_book",
        "jupyterlab",
        "ipywidgets",
        "nbval",
        "sphinx-mathjax-offline",
    ],
    "grading": ["nbgrader", "jupytext"],
    "slides": ["jupyter_book", "ipywidgets", "pptx"],
}


def missing_tools(extra: str) -> str:
    """What to install for this extra, or nothing if it is all there."""
    missing = [module for module in _MODULES[extra] if find_spec(module) is None]
    if not missing:
        return ""
    return (
        f"You still need {', '.join(missing)}. Install the {extra} extra, "
        f'rccnrs[{extra}]: in a clone, run pip install ".[{extra}]"'
    )


def require(extra: str) -> None:
    if missing := missing_tools(extra):
        raise ValueError(missing)
