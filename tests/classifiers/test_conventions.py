"""What scikit-learn, and its users, expect of every classifier here."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    PrecedentForestClassifier,
    RCCNRSClassifier,
    RepresentativeForestClassifier,
    datasets,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore:(Without X_unlabeled|No representative)"
)
MODELS = [
    RCCNRSClassifier(),
    RCCNRSClassifier("iof", "learned", conflicts="majority"),
    ERC1Classifier(),
    ERC2Classifier(),
    ERC3Classifier(),
    RepresentativeForestClassifier(n_estimators=15, random_state=0),
    PrecedentForestClassifier(n_estimators=15),
]
models = pytest.mark.parametrize("model", MODELS, ids=repr)
X, y = datasets.load("weather")


@pytest.mark.parametrize(
    "model", [*MODELS, ERC3Classifier(DecisionTreeClassifier())], ids=repr
)
def test_check_estimator(model):
    results = check_estimator(model, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@models
def test_tags(model):
    accepted = get_tags(model).input_tags
    assert accepted.categorical
    assert accepted.string
    assert accepted.allow_nan


@models
def test_pipeline_and_grid_search(model):
    X, y = datasets.load("voting")
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), model)
    grid = {f"{pipeline.steps[-1][0]}__n_jobs": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="roc_auc", error_score="raise")
    first, second = search.fit(X.astype(object), y).cv_results_["mean_test_score"]
    assert first == second > 0.8


@models
@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        (X[:0], y[:0], "empty"),
        ([], [], "empty"),
        (np.zeros((0, 3)), [], "0 sample"),
        (X, y[:9], "14 rows but y has 9"),
        (X, y.where(y.index > 1), "2 of its labels are missing"),
        (X, [*y[:13], np.nan], "1 of its labels are missing"),
        (X, np.linspace(0, 1, 14), "continuous"),
        (X, [*y[:13], 1], "mixes text"),
        (X, y[::-1], "Align"),
        (np.zeros((10_001, 1)), np.arange(10_001), "limit is 10,000.*continuous"),
    ],
)
def test_bad_training_data(model, table, labels, message):
    with pytest.raises(ValueError, match=message):
        model.fit(table, labels)


@models
def test_columns_in_another_order_are_named(model):
    with pytest.raises(ValueError, match=r"(?s)same order.*'outlook', 'temperature'"):
        model.fit(X, y).predict(X[X.columns[::-1]])


@models
@pytest.mark.parametrize(
    "labels", [y == "yes", y.astype("category"), pd.factorize(y)[0] + 3]
)
def test_labels_come_back_as_given(model, labels):
    assert set(model.fit(X, labels).predict(X).tolist()) <= set(labels.tolist())
