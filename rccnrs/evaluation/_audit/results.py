"""The two kinds of report, as objects to print, to look into, and to store."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..._base.labels import plain
from ..._base.limits import MOST_LINES_NAMED
from .._counts.confusion import ConfusionMatrix
from .._counts.measures import Measure
from .._probabilities.calibration import Calibration
from .._ranking.sweep import Sweep
from .document import Block, as_html, as_text
from .engine import sections_of
from .section import Kind, Plate


class BaseReport:
    """What both reports do with their findings."""

    _kind: ClassVar[Kind]
    advice: list[str]

    @classmethod
    def _of(cls, found: dict[str, Any]) -> Self:
        """A section's findings become attributes even if no field declares them."""
        report = cls.__new__(cls)
        vars(report).update(found)
        return report

    def to_dict(self) -> dict[str, Any]:
        """Everything but the sweeps, ready for ``json.dump``.

        Returns
        -------
        dict
            The attributes by name, with ``pos_label`` or else ``classes``. A table is a
            list of records, ``measure`` is its name, and a matrix is a list of rows of
            counts. What is undefined or infinite is None.
        """
        parts = {name: part for name, part in vars(self).items() if name != "sweeps"}
        return dict(_as_plain_data(parts | self._own_parts()))

    def _own_parts(self) -> dict[str, Any]:
        raise NotImplementedError

    def _blocks(self) -> list[Block]:
        return [b for each in sections_of(self, self._kind) for b in each.tables(self)]

    def _plates(self) -> list[Plate]:
        return [p for each in sections_of(self, self._kind) for p in each.figures(self)]

    def __repr__(self) -> str:
        return as_text(self.advice, self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self.advice, self._blocks())


@dataclass(frozen=True, repr=False, eq=False)
class Report(BaseReport):
    """What :func:`report` found. Print it, or pass it to ``display.save_report``.

    Attributes
    ----------
    advice : list of str
        The verdict, and then what to know beside it.
    recommended : bool
        Whether these rows show that the best model beats having none.
    model : str
        The model with the best ``held_out`` value, of those that meet the bounds. A
        tie goes to the lower Brier score.
    cutoff : float
        Its cut-off, exactly. The printed report shortens each cut-off only so far that
        it flags the same rows; pandas, when it shows ``cutoffs``, simply rounds.
    measure : Measure
        What the cut-offs and the model were chosen for.
    costs : dict or None
        The cost of a false positive (``fp``) and of a miss (``fn``), if ``measure`` is
        an expected cost.
    cutoffs : DataFrame
        Each model's ``cutoff``, with ``precision``, ``recall`` and the chosen measure's
        ``value`` there. These flatter a cut-off that was chosen on the same rows.
        ``held_out``, ``low`` and ``high`` are the measure to expect on new rows.
    at_cutoff : DataFrame
        ``value``, ``held_out``, ``low`` and ``high`` by model, also for recall, the
        false positive rate, precision, NPV and the share flagged.
    cutoffs_are_given : bool
        If so, nothing was chosen on these rows, and ``held_out`` equals ``value``.
    baselines : DataFrame
        The four counts, and the measure's ``value``, of flagging nobody and everyone.
    measures : DataFrame
        ``value``, ``low`` and ``high`` of AUC, average precision and BEP, by model.
    comparisons : DataFrame
        A test of each pair's AUCs. ``pvalue_holm`` allows for the number of pairs.
    differences : DataFrame
        Each other model's held-out measure, Brier score and net benefit (at the middle
        threshold), less those of ``model``, with paired intervals.
    calibrations : dict
        A :class:`Calibration` for each model whose scores are probabilities.
    net_benefit : DataFrame
        Those models' net benefit at three thresholds, with ``flag_all`` beside it.
    decision_curves : dict
        The same at many thresholds, as from :func:`net_benefit`.
    by : list of str
        The names of the columns that make the subgroups, if they have names.
    subgroups : DataFrame or None
        With ``by``: the measures of ``model`` in each subgroup, and each one's ``gap``,
        from ``gap_low`` to ``gap_high``, to the largest that can be judged.
    subgroup_sizes : DataFrame or None
        Their ``rows`` and ``positives``, whether they are ``too_small`` to judge, and
        the measure's value there for ``flag_none`` and ``flag_all``.
    sweeps : dict
        Each model's :class:`Sweep`.
    n_groups : int or None
        The number of groups, if any has several rows.
    confidence : float
        The level of the intervals, and of the tests behind the advice.
    methods : dict
        How each part was computed, in words.
    """

    measures: pd.DataFrame
    comparisons: pd.DataFrame
    cutoffs: pd.DataFrame
    model: str
    cutoff: float
    measure: Measure
    sweeps: dict[str, Sweep]
    confidence: float = 0.95
    recommended: bool = True
    advice: list[str] = field(default_factory=list)
    at_cutoff: pd.DataFrame = field(default_factory=pd.DataFrame)
    cutoffs_are_given: bool = False
    baselines: pd.DataFrame = field(default_factory=pd.DataFrame)
    costs: dict[str, float] | None = None
    differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    calibrations: dict[str, Calibration] = field(default_factory=dict)
    net_benefit: pd.DataFrame = field(default_factory=pd.DataFrame)
    decision_curves: dict[str, pd.DataFrame] = field(default_factory=dict)
    by: list[str] = field(default_factory=list)
    subgroups: pd.DataFrame | None = None
    subgroup_sizes: pd.DataFrame | None = None
    n_groups: int | None = None
    methods: dict[str, str] = field(default_factory=dict)

    _kind = Kind.TWO_CLASSES

    def _own_parts(self) -> dict[str, Any]:
        return {
            "measure": self.measure.name,
            "pos_label": self.sweeps[self.model].pos_label,
            "cutoffs": self.cutoffs.rename_axis("model"),
        }

    def _in_drawing_order(self) -> dict[Any, Sweep]:
        """The sweeps. If a legend cannot name them all, the best come first."""
        if len(self.sweeps) <= MOST_LINES_NAMED:
            return self.sweeps
        merits = self.measure._sign * self.cutoffs["held_out"]
        best_first = merits.sort_values(ascending=False, kind="stable")
        return {name: self.sweeps[name] for name in best_first.index}


