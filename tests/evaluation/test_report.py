"""The report against the same steps taken by hand, and what it prints."""

import pickle
import re
from html import unescape

import numpy as np
import pandas as pd
import polars as pl
import pytest
from made_up import two_models
from pandas.testing import assert_frame_equal
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from rccnrs import evaluation as ev
from rccnrs.evaluation._counts.measures import NAMED


def printed(report):
    return " ".join(repr(report).split())


def test_report_agrees_with_its_parts():
    y, a, b = two_models(0, 300)
    labels, cost = np.where(y, "ill", "well"), ev.expected_cost(fp=1, fn=2)
    scores = pd.DataFrame({"weak": b, "strong": a, "twin": b + np.arange(300) % 2})
    found = ev.report(labels, scores, "ill", measure=cost, n_resamples=100)
    measures = found.measures
    assert measures.loc[("weak", "roc_auc"), "value"] == pytest.approx(
        metrics.roc_auc_score(y, b)
    )
    assert measures["value"].between(measures["low"], measures["high"]).all()
    holm = multipletests(found.comparisons["pvalue"], method="holm")[1]
    assert list(found.comparisons["pvalue_holm"]) == pytest.approx(holm)
    assert (found.model, found.cutoff) == (
        "strong",
        ev.sweep(y, a).best_cutoff(cost).cutoff,
    )
    assert "Recommended: strong, calling a row 'ill'" in repr(found)


def test_report_does_not_believe_a_cutoff_chosen_on_noise():
    random = np.random.RandomState(0)
    lines = pd.concat(
        ev.report(np.arange(60) % 2, random.rand(60), n_resamples=30).cutoffs
        for _ in range(30)
    )
    assert lines["value"].mean() > 0.1
    assert abs(lines["held_out"].mean()) < 0.04


def test_report_names_only_the_rivals_that_it_cannot_tell_apart():
    y = np.arange(20) % 2
    found = ev.report(y, {"a": y, "copy": y, "flat": 0 * y}, n_resamples=5)
    assert "cannot tell its AUC from that of copy." in printed(found)
    assert "kappa is better than that of copy." in printed(found)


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


@pytest.mark.parametrize("confidence", [0.95, 0.8])
def test_on_many_rows_the_intervals_are_about_the_usual_ones(confidence):
    y, a, _ = two_models(1, 900)
    found = ev.report(y, a, measure="accuracy", confidence=confidence)
    ends = found.measures.loc["model", ["low", "high"]]
    auc = ev.auc_interval(y, a, confidence=confidence)
    assert list(ends.loc["roc_auc"]) == pytest.approx([auc.low, auc.high], abs=0.003)

    precisions, _ = np.transpose(list(bootstrap_by_hand(y, a, 300, 3)))
    by_hand = np.quantile(precisions, [(1 - confidence) / 2, (1 + confidence) / 2])
    assert 0.95 < np.ptp(ends.loc["average_precision"]) / np.ptp(by_hand) < 1.3

    line = found.cutoffs.loc["model"]
    wilson = proportion_confint(900 * line["held_out"], 900, 1 - confidence, "wilson")
    assert [line["low"], line["high"]] == pytest.approx(wilson, abs=0.004)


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


def test_pooled_scores_and_bundled_rows_change_little(monkeypatch):
    random = np.random.RandomState(0)
    y = random.rand(9000) < 0.4
    scores = expit(y + random.randn(9000))
    quick = ev.report(y, scores)
    monkeypatch.setattr("rccnrs.evaluation._uncertainty.bootstrap.MOST_BANDS", 10**9)
    monkeypatch.setattr("rccnrs.evaluation._uncertainty.bootstrap._MOST_BUNDLES", 10**9)
    exact = ev.report(y, scores)
    assert len(quick.calibrations["model"].curve) <= 2000
    assert len(exact.calibrations["model"].curve) == 9000
    assert quick.cutoff == exact.cutoff
    assert_frame_equal(quick.measures, exact.measures, atol=0.002)
    assert_frame_equal(quick.at_cutoff, exact.at_cutoff, atol=0.003)


def test_the_model_is_chosen_by_its_held_out_value():
    random = np.random.RandomState(1)
    y = np.arange(40) % 2 == 0
    # Many distinct scores offer many cut-offs, and so more luck to be fitted.
    scores = {"fine": y + random.randn(40), "coarse": 1 * (y ^ (random.rand(40) < 0.3))}
    found = ev.report(y, scores, n_resamples=100)
    assert found.cutoffs["value"].idxmax() == "fine"
    assert found.cutoffs["held_out"].idxmax() == found.model == "coarse"
    assert found.cutoff == 1


THIRDS = np.array([0, 0, 0, 1, 1, 2, 2, 2, 2, 3]) / 3
RISING = np.arange(10.0)


@pytest.mark.parametrize(
    "scores",
    [
        THIRDS,
        THIRDS.astype(np.float32),
        THIRDS - 1,
        THIRDS * 1e-9,
        THIRDS + 1e7,
        expit(RISING + 20),
        1 - np.finfo(float).eps * RISING[::-1],
        2**60 + np.arange(10),
    ],
)
def test_every_printed_cutoff_flags_the_same_rows(scores):
    y = np.arange(10) >= 5
    found = ev.report(y, scores, n_resamples=20)
    rule = ev.ThreeWayRule(found.cutoff, found.cutoff)
    shown = [
        re.search(r"is at least (\S+)\.$", found.advice[0])[1],
        re.search(r"these rows model (\S+)", printed(found))[1],
        re.search(r"<td>(.*?)</td>", found._repr_html_().split("Cut-offs")[1])[1],
        re.search(r"cutoff=(\S+),", repr(ev.sweep(y, scores).best_cutoff("f1")))[1],
        re.search(r"accept_from=(\S+)\)", repr(rule))[1],
    ]
    for text in shown:
        number = int(text) if scores.dtype.kind == "i" else float(text)
        assert ((scores >= number) == y).all()
        assert [score >= number for score in scores.tolist()] == y.tolist()


