"""Chapter 14: promise an accuracy for new patients. All is made up."""

from typing import Any

import numpy as np

from .brief import Brief, Outcome, Sample, interval_outcome, numbers_in, widths_of

N_PATIENTS, N_FEATURES = 120, 8
_N_NEW_PATIENTS = 2000


def classify(X_train: Any, y_train: Any, X_new: Any) -> Any:
    """The clinic's model: copy a known visit that is very near, or else add up."""
    train, new = np.asarray(X_train, float), np.asarray(X_new, float)
    y_train = np.asarray(y_train, bool)
    squares = (new**2).sum(axis=1)[:, None] - 2 * new @ train.T + (train**2).sum(axis=1)
    is_known = squares.min(axis=1) < 1
    return np.where(is_known, y_train[squares.argmin(axis=1)], new.sum(axis=1) > 0)


def draw(random: np.random.Generator) -> Sample:
    signal = random.uniform(0.05, 1.6) / N_FEATURES**0.5

    def visits(patient: Any) -> tuple[Any, Any]:
        is_ill = random.random(patient.max() + 1) < 0.5
        own = random.normal(size=(len(is_ill), N_FEATURES))
        own += signal * (2 * is_ill[:, None] - 1)
        noise = random.normal(0, 0.2, (len(patient), N_FEATURES))
        return own[patient] + noise, is_ill[patient]

    patient = np.arange(N_PATIENTS).repeat(random.integers(2, 7, N_PATIENTS))
    X, is_ill = visits(patient := random.permutation(patient))
    X_new, is_new_ill = visits(np.arange(_N_NEW_PATIENTS))
    truth = np.mean(classify(X, is_ill, X_new) == is_new_ill)

    def judge(answer: Any) -> Outcome:
        low, high = numbers_in(answer, "low, high")
        return interval_outcome(low, high, truth)

    data = {"X": X, "is_ill": is_ill, "patient": patient, "classify": classify}
    return Sample(data, judge)


BRIEF = Brief(
    draw,
    promise="Your interval held the accuracy on new patients",
    axis="Your interval minus the true accuracy",
    zero="the truth",
    below="you promised too little",
    above="you promised too much",
    vagueness=widths_of(0.28, if_never_wrong=0.19),
    hints=[
        "When the model is tested on a visit in your study, what does it already know "
        "of that patient? What will it know in use?",
        "Keep all of a patient's visits on one side of every split.",
        "If your intervals now miss on both sides, they are too narrow. How many "
        "independent pieces of evidence do you have? Chapter 11 has a way to count "
        "them.",
    ],
)
