"""Putting values, errors and the reader's own prints on the screen."""

import builtins
import io
import json
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from textwrap import fill, indent
from typing import Any

import numpy as np

WIDTH = 76
_MOST_PRINTED = 1_000  # Characters, in one case.
_MOST_LINES = 8  # In all the cases of one function.
# For each file of the reader's code, the earlier lab that it comes from, if any.
_origins: dict[str, str] = {}


def say(text: str) -> None:
    print(wrapped(text))


def wrapped(text: str) -> str:
    # A web page wraps by itself, to the width of its screen.
    return text if sys.platform == "emscripten" else fill(text, WIDTH)


def show_links(notebooks: dict[str, str]) -> None:
    """In a notebook. A web page makes its own."""
    if display := getattr(builtins, "display", None):
        links = [f"[{name}]({file})" for name, file in notebooks.items()]
        forms = {"text/markdown": " · ".join(links), "text/plain": ", ".join(notebooks)}
        display(forms, raw=True)


class Screen:
    """Where progress and pictures go: to a notebook, unless a page gives ``post``."""

    def __init__(self) -> None:
        self.post: Callable[[str], None] | None = None
        self._bar: Any = None

    def how_to_ask(self, task: str) -> str:
        return "press Hint" if self.post else f"run {task}.hint()"

    def progress(self, n_done: int, n_all: int) -> None:
        if self.post:
            self.post(json.dumps({"nDone": n_done, "nAll": n_all}))
        elif (n_done == 1 or n_done % 5 == 0) and hasattr(builtins, "display"):
            words = f"Sample {n_done} of {n_all}"
            bar = f'<progress value="{n_done}" max="{n_all}"></progress> {words}'
            forms = {"text/html": bar, "text/plain": words}
            if n_done == 1:
                self._bar = builtins.display(forms, raw=True, display_id=True)
            self._bar.update(forms, raw=True)

    def picture(self, svg: str, words: str) -> None:
        """``words`` say what it shows, for a reader who cannot see it."""
        if self.post:
            self.post(json.dumps({"picture": svg, "words": words}))
        elif hasattr(builtins, "display"):
            builtins.display({"text/html": svg, "text/plain": words}, raw=True)


screen = Screen()


def remember_source(filename: str, source: str, origin: str = "") -> None:
    """So that an error can quote a line of code that is in no file."""
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    _origins[filename] = origin


def where(error: BaseException) -> str:
    """The error, under those lines of the reader's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)[-50:]
    places = [(frame.filename, frame.lineno, frame.line) for frame in frames]
    cause = "".join(traceback.format_exception_only(error)).rstrip()
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, (error.text or "").strip()))
        cause = f"{type(error).__name__}: {error.msg}"
    lines = []
    for filename, number, code in places:
        if origin := _origins.get(filename):
            lines.append(f"Line {number} of {origin}: {code}")
        elif filename in _origins or "ipykernel_" in filename:
            lines.append(f"Line {number}: {code}")
    return indent("\n".join([*dict.fromkeys(lines), cause]), "    ")


def shown(value: Any, name: str = "") -> str:
    """On lines of their own, with the names of any parts."""
    if isinstance(value, dict):
        return "\n".join(shown(part, f"{key} = ") for key, part in value.items())
    if isinstance(value, tuple):
        return "\n".join(map(shown, value))
    return f"    {name}{as_python(value, f'    {name}')}"


def as_python(value: Any, opening: str = "") -> str:
    """As code that can be pasted. Its later lines leave room for ``opening``."""
    try:
        array = np.asarray(value)
    except ValueError:  # Its parts differ in length.
        return repr(value)
    with np.printoptions(nanstr="np.nan", infstr="np.inf"):
        text = np.array2string(array, WIDTH, 6, True, ", ", f"{opening}np.array(")
    return f"np.array({text})" if array.ndim else text


class Echo(io.TextIOBase):
    """Passes on what a function prints, within a limit.

    It does so at once, since a function that loops for ever gets no later chance.
    """

    def __init__(self, name: str) -> None:
        self.printed = ""  # In the present case.
        self._name, self._screen = name, sys.stdout
        self._case, self._lines_left, self._has_flooded = 0, _MOST_LINES, False
        self._is_shown = False

    @contextmanager
    def for_next_case(self) -> Iterator[None]:
        self._case, self.printed = self._case + 1, ""
        self._is_shown = self._lines_left > 0
        with redirect_stdout(self):
            yield
        if self._is_shown and self.printed:
            self._lines_left -= 1 + len(self.printed.splitlines())
            self._screen.write("" if self.printed.endswith("\n") else "\n")
            if self._lines_left <= 0:
                self._screen.write("What it prints on later cases is left out.\n")

    def write(self, text: str) -> int:
        before = self.printed
        if not text or len(before) > _MOST_PRINTED:
            return len(text)
        self.printed += text
        if len(self.printed) > _MOST_PRINTED:
            kept = max(_MOST_PRINTED, len(before))
            self.printed = f"{self.printed[:kept]}\nThe rest is left out.\n"
            # It may be an endless loop, so show the first flood whenever it comes.
            if not (self._is_shown or self._has_flooded):
                self._is_shown, before = True, ""
            self._has_flooded = True
        if self._is_shown:
            heading = f"On case {self._case}, {self._name} printed:\n"
            self._screen.write(
                ("" if before else heading) + self.printed[len(before) :]
            )
        return len(text)


class Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
