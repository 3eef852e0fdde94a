"""Attempts to read one row's score, class or weight out of a saved report."""

import json
import re

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from rccnrs import display
from rccnrs import evaluation as ev
from rccnrs.display._report import page

RANDOM = np.random.RandomState(0)
LOGIT = 1.5 * RANDOM.randn(3000) - 1
DIED, RISK = RANDOM.rand(3000) < expit(LOGIT), expit(LOGIT)
WEIGHTS = RANDOM.lognormal(size=3000)
COST = ev.expected_cost(fp=1, fn=5)
CASES = {
    "500 rows": (RISK[:500], {}),
    "3,000 rows": (RISK, {"measure": COST}),
    "40 rows": (RISK[:40], {}),
    "a prevalence": (RISK[:500], {"prevalence": 0.05, "measure": COST}),
    "ties": (RISK[:500].round(1), {}),
    "crowded scores": (RISK[:500] ** 9, {}),
    "float32": (RISK[:500].astype(np.float32), {"cutoff": 0.3}),
    "a cut-off that flags three": (LOGIT[:500], {"cutoff": np.sort(LOGIT[:500])[-3]}),
    "weights": (RISK[:500], {"sample_weight": WEIGHTS[:500]}),
}


@pytest.fixture(params=CASES)
def saved(request, tmp_path, monkeypatch):
    """The rows, the report, the board's model, and what each figure was drawn from."""
    scores, options = CASES[request.param]
    died, plates = DIED[: len(scores)], {}
    report = ev.report(died, scores, n_resamples=20, **options)

    def as_html(plate):
        plates[plate.plot] = plate.arguments[0]
        return ""

    monkeypatch.setattr(page, "_as_html", as_html)
    text = display.save_report(report, tmp_path / "r.html").read_text("utf-8")
    start = re.search(r'\{"models":', text).start()
    (model,) = json.JSONDecoder().raw_decode(text, start)[0]["models"]
    return scores, died, report, model, plates


def flagged_at(scores, cutoffs):
    return np.array([np.sum(scores >= float(cutoff)) for cutoff in cutoffs])


def test_no_stop_bar_or_step_has_under_ten_rows(saved):
    scores, _, report, model, plates = saved
    stops = flagged_at(scores, model["cutoffs"])
    assert np.diff(stops).min() >= 10
    assert stops[-1] == len(scores)
    # Nor can a reader get fewer by subtracting a bar, or a figure's step, from a stop.
    assert set(flagged_at(scores, model.get("barEdges", [])[1:-1])) <= set(stops)
    for name in ("plot_roc", "plot_pr"):
        assert set(flagged_at(scores, plates[name]["model"].cutoffs)) <= set(stops)
    assert set(flagged_at(scores, plates["plot_cutoffs"].cutoffs)) <= set(stops)
    if not report.is_weighted:
        bars = np.add(model["positives"], model["negatives"])
        assert bars[bars > 0].min() >= 10
        assert bars.sum() == len(scores)
        if report.calibrations:
            assert plates["plot_calibration"].curve["rows"].min() >= 10


def test_the_tables_exact_counts_are_on_a_stop_or_far_from_all(saved):
    scores, _, report, model, _ = saved
    exact = flagged_at(scores, [report.cutoff, *report.net_benefit.index.unique(-1)])
    free = np.setdiff1d(flagged_at(scores, model["cutoffs"])[1:-1], exact)
    near = free[np.abs(free[:, None] - exact).min(axis=1) < 10]
    assert len(near) <= 1  # The break-even point, whose count is in a table too.


def test_no_rows_weight_is_the_size_of_a_step(saved):
    *_, model, _ = saved
    steps = np.abs(np.diff([model["tp"], model["fp"]])).ravel()
    assert np.abs(steps[:, None] - WEIGHTS[:500]).min() > 1e-9


def test_what_is_shown_stays_exact(saved):
    scores, died, report, model, plates = saved
    assert plates["plot_roc"]["model"].roc_auc == report.sweeps["model"].roc_auc
    opening = report.sweeps["model"].at(float(model["startLabel"]))
    counts = [model[name][model["start"]] for name in ("tp", "fp")]
    if np.sum(scores >= report.cutoff) >= 10:
        assert counts == pytest.approx([opening.tp, opening.fp])
        assert opening.tp == report.sweeps["model"].at(report.cutoff).tp
    if not report.is_weighted:
        assert model["tp"] == list(flagged_at(scores[died], model["cutoffs"]))
        area = metrics.auc(*(np.divide(model[n], model[n][-1]) for n in ("fp", "tp")))
        assert area == pytest.approx(metrics.roc_auc_score(died, scores), abs=0.1)


@pytest.mark.parametrize("suffix", ["html", "json"])
@pytest.mark.parametrize("make", [ev.report, ev.multiclass_report])
def test_a_subgroup_of_one_is_neither_shown_nor_left_to_subtraction(
    make, suffix, tmp_path
):
    country = np.array(["Tuvalu", *["north", "south"] * 100])
    report = make(DIED[:201], RISK[:201] > 0.4, by=country)
    text = display.save_report(report, tmp_path / f"r.{suffix}").read_text("utf-8")
    assert "Tuvalu" not in text
    assert sorted(report.subgroup_sizes["rows"]) == [100, 101]
