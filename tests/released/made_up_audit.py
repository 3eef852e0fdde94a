"""The made-up rows behind the stored results. The records depend on every number."""

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from rccnrs import evaluation as ev

random = np.random.RandomState(0)
SICK = np.arange(60) % 3 == 0
TRUTH = np.where(SICK, "ill", "well")
A, B = (np.round(lift * SICK + random.randn(60), 2) for lift in (2, 1))
GUESS = np.where(A > 1, "ill", "well")
RATINGS = (random.randint(1, 5, (12, 1)) + random.randint(2, size=(12, 3))).tolist()

random = np.random.RandomState(1)
RISKS = {"a": expit(2 * A - 2), "b": expit(B - 1)}
PERSON, SEX = np.arange(60) // 2, np.where(np.arange(60) % 4 < 2, "F", "M")
PETS = np.array(["cat", "dog", "hen"])[np.arange(60) % 3]
CHANCES = pd.DataFrame(
    softmax(2 * np.eye(3)[np.arange(60) % 3] + random.randn(60, 3), axis=1),
    columns=["cat", "dog", "hen"],
)
ACCURACIES = pd.DataFrame(random.rand(9, 3) + np.array([0, 0.2, 1]), columns=[*"abc"])
GAPPY = [*RATINGS, [1, None, 1]]
FEATURES = np.column_stack([A, B])
COST = ev.expected_cost(fp=1, fn=3)
# One of each kind that scorer makes.
MEASURES = ["kappa", "macro_f1", "recall", "roc_auc", "break_even", "brier", "log_loss"]
