"""A significant difference that is only the luckiest of many equal models."""

import numpy as np
import pandas as pd

from ....evaluation import mcnemar_test
from .scenario import Scenario

_TEAMS = np.array(["accounts", "delivery", "repairs", "sales"])
# A small second trial cannot settle the question, and a large one can.
_N_FRESH = {"unknown": range(200, 600, 10), "alike": range(8000, 16_000, 100)}
_TOLERANCE = 0.02


def draw(random: np.random.Generator) -> Scenario:
    variants = [f"variant_{i + 1}" for i in range(random.integers(10, 17))]
    trial, winner, pvalues = _lucky_trial(random, variants)
    verdict = str(random.choice(list(_N_FRESH)))
    n_fresh = int(random.choice(_N_FRESH[verdict]))
    fresh, low, high = _ordinary_trial(random, winner, n_fresh)
    facts = {
        "winner": winner,
        "n_variants": len(variants),
        "pvalues": {name: round(pvalue, 4) for name, pvalue in pvalues.items()},
        "adjusted": round(pvalues[winner] * len(variants), 4),
        "n_fresh": n_fresh,
        "low": round(low, 4),
        "high": round(high, 4),
        "tolerance": _TOLERANCE,
        "verdict": verdict,
    }
    return Scenario({"trial.csv": trial, "fresh.csv": fresh}, facts)


def _lucky_trial(
    random: np.random.Generator, variants: list[str]
) -> tuple[pd.DataFrame, str, dict[str, float]]:
    """Draw until luck gives one clear winner, with the smallest p-value, below 0.05."""
    while True:
        trial = _equal_models(random, variants, 400)
        n_right = trial[variants].eq(trial["truth"], axis=0).sum()
        pvalues = {
            name: mcnemar_test(trial["truth"], trial[name], trial["current"]).pvalue
            for name in variants
        }
        winner = min(pvalues, key=pvalues.__getitem__)
        is_alone_on_top = (n_right >= n_right[winner]).sum() == 1
        if is_alone_on_top and 0.01 < pvalues[winner] < 0.04:
            return trial, winner, pvalues


def _ordinary_trial(
    random: np.random.Generator, winner: str, n_rows: int
) -> tuple[pd.DataFrame, float, float]:
    """Draw until the lead is so near zero that any sound interval says the same."""
    while True:
        fresh = _equal_models(random, [winner], n_rows)
        lead = mcnemar_test(fresh["truth"], fresh[winner], fresh["current"])
        if abs(lead.statistic) < 1:
            return fresh, lead.low, lead.high


def _equal_models(
    random: np.random.Generator, variants: list[str], n_rows: int
) -> pd.DataFrame:
    truth = random.integers(len(_TEAMS), size=n_rows)
    difficulty = random.beta(0.4, 2, n_rows)
    table = pd.DataFrame({"truth": _TEAMS[truth]})
    for name in ["current", *variants]:
        slip = random.integers(1, len(_TEAMS), n_rows)
        is_wrong = random.random(n_rows) < difficulty
        table[name] = _TEAMS[(truth + slip * is_wrong) % len(_TEAMS)]
    return table
