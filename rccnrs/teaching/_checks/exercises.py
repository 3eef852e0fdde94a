"""Telling a student whether an answer is right, without giving it away."""

import re
from collections.abc import Callable, Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np

from .answer_keys import Hint, Key, Part, read_key, write_key
from .claims import failed_claims
from .released_keys import is_released_key, opens
from .typed_answers import is_blank, numbers_in

_MOST_PARTS = 8


def answer_key(
    answer: Any,
    *,
    names: Sequence[str] | None = None,
    hints: Mapping[Any, str] | None = None,
    uses_data: bool = False,
) -> str:
    """Make the key with which :func:`check` recognises an answer.

    A float must be given to three significant digits, or to two if it is below 0.1. It
    may be rounded or cut off. An int must be given exactly.

    Parameters
    ----------
    answer : number, bool, str or list
        The right answer, or a list of up to eight parts.
    names : list of str, default=None
        What each part is called, in replies and beside its box on a built page.
    hints : mapping, default=None
        A reply for each known wrong answer. For several parts, write the wrong answer
        as a tuple, with None for a part that may be anything.
    uses_data : bool, default=False
        Whether the answer depends on the chapter's data or seed. While a :func:`claim`
        of the chapter fails, another answer is then told that it may be right.

    Returns
    -------
    str
        The key, to paste into the exercise. It hides the answer from a glance, and is
        meant for practice, not for marks.

    Examples
    --------
    >>> from rccnrs.teaching import check
    >>> key = answer_key(1 / 12, hints={0.9: "That is the recall."})
    >>> check(0.9, key)
    Not yet. That is the recall.
    """
    values = _parts(answer)
    if not 0 < len(values) <= _MOST_PARTS:
        raise ValueError(
            f"An answer has from 1 to {_MOST_PARTS} parts, not {len(values)}."
        )
    if names is None:
        names = [f"part {i + 1}" for i in range(len(values))]
        names = ["the answer"] if len(values) == 1 else names
    names = _one_for_each(values, "names", names)
    parts = [Part.of(*pair) for pair in zip(names, values, strict=True)]

    known = []
    for wrong, text in (hints or {}).items():
        pairs = zip(parts, _one_for_each(parts, "A hint's answer", wrong), strict=True)
        digests = [None if v is None else part.digest_of(v) for part, v in pairs]
        known.append(Hint(digests, text))
    return write_key(Key(parts, known, uses_data))


def check(answer: Any, key: str) -> None:
    """Print whether an answer is right and, if not, what form is wanted or a hint.

    Parameters
    ----------
    answer : number, bool, str or list
        Your answer, or a list of its parts. A number may be text, as in ``"1/12"`` or
        ``"8.3%"``. Spaces and letter case do not matter. None means not answered.
    key : str
        A result of :func:`answer_key`.

    Examples
    --------
    >>> from rccnrs.teaching import answer_key
    >>> check("8.3 %", answer_key(1 / 12))
    Correct.
    >>> check("a twelfth", answer_key(1 / 12))
    Not yet. Give a number, to 3 decimals.
    """
    if is_released_key(key):
        print(_reply_by_released_key(_parts(answer), key))
        return
    known = read_key(key)
    if isinstance(answer, str) and len(known.parts) > 1:
        answer = re.split(r"[;,](?![^(]*\))", answer.strip("[] "))
    print(fill(_reply(_parts(answer), known), 88, break_on_hyphens=False))


def _reply(given: list[Any], key: Key) -> str:
    parts, hints, uses_data = key
    if all(map(is_blank, given)):
        return f"Not answered yet. {_ask_for(parts, parts)}"
    if len(given) != len(parts):
        wanted = "one value" if len(parts) == 1 else f"a list of {len(parts)} values"
        return f"Not yet. This takes {wanted}. {_ask_for(parts, parts)}"

    pairs = list(zip(parts, given, strict=True))
    if blank := [part for part, typed in pairs if is_blank(typed)]:
        return f"Not answered yet. {_ask_for(blank, parts)}"
    if unread := [part for part, typed in pairs if not part.can_read(typed)]:
        return f"Not yet. {_ask_for(unread, parts)}"
    wrong = [(part, typed) for part, typed in pairs if not part.is_right(typed)]
    if not wrong:
        return "Correct."

    if uses_data and failed_claims:
        return (
            "Not yet. But the key is for the chapter as printed, and your run differs "
            "from that. So your answer may be right for your own data and seed."
        )
    for hint in hints:
        if all(
            digest is None or part.matches(typed, digest)
            for (part, typed), digest in zip(pairs, hint.digests, strict=True)
        ):
            return f"Not yet. {hint.text}"
    if slip := _usual_slip(wrong, len(parts)):
        return f"Not yet. {slip}"
    mistaken = [part for part, _ in wrong]
    if all(part.is_close(typed) for part, typed in wrong):
        advice = "You are close: keep more digits as you work."
        return f"Not yet. {advice} {_ask_for(mistaken, parts)}"
    if len(wrong) < len(parts):
        names = " and ".join(f'"{part.name}"' for part in mistaken)
        return f"Not yet. Look again at your answer for {names}. The rest is right."
    return "Not yet. The form is right, but not the value."


def _usual_slip(wrong: list[tuple[Part, Any]], n_parts: int) -> str | None:
    def all_right(change: Callable[[float], float]) -> bool:
        return all(
            part.kind == "number"
            and any(part.is_right(change(n)) for n in numbers_in(typed))
            for part, typed in wrong
        )

    if len(wrong) == 2:
        (first, one), (second, other) = wrong
        if first.is_right(other) and second.is_right(one):
            return f'Your answers for "{first.name}" and "{second.name}" are swapped.'
    if all_right(lambda n: n / 100):
        return "That is 100 times too large. If it is a percentage, add the % sign."
    if all_right(lambda n: n * 100):
        return "That is 100 times too small. Are points, or per cent, asked for?"
    if all_right(lambda n: -n):
        return "The size is right, but not the sign."
    # The later parts may have been worked out from this one.
    part, typed = wrong[0]
    neighbours = [n + step for n in numbers_in(typed) for step in (-1, 1)]
    if part.kind == "whole" and any(map(part.is_right, neighbours)):
        which = f'Your answer for "{part.name}"' if n_parts > 1 else "That"
        return f"{which} is off by one. Count again, or see which way you must round."
    return None


def _ask_for(wanted: list[Part], parts: list[Part]) -> str:
    if len(parts) == 1:
        return f"Give {parts[0].form}."
    if len(wanted) > 1 and len({part.form for part in wanted}) == 1:
        names = ", ".join(part.name for part in wanted)
        return f"Give {names}: each as {wanted[0].form}."
    return f"Give {'; '.join(f'{part.name} as {part.form}' for part in wanted)}."


def _reply_by_released_key(given: list[Any], key: str) -> str:
    if any(map(is_blank, given)):
        return "Not answered yet."
    if len(given) <= _MOST_PARTS and opens(key, given):
        return "Correct."
    return "Not yet. Give the parts in order, and any number to 3 decimals."


def _parts(answer: Any) -> list[Any]:
    return list(np.asarray(answer, dtype=object).ravel())


def _one_for_each(parts: list[Any], name: str, values: Any) -> list[Any]:
    if len(values := _parts(values)) != len(parts):
        raise ValueError(
            f"{name} has {len(values)} parts, but the answer has {len(parts)}."
        )
    return list(values)
