"""Chapter 28: estimate a rare class's recall, with few labels. All is made up."""

from typing import Any

import numpy as np

from .brief import (
    Brief,
    Outcome,
    Sample,
    WrongForm,
    interval_outcome,
    numbers_in,
    widths_of,
)

N_PAYMENTS, BUDGET = 20_000, 1_000


def draw(random: np.random.Generator) -> Sample:
    # A payment's depth is the share of the payments that score higher.
    depths = (random.permutation(N_PAYMENTS) + 0.5) / N_PAYMENTS
    reach, prevalence = random.uniform(0.018, 0.04), random.uniform(0.007, 0.017)
    is_fraud = random.random(N_PAYMENTS) < prevalence / reach * np.exp(-depths / reach)
    is_flagged = depths < reach * random.uniform(0.25, 2.2)
    is_labelled = np.zeros(N_PAYMENTS, dtype=bool)

    def label(rows: Any) -> Any:
        """Whether each of these payments is a fraud."""
        is_labelled[rows] = True
        if is_labelled.sum() > BUDGET:
            raise WrongForm(
                f"It asked for the labels of {is_labelled.sum():,} payments, and the "
                f"budget is {BUDGET:,}."
            )
        return is_fraud[rows]

    def judge(answer: Any, recall: float = is_flagged[is_fraud].mean()) -> Outcome:
        low, high = numbers_in(answer, "low, high")
        return interval_outcome(low, high, recall)

    scores = 100 * np.exp(-depths / 0.08)
    data = {"scores": scores, "is_flagged": is_flagged.copy(), "label": label}
    return Sample(data, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held the true recall",
    axis="Your interval minus the true recall",
    zero="the truth",
    below="you gave too low a recall",
    above="you gave too high a recall",
    vagueness=widths_of(0.36, if_never_wrong=0.26),
    hints=[
        "The width depends on how many frauds you see. Where are they likely to be?",
        "Label many of the high scores, and some of the rest. Note each payment's "
        "chance of being picked. How many payments does a labelled one then stand for?",
        "For the interval, resample your labelled payments, each with its weight. Or "
        "use Wilson's interval at the frauds' effective size.",
    ],
)
