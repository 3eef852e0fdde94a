"""Probabilities that rank well, are miscalibrated, and are used for a decision."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

from ....evaluation import calibration
from .scenario import Scenario

_N_EACH_MONTH = 4000
# Each fault multiplies the true logits by a factor, and then adds a shift.
_FAULTS = {
    "too high": (1, 1.5),
    "too low": (1, -1.5),
    "too extreme": (3, 0),
    "too timid": (0.35, 0),
}


def draw(random: np.random.Generator) -> Scenario:
    fault = str(random.choice(list(_FAULTS)))
    strength = random.uniform(0.9, 1.1)
    factor, shift = _FAULTS[fault][0] ** strength, _FAULTS[fault][1] * strength

    def as_reported(chances: np.ndarray) -> np.ndarray:
        spoiled: np.ndarray = expit(factor * logit(chances) + shift)
        return spoiled.clip(1e-6, 1 - 1e-6).round(6)

    chances = expit(random.normal(0, 1.5, 2 * _N_EACH_MONTH))
    customers = pd.DataFrame(
        {
            "month": np.repeat(["March", "April"], _N_EACH_MONTH),
            "probability": as_reported(chances),
            "cancelled": (random.random(len(chances)) < chances).astype(int),
        }
    )
    march = customers[:_N_EACH_MONTH]
    found = calibration(march["cancelled"], march["probability"])
    worth = int(random.choice([40, 50, 60, 80]))
    probes = np.linspace(0.1, 0.9, 17)
    price = round(worth * random.uniform(0.72, 0.8))
    april = customers[_N_EACH_MONTH:]
    given, gains = april["probability"], april["cancelled"] * worth - price
    repair = IsotonicRegression(out_of_bounds="clip")
    repaired = repair.fit(march["probability"], march["cancelled"]).predict(given)
    facts = {
        "forecast": round((given * worth - price).clip(lower=0).mean(), 2),
        "profit_before": round((gains * (given >= price / worth)).mean(), 2),
        "profit_after": round((gains * (repaired >= price / worth)).mean(), 2),
        "fault": fault,
        "worth": worth,
        "price": price,
        "slope": round(found.slope, 3),
        "intercept": round(found.intercept, 3),
        "reported": as_reported(probes).tolist(),
        "true_chances": probes.round(2).tolist(),
    }
    return Scenario({"customers.csv": customers}, facts)
