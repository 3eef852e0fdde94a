"""The formulas of the named measures.

None is a lambda or a closure, because a result that holds one could not be pickled.
"""

from dataclasses import dataclass

import numpy as np

from ..._base.types import Floats


def true_positives(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tp


def false_positives(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return fp


def false_negatives(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return fn


def true_negatives(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tn


def accuracy(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (tp + tn) / (tp + fp + fn + tn)


def flagged(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (tp + fp) / (tp + fp + fn + tn)


def prevalence(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (tp + fn) / (tp + fp + fn + tn)


def precision(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tp / (tp + fp)


def recall(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tp / (tp + fn)


def npv(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tn / (fn + tn)


def specificity(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return tn / (fp + tn)


def fpr(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return fp / (fp + tn)


def youden(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return recall(tp, fp, fn, tn) - fpr(tp, fp, fn, tn)


def balanced_accuracy(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (1 + youden(tp, fp, fn, tn)) / 2


def kappa(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return 2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def mcc(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    margins = (tp + fp) * (fn + tn) * (tp + fn) * (fp + tn)
    return (tp * tn - fp * fn) / np.sqrt(margins)


def positive_likelihood_ratio(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return recall(tp, fp, fn, tn) / fpr(tp, fp, fn, tn)


def negative_likelihood_ratio(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
    return (1 - recall(tp, fp, fn, tn)) / specificity(tp, fp, fn, tn)


@dataclass(frozen=True)
class FBeta:
    beta: float

    def __call__(self, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
        gain = 1 + self.beta**2
        return gain * tp / (gain * tp + self.beta**2 * fn + fp)


@dataclass(frozen=True)
class Cost:
    false_alarm: float
    miss: float

    def __call__(self, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
        return (self.false_alarm * fp + self.miss * fn) / (tp + fp + fn + tn)


@dataclass(frozen=True)
class NetBenefit:
    threshold: float | Floats

    def __call__(self, tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> Floats:
        odds = self.threshold / (1 - self.threshold)
        return (tp - odds * fp) / (tp + fp + fn + tn)
