"""The section on cut-offs: chosen, given or bounded, and held out."""

import numpy as np
import pandas as pd
import pytest
from clinic_audits import COST, ILL, VISITS, advice, advice_on, audit
from made_up import two_models
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from rccnrs import evaluation as ev


def test_report_does_not_believe_a_cutoff_chosen_on_noise():
    random = np.random.RandomState(0)
    lines = pd.concat(
        ev.report(np.arange(60) % 2, random.rand(60), n_resamples=30).cutoffs
        for _ in range(30)
    )
    assert lines["value"].mean() > 0.1
    assert abs(lines["held_out"].mean()) < 0.04


def bootstrap_by_hand(y, scores, n_resamples, seed):
    """For each sample of real rows: its AP, and the errors that its cut-off makes."""
    order = np.argsort(scores, kind="stable")
    y, scores = y[order], scores[order]
    random = np.random.RandomState(seed)
    for _ in range(n_resamples):
        classes = np.flatnonzero(y), np.flatnonzero(~y)
        rows = np.concatenate([c[random.randint(len(c), size=len(c))] for c in classes])
        cutoffs = np.unique(scores[rows])[::-1]
        best = min(cutoffs, key=lambda c: np.sum((scores[rows] >= c) != y[rows]))
        left_out = np.setdiff1d(np.arange(len(y)), rows)
        error_rate = np.mean((scores[left_out] >= best) != y[left_out])
        yield (
            metrics.average_precision_score(y[rows], scores[rows]),
            error_rate * len(y),
        )


def test_held_out_totals_against_a_bootstrap_by_hand():
    y, a, _ = two_models(1, 90)
    errors = ev.Measure("errors", lambda tp, fp, fn, tn: fp + fn, False)
    found = ev.report(y, a, measure=errors, n_resamples=60, random_state=3)
    _, totals = np.transpose(list(bootstrap_by_hand(y, a, 60, 3)))
    line, flagged = found.cutoffs.loc["model"], a >= found.cutoff
    assert dict(line.drop(["low", "high"])) == pytest.approx(
        {
            "cutoff": found.cutoff,
            "precision": metrics.precision_score(y, flagged),
            "recall": metrics.recall_score(y, flagged),
            "value": np.sum(flagged != y),
            "held_out": totals.mean(),
        }
    )


def test_held_out_precision_and_recall_lose_their_optimism():
    random = np.random.RandomState(0)
    y, excess = np.arange(200) < 10, []
    for _ in range(60):
        found = ev.report(y, 1.5 * y + random.randn(200), n_resamples=60)
        recall, fpr = stats.norm.sf([found.cutoff - 1.5, found.cutoff])
        truth = [recall, recall / (recall + 19 * fpr)]
        lines = found.at_cutoff.loc["model"].loc[["recall", "precision"]]
        excess.append(lines[["value", "held_out"]].sub(truth, axis=0))
    mean = sum(excess) / len(excess)
    assert (mean["value"] > 0.08).all()
    assert (mean["held_out"].abs() < mean["value"] / 2).all()


def test_the_baselines_and_the_costs(whole):
    ill, well = ILL.sum(), (~ILL).sum()
    assert whole.baselines.T.to_dict("list") == {
        "flag nobody": [0, 0, ill, well, 5 * ill / 1200],
        "flag everyone": [ill, well, 0, 0, well / 1200],
    }
    assert whole.costs == {"fp": 1, "fn": 5}


def test_a_given_cutoff_is_audited_as_it_is():
    found = audit(["noise", "bold"], cutoff={"noise": 0.25, "bold": 0.5})
    flagged = VISITS["bold"] >= 0.5
    line = found.at_cutoff.loc["bold", "recall"]
    assert line["value"] == line["held_out"] == metrics.recall_score(ILL, flagged)
    expected = proportion_confint(flagged[ILL].sum(), ILL.sum(), method="agresti_coull")
    assert [line["low"], line["high"]] == pytest.approx(expected)
    assert found.cutoffs["cutoff"].to_dict() == {"noise": 0.25, "bold": 0.5}


