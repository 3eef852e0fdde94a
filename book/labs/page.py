"""Running a lab's or a challenge's cell in the web page, as JupyterLab would."""

import ast
import json
import pprint
from collections.abc import Callable
from typing import Any

import numpy as np

from . import Lab, Verdict, challenges, diagnosis, last_verdicts, library
from .showing import remember_source, say, screen, where

_FILENAME = "<lab>"
_MOST_SHOWN = 2_000  # Characters of a value.


def run(chapter: int, source: str, earlier_labs: str) -> str:
    """``earlier_labs`` is the reader's code by page, and the result a verdict, as JSON.

    That says whether it ``passed``, and which pages are ``needed`` first.
    """
    by_page = json.loads(earlier_labs)
    library.kept_by_the_page = {int(page[:2]): code for page, code in by_page.items()}
    before = last_verdicts.get(chapter)
    has_ended = _run_as_a_cell(source)
    verdict = last_verdicts.get(chapter)
    if verdict is None or verdict is before:
        verdict = Verdict(False)
        if has_ended:
            say(
                "The check was not called, so nothing was judged. End with these lines:"
            )
            print(f"    from labs import Lab\n    lab = Lab({chapter})")
            print(f"    {Lab(chapter).call_of_check}")
    needed = [library.notebook_of(n).removesuffix(".ipynb") for n in verdict.needed]
    return json.dumps({"passed": verdict.passed, "needed": needed})


def hint(chapter: int) -> None:
    Lab(chapter).hint()


def run_challenge(name: str, source: str) -> str:
    """The result is a verdict, as for a lab."""
    verdicts = challenges.last_verdicts[name]
    verdicts.clear()
    if _run_as_a_cell(source) and not verdicts:
        say("The check was not called, so nothing was judged. End with this line:")
        print("    challenge.check(study)")
    return json.dumps({"passed": verdicts[-1:] == [True], "needed": []})


def hint_for_challenge(name: str) -> None:
    challenges.Challenge(name).hint()


def connect(post: Callable[[str], None] | None) -> None:
    """``post`` sends a message, as JSON, to the page."""
    screen.post = post


def _run_as_a_cell(source: str) -> bool:
    """Whether it ran to its end. A value on its last line is shown."""
    remember_source(_FILENAME, source)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        module, last = ast.parse(source, _FILENAME), None
        if module.body and isinstance(statement := module.body[-1], ast.Expr):
            last = ast.Expression(statement.value)
            module.body.pop()
        exec(compile(module, _FILENAME, "exec"), namespace)
        if last:
            _show(eval(compile(last, _FILENAME, "eval"), namespace))
    except (Exception, SystemExit) as error:
        is_unread = isinstance(error, SyntaxError)
        print("Python cannot read your code." if is_unread else "Your code stopped.")
        print(where(error))
        if advice := diagnosis.of_error(error):
            say(advice)
        return False
    return True


def _show(value: Any) -> None:
    if value is not None:
        with np.printoptions(threshold=60, edgeitems=3):
            text = pprint.pformat(value, compact=True, sort_dicts=False)
        print(text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]} ...")
