"""Ordinary scikit-learn classifiers, wrapped to take the same tables as ours."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

# Rarer values share one column, so that an ID cannot make the table square.
_MOST_CATEGORIES = 100


def baselines() -> dict[str, Any]:
    """Six unfitted scikit-learn classifiers by name, ready for a nominal table.

    They are ``1-NN``, ``naive Bayes``, ``decision tree``, ``logistic regression``,
    ``bagging`` and ``random forest``. Each has scikit-learn's default settings, behind
    a step that one-hot encodes nominal columns and standardises numeric ones. The one
    change is that logistic regression may take 1,000 steps.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> X, y = datasets.load("weather")
    >>> baselines()["decision tree"].fit(X, y).score(X, y)
    1.0
    """
    models = {
        "1-NN": KNeighborsClassifier(1),
        "naive Bayes": BernoulliNB(),
        "decision tree": DecisionTreeClassifier(),
        "logistic regression": LogisticRegression(max_iter=1000),
        "bagging": BaggingClassifier(),
        "random forest": RandomForestClassifier(),
    }
    return {name: _behind_encoder(model) for name, model in models.items()}


def _behind_encoder(model: Any) -> Any:
    one_hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_CATEGORIES, sparse_output=False
    )
    columns = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=make_pipeline(FunctionTransformer(_as_text), one_hot),
    )
    return make_pipeline(FunctionTransformer(_as_frame), columns, model)


def _as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X).infer_objects()


def _as_text(X: pd.DataFrame) -> NDArray[np.str_]:
    return np.asarray(X.to_numpy(dtype=object, na_value=""), dtype=str)