def test_a_given_cutoff_that_flags_nobody_or_breaks_a_bound():
    assert "flags none of these rows" in advice(audit(["true"], cutoff=2))
    found = audit(["true"], cutoff=0.5, at_least={"recall": 0.9})
    assert not found.recommended
    assert "none has recall >= 0.9" in found.advice[0]


def test_a_cutoff_among_grades():
    grades = pd.qcut(VISITS["true"], 3, ["low", "mid", "high"])
    found = audit({"triage": grades}, cutoff="high")
    assert found.advice[0].endswith("its grade is at least high.")
    assert not found.calibrations


def test_a_cutoff_under_a_bound():
    found = audit(measure="recall", at_most={"fpr": 0.1})
    fpr, tpr, _ = metrics.roc_curve(ILL, VISITS[found.model], drop_intermediate=False)
    n = np.sum(~ILL)
    # One-sided, at 5% shared among three models.
    _, highest = proportion_confint(fpr * n, n, 2 * 0.05 / 3, "agresti_coull")
    assert found.cutoffs.loc[found.model, "value"] == tpr[highest <= 0.1].max()
    assert "With 95% confidence, it keeps fpr <= 0.1 on new cases" in advice(found)


def test_too_few_rows_to_assure_a_bound():
    y = np.arange(200) < 15
    found = ev.report(y, y + np.linspace(0, 0.5, 200), at_least={"recall": 0.9})
    assert not found.recommended
    assert found.advice[0].endswith(
        "too few to show that any keeps recall >= 0.9 on new rows. Test on more rows, "
        "or loosen the bounds."
    )


def test_the_gain_over_having_no_model_opens_the_reviewers_part():
    found = ev.report(ILL, VISITS["true"], measure=COST, n_resamples=40)
    said = found.summary["For a reviewer"][0]
    assert f"its cost to be {found.cutoffs.loc['model', 'held_out']:.3f}" in said
    assert f"{5 * ILL.mean():.3f} for flagging nobody" in said
    assert "would cost less" not in " ".join(found.advice)


def test_a_bound_that_costs_more_than_doing_nothing():
    cheap_misses = ev.expected_cost(fp=1, fn=1)
    said = advice_on(
        ILL, VISITS["true"], measure=cheap_misses, at_least={"recall": 0.95}
    )
    assert "Flagging nobody would cost less" in said
    assert "because you asked for recall >= 0.95" in said


def test_a_bound_in_percent():
    with pytest.raises(ValueError, match=r"For 10%, give 0.1"):
        advice_on(ILL, VISITS["true"], at_most={"fpr": 10})
    advice_on(ILL, VISITS["true"], at_most={"fp": 10})


@pytest.mark.parametrize(("cutoff", "is_poor"), [(0.7, True), (1 / 6, False)])
def test_a_poor_cutoff_is_pointed_out(cutoff, is_poor):
    said = advice_on(ILL, VISITS["true"], measure=COST, cutoff=cutoff)
    assert ("Another cut-off may do better" in said) == is_poor


def test_a_bound_allows_for_heavy_misses_that_the_sample_lacks():
    random = np.random.RandomState(0)
    y = random.rand(3000) < 0.1
    scores = random.randn(3000) + 2 * y
    kept = (scores > 1) | (~y & (random.rand(3000) < 1 / 50))
    options = {"measure": "fpr", "at_least": {"recall": 0.9}, "n_resamples": 5}
    by_score = np.where(scores[kept] > 1, 1, 50)
    assert not ev.report(
        y[kept], scores[kept], sample_weight=by_score, **options
    ).recommended
    by_class = np.where(y, 1, 50)
    assert ev.report(y, scores, sample_weight=by_class, **options).recommended
