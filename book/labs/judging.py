"""Trying one function on its cases, and wording what went wrong."""

import json
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

from . import diagnosis, properties
from .showing import Echo, Silence, shown, where, wrapped

KEYS = Path(__file__).with_name("keys")


@cache
def read_key(chapter: int) -> Any:
    return json.loads((KEYS / f"{chapter:02}.json").read_bytes())


def tasks_of(chapter: int) -> list["Task"]:
    return [Task(**task) for task in read_key(chapter)["tasks"]]


class Outcome(NamedTuple):
    result: Any
    error: BaseException | None
    printed: str
    complaint: str | None


@dataclass
class Task:
    """One function to write.

    A case has its ``arguments`` by name, and the smallest case comes first. It is
    judged by its ``expected`` result, or else by ``judge``, a function of
    ``properties``. A result of several parts is a dict here, and a tuple to the reader.
    A slip has a ``hint``, and its wrong ``results`` on a few of its ``n_failed`` cases.
    A kind of case has a ``hint`` too, and the places of its ``cases``. The ``hints``
    are for a reader who asks.
    """

    name: str
    cases: list[dict[str, Any]]
    slips: list[dict[str, Any]]
    kinds: Sequence[dict[str, Any]] = ()
    hints: Sequence[str] = ()
    judge: str | None = None
    tolerance: float = 1e-6

    @property
    def not_written(self) -> str:
        return f"{self.name} is not written yet."

    def fault_of(self, function: Callable[..., Any]) -> str | None:
        echo = Echo(self.name)
        outcomes = [self._attempt(function, case, echo) for case in self.cases]
        if all(isinstance(each.error, NotImplementedError) for each in outcomes):
            return self._how_to_begin()
        failed = [place for place, each in enumerate(outcomes) if each.complaint]
        if not failed:
            return None

        case, outcome = self.cases[failed[0]], outcomes[failed[0]]
        lines = [
            f"Not yet. {self.name} fails on {len(failed)} of {len(self.cases)} cases.",
            "The smallest of those is",
            shown(case["arguments"]),
        ]
        if outcome.printed:
            lines += ["It printed", indent(outcome.printed, "    ")]
        if outcome.error:
            lines += ["It stopped with an error.", where(outcome.error)]
        else:
            expected = case.get("expected")
            lines += ["It returned", shown(_in_parts(outcome.result, expected))]
            lines += [] if self.judge else ["but we expected", shown(expected)]
        advice = [
            self._likely_cause(outcomes, failed),
            diagnosis.of_cases(self.kinds, len(self.cases), failed),
        ]
        return "\n".join([*lines, *map(wrapped, filter(None, advice))])

    def hints_in_order(self) -> list[str]:
        hints = list(map(wrapped, self.hints))
        if self.judge:
            return hints
        case = self.cases[len(self.cases) // 4]
        example = [
            wrapped("Work this case on paper, and print your code's steps beside it."),
            shown(case["arguments"]),
            "It should return",
            shown(case["expected"]),
        ]
        return [*hints[:1], "\n".join(example), *hints[1:]]

    def _how_to_begin(self) -> str:
        arguments = self.cases[min(len(self.cases) // 4, 3)]["arguments"]
        advice = (
            f"{self.not_written} Your code replaces the line that raises an error. Its "
            "inputs are NumPy arrays or single numbers, and never lists. To try an "
            "input of your own, add lines like these:"
        )
        call = f"    print({self.name}({', '.join(arguments)}))"
        return "\n".join([wrapped(advice), shown(arguments), call])

    def _attempt(
        self, function: Callable[..., Any], case: dict[str, Any], echo: Echo
    ) -> Outcome:
        def call(**changes: Any) -> Any:
            # Fresh arrays each time, in case the function writes into them.
            return function(*as_arrays(case["arguments"] | changes).values())

        with echo.for_next_case(), warnings.catch_warnings(action="ignore"):
            try:
                result = call()
                with redirect_stdout(Silence()):
                    complaint = self._complaint(result, case, call)
            except (Exception, SystemExit) as error:
                return Outcome(None, error, echo.printed.rstrip(), "An error.")
        return Outcome(result, None, echo.printed.rstrip(), complaint)

    def _complaint(
        self, result: Any, case: dict[str, Any], call: Callable[..., Any]
    ) -> str | None:
        if result is None:
            return (
                "Does every path through it end in a return? A print only shows a "
                "value, and does not hand it back."
            )
        if not self.judge:
            return difference(result, case["expected"], self.tolerance)
        judge = getattr(properties, self.judge)
        try:
            judge(result, call, case.get("expected"), **as_arrays(case["arguments"]))
        except properties.Unsound as complaint:
            return str(complaint)
        return None

    def _likely_cause(self, outcomes: list[Outcome], failed: list[int]) -> str | None:
        first = outcomes[failed[0]]
        if first.error:
            return diagnosis.of_error(first.error)
        if self.judge or first.result is None:
            return first.complaint
        # Two slips can agree on those few cases, and still fail on different numbers.
        for slip in sorted(self.slips, key=lambda s: abs(s["n_failed"] - len(failed))):
            wrong = [(outcomes[place].result, each) for place, each in slip["results"]]
            if not any(difference(*pair, self.tolerance) for pair in wrong):
                return f"A likely cause: {slip['hint']}"
        expected = [self.cases[place]["expected"] for place in failed]
        results = map(_in_parts, [outcomes[p].result for p in failed], expected)
        return diagnosis.of_results(list(results), expected) or first.complaint


def difference(
    result: Any, expected: Any, tolerance: float, name: str = "The result"
) -> str | None:
    """How a result differs from what was expected, by more than the tolerance."""
    if isinstance(expected, dict):
        parts = _in_parts(result, expected)
        if not isinstance(parts, dict) or parts.keys() != expected.keys():
            return f"It must return {len(expected)} things: {', '.join(expected)}."
        found = (difference(parts[p], expected[p], tolerance, p) for p in expected)
        return next(filter(None, found), None)

    wanted = np.asarray(expected)
    are_words = wanted.dtype.kind == "U"
    try:
        given = np.asarray(result, dtype=str if are_words else float)
    except (TypeError, ValueError):
        return f"{name} must be {'an array' if wanted.ndim else 'one value'}, as shown."
    if given.shape != wanted.shape:
        return f"{name} has the shape {given.shape}, and should have {wanted.shape}."
    if are_words:
        is_same = np.array_equal(given, wanted)
    else:
        is_same = np.allclose(given, wanted, tolerance, tolerance, equal_nan=True)
        if not is_same and np.allclose(given, wanted, 5 * tolerance, 5 * tolerance):
            return f"{name} is close. Did you round it, or stop a search too soon?"
    return None if is_same else f"{name} differs. Work through this case by hand."


def as_arrays(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: as_arrays(part) for name, part in value.items()}
    if not isinstance(value, list):
        return value
    array = np.array(value)
    # In a web page NumPy would take 32 bits, which a product of counts soon overflows.
    return array.astype(np.int64) if array.dtype.kind == "i" else array


def _in_parts(result: Any, expected: Any) -> Any:
    """With the names of the expected parts, if it has as many."""
    is_sequence = isinstance(result, tuple | list) or getattr(result, "shape", ()) != ()
    if isinstance(expected, dict) and is_sequence and len(result) == len(expected):
        return dict(zip(expected, result, strict=True))
    return result
