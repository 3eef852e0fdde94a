"""Small pieces of the sentences in a report."""

from collections.abc import Iterable

from ..._base.text import quoted, show_number
from .._uncertainty.intervals import Interval

_MOST_LISTED = 6
SHRUNK_INTERVAL = (
    "Agresti and Coull's interval for the number of trials that would give the "
    "measure's variance. Where few rows inform that variance, the number is lowered."
)


def listed(items: Iterable[object]) -> str:
    """ "a, b and c", cut short if there are many."""
    names = [str(item) for item in items]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED - 1 :] = [f"{len(names) - _MOST_LISTED + 1} others"]
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def positive_class(pos_label: object) -> str:
    """What a flagged row is called: 'bad', but not a bare 1."""
    if isinstance(pos_label, str):
        return quoted(pos_label)
    return "positive" if pos_label == 1 else f"of class {pos_label}"


def show_interval(found: Interval) -> str:
    value, low, high = (show_number(float(number)) for number in found)
    return f"{value} ({low} to {high})"


def percent(share: float) -> str:
    """Whole percents, with a decimal or more near 0 and 100."""
    if 0 < share < 0.095:
        return f"{100 * share:.2g}%"
    return f"{share:.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def percent_interval(found: Interval) -> str:
    return f"{percent(found.value)} ({percent(found.low)} to {percent(found.high)})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
