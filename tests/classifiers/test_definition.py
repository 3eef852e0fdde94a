"""The compiled classifier against hand counts and the slow, obvious version."""

from fractions import Fraction
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from slow_rccnrs import SlowRCCNRS

from rccnrs import RCCNRSClassifier, datasets
from rccnrs.classifiers._engine import covering, threads
from rccnrs.classifiers._engine.kernels import order_of_distances

pytestmark = pytest.mark.filterwarnings("ignore:(No representative|Column .* unseen)")
SIMILARITIES = ["overlap", "eskin", "of", "iof", "goodall3", "goodall4"]


def assert_same_as_slow(X, y, queries, **options):
    model = RCCNRSClassifier(bin_columns=[], **options).fit(X, y)
    slow = SlowRCCNRS(X, y, **options)
    assert model.representative_indices_.tolist() == slow.representatives
    thresholds = [slow.thresholds[r] / slow.scale for r in slow.representatives]
    assert model.thresholds_.tolist() == thresholds
    assert model.predict(queries).tolist() == slow.predict(queries)
    lines = model.explain(queries, top=None).groupby("row")["representative"]
    assert [set(g.dropna()) for _, g in lines] == list(
        map(set, slow.effective(queries))
    )


@st.composite
def tables(draw):
    n_columns = draw(st.sampled_from([1, 2, 3, 5, 33]))
    n_values, n_rows = (
        draw(st.sampled_from([2, 3, 7, 18, 40])),
        draw(st.integers(1, 40)),
    )
    random = np.random.RandomState(draw(st.integers(0, 2**20)))
    cells = random.randint(n_values, size=(n_rows + 12, n_columns)).astype(float)
    cells[random.rand(*cells.shape) < 0.1] = np.nan
    cells[n_rows:][random.rand(12, n_columns) < 0.3] = 99
    y = random.randint(draw(st.integers(1, 4)), size=n_rows)
    weights = [3, *random.randint(8, size=n_columns - 1).tolist()]
    options = {
        "similarity": draw(st.sampled_from(SIMILARITIES + ["overlap"] * 3)),
        "weights": draw(st.sampled_from([None, weights])),
        "conflicts": draw(st.sampled_from(["exclude", "majority"])),
    }
    return cells[:n_rows], y, cells, options


def test_weather_by_hand():
    model = RCCNRSClassifier().fit(*datasets.load("weather"))
    assert (4 * model.row_thresholds_).tolist() == [
        4,
        3,
        4,
        4,
        4,
        4,
        4,
        4,
        3,
        3,
        3,
        4,
        3,
        4,
    ]
    assert model.row_sizes_.tolist() == [1, 2, 1, 1, 1, 1, 1, 1, 2, 3, 1, 1, 2, 1]
    assert len(model.representative_indices_) == 10


@pytest.mark.parametrize("name", datasets.names())
def test_same_as_slow_on_real_tables(name):
    X, y = datasets.load(name)
    order = np.random.RandomState(0).permutation(len(X))
    # The plain version is slow on columns of numbers.
    n_rows = {"mushroom": 3000, "vowel": 150, "adult": 300, "credit-g": 300}
    train = order[: n_rows.get(name, 800)]
    assert_same_as_slow(X.iloc[train], y.iloc[train], X.iloc[order[-200:]])


@pytest.mark.parametrize("similarity", SIMILARITIES[1:])
def test_other_similarities_on_a_real_table(similarity):
    X, y = datasets.load("soybean")
    assert_same_as_slow(X[::3], y[::3], X[1::9], similarity=similarity)


@given(tables())
def test_same_as_slow_on_random_tables(table):
    X, y, queries, options = table
    assert_same_as_slow(X, y, queries, **options)


@given(tables())
def test_neighbourhoods_are_pure_and_maximal_and_cover(table):
    X, y, _, options = table
    model = RCCNRSClassifier(bin_columns=[], **options | {"conflicts": "exclude"}).fit(
        X, y
    )
    similarities, positive = model.pairwise_similarity(X, X), model.row_sizes_ > 0
    inside = similarities >= model.row_thresholds_[:, None]
    rivals = y[:, None] != y
    assert not (inside & rivals).any()
    nearest_rival = np.where(rivals, similarities, 0).max(axis=1, keepdims=True)
    assert_array_equal(inside, similarities > nearest_rival)
    assert inside[model.representative_indices_].any(axis=0)[positive].all()
    assert_array_equal(model.predict(X)[positive], y[positive])


