"""Predictions of many classes, as labels or as probabilities, in one checked form."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._base.columns import as_columns, declared_order, named_models
from ..._base.labels import distinct_labels, plain
from ..._base.limits import MAX_REPORTED_CLASSES, check_limit, check_model_limit
from ..._base.probabilities import add_up_to_one, as_probabilities
from ..._base.tables import as_pandas, as_table, check_row_order
from ..._base.text import quoted
from ..._base.types import Array, Flags, Floats, Positions
from .._comparisons.strays import refuse_row_numbers


class Predictions(NamedTuple):
    """Each row's class, as a place in the list of classes, and any probabilities."""

    places: Positions
    probabilities: Floats | None = None

    def take(self, rows: Flags) -> "Predictions":
        table = self.probabilities
        return Predictions(self.places[rows], None if table is None else table[rows])


def read_predictions(
    y_true: Any, predictions: Any, labels: Sequence[Any] | None
) -> tuple[list[Any], Positions, dict[Any, Predictions]]:
    """The classes, each row's true one, and each model's predictions."""
    (truth,) = as_columns(y_true=y_true)
    listed = None if labels is None else [plain(label) for label in labels]
    true_classes = distinct_labels(listed or [], y_true=truth)
    _check_number(len(true_classes))
    if len(true_classes) < 2:
        raise ValueError(f"y_true must have two classes or more, not {true_classes}.")

    given = {}
    found = set(true_classes)
    for name, values in _by_model(predictions, true_classes).items():
        title = f"predictions[{quoted(name)}]"
        shape = as_table(values).shape
        if len(shape) == 2 and shape[1] > 1:
            table = given[name] = _as_probabilities(
                title, values, y_true, true_classes, listed
            )
            found |= set(table.columns)
        else:
            _, given[name] = as_columns(y_true=y_true, **{title: values})
            found |= set(
                distinct_labels(listed or [], y_true=truth, **{title: given[name]})
            )

    refuse_row_numbers("predictions", {n: np.asarray(v) for n, v in given.items()})
    classes = _in_order(found, listed, declared_order(y_true))
    models = {name: _in_places(values, classes) for name, values in given.items()}
    return classes, _in_places(truth, classes).places, models


def _check_number(n_classes: int) -> None:
    remedy = "Merge the rare ones, or use confusion_matrix, which gives no intervals."
    check_limit("The input", n_classes, MAX_REPORTED_CLASSES, "classes", remedy)


def _by_model(predictions: Any, classes: list[Any]) -> dict[Any, Any]:
    table = as_pandas(predictions)
    is_mapping = isinstance(table, Mapping)
    if not (
        is_mapping
        or (isinstance(table, pd.DataFrame) and _holds_labels(table, classes))
    ):
        return {"model": table}
    models = named_models("predictions", table)
    check_model_limit("predictions", len(models))
    return {name: as_pandas(values) for name, values in models.items()}


def _holds_labels(table: pd.DataFrame, classes: list[Any]) -> bool:
    """Whether its columns are models that give labels, and not one model's classes."""
    if set(classes) <= set(_as_classes(table.columns, classes)):
        return False
    numbers = table.select_dtypes("float")
    return not ((numbers > 0) & (numbers < 1)).any(axis=None)


def _as_classes(names: Any, classes: list[Any]) -> list[Any]:
    """Column names as the classes that they spell, since a file's are always text."""
    spelt = {str(label): label for label in classes}
    spelt |= {
        str(int(c)): c for c in classes if isinstance(c, float) and c.is_integer()
    }
    return [spelt.get(str(name), plain(name)) for name in names]


def _as_probabilities(
    title: str,
    values: Any,
    y_true: Any,
    true_classes: list[Any],
    listed: list[Any] | None,
) -> pd.DataFrame:
    check_row_order(y_true=y_true, **{title: values})
    table = pd.DataFrame(values)
    is_bare = isinstance(table.columns, pd.RangeIndex)
    names = listed if is_bare and listed else _as_classes(table.columns, true_classes)
    if not len(names) == len(set(names)) == table.shape[1] or not set(
        true_classes
    ) <= set(names):
        raise ValueError(
            f"{title} needs a column named after each of the classes "
            f"{true_classes[:10]}, but has {list(table.columns[:10])}. From "
            "predict_proba, pass pandas.DataFrame(probabilities, "
            "columns=model.classes_)."
        )
    _check_number(len(names))
    if len(table) != len(y_true):
        raise ValueError(
            f"{title} has {len(table)} rows, but y_true has {len(y_true)}."
        )
    numbers = as_probabilities(title, table.to_numpy()).astype(float)
    if not (are_whole := add_up_to_one(numbers)).all():
        first = int(are_whole.argmin())
        raise ValueError(
            f"Each row of {title} must add up to 1, but row {first + 1} adds up to "
            f"{numbers[first].sum():.3g}. Check that every class has its column, and "
            "nothing else has. If a row may have several labels, judge each on its own."
        )
    return pd.DataFrame(numbers, columns=pd.Index(names, dtype=object))


def _in_order(
    found: set[Any], listed: list[Any] | None, declared: list[Any] | None
) -> list[Any]:
    _check_number(len(found))
    if listed is not None:
        if not found <= set(listed) or len(set(listed)) < len(listed):
            raise ValueError(
                f"labels must list each of {sorted(found, key=str)[:10]} once."
            )
        return listed
    first = [label for label in declared or [] if label in found]
    return first + sorted(found - set(first), key=lambda c: (isinstance(c, str), c))


def _in_places(values: Array | pd.DataFrame, classes: list[Any]) -> Predictions:
    if isinstance(values, pd.DataFrame):
        order = pd.Index(classes, dtype=object)
        table = values.reindex(columns=order, fill_value=0.0).to_numpy()
        return Predictions(table.argmax(axis=1), table)
    place = {label: position for position, label in enumerate(classes)}
    codes, distinct = pd.factorize(values)
    return Predictions(np.array([place[plain(label)] for label in distinct])[codes])
