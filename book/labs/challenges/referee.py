"""Chapter 22: referee a gain, from results on splits of one table. All is made up."""

from typing import Any

import numpy as np

from .brief import Brief, Outcome, Sample, interval_outcome, numbers_in, widths_of

N_SPLITS = 50


def draw(random: np.random.Generator) -> Sample:
    n_rows = int(random.integers(400, 900))
    n_test = round(n_rows * random.choice([0.1, 0.2, 0.3, 0.5]))
    gain = random.uniform(-0.07, 0.09)
    # On a row, one method tends to win, whichever rows it was trained on.
    shares = [0.09 - gain / 2, 0.82, 0.09 + gain / 2]
    tendency = random.choice([-1, 0, 1], n_rows, p=shares)
    tested = random.random((N_SPLITS, n_rows)).argsort(axis=1)[:, :n_test]
    from_training = random.choice([-1, 0, 1], tested.shape, p=[0.01, 0.98, 0.01])
    gains = (tendency[tested] + from_training).mean(axis=1)
    ease = random.uniform(0.7, 0.8) + random.normal(0, 0.35 / n_test**0.5, N_SPLITS)
    old = np.round((ease - gains / 2) * n_test) / n_test

    def judge(answer: Any) -> Outcome:
        low, high = numbers_in(answer, "low, high")
        return interval_outcome(low, high, gain)

    data = {"old": old, "new": old + gains, "n_train": n_rows - n_test}
    return Sample(data | {"n_test": n_test}, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held the true gain",
    axis="Your interval minus the true gain",
    zero="the truth",
    below="you gave the new method too little",
    above="you gave the new method too much",
    vagueness=widths_of(0.11, if_never_wrong=0.095),
    hints=[
        "With a million splits of the same table, how wide would your interval be? "
        "Would you then know the gain on other rows?",
        "The splits share their rows, and so they share the luck of this one table.",
        "Chapter 12 corrects the variance of a mean over such splits. It needs the "
        "sizes of the two parts.",
    ],
)