def test_a_printed_cutoff_is_short_where_it_can_be():
    y, a, _ = two_models(0, 90)
    found = ev.report(y, a / 3, n_resamples=5)
    assert re.search(r"least \d\.\d{1,4}\.$", found.advice[0])


def test_the_advice_follows_the_confidence():
    y, a, b = two_models(0, 150)
    assert 0.001 < ev.delong_test(y, a, b).pvalue < 0.05
    usual, strict = (
        printed(ev.report(y, {"a": a, "b": b}, confidence=level, n_resamples=20))
        for level in (0.95, 0.999)
    )
    assert "cannot tell its AUC" not in usual
    assert "cannot tell its AUC from that of b." in strict
    assert "99.9% interval" in strict


def test_the_report_says_when_no_model_is_needed():
    y = np.arange(200) % 10 == 0
    noise = np.random.RandomState(0).rand(200)
    with pytest.warns(UserWarning, match="Flagging no row"):
        found = ev.report(
            y, noise, measure=ev.expected_cost(fp=1, fn=1), n_resamples=20
        )
    assert "Recommended" not in printed(found)
    assert "Flagging nobody does as well or better" in printed(found)
    assert "its cost is 0.100" in printed(found)
    found = ev.report(y, noise, measure=ev.expected_cost(fp=1, fn=99), n_resamples=20)
    assert "Flagging everyone does as well or better: its cost is 0.900" in printed(
        found
    )


def test_small_numbers_are_not_printed_as_zero():
    y, a, b = two_models(0, 3000)
    cost = ev.expected_cost(fp=1e-4, fn=1e-4)
    found = ev.report(y, {"a": a, "b": b}, measure=cost, n_resamples=5)
    assert "< 0.001 < 0.001" in printed(found)
    assert not re.search(r"\b0\.000\b", printed(found))
    assert "pvalue<1e-300" in repr(ev.delong_test(y, y + a, -a))


def test_the_html_has_the_same_cells_and_keeps_names_as_text():
    y, a, b = two_models(0, 90)
    labels = np.where(y, "<i>", "other")
    found = ev.report(labels, {"<b>$1-$2": a, "b": b}, "<i>", n_resamples=5)
    html = found._repr_html_()
    lines = [re.findall(r"<td>(.*?)</td>", row) for row in html.split("<tr")]
    lines = [unescape(" ".join(cells)) for cells in lines if cells]
    lines = [line.replace("<small>", " (").replace("</small>", ")") for line in lines]
    assert len(lines) == 4 + 4 + 2 + 2 + 2 + 1 + 1
    assert all(line in printed(found) for line in lines)
    assert "<i>" not in html
    assert "<b>$" not in html
    assert "&lt;b&gt;<span>$</span>1" in html


def test_a_polars_frame_of_scores():
    y, a, b = two_models(0, 90)
    truth = pd.Series(y, index=np.arange(90)[::-1])
    found = ev.report(truth, pl.DataFrame({"a": a, "b": b}), n_resamples=5)
    expected = ev.report(y, {"a": a, "b": b}, n_resamples=5)
    assert_frame_equal(found.measures, expected.measures)


@pytest.mark.parametrize(
    "measure", [*NAMED.values(), ev.f_beta(2), ev.expected_cost(fp=1, fn=5)], ids=str
)
def test_every_measure_pickles(measure):
    restored = pickle.loads(pickle.dumps(measure))
    assert restored == measure
    assert restored(1, 2, 3, 4) == measure(1, 2, 3, 4)


def test_a_report_pickles():
    y, a, _ = two_models(0, 90)
    found = ev.report(y, a, measure=ev.expected_cost(fp=1, fn=2), n_resamples=5)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_comparisons_follow_the_confidence_and_holm_stops_at_one():
    y, a, b = two_models(0, 300)
    found = ev.report(y, {"b": b, "a": a, "copy": a}, confidence=0.8, n_resamples=5)
    assert found.comparisons.loc[("b", "a"), "low"] == pytest.approx(
        ev.delong_test(y, b, a, confidence=0.8).low
    )
    assert found.measures.index.names == ["model", "measure"]
    alike = ev.report(y, dict.fromkeys("xyz", a), n_resamples=5)
    assert alike.comparisons["pvalue_holm"].tolist() == [1, 1, 1]


def test_the_advice_names_the_model_and_a_rival_that_is_listed_before_it():
    y, a, b = two_models(0, 90)
    found = ev.report(y, {"b": b, "a": a}, confidence=1 - 1e-9, n_resamples=20)
    assert re.search(r"Recommended: a, .* its AUC from that of b\.", printed(found))


@pytest.mark.parametrize("rare", [0, 1])
def test_a_report_needs_five_rows_of_either_class(rare):
    with pytest.raises(ValueError, match="has 4 of one"):
        ev.report([rare] * 4 + [1 - rare] * 20, np.arange(24))
