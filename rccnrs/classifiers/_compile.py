"""Compiling the inner loops with numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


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
