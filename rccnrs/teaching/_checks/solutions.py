"""Keeping what a solution prints out of sight until it is asked for."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from ..._base.text import html_text
from .claims import is_strict

_WRITTEN_FOR_OTHER_DATA = (
    "This solution is for the chapter as printed. In your run it met"
)


@contextmanager
def solution() -> Iterator[None]:
    """Fold away what the ``with`` block prints, so that Run All gives nothing away.

    An error in the block, or an answer that fails its check, is folded away too, so
    that a chapter runs on after the reader has changed its data. As with
    :func:`claim`, the book's build and tests raise it.

    It needs IPython, which comes with the ``book`` extra. Outside a notebook nothing
    can fold, and the text is simply printed.

    Yields
    ------
    None
        There is nothing to name with ``as``.

    Examples
    --------
    >>> with solution():
    ...     print(6 * 7)
    42
    """
    from IPython.display import display

    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            yield
        if "Not yet." in printed.getvalue():
            raise ValueError("an answer that its exercise does not expect")
    except Exception as error:
        if is_strict():
            raise
        print(f"{_WRITTEN_FOR_OTHER_DATA}\n{error!r}", file=printed)
    display(_Folded(printed.getvalue().rstrip()))


class _Folded:
    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return (
            '<details><summary style="cursor:pointer">Show what the solution prints'
            f"</summary><pre>{html_text(self.text)}</pre></details>"
        )
