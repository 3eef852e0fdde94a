"""Chapter 8: set a bank's cut-off, and promise its cost.

Each bank's loans are the book's 500 real ones, with a made-up change to the model's
skill and scale.
"""

from typing import Any

import numpy as np

from ..judging import read_key
from .brief import Brief, Limit, Outcome, Sample, numbers_in

N_LOANS, COST_OF_A_MISS = 160, 5
_BLUR = 0.3  # So that no two loans have the very same score.


def draw(random: np.random.Generator) -> Sample:
    data = read_key(8)["data"]
    is_bad = np.array(data["is_bad"])
    risk = np.array(data["scores"]["logistic regression"])
    logits = np.log(risk / (1 - risk)) + random.uniform(-0.8, 2.4) * is_bad
    centre, spread = random.uniform(300, 700), random.uniform(20, 60)

    def loans(rows: Any) -> tuple[Any, Any]:
        blurred = logits[rows] + random.normal(0, _BLUR, len(rows))
        return is_bad[rows], centre + spread * blurred

    bad, scores = loans(random.integers(len(risk), size=N_LOANS))
    all_bad, all_scores = loans(np.arange(len(risk)).repeat(10))
    of_bad, of_good = np.sort(all_scores[all_bad]), np.sort(all_scores[~all_bad])

    def cost_at(cutoff: Any) -> Any:
        false_alarms = len(of_good) - of_good.searchsorted(cutoff)
        misses = of_bad.searchsorted(cutoff)
        return (false_alarms + COST_OF_A_MISS * misses) / len(all_scores)

    def judge(answer: Any) -> Outcome:
        cutoff, promised = numbers_in(answer, "cutoff, cost")
        real = cost_at(cutoff)
        room, extra = promised - real, real - cost_at(of_bad).min()
        return Outcome(room >= 0, min(room, 0), max(room, 0), abs(room), extra)

    return Sample({"is_bad": bad, "scores": scores}, judge)


BRIEF = Brief(
    draw,
    promise="A fair budget is enough about half of the time. Yours was enough",
    axis="Promised cost minus real cost",
    zero="the real cost",
    below="you promised too low a cost",
    above="",
    least_held=70,
    vagueness=Limit("Error", 0.105, "Your promises are too far from the real costs."),
    cost=Limit("Extra cost", 0.08, "Your cut-offs cost much more than the best would."),
    hints=[
        "Which loans chose your cut-off, and on which did you count its cost?",
        "The cheapest cut-off on these loans is partly fitted to their luck. New loans "
        "have other luck.",
        "Count each loan's cost under a cut-off that was chosen without it. Chapter 1 "
        "has a way to give every loan that turn.",
    ],
)
