"""The tables that name the training rows behind each prediction."""

from typing import Any

import numpy as np
import pandas as pd

from ..._base.types import Array, Flags, Ints, Positions
from .encoding import Encoder
from .kernels import Rows
from .threads import row_blocks

_WHOLE_NUMBER_COLUMNS = ["representative", "neighbourhood", "members"]


def explain_by_representatives(
    model: Any, queries: Rows, top: int | None
) -> tuple[pd.DataFrame, int]:
    """One RCCNRS model's explanations, and how many queries had lines left out."""
    electorate = model._electorate
    winners = model._winners(queries)
    triples, n_cut = _effective_up_to(top, model, queries, winners)
    rows, seats, similarities = triples.T
    thresholds = electorate.thresholds[seats].astype(float)
    distances = (thresholds - similarities) / (thresholds * similarities)
    ours, theirs = queries.codes[:, rows], electorate.rows.codes[:, seats]
    lines = pd.DataFrame(
        {
            "row": rows,
            "representative": model._seated[seats],
            "label": model.classes_[electorate.labels[seats]],
            "similarity": similarities / model._scale,
            "threshold": thresholds / model._scale,
            "distance": distances * model._scale,
            "neighbourhood": electorate.sizes[seats],
            **compare_values(model._encoder, ours, theirs, model._weights > 0),
        }
    )
    explanation = under_predictions(model.classes_[winners], lines)
    return explanation.fillna({"similarity": 0.0, "distance": np.inf}), n_cut


def _effective_up_to(
    top: int | None, model: Any, queries: Rows, winners: Ints
) -> tuple[Ints, int]:
    kept = []
    n_cut = 0
    # Every seat may tie for every query, so the queries are taken a block at a time.
    for block in row_blocks(queries.n_rows, len(model._seated)):
        triples = model._effective(queries.take(block))
        triples[:, 0] += block[0]
        if top is not None:
            rows, seats, _ = triples.T
            dissents = model._electorate.labels[seats] != winners[rows]
            order = np.lexsort((dissents, rows))
            rank = rank_within(rows[order])
            n_cut += int(np.sum(rank == top))
            triples = triples[np.sort(order[rank < top])]
        kept.append(triples)
    return np.concatenate(kept), n_cut


def rank_within(rows: Array) -> Positions:
    """For sorted ``rows``, how many equal entries stand before each."""
    return np.arange(len(rows)) - np.searchsorted(rows, rows)


def compare_values(
    encoder: Encoder, ours: Ints, theirs: Ints, counted: Flags
) -> dict[str, list[tuple[Any, ...]]]:
    """For each pair of rows, the ``counted`` attributes that differ or share a bin."""
    unequal = ours != theirs
    columns = {"differs": encoder.names_where(unequal & counted[:, None])}
    if encoder.n_bins.any():
        in_a_bin = (ours < encoder.n_bins[:, None]) & counted[:, None]
        columns["same_bin"] = encoder.names_where(~unequal & in_a_bin)
    return columns


def under_predictions(predicted: Array, lines: pd.DataFrame) -> pd.DataFrame:
    """Join ``lines`` to each row's prediction, keeping the rows that have none."""
    rows = pd.DataFrame({"row": np.arange(len(predicted)), "prediction": predicted})
    # A nullable type, or one row without a line would turn these into floats.
    whole = dict.fromkeys(lines.columns.intersection(_WHOLE_NUMBER_COLUMNS), "Int64")
    return rows.merge(lines.astype(whole), on="row", how="left")
