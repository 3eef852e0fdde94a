"""Cutting work into slices of rows, and running the slices in threads."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, Self, TypeVar, cast

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn import config_context, get_config
from tqdm.auto import tqdm

from ..._base.types import Array, Positions


class Takeable(Protocol):
    """Encoded rows of any form."""

    @property
    def n_rows(self) -> int: ...

    def take(self, positions: Positions) -> Self: ...


Queries = TypeVar("Queries", bound=Takeable)
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Compiled code ignores Ctrl-C, so no call compares many more values than this.
WORK_PER_CALL = 2**27
# No working array, such as one of rows × classes, has many more cells than this.
CELLS_PER_BLOCK = 2**22


def row_slices(
    n_rows: int, work_per_row: int, budget: int | None = None
) -> list[slice]:
    """Cut ``range(n_rows)`` into slices of about one call's work, or of ``budget``."""
    step = max(1, (budget or WORK_PER_CALL) // max(1, work_per_row))
    return [slice(at, min(at + step, n_rows)) for at in range(0, n_rows, step)]


def row_blocks(n_rows: int, cells_per_row: int) -> list[Positions]:
    """The positions of the rows, in blocks whose working arrays stay small."""
    parts = row_slices(n_rows, cells_per_row, CELLS_PER_BLOCK)
    return [np.arange(part.start, part.stop) for part in parts]


def block_by_block(
    function: Callable[[Queries], Array], queries: Queries, cells_per_row: int
) -> Array:
    """``function(queries)``, with working arrays for only one block at a time."""
    if queries.n_rows * cells_per_row <= CELLS_PER_BLOCK:
        return function(queries)
    first, *others = row_blocks(queries.n_rows, cells_per_row)
    head = function(queries.take(first))
    result = np.empty((queries.n_rows, *head.shape[1:]), head.dtype)
    result[first] = head
    for block in others:
        result[block] = function(queries.take(block))
    return result


def stream_from_threads(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], n_jobs: int | None
) -> Iterator[Outcome]:
    """Apply ``function`` to each task, and yield the results in order."""
    if n_jobs is None and len(tasks) > 1:
        # Asked here, because joblib forgets parallel_config once threads are required.
        n_jobs = effective_n_jobs(None)
    if len(tasks) == 1 or n_jobs == 1:
        return map(function, tasks)

    # scikit-learn's settings belong to one thread. Its own Parallel would carry them
    # too, but that also resets the warning filters, which threads share.
    settings = get_config()

    def with_settings(task: Task) -> Outcome:
        with config_context(**settings):
            return function(task)

    pool = Parallel(n_jobs=n_jobs, require="sharedmem", return_as="generator")
    return cast(Iterator[Outcome], pool(delayed(with_settings)(task) for task in tasks))


def in_threads(
    function: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    n_jobs: int | None,
    progress: str | None = None,
) -> list[Outcome]:
    """All the results at once, under a bar labelled ``progress`` if that is given."""
    results = stream_from_threads(function, tasks, n_jobs)
    if progress:
        results = iter(tqdm(results, desc=progress, total=len(tasks)))
    return list(results)
