"""Compiling the inner loops with numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile ``function`` to run without the GIL, cached on disk if possible."""
    if numba.config.DISABLE_JIT:
        # The kernels let whole numbers wrap around and distances be infinite, of which
        # plain NumPy would warn.
        return np.errstate(over="ignore", divide="ignore")(function)
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Nowhere to write: each process compiles for itself.
        return cast(Function, numba.njit(**options)(function))
