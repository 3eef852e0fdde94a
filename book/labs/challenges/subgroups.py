"""Chapter 15: name the subgroups that are served worse, if any. All is made up."""

from numbers import Integral
from typing import Any

import numpy as np

from .brief import Brief, Limit, Outcome, Sample, WrongForm

N_DISTRICTS = 40


def draw(random: np.random.Generator) -> Sample:
    sizes = np.geomspace(60, 700, N_DISTRICTS).astype(int)
    district = np.arange(N_DISTRICTS, dtype=np.int64).repeat(random.permutation(sizes))
    worse = random.choice(N_DISTRICTS, random.choice([0, 0, 1, 2, 3]), replace=False)
    recalls = np.full(N_DISTRICTS, random.uniform(0.6, 0.75))
    recalls[worse] -= random.uniform(0.12, 0.22, len(worse))
    district = random.permutation(district)
    is_found = random.random(len(district)) < recalls[district]

    def judge(answer: Any) -> Outcome:
        named = _districts_in(answer)
        n_false, n_found = len(named - set(worse)), len(named & set(worse))
        missed = 1 - n_found / len(worse) if len(worse) else np.nan
        return Outcome(n_false == 0, -n_false, n_found, cost=missed)

    return Sample({"district": district, "is_found": is_found}, judge)


def _districts_in(answer: Any) -> set[int]:
    is_list = isinstance(answer, tuple | list | set | range) or np.ndim(answer) == 1
    if not is_list or not all(
        isinstance(each, Integral) and not isinstance(each, bool) for each in answer
    ):
        raise WrongForm(
            "It must return a list of districts' numbers, such as [3, 17], or [] for "
            "none. np.flatnonzero turns an array of True and False into such a list."
        )
    if not set(answer) <= set(range(N_DISTRICTS)):
        raise WrongForm(f"The districts are numbered from 0 to {N_DISTRICTS - 1}.")
    return set(map(int, answer))


BRIEF = Brief(
    draw,
    promise="You named no district wrongly",
    axis="Districts named: rightly above, wrongly below",
    zero="none",
    below="you named a district that is served as well as the rest",
    above="",
    cost=Limit("Share missed", 0.35, "You miss too many of the districts that suffer."),
    hints=[
        "Suppose that every district is served alike. How many would your rule name?",
        "A test that errs once in twenty will err in most audits, if each audit runs "
        "it forty times. Chapter 12 has two ways to share out the room for error.",
        "A small district strays further by luck than a large one. Measure each gap in "
        "its own standard errors. `statistics.NormalDist().inv_cdf` gives the limit.",
    ],
)
