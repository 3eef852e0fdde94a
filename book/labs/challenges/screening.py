"""The last challenge: a whole study, with several traps. All is made up."""

from math import erf
from typing import Any

import numpy as np

from .brief import (
    Brief,
    Limit,
    Outcome,
    Sample,
    column_number,
    interval_outcome,
    numbers_in,
    widths_of,
)

N_PATIENTS, N_MODELS, COST_OF_A_MISS = 500, 30, 10
_KNOWN_IN_TIME = ["image", "age", "smoking", "family history", "occupation"]
_KNOWN_LATER = ["biopsy result", "treatment given"]
_OWN_SHARE = 0.9  # Of a score's noise, which all of a patient's scans have.
_below = np.vectorize(lambda z: (1 + erf(z / 2**0.5)) / 2)


def draw(random: np.random.Generator) -> Sample:
    prevalence, one_in = random.uniform(0.05, 0.12), int(random.integers(6, 13))
    lifts = random.uniform(0.7, 2.6) + random.normal(0, 0.02, N_MODELS)
    lifts -= (random.random(N_MODELS) < 0.2) * 0.7 * lifts
    inputs = [
        ["image", *map(str, random.choice(_KNOWN_IN_TIME[1:], 2, replace=False))]
        for _ in range(N_MODELS)
    ]
    lifts_on_file = lifts.copy()
    for model, late in zip(random.permutation(N_MODELS), _KNOWN_LATER, strict=False):
        inputs[model][-1] = late
        lifts_on_file[model], lifts[model] = lifts.max() + 1, lifts[model] / 3

    ill_on_file = prevalence / (prevalence + (1 - prevalence) / one_in)
    is_ill = random.random(N_PATIENTS) < ill_on_file
    patient = np.arange(N_PATIENTS).repeat(random.integers(2, 8, N_PATIENTS))
    patient = random.permutation(patient)
    # The models tend to find the same patients hard.
    own = 0.8 * random.normal(size=(N_PATIENTS, 1))
    own = _OWN_SHARE**0.5 * (own + 0.6 * random.normal(size=(N_PATIENTS, N_MODELS)))
    scores = (own + np.outer(is_ill, lifts_on_file))[patient]
    scores += random.normal(0, (1 - _OWN_SHARE) ** 0.5, scores.shape)

    def cost_of(lift: float, cutoff: Any) -> Any:
        misses = prevalence * _below(cutoff - lift)
        return COST_OF_A_MISS * misses + (1 - prevalence) * _below(-cutoff)

    def judge(answer: Any) -> Outcome:
        model, cutoff, low, high = numbers_in(answer, "model, cutoff, low, high")
        real = float(cost_of(lifts[column_number(model, N_MODELS)], cutoff))
        least = cost_of(lifts.max(), np.linspace(-1, 3, 81)).min()
        return interval_outcome(low, high, real, real - least)

    data = {"patient": patient, "is_ill": is_ill[patient], "scores": scores}
    return Sample(data | {"inputs": inputs, "one_in": one_in}, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held the real cost",
    axis="Your interval minus the real cost",
    zero="the real cost",
    below="you promised too low a cost",
    above="you promised too high a cost",
    vagueness=widths_of(0.36, if_never_wrong=0.24),
    cost=Limit("Extra cost", 0.06, "Your choices cost much more than the best would."),
    hints=[
        "Read the brief again. Of each sentence, ask how the file differs from the "
        "scans that will come next year.",
        "There are four traps. Chapter 14 has two, and chapters 8 and 28 have one "
        "each.",
        "Which inputs exist at the time of a scan? How many patients does a healthy "
        "one on file stand for? Which rows made your choices? Which rows are "
        "independent?",
    ],
)
