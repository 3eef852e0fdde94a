"""Judging predictions: matrices, curves, agreement, and tests of a difference."""

from .._base.warn import UndefinedMeasureWarning
from ._audit import MulticlassReport, Report, multiclass_report, report
from ._averages import Averages
from ._bootstrap import OutOfBagBootstrap
from ._calibration import Calibration, calibration
from ._comparison import (
    Difference,
    auc_interval,
    corrected_t_test,
    delong_test,
    mcnemar_test,
)
from ._concordance import Concordance, icc, kendall_w
from ._confusion import ConfusionMatrix, average_runs
from ._counting import cohen_kappa, confusion_matrix
from ._curves import CurveComparison, compare_curves, roc_hull
from ._fleiss import fleiss_kappa, fleiss_kappa_from_counts
from ._kappa import Kappa
from ._krippendorff import krippendorff_alpha
from ._measures import Measure, expected_cost, f_beta
from ._net_benefit import net_benefit
from ._predictions import find_predictions
from ._ranks import RankTest, rank_test
from ._results import Estimate
from ._scorer import scorer
from ._sweep import Cutoff, Sweep, sweep
from ._three_way import ThreeWayRule, deferral_curve

__all__ = [
    "Averages",
    "Calibration",
    "Concordance",
    "ConfusionMatrix",
    "CurveComparison",
    "Cutoff",
    "Difference",
    "Estimate",
    "Kappa",
    "Measure",
    "MulticlassReport",
    "OutOfBagBootstrap",
    "RankTest",
    "Report",
    "Sweep",
    "ThreeWayRule",
    "UndefinedMeasureWarning",
    "auc_interval",
    "average_runs",
    "calibration",
    "cohen_kappa",
    "compare_curves",
    "confusion_matrix",
    "corrected_t_test",
    "deferral_curve",
    "delong_test",
    "expected_cost",
    "f_beta",
    "find_predictions",
    "fleiss_kappa",
    "fleiss_kappa_from_counts",
    "icc",
    "kendall_w",
    "krippendorff_alpha",
    "mcnemar_test",
    "multiclass_report",
    "net_benefit",
    "rank_test",
    "report",
    "roc_hull",
    "scorer",
    "sweep",
]
