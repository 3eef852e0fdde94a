"""Finding the functions with which an earlier lab was passed.

JupyterLab keeps the functions themselves, in ``passed``. A web page keeps the code that
passed, and runs it again as far as its check. So does a notebook that was solved on
another machine, or with another Python.
"""

import ast
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any

from . import keeping
from .judging import KEYS, read_key, tasks_of
from .showing import Echo, Silence, remember_source, say, where

Functions = dict[str, Callable[..., Any]]

BOOK = Path(__file__).parents[1]
# The reader's code by chapter, in a web page. In JupyterLab it stays None.
kept_by_the_page: dict[int, str] | None = None
_reads_solutions = False
_rerunning: list[int] = []
_found: dict[int, "Functions | NotPassed"] = {}


class NotPassed(Exception):
    """Why a lab has no functions to offer, in words for the reader."""


class _Passed(BaseException):
    """Ends a rerun at its check. A reader's ``except Exception`` lets it through."""


def call(name: str, /, *arguments: Any, **options: Any) -> Any:
    chapter = chapter_of_each_function()[name]
    if isinstance(_found.get(chapter), NotPassed):
        look_again()
    if isinstance(found := _look_for(chapter), NotPassed):
        raise NotPassed(f"{name} is from lab {chapter}, which has not passed. {found}")
    # In a check, an old print would pass for one of the function that is being tried.
    with redirect_stdout(Silence() if isinstance(sys.stdout, Echo) else sys.stdout):
        return found[name](*arguments, **options)


@cache
def chapter_of_each_function() -> dict[str, int]:
    chapters = [int(path.stem) for path in KEYS.glob("[0-9][0-9].json")]
    return {task.name: chapter for chapter in chapters for task in tasks_of(chapter)}


def notebook_of(chapter: int) -> str:
    return str(read_key(chapter)["notebook"])


def faults_of(chapters: list[int]) -> dict[int, str]:
    """For each of these labs that has not been passed, the reason."""
    look_again()
    found = {chapter: _look_for(chapter) for chapter in chapters}
    return {n: str(each) for n, each in found.items() if isinstance(each, NotPassed)}


def keep(chapter: int, functions: Functions) -> None:
    """These have just passed."""
    if _rerunning[-1:] == [chapter]:
        raise _Passed(functions)
    if is_readers_own_run() and kept_by_the_page is None:
        look_again()
        try:
            keeping.save(chapter, functions)
        except Exception as error:
            say(f"But they could not be kept for later labs.\n{error!r}")


def look_again() -> None:
    """A lab may have been passed since, in another kernel or another tab."""
    if not _rerunning:
        _found.clear()


def is_rerunning() -> bool:
    return bool(_rerunning)


def is_readers_own_run() -> bool:
    return not (_reads_solutions or _rerunning)


@contextmanager
def of_the_solutions() -> Iterator[None]:
    """The book's solution of a lab builds on the book's solutions."""
    global _reads_solutions
    look_again()
    _reads_solutions = True
    try:
        yield
    finally:
        _reads_solutions = False
        look_again()


@contextmanager
def set_aside(namespace: dict[str, Any]) -> Iterator[None]:
    """Around the book's solution, so that Run All leaves the reader's functions."""
    before = dict(namespace)
    try:
        with of_the_solutions():
            yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


def _look_for(chapter: int) -> Functions | NotPassed:
    if chapter not in _found:
        _found[chapter] = _first_to_pass(chapter)
    return _found[chapter]


def _first_to_pass(chapter: int) -> Functions | NotPassed:
    faults = []
    for find in _ways_to_find(chapter):
        try:
            return find()
        except NotPassed as fault:
            faults.append(fault)
    return faults[0] if faults else NotPassed(f"Lab {chapter} has not been begun.")


def _ways_to_find(chapter: int) -> Iterator[Callable[[], Functions]]:
    own = BOOK / notebook_of(chapter)
    if kept_by_the_page is not None:
        if source := kept_by_the_page.get(chapter):
            yield partial(_rerun, chapter, source, f"lab {chapter}")
    elif _reads_solutions:
        yield partial(_solution_in, own)
    else:
        if keeping.path_of(chapter).is_file():
            yield partial(_kept, chapter)
        for path in sorted(BOOK.glob(f"{chapter:02}-*.ipynb"), key=lambda p: p != own):
            yield partial(_rerun_notebook, chapter, path)


def _kept(chapter: int) -> Functions:
    try:
        return keeping.load(chapter, notebook_of(chapter))
    except Exception as error:
        path = keeping.path_of(chapter)
        raise NotPassed(f"What passed no longer loads from {path}: {error!r}") from None


def _rerun_notebook(chapter: int, path: Path) -> Functions:
    return _rerun(chapter, _code_in(path, {"lab"}), path.name)


@cache
def _rerun(chapter: int, source: str, origin: str) -> Functions:
    remember_source(filename := f"<{origin}>", source, origin)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    _rerunning.append(chapter)
    try:
        with redirect_stdout(Silence()):
            errors = _run_past_errors(source, filename, namespace)
            # Its check failed, or is elsewhere in its notebook.
            return _checked(chapter, namespace, errors, origin)
    except _Passed as passed:
        return dict(passed.args[0])
    finally:
        _rerunning.pop()


def _run_past_errors(
    source: str, filename: str, namespace: dict[str, Any]
) -> list[BaseException]:
    """A scratch line may need the chapter's variables, and must not stop the rest."""
    errors: list[BaseException] = []
    try:
        statements = ast.parse(source, filename).body
    except SyntaxError as error:
        return [error]
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), filename, "exec"), namespace)
        except (Exception, SystemExit) as error:
            errors.append(error)
    return errors


def _checked(
    chapter: int, namespace: dict[str, Any], errors: list[BaseException], origin: str
) -> Functions:
    tasks = tasks_of(chapter)
    for task in tasks:
        if task.name not in namespace:
            why = f" It stopped here:\n{where(errors[0])}" if errors else ""
            raise NotPassed(f"There is no {task.name} in {origin}.{why}")
        if fault := task.fault_of(namespace[task.name]):
            brief = task.not_written if task.not_written in fault else fault
            raise NotPassed(f"In {origin}: {brief}")
    return {task.name: namespace[task.name] for task in tasks}


def _solution_in(path: Path) -> Functions:
    namespace: dict[str, Any] = {}
    exec("import math, numpy as np", namespace)
    for block in ast.parse(_code_in(path, {"lab", "solution"})).body:
        *definitions, _check = getattr(block, "body", [block])
        exec(compile(ast.Module(definitions, []), path.name, "exec"), namespace)
    return namespace


def _code_in(path: Path, tags: set[str]) -> str:
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (OSError, ValueError, KeyError) as error:
        raise NotPassed(f"{path.name} cannot be read: {error!r}") from None
    return "\n".join(
        "".join(cell["source"])
        for cell in cells
        if cell["cell_type"] == "code"
        and {"lab", "solution"} & {*cell["metadata"].get("tags", [])} == tags
    )
