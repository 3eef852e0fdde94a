"""What a challenge is: a way to draw samples, and what a study must achieve on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

N_SAMPLES = 200
# A promise that holds 95% of the time reaches this almost surely. So does one that
# holds 92% of the time, as the usual approximate intervals may.
LEAST_HELD = 170


class WrongForm(Exception):
    """What is wrong with a study's answer, in words for the reader."""


class Outcome(NamedTuple):
    """One sample's result. The picture draws it as a line from ``low`` to ``high``."""

    held: bool
    low: float
    high: float
    vagueness: float = np.nan
    cost: float = np.nan


class Sample(NamedTuple):
    """``data`` are the study's arguments, and ``judge`` knows the truth behind them."""

    data: dict[str, Any]
    judge: Callable[[Any], Outcome]


class Limit(NamedTuple):
    """The most that a figure's mean may be, and what to say if it is more."""

    title: str
    most: float
    fault: str
    # An interval may be wide because it rests on few rows. Then it still misses at
    # times. One that never does has only been padded, and so is allowed less.
    most_if_never_wrong: float = np.inf


@dataclass(frozen=True)
class Brief:
    """``axis`` names the picture's scale, and ``zero`` its line at 0.

    ``below`` and ``above`` describe a broken promise on each side of that line.
    """

    draw: Callable[[np.random.Generator], Sample]
    promise: str
    axis: str
    zero: str
    below: str
    above: str
    hints: Sequence[str]
    vagueness: Limit | None = None
    cost: Limit | None = None
    least_held: int = LEAST_HELD


def widths_of(most: float, if_never_wrong: float) -> Limit:
    fault = "Your intervals are too wide to be of use."
    return Limit("Width", most, fault, if_never_wrong)


def numbers_in(answer: Any, names: str) -> list[float]:
    """The numbers that a study returned, which ``names`` lists with commas."""
    wanted = names.split(", ")
    is_sequence = isinstance(answer, tuple | list) or np.ndim(answer) == 1
    if not is_sequence or len(answer) != len(wanted):
        raise WrongForm(f"It must end with `return {names}`: {len(wanted)} numbers.")
    for name, part in zip(wanted, answer, strict=True):
        if isinstance(part, bool) or not isinstance(part, Real):
            raise WrongForm(f"{name} must be a single number.")
        # A cut-off of infinity flags nobody.
        if np.isnan(float(part)) or (np.isinf(float(part)) and name != "cutoff"):
            raise WrongForm(
                f"{name} is {part}. Look for a division by 0, or a mean of no rows."
            )
    return [float(part) for part in answer]


def column_number(number: float, n_columns: int) -> int:
    if number not in range(n_columns):
        raise WrongForm(f"model must be a column's number, from 0 to {n_columns - 1}.")
    return int(number)


def interval_outcome(
    low: float, high: float, truth: float, cost: float = np.nan
) -> Outcome:
    if low > high:
        raise WrongForm("low is above high. Return the lower end first.")
    if high > 20:
        raise WrongForm("That interval is far too high. For 85%, give 0.85.")
    return Outcome(low <= truth <= high, low - truth, high - truth, high - low, cost)
