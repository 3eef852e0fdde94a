"""Your own library: the functions with which you passed each lab.

After ``from labs.mine import roc_points``, that is the very function that last passed
lab 5, whatever you have typed there since.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from . import library as _library


def __getattr__(name: str) -> Callable[..., Any]:
    # Tools probe a module for settings of their own.
    if name.startswith(("_", "pytest")):
        raise AttributeError(name)
    if name not in _library.chapter_of_each_function():
        raise ImportError(
            f"No lab checks a function called {name}. If it is a helper of your own, "
            "copy its code here."
        )
    _library.look_again()
    # It is found when it is called, so that a chapter runs before its lab is begun.
    return partial(_library.call, name)
