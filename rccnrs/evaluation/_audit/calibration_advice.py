"""Whether each model's probabilities can be trusted, in plain words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

from ..._base.probabilities import rounding_error
from .._probabilities.calibration import Calibration
from .._uncertainty.intervals import Interval
from .comparisons import Audits
from .one_model import ModelAudit
from .wording import listed, percent, rows_left_out, show_interval

# A fault of calibration is named only if it is both shown and large enough to matter.
SLOPE_ALLOWED = (0.9, 1.1)
INTERCEPT_ALLOWED = (-0.1, 0.1)
GAP_ALLOWED = 0.02
SHARE_OF_ROWS_ALLOWED = 0.3
_LEAST_CHANCE = 0.01


def on_probabilities(audits: Audits, best: Any) -> Iterator[str]:
    faults = {
        name: _fault_of(audit, audit.calibration)
        for name, audit in audits.items()
        if audit.calibration
    }
    own = audits[best].calibration
    if own and faults[best]:
        yield (
            f"The probabilities of {best} cannot be trusted: {faults[best]}. Use them "
            "only to rank rows, or recalibrate them on other rows."
        )
    elif own:
        slope = Interval(*own.measures.loc["slope"])
        detail = f": their slope is {show_interval(slope)}{_leaving_out(own)}"
        detail = "" if np.isnan(slope.value) else detail
        yield f"These rows prove no large fault in the probabilities of {best}{detail}."

    sound = [name for name, fault in faults.items() if not fault and name != best]
    if sound and faults.get(best):
        yield (
            "If you need probabilities, these rows prove no large fault in those of "
            f"{listed(sound)}."
        )

    others = [name for name, fault in faults.items() if fault and name != best]
    for name in others[:3]:
        yield f"The probabilities of {name} cannot be trusted: {faults[name]}."
    if others[3:]:
        yield f"Nor can those of {listed(others[3:])}."


def _leaving_out(found: Calibration) -> str:
    return (
        f", leaving out {rows_left_out(found.n_left_out)}" if found.n_left_out else ""
    )


def _fault_of(audit: ModelAudit, found: Calibration) -> str | None:
    # A rounded 0 stands for anything up to the rounding error, and so may prove wrong.
    error = rounding_error(audit.probabilities)
    n_wrong = found.n_certain_and_wrong
    if stats.binom.sf(n_wrong - 1, found.n_left_out, error) < _LEAST_CHANCE:
        return (
            f"it was wrong on {n_wrong:,} of {rows_left_out(found.n_left_out)}, which "
            "is more than rounding can explain"
        )
    faults = []
    for name, (least, most), if_below, if_above in [
        ("slope", SLOPE_ALLOWED, "too extreme", "too timid"),
        ("intercept", INTERCEPT_ALLOWED, "too high", "too low"),
    ]:
        line = Interval(*found.measures.loc[name])
        if line.high < least or line.low > most:
            word = if_below if line.high < least else if_above
            faults.append(f"{word}, with a calibration {name} of {show_interval(line)}")
    if faults:
        return f"they are {', and '.join(faults)}{_leaving_out(found)}"

    curve = found.curve
    outside = np.maximum(
        curve["low"] - curve["probability"], curve["probability"] - curve["high"]
    )
    # By class, since the few rows at high risk hold much of a rare one.
    positives = curve["rows"] * curve["value"]
    classes = {"positives": positives, "negatives": curve["rows"] - positives}
    for name, rows in classes.items():
        share = rows[outside > GAP_ALLOWED].sum() / rows.sum()
        if share >= SHARE_OF_ROWS_ALLOWED:
            return (
                f"they lie outside the calibration curve's band for about "
                f"{percent(share)} of the {name}"
            )
    return None
