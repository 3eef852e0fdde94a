"""Running the chapters side by side, where Jupyter Book would run one at a time."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import joblib
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

# Each kernel takes a few hundred megabytes.
_MOST_KERNELS = 8
# The kernels already fill the cores, so linear algebra gets one thread in each.
_KERNEL_ENVIRONMENT = {"RCCNRS_STRICT_CLAIMS": "1", "OMP_NUM_THREADS": "1"}


class ChapterError(SphinxError):
    category = "A chapter failed"


def uses_saved_outputs() -> bool:
    return os.environ.get("RCCNRS_SAVED_OUTPUTS") == "1"


class Runs:
    """The runs of one build."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(min(joblib.cpu_count(), _MOST_KERNELS))
        self._runs: dict[str, Future[Any]] = {}

    def start(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        if app.config.rccnrs_saved_outputs or app.config.nb_execution_mode == "off":
            return
        for page in pages:
            if (path := Path(env.doc2path(page))).suffix == ".ipynb":
                seconds = app.config.nb_execution_timeout
                self._runs[page] = self._pool.submit(run, path, seconds)
        # Sphinx reads the other pages while it waits.
        pages.sort(key=lambda page: page in self._runs)

    def result_of(self, page: str) -> Any:
        """The page's notebook with fresh outputs, or None if it was not to be run."""
        return self._runs.pop(page).result() if page in self._runs else None

    def stop(self, app: Sphinx, error: Exception | None) -> None:
        self._pool.shutdown(cancel_futures=True)


def run(path: Path, seconds_per_cell: int) -> Any:
    notebook = nbformat.read(path, 4)
    client = NotebookClient(
        notebook,
        timeout=seconds_per_cell,
        resources={"metadata": {"path": str(path.parent)}},
        record_timing=False,
        shutdown_kernel="immediate",  # A tidy exit takes a second, and saves nothing.
        store_widget_state=False,
    )
    try:
        return client.execute(env=os.environ | _KERNEL_ENVIRONMENT)
    except CellExecutionError as error:
        raise ChapterError(f"{path}\n{error}") from None
