"""Running chapters side by side, each in a kernel of its own."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

# Each kernel takes a few hundred megabytes.
_MOST_KERNELS = 8
# The kernels already fill the cores, so linear algebra gets one thread in each.
_KERNEL_ENVIRONMENT = {"RCCNRS_STRICT_CLAIMS": "1", "OMP_NUM_THREADS": "1"}


@contextmanager
def run_side_by_side(
    paths: Iterable[Path],
    seconds_per_cell: int,
    preamble: str = "",
    *,
    allow_errors: bool = False,
) -> Iterator[dict[Path, Future[Any]]]:
    """Start every notebook, after the code in ``preamble``, and give its future.

    A cell that fails, or a claim that is false, makes that future raise ValueError,
    unless ``allow_errors`` lets it stand as the cell's output.
    """
    pool = ThreadPoolExecutor(min(joblib.cpu_count(), _MOST_KERNELS))
    options = {"timeout": seconds_per_cell, "allow_errors": allow_errors}
    try:
        yield {path: pool.submit(_run, path, preamble, options) for path in paths}
    finally:
        pool.shutdown(cancel_futures=True)


def _run(path: Path, preamble: str, options: dict[str, Any]) -> Any:
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(preamble))
    client = NotebookClient(
        notebook,
        **options,
        resources={"metadata": {"path": str(path.parent)}},
        extra_arguments=["--log-level=ERROR"],
        record_timing=False,
        shutdown_kernel="immediate",  # A tidy exit takes a second, and saves nothing.
        store_widget_state=False,
    )
    try:
        client.execute(env=os.environ | _KERNEL_ENVIRONMENT)
    except CellExecutionError as error:
        raise ValueError(f"{path} stopped. {error.ename}: {error.evalue}") from error
    del notebook.cells[0]
    return notebook
