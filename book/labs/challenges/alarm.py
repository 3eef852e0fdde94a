"""Chapter 31: watch a year, week by week, and raise the alarm. All is made up."""

from typing import Any

import numpy as np

from .brief import Brief, Limit, Outcome, Sample, WrongForm

N_CALM_WEEKS, N_WEEKS = 300, 52


def draw(random: np.random.Generator) -> Sample:
    usual, spread = random.uniform(0.1, 0.25), random.uniform(0.005, 0.02)
    errors = random.normal(usual, spread, N_CALM_WEEKS + N_WEEKS)
    calm, year = np.split(errors, [N_CALM_WEEKS])
    onset = int(random.integers(3, 28)) if random.random() < 0.5 else N_WEEKS
    year[onset:] += spread * random.uniform(1, 1.6)
    # The alarm rings in the last week that was looked at, so no study can look ahead.
    weeks = iter(year.tolist())

    def judge(answer: Any) -> Outcome:
        if not isinstance(answer, bool | np.bool_):
            raise WrongForm(
                "It must return True to ring the alarm, at once, from inside its loop "
                "over the weeks. If the year ends with no alarm, it must return False."
            )
        last_seen = N_WEEKS - 1 - len(list(weeks))
        if answer and last_seen < onset:
            return Outcome(False, last_seen - onset, 0)
        delay = (last_seen if answer else N_WEEKS - 1) + 1 - onset
        return Outcome(True, 0, delay, cost=delay if onset < N_WEEKS else np.nan)

    return Sample({"calm": calm, "weeks": weeks}, judge)


BRIEF = Brief(
    draw,
    promise="You raised no false alarm",
    axis="Weeks from the drift, or a calm year's end, to your alarm",
    zero="on time",
    below="you rang while nothing had changed",
    above="",
    cost=Limit("Weeks late", 11, "Your alarm is too slow to notice a real drift."),
    hints=[
        "A limit that a calm week passes once in forty times is passed in most calm "
        "years. What should a calm year's chance be?",
        "The drift is small beside the noise of one week, but it lasts. Can several "
        "weeks together show what no single one does?",
        "Whatever figure you watch, find its limit by making up many calm years from "
        "the calm weeks, and noting the highest that the figure gets in each.",
    ],
)
