"""The verdicts, on made-up results in which the truth is known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rccnrs import experiments, teaching

BASES = {"chess": 0.75, "kr-vs-kp": 0.75, "mushroom": 0.95, "voting": 0.92}
NOT_REPRODUCED = "not reproduced by our reconstruction"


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
                    else k / 8 + (k == 5)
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
    found = teaching.verdicts(teaching.check_claims(*made_up(1)))["verdict"]
    assert set(found.drop(2)) == {"holds"}
    assert found[2] == NOT_REPRODUCED


def test_reversed_claims_do_not():
    found = teaching.verdicts(teaching.check_claims(*made_up(-1)))["verdict"]
    assert set(found[[1, 3, 4, 6, 7, 8]]) == {NOT_REPRODUCED}
    assert found[5] == "in part"  # The ranges over k keep their sizes.


@pytest.mark.parametrize(
    ("n_holds", "verdict"), [(2, "unclear"), (6, "unclear"), (7, "holds where clear")]
)
def test_a_claim_needs_most_of_its_parts(n_holds, verdict):
    outcomes = ["holds"] * n_holds + ["unclear"] * (12 - n_holds)
    checks = pd.DataFrame({"claim": 4, "outcome": outcomes})
    assert teaching.verdicts(checks).loc[4, "verdict"] == verdict


def test_a_dip_at_two_folds_is_no_upward_slope():
    paper, imbalance = made_up(1)
    k = paper["classifier"].str.extract(r"ERC3 k=(\d+)")[0].astype(float)
    paper["accuracy"] -= (0.003 * k + 0.1 * (k == 2)).fillna(0)
    checks = teaching.check_claims(paper, imbalance).query("table == 'chess'")
    assert checks[checks["part"].str.contains("slope")]["outcome"].item() == "fails"


def test_a_partial_run_is_refused():
    paper, imbalance = made_up(1)
    with pytest.raises(ValueError, match="all four tables"):
        teaching.check_claims(paper[paper["table"] == "chess"], imbalance)


def test_mean_interval_is_the_t_interval_over_repeats():
    values = np.random.RandomState(0).rand(7, 3)
    lines = pd.DataFrame({"g": 0, "repeat": np.arange(21) // 3, "x": values.ravel()})
    found = experiments.mean_interval(lines, "x", ["g"]).loc[0, ["low", "high"]]
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert tuple(found) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("claim", "part", "confidence", "widening"),
    [
        (1, "ERC1's gain at k = 5", 0.95, 1),
        (2, "ERC1's gain less 1.15", 0.95, np.sqrt(2)),
        (4, "ERC1: k = 5 over", 1 - 0.05 / 8, 1),
    ],
)
def test_a_claims_interval_is_the_t_interval(claim, part, confidence, widening):
    paper, imbalance = made_up(1)
    checks = teaching.check_claims(paper, imbalance).query("table == 'chess'")
    line = checks[(checks["claim"] == claim) & checks["part"].str.startswith(part)]
    points = 100 * paper.query("table == 'chess'").pivot_table(
        "accuracy", "repeat", "classifier"
    )
    rival = f"ERC1 k={line['part'].item().split()[-1]}" if claim == 4 else "RCCNRS"
    margins = points["ERC1 k=5"] - points[rival] - (1.15 if claim == 2 else 0)
    low, high = stats.ttest_1samp(margins, 0).confidence_interval(confidence)
    assert line["value"].item() == pytest.approx(margins.mean())
    assert (line["high"] - line["low"]).item() == pytest.approx(widening * (high - low))


def test_mean_interval_says_what_is_wrong():
    lines = pd.DataFrame({"g": 0, "repeat": [0, 1, 2], "x": [1, 2, None]})
    with pytest.raises(ValueError, match=r"such as 0\.95, not 95"):
        experiments.mean_interval(lines[:2], "x", ["g"], confidence=95)
    with pytest.raises(ValueError, match="no column 'y'"):
        experiments.mean_interval(lines, "y", ["g"])
    with pytest.raises(ValueError, match="1 lines of results lack 'x'"):
        experiments.mean_interval(lines, "x", ["g"])
    with pytest.warns(UserWarning, match="at least two repeats"):
        assert experiments.mean_interval(lines[:1], "x", ["g"])["low"].isna().all()


def test_gains_refuses_results_that_it_cannot_pair():
    paper, _ = made_up(1)
    with pytest.raises(ValueError, match="one run at a time"):
        teaching.gains(pd.concat([paper, paper]))
    with pytest.raises(ValueError, match='must hold "RCCNRS"'):
        teaching.gains(paper.query("classifier != 'RCCNRS'"))
