"""Chapter 12: choose among many models, and say how good yours is. All is made up."""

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

N_ROWS, N_MODELS = 400, 80
_SHARE_OF_LUCK_SHARED = 0.3


def draw(random: np.random.Generator) -> Sample:
    is_poor = random.random(N_MODELS) < 0.3
    accuracies = random.uniform(0.6, 0.88) + random.normal(0, 0.006, N_MODELS)
    accuracies -= is_poor * random.uniform(0.08, 0.25, N_MODELS)
    shape = N_ROWS, N_MODELS
    is_shared = random.random(shape) < _SHARE_OF_LUCK_SHARED
    luck = np.where(is_shared, random.random((N_ROWS, 1)), random.random(shape))

    def judge(answer: Any) -> Outcome:
        model, low, high = numbers_in(answer, "model, low, high")
        own = accuracies[column_number(model, N_MODELS)]
        return interval_outcome(low, high, own, accuracies.max() - own)

    return Sample({"is_right": luck < accuracies}, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held your model's true accuracy",
    axis="Your interval minus the true accuracy",
    zero="the truth",
    below="you promised too little",
    above="you promised too much",
    vagueness=widths_of(0.19, if_never_wrong=0.15),
    cost=Limit("Accuracy lost", 0.03, "Your models are much worse than the best."),
    hints=[
        "Look at the side on which your intervals miss. Why that side?",
        "The model with the most right answers is good, and it was also lucky. An "
        "interval for one model that was fixed beforehand knows nothing of that.",
        "Either measure your model on rows that played no part in choosing it, or make "
        "an interval that would hold for all the models at once.",
    ],
)