@given(tables())
def test_row_order_changes_nothing(table):
    X, y, queries, options = table
    forward = RCCNRSClassifier(**options).fit(X, y)
    backward = RCCNRSClassifier(**options).fit(X[::-1], y[::-1])
    assert_array_equal(forward.predict_proba(queries), backward.predict_proba(queries))


@given(tables())
def test_scores_are_finite_and_agree_with_predict(table):
    X, y, queries, options = table
    model = RCCNRSClassifier(**options).fit(X, y)
    predicted, scores = model.predict(queries), model.decision_function(queries)
    assert np.isfinite(scores).all()
    by_score = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
    assert_array_equal(model.classes_[by_score], predicted)
    assert_array_equal(
        model.classes_[model.predict_proba(queries).argmax(1)], predicted
    )


@given(
    st.integers(2**25, 2**26),
    st.integers(9, 2**20),
    st.integers(-2, 2),
    st.integers(-2, 2),
)
def test_distances_compare_exactly(t, s, ds, dt):
    gap = Fraction(1, s) - Fraction(1, t) - Fraction(1, s + ds) + Fraction(1, t + dt)
    assert np.sign(order_of_distances(s, t, s + ds, t + dt)) == (gap > 0) - (gap < 0)


def test_distances_that_floats_get_wrong():
    assert 1 / 2 - 1 / 3 != 1 / 3 - 1 / 6
    assert order_of_distances(2, 3, 3, 6) == 0
    t = 2**28  # Past any real threshold, so that both round to one float.
    assert (t - 1) / t == (t - 2) / (t - 1)
    assert order_of_distances(1, t, 1, t - 1) > 0


def test_threads_and_short_steps_change_nothing(monkeypatch):
    X, y = datasets.load("tic-tac-toe")
    whole = RCCNRSClassifier(n_jobs=1).fit(X[::2], y[::2])
    expected = whole.explain(X)
    for module in (threads, covering):
        monkeypatch.setattr(module, "WORK_PER_CALL", 3000)
    stepped = RCCNRSClassifier(n_jobs=2).fit(X[::2], y[::2])
    assert_array_equal(stepped.representative_indices_, whole.representative_indices_)
    pd.testing.assert_frame_equal(stepped.explain(X), expected)


# Six rows: "a" three times, "b" twice and "c" once.
@pytest.mark.parametrize(
    ("similarity", "a_with_a", "a_with_b", "a_with_c"),
    [
        ("overlap", 1, 0, 0),
        ("eskin", 1, 9 / 11, 9 / 11),
        ("of", 1, 1 / (1 + log(2) * log(3)), 1 / (1 + log(2) * log(6))),
        ("iof", 1, 1 / (1 + log(3) * log(2)), 1),
        ("goodall3", 1 - 6 / 30, 0, 0),
        ("goodall4", 6 / 30, 0, 0),
    ],
)
def test_similarities_by_hand(similarity, a_with_a, a_with_b, a_with_c):
    model = RCCNRSClassifier(similarity).fit(
        [[v] for v in "aaabbc"], [0, 0, 0, 1, 1, 1]
    )
    found = model.pairwise_similarity([["a"], ["new"]], [["a"], ["b"], ["c"]])
    assert_allclose(found, [[a_with_a, a_with_b, a_with_c], [0] * 3], atol=1e-7)


@pytest.mark.parametrize(
    ("similarity", "outside"), [("iof", [0, 1, 2, 5]), ("goodall4", [5])]
)
def test_a_row_no_nearer_to_itself_than_to_a_rival_has_no_threshold(
    similarity, outside
):
    model = RCCNRSClassifier(similarity).fit(
        [[v] for v in "aaabbc"], [0, 0, 0, 1, 1, 1]
    )
    assert np.flatnonzero(np.isnan(model.row_thresholds_)).tolist() == outside
    assert not set(model.representative_indices_) & set(outside)
