"""Telling the browser which measure is meant. It knows the package's own formulas."""

from contextlib import suppress
from typing import Any

from ...evaluation import ConfusionMatrix

# Any matrix will do, so long as different measures give different values on it.
_PROBE = ConfusionMatrix([[7, 3], [2, 11]], labels=[True, False])
_LABELS = {
    "cost": "cost per row",
    "flagged": "share flagged",
    "fpr": "false positive rate",
    "tpr": "true positive rate",
    "youden": "Youden's index",
    **{
        name: name.upper()
        for name in ["tp", "fp", "fn", "tn", "f1", "mcc", "npv", "ppv"]
    },
}


def costs_of(measure: Any) -> dict[str, float] | None:
    """The two costs, if ``measure`` came from ``expected_cost``."""
    formula: Any = getattr(measure, "formula", None)
    if not hasattr(formula, "false_alarm"):
        return None
    return {"fp": float(formula.false_alarm), "fn": float(formula.miss)}


def is_built_in(measure: Any) -> bool:
    if costs_of(measure) or _beta_of(measure):
        return True
    value = _PROBE.measure(measure)  # This refuses a name that does not exist.
    with suppress(ValueError):
        return _PROBE.measure(_name_of(measure)) == value
    return False


def describe_measure(measure: Any) -> dict[str, Any]:
    name = _name_of(measure)
    if not is_built_in(measure):
        raise ValueError(
            f"The board computes in the browser, which cannot run your own {name!r}. "
            'Use a named measure such as "kappa", f_beta or expected_cost.'
        )
    if beta := _beta_of(measure):
        return {"name": name, "label": name.upper(), "beta": float(beta)}
    return {"name": name, "label": _LABELS.get(name, name.replace("_", " "))}


def _name_of(measure: Any) -> str:
    return str(_PROBE.per_class(measure).columns[0])


def _beta_of(measure: Any) -> float | None:
    return getattr(getattr(measure, "formula", None), "beta", None)
