"""Hints by the kind of a slip, whatever the code that made it.

They come from its error, from the cases on which it fails, or from how its results
stand to the right ones.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import comb
from typing import Any

import numpy as np

_NOT_AN_ARRAY = "A list does not work as an array does. Convert it with np.array."
_ERRORS = {
    r"NameError.*'np'": "Start with the line `import numpy as np`.",
    r"NameError|UnboundLocal": (
        "Check the name's spelling, and that it gets a value before this line. In "
        "JupyterLab, run the cell that defines it. A web page has none of the "
        "chapter's variables, and no helpers from other labs."
    ),
    r"attribute 'trapz'": "NumPy now calls it np.trapezoid.",
    r"ModuleNotFound": "A web page has only NumPy and Python's own modules.",
    r"IndentationError|TabError": "Indent a block four spaces more than its head.",
    r"triple-quoted": 'A docstring has lost its closing """, here or further up.',
    r"SyntaxError": "Look here and above for an open bracket or quote, or no colon.",
    r"NotImplementedError": "Delete the line `raise NotImplementedError`.",
    r"truth value of an array": (
        "`and`, `or`, `not`, `if` and `max` take one value at a time. For arrays use "
        "&, | and ~, with each comparison in brackets, or .any(), .all(), np.maximum."
    ),
    r"bitwise_|ufunc 'invert'": (
        "& and | bind more tightly than comparisons do, so write (a > 0) & (b > 0)."
    ),
    r"boolean (subtract|negative)": (
        "True and False cannot be subtracted. Multiply by 1 first, or use ~ for `not`."
    ),
    r"broadcast|shape mismatch|inhomogeneous|did not match|must match|mismatch in": (
        "Two arrays on that line differ in size. Print the .shape of each."
    ),
    r"list indices .* not (list|tuple)|only integer scalar arrays": _NOT_AN_ARRAY,
    r"must be of integer|only integers|as an integer|indices must be": (
        "An index or a count must be a whole number, and / never gives one. Use //, "
        "int() or .astype(int)."
    ),
    r"IndexError": "Positions start at 0, so the last of n is n - 1.",
    r"ZeroDivision|zero-size|empty (sequence|iterable)|iterable argument is empty": (
        "In this case a count is 0, or a selection is empty. What should happen then?"
    ),
    r"'numpy.ndarray' object has no attribute": (
        "The inputs are NumPy arrays, and not lists or pandas columns. list(values) "
        "makes a list of one."
    ),
    r"TypeError.*('list'|sequence)|'list' object has no": _NOT_AN_ARRAY,
    r"positional argument": "Call each function with the arguments that its def lists.",
    r"RecursionError": "The function calls itself, and never stops.",
}


def of_error(error: BaseException) -> str | None:
    text = f"{type(error).__name__}: {error}"
    return next((hint for sign, hint in _ERRORS.items() if re.search(sign, text)), None)


def of_cases(
    kinds: Sequence[dict[str, Any]], n_cases: int, failed: list[int]
) -> str | None:
    """The kind of case that holds every failure, unless it might well do so by luck."""
    found = [
        (
            comb(len(kind["cases"]), len(failed)) / comb(n_cases, len(failed)),
            kind["hint"],
        )
        for kind in kinds
        if set(kind["cases"]) >= set(failed)
    ]
    luck, hint = min(found, default=(1, ""))
    return f"It fails only on cases in which {hint}" if luck < 0.4 else None


def _same(given: Any, wanted: Any) -> bool:
    return given.shape == wanted.shape and np.allclose(given, wanted, equal_nan=True)


def _is_rounded(given: Any, wanted: Any) -> bool:
    return _same(given, np.trunc(wanted)) or any(
        _same(given, given.round(n)) and np.allclose(given, wanted, 0, 0.51 / 10**n)
        for n in range(1, 5)
    )


# Each says how one wrong result stands to the right one.
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "has the right values, but in reverse order.": lambda g, w: _same(g[::-1], w),
    "has its rows and columns swapped.": lambda g, w: _same(g.T, w),
    "has the right size, but the wrong sign.": lambda g, w: _same(-g, w),
    "is 1 minus the right answer.": lambda g, w: _same(1 - g, w),
    "is too large by 1. Where does the count start?": lambda g, w: _same(g - 1, w),
    "is too small by 1. Where does the count start?": lambda g, w: _same(g + 1, w),
    "is 100 times too large. Give a share, not a percentage.": (
        lambda g, w: _same(g / 100, w)
    ),
    "is twice the right answer.": lambda g, w: _same(g / 2, w),
    "is half the right answer.": lambda g, w: _same(g * 2, w),
    "is the square of the right answer.": lambda g, w: _same(g, w**2),
    "has been rounded, or cut to a whole number by // or an int array.": _is_rounded,
    "lacks its first value.": lambda g, w: _same(g, w[1:]),
    "lacks its last value.": lambda g, w: _same(g, w[:-1]),
    "has a value too many, at its start.": lambda g, w: _same(g[1:], w),
    "has a value too many, at its end.": lambda g, w: _same(g[:-1], w),
    "has the right values, but in another order.": (
        lambda g, w: _same(np.sort(g, None), np.sort(w, None)) and g.shape == w.shape
    ),
    "holds np.nan, which comes from 0 / 0 or from the mean of no values.": (
        lambda g, w: np.isnan(g).any() and not np.isnan(w).any()
    ),
}


def of_results(results: list[Any], expected: list[Any]) -> str | None:
    """A relation that holds on every case that failed. One case could be chance."""
    if len(results) < 3:
        return None
    # A result may be anything at all, and then it has no relation to the right one.
    odd = suppress(TypeError, ValueError, IndexError, KeyError)
    with odd, np.errstate(all="ignore"):
        return next(_relations_between(results, expected), None)
    return None


def _relations_between(results: list[Any], expected: list[Any]) -> Iterator[str]:
    def part(values: list[Any], name: str | None) -> list[Any]:
        return [np.array(each[name] if name else each, float) for each in values]

    names = list(expected[0]) if isinstance(expected[0], dict) else [None]
    for name in names:
        given = part(results, name)
        pairs = zip(given, part(expected, name), strict=True)
        if not (wrong := [pair for pair in pairs if not _same(*pair)]):
            continue
        for other in names:
            if all(map(_same, given, part(expected, other))):
                yield f"It returns {other} in place of {name}. Mind their order."
        # Two classes can differ in only one way, so that would say nothing.
        if np.isin(np.concatenate(part(expected, name), None), [0, 1]).all():
            continue
        for words, holds in _RELATIONS.items():
            with suppress(IndexError, ValueError):  # It may be of any shape.
                if all(holds(*pair) for pair in wrong):
                    yield f"In every case that fails, {name or 'the result'} {words}"
