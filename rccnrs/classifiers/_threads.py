"""Cutting work into slices of rows, and running the slices in threads."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

from joblib import Parallel, delayed
from tqdm.auto import tqdm

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Compiled code ignores Ctrl-C, so no call compares many more values than this.
WORK_PER_CALL = 2**27


def row_slices(n_rows: int, work_per_row: int) -> list[slice]:
    """Cut ``range(n_rows)`` into slices of about one call's work."""
    step = max(1, WORK_PER_CALL // max(1, work_per_row))
    return [slice(at, min(at + step, n_rows)) for at in range(0, n_rows, step)]


def stream_from_threads(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], n_jobs: int | None
) -> Iterator[Outcome]:
    """Apply ``function`` to each task, and yield the results in order."""
    if len(tasks) == 1 or n_jobs in (None, 1):
        return map(function, tasks)
    pool = Parallel(n_jobs=n_jobs, require="sharedmem", return_as="generator")
    return cast(Iterator[Outcome], pool(delayed(function)(task) for task in tasks))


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
