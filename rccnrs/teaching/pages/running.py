"""Running the chapters side by side, where Jupyter Book would run one at a time."""

import os
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from .._chapters import run_side_by_side


class ChapterError(SphinxError):
    category = "A chapter failed"


def uses_saved_outputs() -> bool:
    return os.environ.get("RCCNRS_SAVED_OUTPUTS") == "1"


def has_own_settings(notebook: Any) -> bool:
    """Whether its metadata says how to run it, which is then left to Jupyter Book."""
    return bool({"execution", "mystnb"} & notebook.metadata.keys())


class Runs:
    """The runs of one build."""

    def __init__(self) -> None:
        self._running = ExitStack()
        self._runs: dict[str, Future[Any]] = {}

    def start(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        if app.config.rccnrs_saved_outputs or app.config.nb_execution_mode == "off":
            return
        paths = {Path(env.doc2path(page)): page for page in pages}
        excluded = app.config.nb_execution_excludepatterns
        notebooks = [
            path
            for path in paths
            if path.suffix == ".ipynb"
            and not any(map(path.match, excluded))
            and not has_own_settings(nbformat.read(path, 4))
        ]
        started = run_side_by_side(
            notebooks,
            app.config.nb_execution_timeout,
            allow_errors=app.config.nb_execution_allow_errors,
        )
        for path, run in self._running.enter_context(started).items():
            self._runs[paths[path]] = run
        # Sphinx reads the other pages while it waits.
        pages.sort(key=lambda page: page in self._runs)

    def result_of(self, page: str) -> Any:
        """The page's notebook with fresh outputs, or None if it was not to be run."""
        try:
            return self._runs.pop(page).result() if page in self._runs else None
        except ValueError as error:
            raise ChapterError(f"{error}\n{error.__cause__}") from None

    def stop(self, app: Sphinx, error: Exception | None) -> None:
        self._running.close()
