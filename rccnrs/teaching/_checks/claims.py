"""Holding a chapter to what its text says, without stopping a reader who changes it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import fill

# Those that did not hold when last run, which shows that the reader has made changes.
failed_claims: set[str] = set()


@contextmanager
def claim(statement: str) -> Iterator[None]:
    """Check something that the text says, and print a note if it no longer holds.

    Put the checks in a ``with`` block. Any error in it counts as the claim failing,
    since other data may lack the very row or class that a check looks for. If the
    environment variable ``RCCNRS_STRICT_CLAIMS`` is 1, the error is raised instead.
    The book's build and its tests set it.

    Parameters
    ----------
    statement : str
        What the text says, in words that can follow "The text says that".

    Yields
    ------
    None
        There is nothing to name with ``as``.

    Examples
    --------
    >>> accuracy = 0.75
    >>> with claim("the model is right more often than not"):
    ...     assert accuracy > 0.5
    """
    failed_claims.discard(statement)
    try:
        yield
    except Exception as error:
        if is_strict():
            raise AssertionError(f"A false claim: {statement}.") from error
        failed_claims.add(statement)
        note = f"Note: the text says that {statement}. That does not hold in your run."
        print(fill(note, 88))


def is_strict() -> bool:
    return os.environ.get("RCCNRS_STRICT_CLAIMS") == "1"
