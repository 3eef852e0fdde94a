"""From the members' votes to probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from ...._base.types import Floats, Ints

# Added to every share of the vote, so that a class with none keeps some chance.
_SMALLEST_SHARE = 0.003
# The variances of normal priors, which hold a small table's fit near "no correction".
_VARIANCE_OF_TRUST, _VARIANCE_OF_CORRECTIONS = 2.0, 0.5


@dataclass(frozen=True)
class Calibration:
    trust: Floats
    """Each kind of member's share of the whole vote."""
    sharpness: float
    offsets: Floats

    @classmethod
    def fit(cls, shares: Floats, labels: Ints) -> "Calibration":
        """The likeliest, given out-of-bag vote shares: kinds × rows × classes."""
        n_kinds, n_rows, n_classes = shares.shape
        own_class = np.arange(n_rows), labels
        variances = np.full(n_kinds + 1 + n_classes, _VARIANCE_OF_CORRECTIONS)
        variances[:n_kinds] = _VARIANCE_OF_TRUST

        def from_logs(logs: Floats) -> "Calibration":
            return cls(
                softmax(logs[:n_kinds]),
                float(np.exp(logs[n_kinds])),
                logs[n_kinds + 1 :],
            )

        def objective(logs: Floats) -> tuple[float, Floats]:
            fit = from_logs(logs)
            pooled = np.einsum("k,krc->rc", fit.trust, shares) + _SMALLEST_SHARE
            evidence = fit.sharpness * np.log(pooled)
            log_chances = log_softmax(evidence + fit.offsets, axis=1)
            errors = np.exp(log_chances)
            errors[own_class] -= 1
            by_trust = fit.sharpness * np.einsum("rc,krc->k", errors / pooled, shares)
            slopes = np.r_[
                fit.trust * (by_trust - fit.trust @ by_trust),
                (errors * evidence).sum(),
                errors.sum(axis=0),
            ]
            loss = (logs**2 / variances).sum() / 2 - log_chances[own_class].sum()
            return loss, slopes + logs / variances

        start = np.zeros(len(variances))
        return from_logs(minimize(objective, start, jac=True, method="L-BFGS-B").x)

    def probabilities(self, shares: Floats) -> Floats:
        """From the shares of the whole vote, rows × classes."""
        evidence = self.sharpness * np.log(shares + _SMALLEST_SHARE)
        return np.asarray(softmax(evidence + self.offsets, axis=1))
