"""Small result objects that read well in a notebook."""

from dataclasses import dataclass, fields
from textwrap import fill


@dataclass(frozen=True, repr=False)
class Result:
    """Shows its fields to four significant figures."""

    def __repr__(self) -> str:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        shown = ", ".join(
            f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in values.items()
        )
        return fill(f"{type(self).__name__}({shown})", 80, subsequent_indent="    ")


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A measure with its confidence interval.

    Attributes
    ----------
    value : float
        The measure on the rows given.
    low, high : float
        The ends of the interval, kept within the measure's range.
    standard_error : float
        The estimated standard deviation of ``value``.
    """

    value: float
    low: float
    high: float
    standard_error: float
