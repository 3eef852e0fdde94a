"""Users' names in a figure: drawn as typed, short enough to fit, and still distinct."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, takewhile
from textwrap import wrap
from typing import Any
from unicodedata import east_asian_width

from ..._base.text import unused_name

# A line may break after one of these, as well as at a space.
_AFTER_A_JOINT = re.compile(r"(?<=[_/])(?=\w)")


def as_typed(text: object) -> str:
    """Text that Matplotlib will not take for a formula."""
    return str(text).replace("$", r"\$")


def both_names(pos_label: object, neg_label: object) -> list[str]:
    """What to call the positive class and the other one."""
    if pos_label == 1 and neg_label in (0, -1, None):  # These say nothing of the class.
        return ["positive", "negative"]
    return [str(pos_label), f"not {pos_label}" if neg_label is None else str(neg_label)]


def as_label(name: object, width: int, n_lines: int = 1) -> str:
    return as_labels([name], width, n_lines)[0]


def as_labels(names: Iterable[Any], width: int, n_lines: int = 1) -> list[str]:
    """Names that are wrapped, and if need be cut, so as to leave room for the plot."""
    return [
        as_typed(_wrapped(text, width)) for text in shortened(names, width * n_lines)
    ]


def shortened(names: Iterable[Any], length: int) -> list[str]:
    """Each name about ``length`` letters wide. Those that differed still do."""
    texts = [str(name) for name in names]
    alike = defaultdict(list)
    for text in dict.fromkeys(texts):
        alike[_without_its_middle(text, length)].append(text)

    short: dict[str, str] = {}
    for cut, group in alike.items():
        forms = [cut] if len(group) == 1 else _where_they_differ(group, length)
        for text, form in zip(group, forms, strict=True):
            short[text] = unused_name(form, short.values())
    return [short[text] for text in texts]


def _width(text: str) -> int:
    """In Latin letters. A Chinese character is as wide as two."""
    return sum(1 + (east_asian_width(letter) in ("W", "F")) for letter in text)


def _opening(text: str, width: int) -> str:
    return text[: bisect_right(list(accumulate(map(_width, text))), width)]


def _without_its_middle(text: str, length: int) -> str:
    if _width(text) <= length:
        return text
    half = (length - 1) // 2
    return f"{_opening(text, half)}…{_opening(text[::-1], half)[::-1]}"


def _where_they_differ(texts: list[str], length: int) -> list[str]:
    """Their shared opening, and then each from the word at which they part."""
    columns = takewhile(
        lambda letters: len(set(letters)) == 1, zip(*texts, strict=False)
    )
    shared = texts[0][: len(list(columns))]
    opening = len(_opening(texts[0], length // 3))
    parting = len(re.sub(r"[^\W_]{1,8}$", "", shared))
    room = length - length // 3 - 2
    rests = [text[max(parting, opening) :] for text in texts]
    cuts = [
        rest if _width(rest) <= room + 1 else f"{_opening(rest, room)}…"
        for rest in rests
    ]
    if len(set(cuts)) < len(cuts) and room > 8:  # Some of them part again, later.
        cuts = shortened(rests, room + 1)
    return [f"{shared[:opening]}…{cut}" for cut in cuts]


def _wrapped(text: str, width: int) -> str:
    """Broken between words. A word is split only if it is far too long for a line."""
    if _width(text) <= width:
        return text
    width = max(width * len(text) // _width(text), 1)  # wrap counts characters.
    # A joint gets a space that marks it, and that goes again after wrapping.
    lines = wrap(_AFTER_A_JOINT.sub("\0 ", text), width, break_long_words=False)
    words = [line.replace("\0 ", "").replace("\0", "") for line in lines]
    return "\n".join(part for line in words for part in wrap(line, width + width // 3))
