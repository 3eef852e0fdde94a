"""Checking what an experiment is asked to do, before any of it is run."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import datasets
from .._base.checks import check_count
from .._base.labels import check_labels
from .._base.tables import as_table
from .._base.types import Array, Table

Line = dict[str, Any]
"""One row of the results. The leading part that names a split is a trial."""
Observation = Callable[[Any, Array, Array], float]
Tables = Sequence[str] | Mapping[str, tuple[Any, Any]]
Fractions = Sequence[float] | Mapping[str, Sequence[float]]


def load_tables(tables: Tables) -> dict[str, tuple[Table, Array]]:
    if not isinstance(tables, Mapping):
        names = [tables] if isinstance(tables, str) else tables
        if isinstance(names, pd.DataFrame) or not all(
            isinstance(n, str) for n in names
        ):
            raise ValueError(
                "tables must list names of bundled tables, or map names to your own: "
                '{"name": (X, y)}.'
            )
        tables = {name: datasets.load(name) for name in names}
    if not tables:
        raise ValueError("tables is empty: name at least one.")

    loaded = {}
    for name, pair in tables.items():
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(
                f"tables[{name!r}] must be a pair (X, y) of a table and its classes, "
                "with no further part."
            )
        X, y = pair
        loaded[name] = as_table(X), check_labels(X, y)
    return loaded


def plan_trials(
    tables: Mapping[str, tuple[Table, Array]], fractions: Fractions, repeats: int
) -> list[Line]:
    check_count("repeats", repeats, 1)
    trials = []
    for name, (_, y) in tables.items():
        own = fractions.get(name, []) if isinstance(fractions, Mapping) else fractions
        for fraction in _checked_fractions(own, name, len(y)):
            trials += [
                {"table": name, "fraction": fraction, "repeat": repeat}
                for repeat in range(repeats)
            ]
    return trials


def _checked_fractions(given: Any, name: str, n_rows: int) -> list[float]:
    is_list_of_numbers = np.ndim(given) == 1 and np.asarray(given).dtype.kind in "iuf"
    fractions = [round(float(f), 10) for f in given] if is_list_of_numbers else []
    if not fractions or len(set(fractions)) < len(fractions):
        raise ValueError(
            f"Give a list of distinct fractions for {name!r}, such as [0.5, 0.7]."
        )
    for fraction in fractions:
        if not (0 < fraction < 1 and 0 < round(fraction * n_rows) < n_rows):
            raise ValueError(
                f"A training fraction of {fraction} of the {n_rows} rows of {name!r} "
                "leaves none to train on or none to test on. Use fractions between 0 "
                "and 1."
            )
    return fractions


def check_seed(seed: Any) -> None:
    check_count("seed", seed, 0)
    if seed >= 2**32:
        raise ValueError(f"seed must be below 2**32, not {seed}.")


def check_classifiers(classifiers: Any) -> None:
    if not isinstance(classifiers, Mapping) or not classifiers:
        raise ValueError('classifiers must map names to models: {"name": model}.')
    for name, model in classifiers.items():
        has_methods = all(hasattr(model, m) for m in ("fit", "predict", "get_params"))
        if isinstance(model, type) or not has_methods:
            raise ValueError(
                f"classifiers[{name!r}] must be an instance of a scikit-learn "
                f"classifier, such as RCCNRSClassifier(), not {model!r}."
            )


def check_observations(observations: Any, taken: list[str]) -> None:
    example = (
        "a function of (model, y_test, y_predicted), such as "
        "lambda model, truth, predicted: balanced_accuracy_score(truth, predicted)"
    )
    if not isinstance(observations, Mapping):
        raise ValueError(f"observations must map each name to {example}.")
    for name, function in observations.items():
        if name in taken:
            raise ValueError(f"observations[{name!r}] repeats a column of {taken}.")
        if not _takes_model_and_labels(function):
            raise ValueError(
                f"observations[{name!r}] must be {example}. A name, a scorer or a bare "
                "measure will not do."
            )


def _takes_model_and_labels(function: Any) -> bool:
    try:
        signature = inspect.signature(function)
        signature.bind("model", "y_test", "y_predicted")
    except TypeError:
        return False
    except ValueError:  # Some compiled functions do not say what they take.
        return True
    # Scorers and some measures take three arguments too, but others than these.
    home = getattr(function, "__module__", None) or ""
    if home.startswith(("sklearn.metrics", "rccnrs.evaluation")):
        return False
    first, *others = signature.parameters
    return first != "y_true" and others[:1] != ["X"]
