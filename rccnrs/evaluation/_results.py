"""Small result objects that read well in a notebook."""

from dataclasses import dataclass, fields
from textwrap import fill
from typing import ClassVar, Self

from .._base.labels import plain
from .._base.text import show_cutoff
from .._base.types import Array
from .._base.warn import UndefinedMeasureWarning as UndefinedMeasureWarning


@dataclass(frozen=True, repr=False)
class Result:
    """Shows its fields to four significant figures, except those at their default."""

    # A rounded cut-off could flag other rows, so subclasses list theirs here. They are
    # shown in full, unless the scores that they were chosen from allow a shorter form.
    _cutoff_fields: ClassVar[tuple[str, ...]] = ()

    def __repr__(self) -> str:
        names = [
            field.name
            for field in fields(self)
            if field.repr and getattr(self, field.name) != field.default
        ]
        shown = ", ".join(map(self._show, names))
        return fill(
            f"{type(self).__name__}({shown})",
            width=80,
            subsequent_indent="    ",
            break_on_hyphens=False,
        )

    def _chosen_from(self, scores: Array) -> Self:
        vars(self)["_short_forms"] = {
            name: show_cutoff(getattr(self, name), scores)
            for name in self._cutoff_fields
        }
        return self

    def _show(self, name: str) -> str:
        value = plain(getattr(self, name))
        if name == "pvalue" and value == 0:
            return "pvalue<1e-300"  # It is too small for a float, but it is not 0.
        if name in self._cutoff_fields:
            return f"{name}={vars(self).get('_short_forms', {}).get(name, value)}"
        if isinstance(value, float):
            return f"{name}={value:.4g}"
        return f"{name}={value!r}"


@dataclass(frozen=True, repr=False)
class Estimate(Result):
    """A measure with its confidence interval.

    Attributes
    ----------
    value : float
        The measure on the rows given.
    low : float
        The lower end of the interval, kept within the measure's range.
    high : float
        The upper end, also kept within that range.
    standard_error : float
        The estimated standard deviation of ``value``.
    """

    value: float
    low: float
    high: float
    standard_error: float
