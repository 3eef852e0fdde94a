"""The verdicts, on made-up results in which the truth is known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rccnrs import experiments

BASES = {"chess": 0.75, "kr-vs-kp": 0.75, "mushroom": 0.95, "voting": 0.92}


def made_up(sign):
    """Results in which every claim but the second holds, or with -1, is reversed."""
    random, paper, imbalance = np.random.RandomState(0), [], []
    for (table, base), repeat in product(BASES.items(), range(8)):
        split = {"table": table, "fraction": 0.1, "repeat": repeat}
        paper.append(split | {"classifier": "RCCNRS", "accuracy": base})
        for n, k in product([1, 2, 3], range(2, 11)):
            if n < 3:
                gain = -4 if k == 2 else 1 + (k == 5)
            else:
                gain = (
                    -0.1
                    if k == 2
                    else k / 3
                    if base > 0.9 and k == 10
                    else k / 20 + (k == 5)
                )
                gain += 1 * (base > 0.9 and k == 5)
            size = 4 - sign * n + random.rand() / 9
            accuracy = base + (sign * gain + random.randn() / 100) / 100
            costs = {"voters": size, "representatives": size}
            paper.append(
                split | {"classifier": f"ERC{n} k={k}", "accuracy": accuracy} | costs
            )
        for share, name in product([0.1, 0.5], ["RCCNRS", "ERC1 k=5"]):
            score = (
                base - sign * (name != "RCCNRS") * share / 10 + random.randn() / 1000
            )
            imbalance.append(
                split
                | {
                    "minority_share": share,
                    "classifier": name,
                    "balanced_accuracy": score,
                }
            )
    return pd.DataFrame(paper), pd.DataFrame(imbalance)


def test_true_claims_hold():
    found = experiments.verdicts(experiments.check_claims(*made_up(1)))["verdict"]
    assert set(found.drop(2)) == {"holds"}
    assert found[2] == "fails"


def test_reversed_claims_do_not():
    found = experiments.verdicts(experiments.check_claims(*made_up(-1)))["verdict"]
    assert set(found[[1, 3, 4, 6, 7, 8]]) == {"fails"}
    assert found[5] == "in part"  # The ranges over k keep their sizes.


def test_a_partial_run_is_refused():
    paper, imbalance = made_up(1)
    with pytest.raises(ValueError, match="all four tables"):
        experiments.check_claims(paper[paper["table"] == "chess"], imbalance)


def test_mean_interval_is_the_t_interval_over_repeats():
    values = np.random.RandomState(0).rand(7, 3)
    lines = pd.DataFrame({"g": 0, "repeat": np.arange(21) // 3, "x": values.ravel()})
    found = experiments.mean_interval(lines, "x", ["g"]).loc[0, ["low", "high"]]
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert tuple(found) == pytest.approx(tuple(expected))
