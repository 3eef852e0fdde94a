"""What a section of a report is given, and what it may give back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import Any, ClassVar, TypeAlias

import numpy as np

from ..._base.types import Array, Flags
from .._comparisons.gate import Contest, Gate
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import Interval
from .._uncertainty.sample import Sample
from .._uncertainty.subgroups import Subgroups
from .document import Block, Plate

MIN_ROWS_PER_CLASS = 5

Findings: TypeAlias = Any
"""What every section measured, by name: the report, or its draft."""


class Kind(Enum):
    TWO_CLASSES = "what report makes: a TwoClassAudit"
    MANY_CLASSES = "what multiclass_report makes: a ManyClassAudit"


class Topic(StrEnum):
    """The headings of the advice. All but the last ask for no statistics."""

    VERDICT = "What to do"
    OUTCOMES = "What happens to 1,000 cases"
    GAIN = "What that gains"
    RISK = "What could make this wrong"
    MORE = "For a reviewer"


Advice: TypeAlias = tuple[Topic, str] | str
"""A sentence or two under a heading, which is the last if none is given."""


@dataclass(frozen=True, eq=False)
class Audit:
    """The rows, and the models that are judged on them, by name.

    ``truth`` has each row's class, as a place in ``classes``. Each of ``partitions``
    divides all the rows into subgroups.
    """

    kind: ClassVar[Kind]
    sample: Sample
    truth: Array
    classes: list[Any]
    confidence: float
    gate: Gate | None
    partitions: list[Subgroups]
    models: dict[Any, Any] = field(default_factory=dict, init=False)

    def judge(self, predictions: Any) -> Any:
        """Work out what the choice of the best needs to know of one model."""
        raise NotImplementedError

    @property
    def eligible(self) -> list[Any]:
        """The names of the models that meet the user's bounds."""
        return list(self.models)

    @property
    def best(self) -> Any:
        """The name of the best model."""
        raise NotImplementedError

    @property
    def measure_title(self) -> str:
        """What sentences call the measure that chooses the best."""
        raise NotImplementedError

    @property
    def sign(self) -> int:
        """What to multiply that measure by, so that more is better."""
        raise NotImplementedError

    @property
    def extremes(self) -> tuple[float, float]:
        """That measure with no model, at best, and with a perfect one."""
        raise NotImplementedError

    def measured(self, name: Any) -> Measured:
        """That measure for a named model."""
        raise NotImplementedError

    def contests(self, name: Any, rows: Flags) -> Iterable[Contest]:
        """What a gate compares in one subgroup, between this model and the baseline.

        Where nearly all its rows have one class, most measures are blind, so accuracy
        is compared too.
        """
        raise NotImplementedError

    def has_one_class(self, rows: Flags) -> bool:
        sizes = np.bincount(self.truth[rows])
        return bool(sizes.sum() - sizes.max() < MIN_ROWS_PER_CLASS)

    def difference(self, first: Any, second: Any) -> Interval:
        """That measure for the first of two named models, minus the second's."""
        is_gated = self.gate is not None and second == self.gate.baseline
        a, b = self.measured(first), self.measured(second)
        return a.minus(b, self.confidence, self.sign * is_gated).interval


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
        """Its findings, under new names, which become attributes of the report."""
        return {}

    def advise(self, audit: Any, found: Findings) -> Iterable[Advice]:
        """Its sentences in the verdict, and in the lists under it."""
        return []

    def tables(self, found: Findings) -> Iterable[Block]:
        """Its tables, in blocks that each have a heading and a note."""
        return []

    def figures(self, found: Findings) -> Iterable[Plate]:
        """Its figures in the saved report, which go with its first block."""
        return []

    def method(self, audit: Any, found: Findings) -> dict[str, str]:
        """For the report's ``methods``: a heading, and how it was computed."""
        return {}
