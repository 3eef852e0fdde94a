"""A cut-off that was tuned on the test rows."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ....evaluation import expected_cost, sweep
from .scenario import Scenario

_MODELS = ["model_a", "model_b", "model_c"]
_N_ROWS = {"training": 800, "validation": 800, "test": 200}


def draw(random: np.random.Generator) -> Scenario:
    """Draw until the flaw matters: on some tables it happens to cost nothing."""
    while True:
        scenario = _draw_once(random)
        facts = scenario.facts
        if facts["honest_cost"] > 1.25 * facts["reported_cost"]:
            return scenario


def _draw_once(random: np.random.Generator) -> Scenario:
    numbers = random.choice(np.arange(10, 100), len(_N_ROWS), replace=False)
    lots = {job: f"lot {number}" for job, number in zip(_N_ROWS, numbers, strict=True)}
    skills = dict(zip(_MODELS, random.permutation([0.7, 1.0, 1.7]), strict=True))
    miss_cost = int(random.integers(6, 13))

    rows = {}
    for job, n_rows in _N_ROWS.items():
        faulty = (random.random(n_rows) < 0.15).astype(int)
        rows[job] = pd.DataFrame({"lot": lots[job], "faulty": faulty})
        memory = 2.5 if job == "training" else 0  # The models have seen those parts.
        for model, skill in skills.items():
            logits = random.normal((skill + memory) * (faulty - 0.5) - 1, 1)
            rows[job][model] = expit(logits).round(3)

    model = max(_MODELS, key=skills.__getitem__)
    cost = expected_cost(fp=1, fn=miss_cost)
    validation, test = (
        sweep(rows[job]["faulty"], rows[job][model]) for job in ("validation", "test")
    )
    chosen = validation.best_cutoff(cost)
    facts = lots | {
        "miss_cost": miss_cost,
        "cutoff": chosen.cutoff,
        "lowest_cost": chosen.value,
        "reported_cost": round(test.best_cutoff(cost).value, 3),
        "honest_cost": round(test.at(chosen.cutoff).measure(cost), 3),
    }
    parts = pd.concat(rows.values()).sort_values("lot", kind="stable")
    return Scenario({"parts.csv": parts}, facts)
