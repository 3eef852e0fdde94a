"""Chapter 33: a pass rate, from a model's verdicts and people's. All is made up."""

from typing import Any

import numpy as np

from .brief import Brief, Outcome, Sample, interval_outcome, numbers_in, widths_of

N_ANSWERS, N_CHECKED_OF_EACH = 5_000, 120


def draw(random: np.random.Generator) -> Sample:
    rate = random.uniform(0.45, 0.9)
    if_good, if_bad = random.uniform(0.8, 0.92), random.uniform(0.3, 0.55)
    is_good = random.random(N_ANSWERS) < rate
    judge_passes = random.random(N_ANSWERS) < np.where(is_good, if_good, if_bad)
    kinds = np.flatnonzero(judge_passes), np.flatnonzero(~judge_passes)
    picked = [random.choice(rows, N_CHECKED_OF_EACH, replace=False) for rows in kinds]
    checked = np.sort(np.concatenate(picked))

    def judge(answer: Any, truth: float = is_good.mean()) -> Outcome:
        low, high = numbers_in(answer, "low, high")
        return interval_outcome(low, high, truth)

    data = {"judge_passes": judge_passes, "checked": checked}
    return Sample(data | {"people_pass": is_good[checked]}, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held the rate that people would give",
    axis="Your interval minus the true rate",
    zero="the truth",
    below="you gave too low a rate",
    above="you gave too high a rate",
    vagueness=widths_of(0.15, if_never_wrong=0.135),
    hints=[
        "What share of all the answers does the judge pass? And of the checked ones?",
        "The checked answers are no small copy of the whole. But those that the judge "
        "passed are a fair sample of all that it passed, and so for the others.",
        "Find the people's rate in each kind, and weight it by that kind's share of "
        "all the answers. A rate that is multiplied by w has its variance multiplied "
        "by w².",
    ],
)
