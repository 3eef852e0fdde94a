"""Worked examples from the papers, as recomputed by independent libraries."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rccnrs import evaluation as ev

REFERENCE = json.loads(Path(__file__).with_name("reference-values.json").read_text())


def example(name):
    entry = REFERENCE[name]
    return entry["inputs"], {
        key: item["value"] for key, item in entry["values"].items()
    }


def test_fawcett_curves():
    inputs, expected = example("fawcett2006")
    s = ev.sweep(inputs["y_true"], inputs["score"])
    assert s.roc_auc == pytest.approx(expected["auc"])
    assert s.average_precision == pytest.approx(expected["average_precision"])
    assert s.break_even == pytest.approx(expected["break_even"])
    assert_allclose(s.roc_curve["fpr"], expected["fpr"])
    assert_allclose(s.roc_curve["tpr"], expected["tpr"])
    assert_allclose(ev.roc_hull(s)[["fpr", "tpr"]], expected["roc_hull"])


def test_fawcett_cutoffs():
    inputs, expected = example("fawcett2006")
    s = ev.sweep(inputs["y_true"], inputs["score"])
    best = s.best_cutoff("accuracy")
    assert best.value == pytest.approx(expected["best_accuracy"])
    assert best.cutoff == expected["best_accuracy_threshold"]
    table = s.table(["fpr", "tpr", "kappa", "precision"])
    assert_allclose(table.loc[best.cutoff][:2], expected["best_accuracy_fpr_tpr"])
    assert_allclose(table["kappa"], expected["kappa_at_each_score_descending"])
    at_break_even = table.loc[expected["break_even_threshold"], ["precision", "tpr"]]
    assert_allclose(at_break_even, expected["break_even"])


@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
def test_fawcett_delong():
    inputs, expected = example("fawcett2006")
    auc = ev.auc_interval(inputs["y_true"], inputs["score"], method="delong")
    assert auc.standard_error**2 == pytest.approx(expected["delong_var"])
    assert [auc.low, auc.high] == pytest.approx(expected["delong_ci95"])


def test_cohen():
    inputs, expected = example("cohen1960")
    kappa = ev.ConfusionMatrix(inputs["table"]).kappa()
    assert kappa.value == pytest.approx(expected["kappa"])
    assert kappa.standard_error == pytest.approx(
        expected["se_fleiss_cohen_everitt1969"]
    )
    assert [kappa.low, kappa.high] == pytest.approx(
        expected["ci95_fleiss_cohen_everitt1969"]
    )
    assert kappa.band == "moderate"


def test_fleiss():
    inputs, expected = example("fleiss1971")
    counts = np.array(inputs["counts"])
    ratings = [np.repeat(inputs["categories"], row) for row in counts]
    assert ev.fleiss_kappa_from_counts(counts).value == pytest.approx(expected["kappa"])
    assert ev.fleiss_kappa(ratings).value == pytest.approx(expected["kappa"])
    per_category = [
        ev.fleiss_kappa(np.array(ratings) == name).value
        for name in inputs["categories"]
    ]
    assert per_category == pytest.approx(expected["per_category"])


@pytest.mark.parametrize("unit", ["1", "k"])
@pytest.mark.parametrize("model", [1, 2, 3])
def test_shrout_and_fleiss(model, unit):
    inputs, expected = example("shrout_fleiss1979")
    line = ev.icc(inputs["ratings_targets_by_judges"]).loc[f"ICC({model},{unit})"]
    key = f"ICC{model}{unit.strip('1')}"
    assert line["value"] == pytest.approx(expected[key])
    assert list(line[["low", "high"]]) == pytest.approx(expected[f"{key}_ci95"])
    test = line[["F", "df1", "df2", "pvalue"]]
    assert list(test) == pytest.approx(expected[f"{key}_F_df1_df2_p"])


@pytest.mark.parametrize("table", ["1a", "1b"])
def test_feinstein_and_cicchetti(table):
    inputs, expected = example(f"feinstein_cicchetti1990_paradox_{table}")
    kappa = ev.ConfusionMatrix(inputs["table"]).kappa()
    assert kappa.value == pytest.approx(expected["kappa"])
    assert kappa.observed == pytest.approx(expected["observed_agreement"])
    assert kappa.chance == pytest.approx(expected["chance_agreement"])
    # For two raters, Fleiss' kappa is Scott's pi.
    pairs = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], np.ravel(inputs["table"]), 0)
    assert ev.fleiss_kappa(pairs).value == pytest.approx(expected["scott_pi"])
