"""Compiling the inner loops with numba, and calling them safely."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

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
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Nowhere to write: each process compiles for itself.
        compiled = numba.njit(**options)(function)

    guarded: Any = _holding_back_ctrl_c()(compiled)
    # One kernel that calls another sees through the guard.
    guarded._numba_type_ = numba.typeof(compiled)
    return cast(Function, guarded)


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Let Ctrl-C take effect when the block ends, and not inside it.

    numba runs Python code to build what a kernel returns, and does not expect that
    code to raise. A KeyboardInterrupt there can crash the interpreter.
    """
    handler = signal.getsignal(signal.SIGINT)
    # Python runs its handlers in the main thread alone.
    if not callable(handler) or threading.current_thread() != threading.main_thread():
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])
