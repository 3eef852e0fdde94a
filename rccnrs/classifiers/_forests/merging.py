"""Merging an attribute's values by the classes that they go with."""

import numpy as np

from ..._base.types import Array, Floats, Ints
from .._engine.encoding import EncodedTable
from .._engine.kernels import MAX_PACKED_VALUES

_MERGE_CHANCE = 0.5


def value_profiles(
    table: EncodedTable, labels: Ints, n_classes: int
) -> dict[int, Floats]:
    """The class profiles of each attribute that is worth merging."""
    return {
        attribute: class_profiles(
            table.rows.codes[attribute], n_values, labels, n_classes
        )
        for attribute, n_values in enumerate(table.encoder.n_values)
        # With more values than this, a value's few rows would give away their labels.
        if 2 < n_values <= MAX_PACKED_VALUES
    }


def class_profiles(
    values: Array, n_values: int, labels: Array, n_classes: int
) -> Floats:
    """Values × classes: the root of each value's class shares, smoothed by one row."""
    prior = np.bincount(labels, minlength=n_classes) / len(labels)
    cells = values.astype(np.intp) * n_classes + labels
    counts = np.bincount(cells, minlength=n_values * n_classes)
    smoothed = counts.reshape(n_values, n_classes) + prior
    return np.asarray(np.sqrt(smoothed / smoothed.sum(axis=1, keepdims=True)))


def draw_merges(
    profiles: dict[int, Floats], random: np.random.RandomState
) -> dict[int, Ints]:
    """Cut some attributes' values in two, most often at a wide gap in profile."""
    merges = {}
    for attribute, profile in profiles.items():
        if random.rand() < _MERGE_CHANCE:
            places = (profile * random.randn(profile.shape[1])).sum(axis=1)
            if np.ptp(places) > 1e-9:
                cut = random.uniform(places.min(), places.max())
                merges[attribute] = (places > cut).astype(np.int32)
    return merges
