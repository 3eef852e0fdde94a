"""What a section of a report is given, and what it may give back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, ClassVar, NamedTuple, TypeAlias

import pandas as pd

from ..._base.types import Array
from .._uncertainty.sample import Sample
from .document import Block

MIN_ROWS_PER_CLASS = 5

Findings: TypeAlias = Any
"""What every section measured, by name: the report, or its draft."""


class Kind(Enum):
    TWO_CLASSES = "what report makes: a TwoClassAudit"
    MANY_CLASSES = "what multiclass_report makes: a ManyClassAudit"


@dataclass(frozen=True, eq=False)
class Audit:
    """The rows, and the models that are judged on them, by name."""

    kind: ClassVar[Kind]
    sample: Sample
    truth: Array
    confidence: float
    models: dict[Any, Any] = field(default_factory=dict, init=False)

    def judge(self, predictions: Any) -> Any:
        """Work out what the choice of the best needs to know of one model."""
        raise NotImplementedError

    @property
    def best(self) -> Any:
        """The name of the best model."""
        raise NotImplementedError


class Plate(NamedTuple):
    """A figure, as ``display``'s function ``plot`` would draw it from ``arguments``."""

    caption: str
    plot: str
    arguments: tuple[Any, ...]
    upright_line: float | None = None


class Section:
    """One subject of a report. Override the steps that it needs.

    Every section measures first, and then each gives its advice and its method. Tables
    and figures are made later, from the findings alone, since a report that was pickled
    no longer has its audit.
    """

    kind: ClassVar[Kind | None] = None
    """The one kind of audit that it serves, or None for both."""
    needs: ClassVar[str | None] = None
    """One of its findings. Where that is empty, or is absent from a report that was
    pickled before the section existed, the section says nothing."""

    def measure(self, audit: Any) -> dict[str, Any]:
        """Its findings, under names that no other section uses."""
        return {}

    def advise(self, audit: Any, found: Findings) -> Iterable[str]:
        """Sentences for the list under the verdict."""
        return []

    def tables(self, found: Findings) -> Iterable[Block]:
        """Its tables, in blocks that each have a heading and a note."""
        return []

    def figures(self, found: Findings) -> Iterable[Plate]:
        """Its figures in the saved report."""
        return []

    def method(self, audit: Any, found: Findings) -> dict[str, str]:
        """For the report's ``methods``: a heading, and how it was computed."""
        return {}


def interval_plate(lines: pd.DataFrame, label: str, subject: str) -> Plate:
    caption, half = f"{subject}, with intervals.", 15
    if len(lines) > 2 * half:
        ordered = lines.sort_values("value", kind="stable", na_position="first")
        lines = pd.concat([ordered.head(half), ordered.tail(half)])
        caption += f" Only the {half} lowest and the {half} highest are drawn."
    return Plate(caption, "plot_intervals", (lines, label))
