"""Checks the functions that a reader writes in a chapter's lab.

JupyterLab and the web page both run this very code, so it needs only NumPy. A lab's
key, in ``keys``, holds its real data, and cases with the package's answers.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from textwrap import indent
from typing import Any, NamedTuple

from . import library
from .judging import as_arrays, read_key, tasks_of
from .showing import say, screen, show_links


class Verdict(NamedTuple):
    """``stuck_on`` is the first function to fail, and ``needed`` the earlier labs."""

    passed: bool
    stuck_on: str | None = None
    needed: Sequence[int] = ()


# These outlive a Lab, which the reader's cell makes afresh at every run.
last_verdicts: dict[int, Verdict] = {}
_n_hints_asked: Counter[str] = Counter()


class Lab:
    """The lab of one chapter. Its real data is in ``data``, by name."""

    set_aside = staticmethod(library.set_aside)

    def __init__(self, chapter: int) -> None:
        self.chapter = chapter
        self.data: dict[str, Any] = as_arrays(read_key(chapter)["data"])
        self.tasks = tasks_of(chapter)

    def __repr__(self) -> str:
        return f"Lab({self.chapter}), with data: {', '.join(self.data)}"

    @property
    def call_of_check(self) -> str:
        return f"lab.check({', '.join(task.name for task in self.tasks)})"

    def check(self, *functions: Callable[..., Any]) -> bool:
        """Try each function on its cases, and say what to mend in the first to fail."""
        if len(functions) != len(self.tasks) or not all(map(callable, functions)):
            raise TypeError(f"This lab's check is called as {self.call_of_check}.")
        verdict = self._judge(functions)
        if library.is_readers_own_run():
            last_verdicts[self.chapter] = verdict
        if verdict.passed:
            names = [task.name for task in self.tasks]
            library.keep(self.chapter, dict(zip(names, functions, strict=True)))
            print()
        return verdict.passed

    def hint(self) -> None:
        """Give one more hint on the function that stopped the last check."""
        verdict = last_verdicts.get(self.chapter, Verdict(False))
        if verdict.passed:
            print("Your functions passed their last check, so no hint is needed.")
            return
        if self.chapter not in last_verdicts:
            say("After a check, the hints are on the function that failed it.\n")
        task = next((t for t in self.tasks if t.name == verdict.stuck_on), None)
        task = task or self.tasks[0]
        _n_hints_asked[task.name] += 1
        hints = task.hints_in_order()
        for number, hint in enumerate(hints[: _n_hints_asked[task.name]], start=1):
            print(f"Hint {number} of {len(hints)} for {task.name}\n{hint}\n")

    def _judge(self, functions: Sequence[Callable[..., Any]]) -> Verdict:
        if faults := library.faults_of(read_key(self.chapter)["builds_on"]):
            if not library.is_rerunning():
                _ask_for_earlier_labs(faults)
            return Verdict(False, needed=list(faults))
        for task, function in zip(self.tasks, functions, strict=True):
            if fault := task.fault_of(function):
                print(fault)
                if library.is_readers_own_run():
                    say(f"For a hint, {screen.how_to_ask('lab')}.")
                return Verdict(False, stuck_on=task.name)
            print(f"{task.name} passes all {len(task.cases)} cases.")
        return Verdict(True)


def _ask_for_earlier_labs(faults: dict[int, str]) -> None:
    first, *later = faults
    say(f"This lab builds on your functions from lab {first}, which have not passed.")
    print(indent(faults[first], "    "))
    then = "".join(f", then lab {chapter}" for chapter in later)
    say(f"Open lab {first} and run it until it passes{then}.")
    places = {n: f"{library.notebook_of(n)}#{read_key(n)['anchor']}" for n in faults}
    show_links({f"Lab {n}": place for n, place in places.items()})
