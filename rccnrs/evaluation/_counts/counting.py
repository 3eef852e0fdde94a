"""Counting how often each label of one column meets each label of another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..._base.columns import as_weighted_columns, declared_order
from ..._base.labels import distinct_labels, plain
from ..._base.limits import check_class_limit
from ..._base.types import Array


def count_pairs(
    pair: dict[str, Any], labels: Sequence[Any] | None, sample_weight: Any
) -> tuple[Array, list[Any], bool, Any]:
    """The table of counts, its classes, whether their order matters, and its Σw²."""
    columns, weights = as_weighted_columns(sample_weight, **pair)
    order = shared_order(pair) if labels is None else list(map(plain, labels))
    found = distinct_labels(order or [], **dict(zip(pair, columns, strict=True)))
    classes = found if order is None else order
    unlisted = set(found) - set(classes)
    if unlisted:
        raise ValueError(
            f"labels leaves out {sorted(unlisted)[:10]}. List every class."
        )
    check_class_limit("labels", len(classes))
    if len(set(classes)) < len(classes):
        raise ValueError(f"labels must name the {len(classes)} classes, once each.")
    place = {label: position for position, label in enumerate(classes)}

    def places(column: Array) -> Array:
        codes, distinct = pd.factorize(column)
        return np.asarray(np.array([place[plain(label)] for label in distinct])[codes])

    cells = places(columns[0]) * len(classes) + places(columns[1])
    counts = np.bincount(cells, weights, minlength=len(classes) ** 2)
    ordered = order is not None or not isinstance(classes[0], str)
    shape, squares = (len(classes), len(classes)), None
    if weights is not None:
        squares = sparse.csr_array(
            ((1.0 * weights) ** 2, divmod(cells, shape[0])), shape
        )
    return counts.reshape(shape), classes, ordered, squares


def shared_order(pair: dict[str, Any]) -> list[Any] | None:
    orders = [order for order in map(declared_order, pair.values()) if order]
    if len(orders) > 1 and orders[0] != orders[1]:
        raise ValueError(
            f"{' and '.join(pair)} order their categories differently. Pass labels."
        )
    return orders[0] if orders else None
