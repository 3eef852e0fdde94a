"""Real flights, as they were recorded, for an analysis with several flaws."""

from pathlib import Path

import numpy as np
import pandas as pd

from .scenario import Scenario

_N_FLIGHTS = 24_000


def draw(random: np.random.Generator) -> Scenario:
    recorded = pd.read_csv(Path(__file__).with_name("delays.csv.gz"))
    flights = recorded.sample(_N_FLIGHTS, random_state=random).sort_index()
    minutes = int(random.choice([40, 45, 50, 55, 60]))
    is_disrupted = ~(flights["arr_delay"] < minutes)
    needless = int(random.choice([15, 20, 25, 30]))
    # Near this price neither simple rule is good, so a sound model has room to pay.
    ratio = (1 - is_disrupted.mean()) / is_disrupted.mean() * random.uniform(0.9, 1.1)
    missed = 5 * round(needless * ratio / 5)
    facts = {
        "minutes": minutes,
        "needless": needless,
        "missed": missed,
        "n_never_arrived": int(flights["arr_delay"].isna().sum()),
        "n_complete": len(flights.dropna()),
        "cost_now": round(missed * is_disrupted.mean(), 1),
        "cost_of_all": round(needless * (1 - is_disrupted.mean()), 1),
    }
    return Scenario({"flights.csv": flights}, facts)
