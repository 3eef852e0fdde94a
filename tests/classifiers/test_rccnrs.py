"""RCCNRS on tables as users bring them."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rccnrs
from rccnrs import RCCNRSClassifier, datasets
from rccnrs.classifiers._engine import kernels


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(object),
        lambda X: X.astype("string"),
        lambda X: X.to_numpy(),
        lambda X: X.to_numpy().tolist(),
        lambda X: X.apply(lambda c: c.cat.set_categories(["y", "unused", "n"])),
        lambda X: X.apply(lambda c: c.map({"n": False, "y": True}).astype("boolean")),
        lambda X: X.apply(lambda c: c.map({"n": 0, "y": 1}).astype("Int64")),
        lambda X: X.apply(lambda c: c.map({"n": 0.5, "y": 1.5}).astype(float)),
    ],
)
def test_the_form_of_the_table_does_not_matter(convert):
    X, y = datasets.load("voting")
    expected = RCCNRSClassifier().fit(X[:200], y[:200]).predict_proba(X)
    model = RCCNRSClassifier().fit(convert(X)[:200], y[:200].tolist())
    assert_array_equal(model.predict_proba(convert(X)), expected)


def test_missing_markers_are_one_value_and_types_may_mix():
    X = [["a", 1], [pd.NA, 2], [None, 2], [np.nan, 2], ["a", "?"]]
    model = RCCNRSClassifier().fit(X, ["p", "q", "q", "q", "r"])
    assert model.row_sizes_.tolist() == [1, 3, 3, 3, 1]
    assert model.predict([["a", 1.0], ["a", "?"], [None, 7]]).tolist() == [
        "p",
        "r",
        "q",
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_a_tie_is_visible_and_ignores_row_order(step):
    model = RCCNRSClassifier().fit([[1, 0], [0, 1]][::step], ["a", "b"][::step])
    assert model.predict([[0, 0]]).tolist() == ["a"]
    assert model.predict_proba([[0, 0]]).tolist() == [[0.5, 0.5]]
    assert set(model.explain([[0, 0]])["label"]) == {"a", "b"}


def test_a_row_that_matches_nothing_gets_the_most_frequent_class():
    model = RCCNRSClassifier().fit([["a"], ["b"], ["c"]], ["p", "q", "q"])
    (line,) = model.explain([["new"]]).itertuples()
    assert (line.prediction, line.distance, line.representative) == ("q", np.inf, pd.NA)


def test_explain_and_the_table_of_representatives():
    X, y = datasets.load("weather")
    model = RCCNRSClassifier().fit(X, y)
    (line,) = model.explain(X[:1]).itertuples()
    assert (line.representative, line.distance, line.differs) == (1, 0, ("windy",))
    table, elected = model.representatives_, model.representative_indices_
    assert_array_equal(table[X.columns], X.iloc[elected])
    assert_array_equal(table["label"], y[elected])
    assert_array_equal(table.index, elected)


def test_twins_in_two_classes():
    X, y = [["a"], ["a"], ["a"], ["b"]], ["p", "p", "q", "q"]
    with pytest.warns(UserWarning, match=r"No representative .*\['p'\].*majority"):
        as_published = RCCNRSClassifier(conflicts="exclude").fit(X, y)
    assert as_published.representative_indices_.tolist() == [3]
    assert RCCNRSClassifier().fit(X, y).predict([["a"]]) == ["p"]


def test_one_wrong_label_does_not_silence_a_value():
    X = [["x"]] * 50 + [["y"]] * 50 + [["odd"], ["odder"]]
    y = ["good"] * 49 + ["bad"] * 50 + ["good", "good", "bad"]
    assert RCCNRSClassifier().fit(X, y).score(X, y) == 100 / 102


def test_scores_are_graded():
    X, y = datasets.load("kr-vs-kp")
    model = RCCNRSClassifier().fit(X[::10], y[::10])
    assert len(np.unique(model.decision_function(X))) > 100


def test_continuous_columns_are_binned_on_the_training_rows():
    X = pd.DataFrame({"size": np.arange(100) / 10, "month": np.arange(100) % 12})
    model = RCCNRSClassifier(n_bins=4).fit(X, X["size"] >= 5)
    assert set(model.representatives_["size"]) == {
        "(-inf, 2.4]",
        "(2.4, 4.9]",
        "(4.9, 7.4]",
        "(7.4, inf]",
    }
    assert set(model.representatives_["month"]) <= set(range(12))
    fresh = pd.DataFrame({"size": [-3, 4.85, 5.05, np.inf], "month": 0})
    assert model.predict(fresh).tolist() == [False, False, True, True]


def test_the_user_chooses_the_binned_columns():
    X = pd.DataFrame({"code": np.arange(40), "level": np.arange(40) % 4})
    model = RCCNRSClassifier(bin_columns=["level"], n_bins=2).fit(X, X["code"] % 2)
    assert set(model.representatives_["level"]) == {"(-inf, 1]", "(1, inf]"}
    assert set(model.representatives_["code"]) == set(range(40))


def test_words_and_gaps_among_measurements_stay_apart():
    X = [[value] for value in [*np.arange(20) / 3, "?", None]]
    model = RCCNRSClassifier().fit(X, ["number"] * 20 + ["word", "gap"])
    assert model.predict([[0.1], ["?"], [np.nan]]).tolist() == ["number", "word", "gap"]


def test_a_mostly_constant_measurement_keeps_its_rare_low_values():
    X = np.r_[np.arange(10) / 10, [5] * 90][:, None]
    assert RCCNRSClassifier().fit(X, X[:, 0] < 5).predict([[0.5], [5]]).tolist() == [
        1,
        0,
    ]


def test_weights_are_proportions():
    X, y = datasets.load("weather")
    by_name = {"windy": 0, "outlook": 1.5, "humidity": 1, "temperature": 0.5}
    model = RCCNRSClassifier(weights=by_name, conflicts="majority").fit(X, y)
    assert model.weights_.to_dict() == {
        "outlook": 3,
        "temperature": 1,
        "humidity": 2,
        "windy": 0,
    }
    assert_allclose(model.pairwise_similarity(X[:1], X[:4]), [[1, 1, 3 / 6, 2 / 6]])
    assert RCCNRSClassifier(weights=[7] * 4).fit(X, y).weights_.tolist() == [1] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"similarity": "cosine"}, "similarity must be one of"),
        ({"conflicts": "drop"}, "conflicts must be one of"),
        ({"weights": "learnt"}, "4 numbers"),
        ({"weights": [1, 2]}, "4 numbers"),
        ({"weights": [1, -1, 1, 1]}, "not negative"),
        ({"weights": [0] * 4}, "not all zero"),
        ({"weights": {"outlook": 1}}, "humidity"),
        ({"n_bins": 1}, "at least 2"),
        ({"bin_columns": "outlook"}, "or a list"),
        ({"bin_columns": ["rain"]}, "not a column"),
        ({"bin_columns": ["outlook"]}, "holds no numbers"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        RCCNRSClassifier(**options).fit(*datasets.load("weather"))


def test_too_many_rows_are_refused():
    y = np.zeros(2_000_001, np.int8)
    with pytest.raises(ValueError, match=r"limits are 2,000,000.*sample"):
        RCCNRSClassifier().fit(y[:, None], y)


def test_pickling_keeps_no_more_than_the_representatives():
    X, y = datasets.load("mushroom")
    model = RCCNRSClassifier().fit(X, y)
    saved = pickle.dumps(model)
    assert len(saved) < X.size
    assert pickle.loads(saved).score(X, y) == 1


@pytest.mark.slow
def test_it_works_with_nowhere_to_cache(tmp_path):
    package = tmp_path / "rccnrs"
    skip = shutil.ignore_patterns("__pycache__", "_book")
    shutil.copytree(Path(rccnrs.__file__).parent, package, ignore=skip)
    # A file where each folder should be stops even root from writing there.
    blocked = package / "classifiers" / "_engine" / "__pycache__"
    blocked.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = (
        "from rccnrs import RCCNRSClassifier as Model;"
        "print(Model().fit([[0], [1]], [0, 1]).row_sizes_)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | places, text=True
    )
    assert output == "[1 1]\n"
    assert not list(tmp_path.rglob("*.nbi"))


def test_compiled_code_is_cached():
    RCCNRSClassifier().fit([[0], [1]], [0, 1])
    cache = kernels.find_neighbourhoods.__wrapped__.stats.cache_path
    assert list(Path(cache).glob("*find_neighbourhoods*.nbi"))
