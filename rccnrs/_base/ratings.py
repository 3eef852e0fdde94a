"""Tables of ratings: a row for each subject, and a column for each rater."""

from typing import Any

import numpy as np

from .types import Array


def as_ratings(ratings: Any) -> Array:
    """A table of subjects × raters, with at least two of each."""
    listed = isinstance(ratings, list | tuple)
    table = np.array(ratings, dtype=object) if listed else np.asarray(ratings)
    if table.ndim != 2 or min(table.shape) < 2:
        raise ValueError(
            "ratings must be a table with a row for each subject and a column for each "
            f"rater, at least 2 × 2, but its shape is {table.shape}."
        )
    return table
