"""Whether two-class probabilities can be taken at face value."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...._base.probabilities import rounding_error
from ..._probabilities.calibration import Calibration, calibrate
from ..._uncertainty.intervals import Interval
from ..document import Block
from ..section import Findings, Kind, Plate, Section
from ..tables import interval_tables
from ..two_classes import ScoredModel, TwoClassAudit
from ..wording import counted, listed, percent, show_interval

# A fault of calibration is named only if it is both shown and large enough to matter.
SLOPE_ALLOWED = (0.9, 1.1)
INTERCEPT_ALLOWED = (-0.1, 0.1)
GAP_ALLOWED = 0.02
SHARE_OF_ROWS_ALLOWED = 0.3
_LEAST_CHANCE = 0.01
_MOST_CURVES = 6
_METHOD = (
    "The curve is the isotonic fit of the outcome on the probability (Dimitriadis, "
    "Gneiting and Jordan 2021), with a pointwise bootstrap band that is widened where "
    "a class has few rows. The slope is from a logistic regression on the logit, and "
    "the intercept from the same with the slope held at 1. Both leave out "
    "probabilities of exactly 0 and 1, and take the larger of the textbook and the "
    "sandwich standard errors. The Brier score's interval is found as the AUC's is, "
    "and log loss has Fay and Feuer's (1997) gamma interval. Probabilities are called "
    "untrustworthy if more of those prove wrong than their rounding can explain (by a "
    "binomial test at 1%), if the slope's interval lies outside "
    f"{SLOPE_ALLOWED[0]} to {SLOPE_ALLOWED[1]} or the intercept's outside "
    f"±{INTERCEPT_ALLOWED[1]}, or if they miss the band by over {GAP_ALLOWED} for "
    f"{SHARE_OF_ROWS_ALLOWED:.0%} of the rows of either class."
)


class Calibrations(Section):
    kind = Kind.TWO_CLASSES
    needs = "calibrations"

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        settings = audit.sample, audit.confidence, audit.n_resamples, audit.random_state
        calibrations = {
            name: calibrate(audit.truth, model.probabilities, *settings)
            for name, model in audit.models.items()
            if model.gives_probabilities
        }
        return {"calibrations": calibrations}

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[str]:
        best = audit.best
        faults = {
            n: _fault_of(audit.models[n], c) for n, c in found.calibrations.items()
        }
        own = found.calibrations.get(best)
        if own and faults[best]:
            yield (
                f"The probabilities of {best} cannot be trusted: {faults[best]}. Use "
                "them only to rank rows, or recalibrate them on other rows."
            )
            if sound := [name for name, fault in faults.items() if not fault]:
                yield (
                    "If you need probabilities, these rows prove no large fault in "
                    f"those of {listed(sound)}."
                )
        elif own:
            slope = Interval(*own.measures.loc["slope"])
            sentence = f"These rows prove no large fault in the probabilities of {best}"
            detail = f": their slope is {show_interval(slope)}{_leaving_out(own)}"
            yield f"{sentence}{'' if np.isnan(slope.value) else detail}."

        others = [name for name, fault in faults.items() if fault and name != best]
        for name in others[:3]:
            yield f"The probabilities of {name} cannot be trusted: {faults[name]}."
        if others[3:]:
            yield f"Nor can those of {listed(others[3:])}."

    def tables(self, found: Findings) -> Iterator[Block]:
        lines = pd.concat({name: c.measures for name, c in found.calibrations.items()})
        is_loss = lines.index.isin(["brier", "log_loss"], level=1)
        notes = [
            "Whether probabilities mean what they say. The slope should be 1: below "
            "it they are too extreme. The intercept should be 0: below it they are too "
            "high. A lower Brier score or log loss is better."
        ]
        for name, each in found.calibrations.items():
            if each.n_left_out:
                notes.append(
                    f"The slope and intercept of {name} leave out "
                    f"{_rows_left_out(each.n_left_out)}."
                )
            if each.n_certain_and_wrong:
                notes.append(
                    f"Its log loss counts about 36 for each one that was wrong "
                    f"({counted(each.n_certain_and_wrong, 'row')})."
                )
        yield Block(
            "Calibration",
            " ".join(notes),
            [
                *interval_tables(lines[~is_loss], "model"),
                *interval_tables(lines[is_loss], "model"),
            ],
        )

    def figures(self, found: Findings) -> Iterator[Plate]:
        best_first = dict.fromkeys([found.model, *found._in_drawing_order()])
        for name in [n for n in best_first if n in found.calibrations][:_MOST_CURVES]:
            caption = (
                f"Calibration of {name}. Where the band is below the diagonal, the "
                "probabilities are too high. Each tick marks a fiftieth of the rows."
            )
            yield Plate(caption, "plot_calibration", (found.calibrations[name],))

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Calibration": _METHOD}


def _leaving_out(found: Calibration) -> str:
    return (
        f", leaving out {_rows_left_out(found.n_left_out)}" if found.n_left_out else ""
    )


def _fault_of(model: ScoredModel, found: Calibration) -> str | None:
    # A rounded 0 stands for anything up to the rounding error, and so may prove wrong.
    error = rounding_error(model.probabilities)
    n_wrong = found.n_certain_and_wrong
    if stats.binom.sf(n_wrong - 1, found.n_left_out, error) < _LEAST_CHANCE:
        return (
            f"it was wrong on {n_wrong:,} of {_rows_left_out(found.n_left_out)}, which "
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


def _rows_left_out(n_left_out: int) -> str:
    return f"the {counted(n_left_out, 'row')} with a probability of 0 or 1"