@dataclass(frozen=True, repr=False, eq=False)
class MulticlassReport(BaseReport):
    """What :func:`multiclass_report` found. It prints and saves as a :class:`Report`.

    Attributes
    ----------
    advice : list of str
        The verdict, and then what to know beside it.
    recommended : bool
        Whether these rows show that the best model beats having none.
    model : str
        The model that is best by ``measure``.
    measure : str
        The name of that measure.
    measures : DataFrame
        ``value``, ``low`` and ``high``, by model and measure.
    by_class : DataFrame
        The same by model, class and measure, with each class against the rest.
    comparisons : DataFrame
        A paired test for each pair of models and each measure that both have.
        ``pvalue_holm`` allows for the several pairs within one measure.
    baseline : dict
        The best that each measure can be by ignoring the rows: by always answering the
        commonest class, by guessing in proportion to the classes' shares (for macro
        F1), or by giving those shares as every row's probabilities.
    matrices : dict
        Each model's :class:`ConfusionMatrix`.
    n_groups : int or None
        The number of groups, if any has several rows.
    confidence : float
        The level of the intervals, and of the tests behind the advice.
    methods : dict
        How each part was computed, in words.
    """

    advice: list[str]
    recommended: bool
    model: str
    measure: str
    measures: pd.DataFrame
    by_class: pd.DataFrame
    comparisons: pd.DataFrame
    baseline: dict[str, float]
    matrices: dict[str, ConfusionMatrix]
    n_groups: int | None
    confidence: float
    methods: dict[str, str]

    _kind = Kind.MANY_CLASSES

    def _own_parts(self) -> dict[str, Any]:
        return {
            "classes": self.matrices[self.model].labels,
            "matrices": {name: m.counts.tolist() for name, m in self.matrices.items()},
        }


def _as_plain_data(value: Any) -> Any:
    """Only what JSON holds. A table becomes a list of records, and NaN becomes None."""
    if isinstance(value, pd.DataFrame):
        named_index = any(name is not None for name in value.index.names)
        value = value.reset_index(drop=not named_index).to_dict("records")
    elif isinstance(value, pd.Series):
        value = value.to_dict()
    elif is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _as_plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_as_plain_data(item) for item in value]
    value = plain(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
