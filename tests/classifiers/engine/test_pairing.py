"""Rows, columns and labels must be paired as the user's objects say they are."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.metrics import accuracy_score
from sklearn.model_selection import cross_val_score

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
    RepresentativeForestClassifier,
    datasets,
    evaluation,
)

pytestmark = pytest.mark.filterwarnings("ignore:Without X_unlabeled")
X, y = (part[:80] for part in datasets.load("voting"))
SHUFFLED = y.sample(frac=1, random_state=0)


@pytest.fixture(
    params=[
        RCCNRSClassifier(),
        ERC1Classifier(),
        ERC2Classifier(),
        ERC3Classifier(),
        RepresentativeForestClassifier(5),
    ],
    ids=lambda model: type(model).__name__,
)
def model(request):
    return clone(request.param)


def test_labels_or_weights_in_another_order_are_refused(model):
    with pytest.raises(ValueError, match="Align"):
        model.fit(X, SHUFFLED.to_frame())
    model.fit(X, y)
    with pytest.raises(ValueError, match="Align"):
        model.score(X, SHUFFLED)
    with pytest.raises(ValueError, match="Align"):
        model.score(X, y, sample_weight=SHUFFLED.str.len())


def test_a_frame_without_an_index_is_paired_by_position(model):
    rows = pl.DataFrame(
        X.loc[SHUFFLED.index].astype(object).fillna("?").to_dict("list")
    )
    assert model.fit(rows, SHUFFLED).score(rows, SHUFFLED) > 0.9


def test_score_is_weighted_accuracy(model):
    weights = np.arange(50) % 3
    predicted = model.fit(X[:30], y[:30]).predict(X[30:])
    expected = accuracy_score(y[30:], predicted, sample_weight=weights)
    assert model.score(X[30:], y[30:], weights) == pytest.approx(expected)
    assert expected != accuracy_score(y[30:], predicted)


def test_score_notices_labels_that_are_written_otherwise(model):
    model.fit(X, y)
    with pytest.warns(UserWarning, match="share no label"):
        assert model.score(X, y + "s") == 0
    with pytest.raises(ValueError, match="look alike"):
        model.score(X, y.replace("democrat", "Democrat"))
    with pytest.raises(ValueError, match="mixed types"):
        model.score(X, y == "democrat")


def test_blank_labels_are_missing(model):
    with pytest.raises(ValueError, match="y has 3 missing labels, written as ''"):
        model.fit(X, y.mask(y.index < 3, ""))


def test_columns_named_by_numbers_must_keep_their_order(model):
    by_year = X.set_axis(range(2000, 2016), axis=1)
    model.fit(by_year, y)
    with pytest.raises(ValueError, match=r"same order.*\[2000, 2001"):
        model.predict(by_year.iloc[:, ::-1])


def test_classes_made_by_qcut_can_be_scored(model):
    amounts = pd.DataFrame({"v": np.arange(100) / 7})
    classes = pd.qcut(amounts["v"], 5)
    assert model.fit(amounts, classes).score(amounts, classes) == 1
    matrix = evaluation.confusion_matrix(classes, model.predict(amounts))
    assert (matrix.accuracy, matrix.averages().mean_of_f) == (1, 1)


def test_the_advice_on_continuous_labels_suits_scikit_learn_too():
    amounts = np.arange(100) / 7
    with pytest.raises(ValueError, match=r"pandas\.qcut\(y, 4, labels=False\)"):
        RCCNRSClassifier().fit(amounts[:, None], amounts)
    classes = pd.qcut(amounts, 4, labels=False)
    model = RCCNRSClassifier(n_bins=4)
    assert (
        cross_val_score(model, amounts[:, None], classes, scoring="f1_macro").min() > 0
    )


@pytest.mark.parametrize(
    "mask",
    [
        [False, False, True, True],
        np.array([False, False, True, True]),
        pd.Series([True, True, False, False], [*"dcba"]),
    ],
)
def test_bin_columns_as_a_mask(mask):
    table = pd.DataFrame({name: np.arange(8) for name in "abcd"})
    model = RCCNRSClassifier(bin_columns=mask, n_bins=2).fit(table, table["a"])
    assert model.representatives_[[*"abcd"]].nunique().tolist() == [8, 8, 2, 2]


@pytest.mark.parametrize("columns", [[True, False], [True, "a"], None, 3])
def test_other_forms_of_bin_columns_are_refused(columns):
    with pytest.raises(ValueError, match="bin_columns"):
        RCCNRSClassifier(bin_columns=columns).fit(X, y)
