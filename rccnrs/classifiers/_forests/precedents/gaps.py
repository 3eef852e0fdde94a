"""Estimating a row's missing amounts from those that it has."""

from dataclasses import dataclass

import numpy as np

from ...._base.types import Flags, Floats
from ..._engine.compile import kernel
from .cases import Cases, Scores

# Amounts are estimated within groups of this many, to bound the cost of wide tables.
_GROUP = 128
_RIDGE = 0.2
_ROUNDS = 2
_SWEEPS = 3
_FEWEST_FAMILIAR_GAPS = 10


@dataclass(frozen=True)
class GapFiller:
    """Ridge regressions of each score on the others. They never see a label."""

    slopes: list[Floats]
    """For each group of amounts, a row of coefficients for each amount in it."""
    is_familiar: Flags
    """By amount: whether training showed enough gaps to judge their estimates."""

    @classmethod
    def learn(cls, cases: Cases) -> "GapFiller":
        groups = _groups(cases.n_amounts)
        is_familiar = np.isnan(cases.scores).sum(axis=0) >= _FEWEST_FAMILIAR_GAPS
        estimates = np.nan_to_num(cases.scores)
        # Gaps filled with the mean weaken every correlation, so a second round follows.
        for _ in range(_ROUNDS):
            slopes = [_regressions(estimates[:, group]) for group in groups]
            filler = cls(slopes, is_familiar)
            estimates = filler.fill(cases).scores
        return filler

    def fill(self, cases: Cases) -> Cases:
        scores = cases.scores.copy()
        for group, slopes in zip(_groups(cases.n_amounts), self.slopes, strict=True):
            _fill(scores, group.start, slopes)
        return Cases(scores, cases.slots)

    def fill_familiar(self, cases: Cases) -> Cases:
        """Leave the unfamiliar gaps, since members would take an estimate for a fact.

        Each member puts its own stand-in there, and their votes then show the doubt.
        """
        scores = np.where(self.is_familiar, self.fill(cases).scores, cases.scores)
        return Cases(scores, cases.slots)


def _groups(n_amounts: int) -> list[slice]:
    return [slice(start, start + _GROUP) for start in range(0, n_amounts, _GROUP)]


def _regressions(scores: Scores) -> Floats:
    centred = scores.astype(float)  # Scores have a mean of 0 already.
    covariance = centred.T @ centred / len(centred)
    ridge = np.diag(_RIDGE * covariance.diagonal() + 1e-6)
    precision = np.linalg.inv(covariance + ridge)
    return np.asarray(
        np.eye(len(precision)) - precision / precision.diagonal()[:, None]
    )


@kernel
def _fill(scores: Scores, first: int, slopes: Floats) -> None:
    """Start each gap at the mean, then estimate each in turn from all the others."""
    for i in range(len(scores)):
        row = scores[i, first : first + len(slopes)]
        gaps = np.flatnonzero(np.isnan(row))
        row[gaps] = 0
        for _ in range(_SWEEPS):
            for gap in gaps:
                row[gap] = (slopes[gap] * row).sum()
