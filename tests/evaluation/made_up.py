"""Made-up labels and scores that several test files use."""

import numpy as np
import pandas as pd
from scipy.special import expit


def clinic(seed, n_patients=300):
    """Four visits for each patient. "bold" is overconfident, and "noise" is useless."""
    random = np.random.RandomState(seed)
    patient = np.arange(n_patients).repeat(4)
    sex = random.choice(["F", "M"], n_patients, p=[0.6, 0.4])[patient]
    logit = -2.5 + 1.3 * random.randn(n_patients)[patient] + random.randn(len(patient))
    is_ill = random.rand(len(patient)) < expit(logit)
    return pd.DataFrame(
        {
            "patient": patient,
            "sex": sex,
            "outcome": np.where(is_ill, "ill", "well"),
            "true": expit(logit),
            "bold": expit(3 * logit + 4 + random.randn(len(patient))),
            "noise": random.beta(2, 10, len(patient)),
        }
    )


def two_models(seed, n_rows=60):
    random = np.random.RandomState(seed)
    y, shared = np.arange(n_rows) % 3 == 0, random.randn(n_rows)
    a, b = (np.round(lift * y + shared + random.randn(n_rows)) for lift in (2, 1))
    return y, a, b


def class_probabilities(seed, n_rows=200, classes="abcd", skill=1.5):
    random = np.random.RandomState(seed)
    shares = np.arange(len(classes), 0, -1)
    places = random.choice(len(classes), n_rows, p=shares / shares.sum())
    odds = np.exp(
        skill * np.eye(len(classes))[places] + random.randn(n_rows, len(classes))
    )
    table = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=list(classes))
    return np.array(list(classes))[places], table
