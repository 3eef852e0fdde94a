"""An explanation must be true of the training rows that it cites."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rccnrs import RCCNRSClassifier, RepresentativeForestClassifier, datasets
from rccnrs.classifiers._engine import threads

MODELS = [RCCNRSClassifier(conflicts="majority"), RepresentativeForestClassifier(20)]
models = pytest.mark.parametrize("model", MODELS, ids=["RCCNRS", "forest"])


@models
def test_a_cited_twin_really_has_the_label(model):
    X, y = pd.DataFrame({"a": [*"xxxxxzzz"]}), np.array([0, 1, 1, 1, 1, 0, 0, 0])
    lines = model.fit(X, y).explain(X)
    assert list(y[lines["representative"].to_numpy(int)]) == list(lines["prediction"])


def test_representatives_are_real_rows_when_only_weighted_columns_make_twins():
    X, y = (part[:200] for part in datasets.load("voting"))
    model = RCCNRSClassifier(weights=[1] * 3 + [0] * 13, conflicts="majority").fit(X, y)
    shown = model.representatives_
    assert shown["label"].tolist() == y[shown.index].tolist()
    assert_frame_equal(
        shown[X.columns].fillna("?"),
        X.loc[shown.index].astype(object).fillna("?").rename_axis("row"),
        check_dtype=False,
    )


@models
def test_it_says_where_only_the_bins_are_the_same(model):
    X = pd.DataFrame({"income": np.arange(100) * 10, "job": ["clerk"] * 100})
    line = model.fit(X, X["income"] >= 800).explain(X[99:]).iloc[0]
    assert X["income"][line["representative"]] != 990
    assert (line["differs"], line["same_bin"]) == ((), ("income",))
    assert "same_bin" not in model.fit(X[["job"]], [1] * 100).explain(X[["job"]])


def test_ties_from_a_column_of_ids_are_cut_short():
    X = pd.DataFrame({"id": np.arange(100).astype(str), "same": "x"})
    y = np.arange(100) >= 45
    model, new = RCCNRSClassifier().fit(X, y), X[:3].assign(id=[*"abc"])
    with pytest.warns(UserWarning, match="3 rows have more than 30.*IDs.*top=None"):
        lines = model.explain(new)
    assert lines["row"].tolist() == [0] * 30 + [1] * 30 + [2] * 30
    assert (lines["label"] == lines["prediction"]).all()
    assert len(model.explain(new, top=None)) == 300
    assert len(model.explain(new, top=2)) == 6


@models
def test_working_in_blocks_changes_nothing(model, monkeypatch):
    X, y = (part[::5] for part in datasets.load("car"))
    model.fit(X[::2], y[::2])
    whole = model.explain(X), model.predict_proba(X), model.predict(X)
    monkeypatch.setattr(threads, "CELLS_PER_BLOCK", 1000)
    assert_frame_equal(model.explain(X), whole[0])
    assert (model.predict_proba(X) == whole[1]).all()
    assert (model.predict(X) == whole[2]).all()
