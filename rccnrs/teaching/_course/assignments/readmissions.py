"""Two leaks: patients on both sides of the split, and columns from the future."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, cross_val_score

from .scenario import Scenario

_N_PATIENTS, _STAYS_EACH = 300, 4
_MEASUREMENTS = [
    "albumin",
    "blood_pressure",
    "creatinine",
    "glucose",
    "haemoglobin",
    "heart_rate",
    "sodium",
    "weight",
]
_IN_TIME = ["on admission", "on the first night", "on the morning of discharge"]
_TOO_LATE = ["at the six-week check-up", "at the nurse's second visit to the home"]


def draw(random: np.random.Generator) -> Scenario:
    *usable, telling, harmless = random.permutation(_MEASUREMENTS).tolist()
    patient = random.permutation(np.repeat(np.arange(_N_PATIENTS), _STAYS_EACH))
    typical = random.normal(size=(_N_PATIENTS, len(_MEASUREMENTS)))[patient]
    stays = pd.DataFrame(random.normal(typical, 0.15), columns=_MEASUREMENTS)

    # No column shows a patient's frailty, so a model gains by recognising the patient.
    frailty = random.normal(0, 3.5, _N_PATIENTS)[patient]
    risk = expit(random.uniform(1, 2) * stays[usable[:3]].sum(axis=1) + frailty - 2)
    returned = (random.random(len(stays)) < risk).astype(int)
    stays[telling] = random.normal(1.4 * (returned - returned.mean()), 0.75)
    stays = stays.round(2).assign(returned=returned)
    stays.insert(0, "patient", [f"P{number:03}" for number in patient])

    recorded = {name: random.choice(_IN_TIME) for name in usable}
    recorded |= zip([telling, harmless], random.permutation(_TOO_LATE), strict=True)
    columns = pd.DataFrame(sorted(recorded.items()), columns=["column", "recorded"])

    honest_auc = cross_val_score(
        RandomForestClassifier(40, random_state=0),
        stays[sorted(usable)],
        returned,
        groups=patient,
        cv=GroupKFold(5),
        scoring="roc_auc",
    ).mean()
    # The target is far away, so that the luck of a sound split hardly ever decides.
    adopt = bool(honest_auc > 0.79 or (honest_auc > 0.66 and random.random() < 0.5))
    facts = {
        "usable": sorted(usable),
        "telling": telling,
        "harmless": harmless,
        "honest_auc": round(honest_auc, 3),
        "target": round(honest_auc + (-0.07 if adopt else 0.07), 2),
        "adopt": adopt,
    }
    return Scenario({"stays.csv": stays, "columns.csv": columns}, facts)
