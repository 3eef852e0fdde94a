"""The two kinds of report, as objects to print, to look into, and to store."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from .._counts.confusion import ConfusionMatrix
from .._counts.measures import Measure
from .._probabilities.calibration import Calibration
from .._ranking.sweep import Sweep
from .document import as_html, as_text
from .frames import as_plain_data
from .multiclass_tables import multiclass_sections
from .tables import two_class_sections


@dataclass(frozen=True, repr=False, eq=False)
class Report:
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

    Examples
    --------
    >>> from rccnrs.evaluation import report
    >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    >>> found = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]})
    >>> found.model, found.cutoff, found.measure.name
    ('mine', 6, 'kappa')
    >>> found.measures.loc["mine", "value"].round(2).to_dict()
    {'roc_auc': 0.96, 'average_precision': 0.97, 'break_even': 0.8}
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

    def to_dict(self) -> dict[str, Any]:
        """Everything but the sweeps, ready for ``json.dump``.

        Returns
        -------
        dict
            The attributes by name, and ``pos_label``. A table is a list of records, and
            ``measure`` is its name. What is undefined or infinite is None.

        Examples
        --------
        >>> from rccnrs.evaluation import report
        >>> y = [1, 1, 1, 1, 0, 1, 0, 0, 0, 0]
        >>> data = report(y, {"mine": [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]}).to_dict()
        >>> data["model"], data["cutoff"], data["measure"], data["pos_label"]
        ('mine', 6, 'kappa', 1)
        """
        parts = _parts(self) | {
            "measure": self.measure.name,
            "pos_label": self.sweeps[self.model].pos_label,
            "cutoffs": self.cutoffs.rename_axis("model"),
        }
        del parts["sweeps"]
        return dict(as_plain_data(parts))

    def __repr__(self) -> str:
        return as_text(self.advice, two_class_sections(self))

    def _repr_html_(self) -> str:
        return as_html(self.advice, two_class_sections(self))


@dataclass(frozen=True, repr=False, eq=False)
class MulticlassReport:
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

    Examples
    --------
    >>> from rccnrs.evaluation import multiclass_report
    >>> y = ["cat", "dog", "hen"] * 20
    >>> found = multiclass_report(y, {"mine": ["cat", "dog", "dog"] * 20})
    >>> recalls = found.by_class.xs("recall", level="measure")
    >>> recalls.loc["mine", "value"].to_dict()
    {'cat': 1.0, 'dog': 1.0, 'hen': 0.0}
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

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for ``json.dump``, as in :meth:`Report.to_dict`.

        Returns
        -------
        dict
            The attributes by name, and ``classes``. Each matrix is a list of rows of
            counts, in the order of ``classes``.

        Examples
        --------
        >>> from rccnrs.evaluation import multiclass_report
        >>> y = ["cat", "dog", "hen"] * 20
        >>> data = multiclass_report(y, {"mine": ["cat", "dog", "dog"] * 20}).to_dict()
        >>> data["classes"], data["matrices"]["mine"]
        (['cat', 'dog', 'hen'], [[20, 0, 0], [0, 20, 0], [0, 20, 0]])
        """
        parts = _parts(self) | {
            "classes": self.matrices[self.model].labels,
            "matrices": {name: m.counts.tolist() for name, m in self.matrices.items()},
        }
        return dict(as_plain_data(parts))

    def __repr__(self) -> str:
        return as_text(self.advice, multiclass_sections(self))

    def _repr_html_(self) -> str:
        return as_html(self.advice, multiclass_sections(self))


def _parts(report: Report | MulticlassReport) -> dict[str, Any]:
    return {field.name: getattr(report, field.name) for field in fields(report)}
