"""A gate: are the other models shown to be no worse than a baseline?"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from ..._base.columns import model_name
from ..._base.text import listed, quoted
from .._uncertainty.intervals import Interval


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

    def lets_through(self, gains: Mapping[Any, Interval]) -> bool:
        return all(gain.low > -self.margin for gain in gains.values())

    def verdict(self, gains: Mapping[Any, Interval], measure: str) -> str:
        by = f" by more than {self.margin:g}" if self.margin else ""
        than = f"than {self.baseline} in {measure}"
        good = f"no worse {than}{by}" if self.margin else f"better {than}"
        if self.lets_through(gains):
            return f"Passed: {_subject(gains)} shown to be {good}."

        failed = {n: g for n, g in gains.items() if not self.lets_through({n: g})}
        clearly = [name for name, gain in failed.items() if gain.high < -self.margin]
        worse = [n for n, g in failed.items() if -self.margin <= g.high < 0]
        unsettled = [name for name in failed if name not in clearly + worse]
        near = f"good enough: the loss in {measure} may be more than {self.margin:g}"
        reasons = [
            (clearly, f"shown to be worse {than}{by}"),
            (worse, f"shown to be worse {than}, perhaps{by}"),
            (unsettled, f"not shown to be {near if self.margin else good}"),
        ]
        said = "; ".join(f"{_subject(names)} {why}" for names, why in reasons if names)
        hope = " More rows may settle that." if unsettled else ""
        return f"Not passed: {said}.{hope} Keep {self.baseline} for now."


def _subject(names: Collection[Any]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
