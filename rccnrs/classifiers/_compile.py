"""Compiling kernels, and running them in threads a slice of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

import numba
from joblib import Parallel, delayed
from tqdm.auto import tqdm

Function = TypeVar("Function", bound=Callable[..., object])
Task = TypeVar("Task")
Result = TypeVar("Result")

# Compiled code ignores Ctrl-C, so no call compares many more values than this.
WORK_PER_CALL = 2**27


def kernel(function: Function, **options: object) -> Function:
    """Compile ``function`` to run without the GIL, cached on disk if possible."""
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:  # noqa: SIM105
        compiled.enable_caching()
    except RuntimeError:
        pass  # Nowhere to write: each process compiles for itself.
    return cast(Function, compiled)


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip counting references."""
    return kernel(function, _nrt=False)


def row_slices(n_rows: int, work_per_row: int) -> list[slice]:
    """Cut ``range(n_rows)`` into slices of about one call's work."""
    step = max(1, WORK_PER_CALL // max(1, work_per_row))
    return [slice(at, min(at + step, n_rows)) for at in range(0, n_rows, step)]


def stream_from_threads(
    function: Callable[[Task], Result], tasks: Sequence[Task], n_jobs: int | None
) -> Iterator[Result]:
    """Apply ``function`` to each task, and yield the results in order."""
    if len(tasks) == 1 or n_jobs in (None, 1):
        return map(function, tasks)
    pool = Parallel(n_jobs=n_jobs, require="sharedmem", return_as="generator")
    return cast(Iterator[Result], pool(delayed(function)(task) for task in tasks))


def in_threads(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    n_jobs: int | None,
    progress: str = "",
) -> list[Result]:
    """All the results at once, under a bar labelled ``progress`` if that is given."""
    results = stream_from_threads(function, tasks, n_jobs)
    return list(tqdm(results, progress, len(tasks)) if progress else results)
