"""Worked examples of the audit's measures, as computed by independent libraries."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rccnrs import evaluation as ev

EXAMPLES = json.loads(Path(__file__).with_name("audit-values.json").read_text())


def example(name):
    return EXAMPLES[name]["inputs"], EXAMPLES[name]["values"]


def test_krippendorff():
    inputs, expected = example("krippendorff_alpha")
    found = {
        level: ev.krippendorff_alpha(inputs["ratings"], level).value
        for level in expected
    }
    assert found == pytest.approx(expected, rel=1e-12)


def test_the_parts_of_the_brier_score():
    inputs, expected = example("brier_decomposition")
    found = ev.calibration(inputs["y"], inputs["probabilities"])
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected)


def test_vickers_and_elkin():
    inputs, expected = example("net_benefit")
    counts = [inputs[name] for name in ("tp", "fp", "fn", "tn")]
    y, risk = np.repeat([1, 0, 1, 0], counts), np.repeat([0.1, 0.1, 0.09, 0.09], counts)
    found = ev.net_benefit(y, risk, inputs["threshold"]).loc[0.1]
    assert dict(found) == pytest.approx(
        {"model": expected["model"], "flag_all": expected["treat_all"]}
    )


def test_demsar():
    inputs, expected = example("friedman")
    found = ev.rank_test(pd.DataFrame(inputs["auc"], columns=inputs["models"]))
    assert list(found.mean_ranks) == pytest.approx(expected["mean_ranks"])
    assert found.statistic == pytest.approx(expected["tie_corrected_chi2"])
    assert found.pvalue == pytest.approx(expected["tie_corrected_pvalue"])


@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
def test_obuchowski():
    inputs, expected = example("clustered_auc")
    y, groups = inputs["y"], inputs["cluster"]
    with pytest.warns(UserWarning, match="only 6 groups"):
        a, b, test = (
            ev.auc_interval(y, inputs["a"], groups=groups),
            ev.auc_interval(y, inputs["b"], groups=groups),
            ev.delong_test(y, inputs["a"], inputs["b"], groups=groups),
        )
    assert expected == pytest.approx(
        {
            "auc_a": a.value,
            "variance_a": a.standard_error**2,
            "auc_b": b.value,
            "variance_b": b.standard_error**2,
            "difference": test.difference,
            "difference_standard_error": test.difference / test.statistic,
            "pvalue": test.pvalue,
        }
    )


def test_the_aucs_of_many_classes():
    inputs, expected = example("multiclass_auc")
    table = pd.DataFrame(inputs["probabilities"], columns=inputs["classes"])
    found = ev.multiclass_report(inputs["y"], table).measures.loc["model", "value"]
    assert found["roc_auc_ovo"] == pytest.approx(expected["hand_till"])
    assert found["roc_auc"] == pytest.approx(expected["one_against_rest_macro"])
