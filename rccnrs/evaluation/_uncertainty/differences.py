"""The difference between two models on the same rows, with its interval and p-value."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..._base.confidence import margin, upper_tail
from ..._base.types import Floats
from .intervals import Interval, paired_error
from .sample import Sample


class PairedTest(NamedTuple):
    value: float
    low: float
    high: float
    statistic: float
    pvalue: float

    @property
    def interval(self) -> Interval:
        return Interval(self.value, self.low, self.high)


class Measured(NamedTuple):
    """One model's figure on a ``sample``, and how the rows sway it.

    ``row_effect`` is about how much one row can change it. ``stakes`` has what each row
    would cost, for a weight of 1, if the model failed on it.
    """

    interval: Interval
    influence: Floats
    row_effect: float
    stakes: Any
    sample: Sample

    def minus(self, other: "Measured", confidence: float, sign: int = 0) -> PairedTest:
        """A score test, which like Wilson's takes the variance at each end.

        Losses that are rare and large skew the influences u. Were the truth d lower,
        there would be more of them, and the variance higher by about -d Σu³ / Σu².

        A gate passes ``sign``, 1 if more is better and -1 if less is. The worse end
        then also allows for failed clusters that the sample happens to lack. It lacks
        them with the chance exp(-m) where m are expected, which is the "rule of three".
        """
        gap = self.interval.value - other.interval.value
        influence = self.influence - other.influence
        error = paired_error(influence, max(self.row_effect, other.row_effect))
        if not error > 0:
            return PairedTest(gap, gap, gap, np.nan, np.nan)
        skew = float(influence**2 @ influence) / error**2
        df = self.sample.degrees_of_freedom
        t = margin(1.0, confidence, df)
        # Each is the root of d² = t² (error² + d × the variance's slope on that side).
        halves = t**2 / 2 * np.array([-skew, skew]).clip(min=0)
        reaches = halves + np.hypot(halves, t * error)
        statistic = gap / np.sqrt(error**2 + max(-skew * gap, 0))
        pvalue = 2 * special.stdtr(df, -abs(statistic))

        stake = sign and self.sample.largest_stake(np.fmax(self.stakes, other.stakes))
        if stake:
            worse, most_unseen = int(sign < 0), -np.log(1 - upper_tail(confidence))
            reaches[worse] = max(reaches[worse], most_unseen * stake)
            if sign * gap > 0:
                pvalue = np.clip(2 * np.exp(-abs(gap) / stake), pvalue, 1)
        low, high = gap - reaches[0], gap + reaches[1]
        return PairedTest(*map(float, (gap, low, high, statistic, pvalue)))
