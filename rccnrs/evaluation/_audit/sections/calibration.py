"""Whether two-class probabilities can be taken at face value."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...._base.probabilities import rounding_error
from ...._base.text import counted
from ..._probabilities.calibration import Calibration, calibrate
from ..._uncertainty.intervals import Interval
from ..._wording import percent, show_interval
from ..document import Block, Plate
from ..section import Advice, Findings, Kind, Section
from ..tables import interval_tables
from ..trust import GAP_ALLOWED, LARGE_GAP, Fault, advice_on_faults
from ..two_classes import ScoredModel, TwoClassAudit, cutoff_in

# A fault of calibration is named only if it is both shown and large enough to matter.
SLOPE_ALLOWED = (0.9, 1.1)
INTERCEPT_ALLOWED = (-0.1, 0.1)
SLOPE_A_LITTLE_OFF = (0.75, 1.33)
INTERCEPT_A_LITTLE_OFF = (-0.3, 0.3)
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
    "and log loss has Fay and Feuer's (1997) gamma interval. Probabilities are "
    "faulted if more of those prove wrong than their rounding can explain (by a "
    "binomial test at 1%), if the slope's interval lies outside "
    f"{SLOPE_ALLOWED[0]} to {SLOPE_ALLOWED[1]} or the intercept's outside "
    f"±{INTERCEPT_ALLOWED[1]}, or if they miss the band by over {GAP_ALLOWED} for "
    f"{SHARE_OF_ROWS_ALLOWED:.0%} of the rows of either class. They are only a little "
    f"off if the slope is from {SLOPE_A_LITTLE_OFF[0]} to {SLOPE_A_LITTLE_OFF[1]}, the "
    f"intercept within ±{INTERCEPT_A_LITTLE_OFF[1]}, those rows within {LARGE_GAP} of "
    f"the curve on average, and at most {GAP_ALLOWED:.0%} of the 0s and 1s wrong."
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

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[Advice]:
        in_order = sorted(found.calibrations.items(), key=lambda pair: pair[1].brier)
        faults = {name: _fault_of(audit.models[name], each) for name, each in in_order}
        if (own := found.calibrations.get(audit.best)) and not faults[audit.best]:
            slope = Interval(*own.measures.loc["slope"])
            sentence = "These rows prove no large fault in the probabilities of"
            detail = f": their slope is {show_interval(slope)}{_leaving_out(own)}"
            yield f"{sentence} {audit.best}{'' if np.isnan(slope.value) else detail}."

        def with_its_cutoff(name: Any) -> str:
            model, is_given = audit.models[name], audit.cutoffs_are_given
            cutoff = cutoff_in(model.swept, model.cutoff, is_given=is_given)
            return f"{name} with a cut-off of {cutoff}"

        yield from advice_on_faults(found, faults, with_its_cutoff)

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
                "probabilities are too high. The ticks show where the rows lie."
            )
            yield Plate(caption, "plot_calibration", (found.calibrations[name],))

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Calibration": _METHOD}


def _leaving_out(found: Calibration) -> str:
    return (
        f", leaving out {_rows_left_out(found.n_left_out)}" if found.n_left_out else ""
    )


def _fault_of(model: ScoredModel, found: Calibration) -> Fault | None:
    # A rounded 0 stands for anything up to the rounding error, and so may prove wrong.
    error = rounding_error(model.probabilities)
    n_wrong = found.n_certain_and_wrong
    if stats.binom.sf(n_wrong - 1, found.n_left_out, error) < _LEAST_CHANCE:
        return Fault(
            f"it was wrong on {n_wrong:,} of {_rows_left_out(found.n_left_out)}, which "
            "is more than rounding can explain",
            is_large=n_wrong > GAP_ALLOWED * found.n_left_out,
        )
    faults, is_large = [], False
    for name, (least, most), (small_from, small_to), if_below, if_above in [
        ("slope", SLOPE_ALLOWED, SLOPE_A_LITTLE_OFF, "too extreme", "too timid"),
        ("intercept", INTERCEPT_ALLOWED, INTERCEPT_A_LITTLE_OFF, "too high", "too low"),
    ]:
        line = Interval(*found.measures.loc[name])
        if line.high < least or line.low > most:
            word = if_below if line.high < least else if_above
            faults.append(f"{word}, with a calibration {name} of {show_interval(line)}")
            is_large |= not small_from <= line.value <= small_to
    straight = Fault(f"they are {', and '.join(faults)}{_leaving_out(found)}", is_large)
    # A line that is nearly right may hide a curve that is far off.
    both = [straight if faults else None, _fault_of_curve(found.curve)]
    return max(filter(None, both), key=lambda fault: fault.is_large, default=None)


def _fault_of_curve(curve: pd.DataFrame) -> Fault | None:
    probability = curve["probability"]
    is_off = (
        np.maximum(curve["low"] - probability, probability - curve["high"])
        > GAP_ALLOWED
    )
    # By class, since the few rows at high risk hold much of a rare one.
    positives = curve["rows"] * curve["value"]
    classes = {"positives": positives, "negatives": curve["rows"] - positives}
    for name, rows in classes.items():
        share = rows[is_off].sum() / rows.sum()
        if share >= SHARE_OF_ROWS_ALLOWED:
            gaps = (curve["value"] - probability).abs()
            return Fault(
                f"they lie outside the calibration curve's band for about "
                f"{percent(share)} of the {name}",
                is_large=np.average(gaps[is_off], weights=rows[is_off]) > LARGE_GAP,
            )
    return None


def _rows_left_out(n_left_out: int) -> str:
    return f"the {counted(n_left_out, 'row')} with a probability of 0 or 1"
