"""Reports: every measure with its interval, ending in a decision."""

from .multiclass import multiclass_report
from .results import MulticlassReport, Report
from .two_class import report

__all__ = ["MulticlassReport", "Report", "multiclass_report", "report"]
