"""Running the chapters side by side, where Jupyter Book would run one at a time."""

import os
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from .._chapters import run_side_by_side


class ChapterError(SphinxError):
    category = "A chapter failed"


def uses_saved_outputs() -> bool:
    return os.environ.get("RCCNRS_SAVED_OUTPUTS") == "1"


class Runs:
    """The runs of one build."""

    def __init__(self) -> None:
        self._running = ExitStack()
        self._runs: dict[str, Future[Any]] = {}

    def start(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        if app.config.rccnrs_saved_outputs or app.config.nb_execution_mode == "off":
            return
        paths = {Path(env.doc2path(page)): page for page in pages}
        notebooks = [path for path in paths if path.suffix == ".ipynb"]
        started = run_side_by_side(notebooks, app.config.nb_execution_timeout)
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
