"""A gate: are the other models shown to be no worse than a baseline?"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, starmap
from numbers import Real
from typing import Any, Self

import numpy as np

from ..._base.columns import model_name
from ..._base.text import listed, quoted
from ..._base.types import Flags
from .._uncertainty.differences import Measured
from .._uncertainty.intervals import Interval, bonferroni
from .._uncertainty.subgroups import Subgroups

Contest = tuple[Measured, Measured, int]
"""A model's figure, the baseline's, and 1 if more is better or else -1."""


@dataclass(frozen=True)
class Gate:
    """A test of non-inferiority, or with a margin of 0, of superiority.

    Every model must pass, so a bad one gains nothing from there being others, and the
    intervals need no widening for their number. A model's *gain* is its difference from
    the baseline, signed so that more is better.
    """

    baseline: Any
    margin: float

    @classmethod
    def of(cls, baseline: Any, margin: float, names: Collection[Any]) -> Self | None:
        if not isinstance(margin, Real) or not 0 <= margin < np.inf:
            raise ValueError(
                "margin is how much worse than the baseline a model may be. It must be "
                f"a number of at least 0, not {margin!r}."
            )
        if baseline is None:
            if margin:
                raise ValueError("A margin needs a baseline to compare with.")
            return None
        is_name = isinstance(baseline, Hashable)
        if not is_name or (baseline := model_name(baseline)) not in names:
            given = quoted(baseline) if is_name else f"a {type(baseline).__name__}"
            raise ValueError(
                f"The baseline must be the name of one of the models "
                f"({listed(map(quoted, names))}), and not {given}."
            )
        if len(names) < 2:
            raise ValueError(
                f"The baseline, {quoted(baseline)}, is the only model, so there is "
                "nothing to compare with it."
            )
        return cls(baseline, float(margin))

    def refuse_if_open(
        self, baseline: Interval, no_model: float, perfect: float, measure: str
    ) -> None:
        """Refuse a gate that even no model would pass. Here more is better."""
        # A baseline that is itself no better than no model is no fault of the gate's.
        top = baseline.high if baseline.value > no_model else perfect
        if min(top, perfect) - no_model > self.margin or np.isnan(no_model):
            return
        remedy = (
            f"Narrow the margin, which is in the units of {measure}: 1% is 0.01."
            if perfect > no_model
            else "Choose a measure that counts both kinds of mistake, or add a bound."
        )
        raise ValueError(
            f"Any model would pass this gate: even no model at all is within "
            f"{self.margin:g} of {self.baseline} in {measure}. {remedy}"
        )

    def losses_in_subgroups(
        self,
        contests: Callable[[Any, Flags], Iterable[Contest]],
        names: Collection[Any],
        partitions: Sequence[Subgroups],
        confidence: float,
    ) -> dict[Any, str]:
        """Where each model is shown to be worse by more than the margin, in words.

        A subgroup that is too small to show is still judged, under its joint title.
        """
        parts = [
            (each.titles[each.of_row[rows.argmax()]], rows)
            for each in partitions
            for _, rows in each.before or each
        ]

        def is_lost(new: Measured, old: Measured, sign: int) -> bool:
            if not np.isnan(new.interval.value):
                test = new.minus(old, bonferroni(confidence, len(parts)))
                return test.interval.times(sign).high < -self.margin
            # It has no precision, say, since it flags nobody. That counts as 0.
            is_clear = old.interval.excludes(self.margin, confidence, len(parts))
            return is_clear and sign * old.interval.value > self.margin

        found = defaultdict(list)
        for name, (title, rows) in product(names, parts):
            if rows.sum() > 1 and any(starmap(is_lost, contests(name, rows))):
                found[name].append(title)
        return {
            name: f"shown to be worse than {self.baseline}{self._by} in "
            f"{listed(dict.fromkeys(titles))}"
            for name, titles in found.items()
        }

    def decide(
        self, gains: Mapping[Any, Interval], faults: Mapping[Any, str], measure: str
    ) -> tuple[bool, str]:
        """Whether all pass, and the verdict. ``faults`` are other reasons to fail."""
        by, than = self._by, f"than {self.baseline} in {measure}"
        good = f"no worse {than}{by}" if self.margin else f"better {than}"
        near = f"good enough: the loss in {measure} may be more than {self.margin:g}"
        unsettled = f"not shown to be {near if self.margin else good}"
        failed = defaultdict(list)
        for name, gain in gains.items():
            if gain.high < -self.margin:
                failed[f"shown to be worse {than}{by}"].append(name)
            elif name in faults:
                failed[faults[name]].append(name)
            elif not gain.low > -self.margin:
                worse = f"shown to be worse {than}, perhaps{by}"
                failed[worse if gain.high < 0 else unsettled].append(name)
        if not failed:
            return True, f"Passed: {_subject(gains)} shown to be {good}."
        said = "; ".join(f"{_subject(names)} {why}" for why, names in failed.items())
        hope = " More rows may settle that." if unsettled in failed else ""
        return False, f"Not passed: {said}.{hope} Keep {self.baseline} for now."

    @property
    def _by(self) -> str:
        return f" by more than {self.margin:g}" if self.margin else ""


def _subject(names: Collection[Any]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
