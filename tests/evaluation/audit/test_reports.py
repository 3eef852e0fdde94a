"""What `report` takes and refuses, and that it agrees with its parts."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from clinic_audits import COST, ILL, VISITS, advice_on, audit
from made_up import two_models
from pandas.testing import assert_frame_equal
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from rccnrs import evaluation as ev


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


def test_a_polars_frame_of_scores():
    y, a, b = two_models(0, 90)
    truth = pd.Series(y, index=np.arange(90)[::-1])
    found = ev.report(truth, pl.DataFrame({"a": a, "b": b}), n_resamples=5)
    expected = ev.report(y, {"a": a, "b": b}, n_resamples=5)
    assert_frame_equal(found.measures, expected.measures)


@pytest.mark.parametrize("rare", [0, 1])
def test_a_report_needs_five_rows_of_either_class(rare):
    with pytest.raises(ValueError, match="one has 4"):
        ev.report([rare] * 4 + [1 - rare] * 20, np.arange(24))


def test_the_order_of_the_rows_does_not_matter(whole):
    rows = VISITS.sample(frac=1, random_state=0)
    found = ev.report(
        rows["outcome"],
        rows[["true", "bold", "noise"]],
        "ill",
        measure=COST,
        n_resamples=60,
        groups=rows["patient"],
        by=rows["sex"],
    )
    assert repr(found) == repr(whole)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": VISITS["patient"]}, "300 subgroups, and the limit is 100"),
        ({"by": VISITS["sex"][:9]}, "same length"),
        ({"by": VISITS["sex"][::-1]}, "different orders"),
        ({"groups": VISITS["patient"][::-1]}, "different orders"),
        ({"groups": VISITS["patient"].replace(0, np.nan)}, "4 are missing"),
        ({"groups": np.ones(1200)}, "at least two groups"),
        ({"groups": ILL}, "each class in two or more groups"),
        ({"cutoff": {"true": 0.5}}, "must name the models"),
        ({"cutoff": [0.1, 0.2]}, "must be a number or a grade"),
        ({"at_least": 0.9}, "at_least must map measures to numbers"),
        ({"models": dict.fromkeys(range(201), "not even read")}, "the limit is 200"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        audit(**options)


def test_tuples_and_none_as_the_names_of_models():
    scores = {("net", 2): VISITS["true"], None: VISITS["noise"]}
    found = audit(scores, cutoff={("net", 2): 0.2, None: 0.3})
    assert (found.model, list(found.sweeps)) == ("net, 2", ["net, 2", "None"])
    many = ev.multiclass_report(ILL, {("a", 1): ILL, ("a", 2): ~ILL})
    assert many.model == "a, 1"


def test_the_limit_on_resamples():
    with pytest.raises(ValueError, match="100,000"):
        audit(n_resamples=100_001)


def test_both_columns_of_predict_proba_are_one_model():
    table = pd.DataFrame({"ill": VISITS["true"], "well": 1 - VISITS["true"]})
    assert advice_on(VISITS["outcome"], table, pos_label="ill") == advice_on(
        VISITS["outcome"], VISITS["true"], pos_label="ill"
    )


def test_a_column_of_ids_among_the_models():
    table = VISITS[["true"]].reset_index()
    with pytest.raises(ValueError, match="'index' counts the rows"):
        advice_on(ILL, table)
    with pytest.raises(ValueError, match="'id' counts the rows"):
        ev.multiclass_report([0, 1, 2] * 9, {"a": [0, 1, 1] * 9, "id": range(27)})
