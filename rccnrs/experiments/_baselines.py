"""Ordinary scikit-learn classifiers, wrapped to take the same tables as ours."""

from typing import Any

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from .._base.frames import as_pandas
from ._preparing import AsNumbers, AsText, as_text, holds_amounts

# Rarer values share one column, so that an ID cannot make the table square.
_MOST_CATEGORIES = 100
_as_text = as_text  # The name under which saved pipelines look for it.


def baselines() -> dict[str, Any]:
    """Six unfitted scikit-learn classifiers by name, ready for a nominal table.

    Each has scikit-learn's default settings, behind a step that one-hot encodes nominal
    columns and standardises numbers and dates. The one change is that logistic
    regression may take 1,000 steps.

    Returns
    -------
    dict of str to Pipeline
        New models named ``1-NN``, ``naive Bayes``, ``decision tree``,
        ``logistic regression``, ``bagging`` and ``random forest``.

    Examples
    --------
    >>> from rccnrs import datasets
    >>> from rccnrs.experiments import baselines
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
    amounts = make_pipeline(
        AsNumbers(), SimpleImputer(strategy="median"), StandardScaler()
    )
    columns = make_column_transformer(
        (amounts, holds_amounts), remainder=make_pipeline(AsText(), one_hot)
    )
    return make_pipeline(FunctionTransformer(_as_frame), columns, model)


def _as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(as_pandas(X)).infer_objects()
