"""The tables that name the training rows behind each prediction."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.types import Array, Flags, Ints, Positions
from ._encoding import Encoder
from ._kernels import Rows
from ._threads import row_blocks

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
            **_comparison(model._encoder, ours, theirs, model._weights > 0),
        }
    )
    explanation = _under_predictions(model.classes_[winners], lines)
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
            rank = _rank_within(rows[order])
            n_cut += int(np.sum(rank == top))
            triples = triples[np.sort(order[rank < top])]
        kept.append(triples)
    return np.concatenate(kept), n_cut


def explain_by_members(forest: Any, queries: Rows, top: int) -> pd.DataFrame:
    """The ``top`` training rows that carried most of a forest's vote, by query."""
    training = forest._table
    winners = np.empty(queries.n_rows, np.intp)
    parts = []
    for block in row_blocks(queries.n_rows, training.rows.n_rows):
        winners[block], part = _largest_shares(forest, queries.take(block), top)
        parts.append(part.assign(row=block[part["row"]]))
    lines = pd.concat(parts, ignore_index=True)

    ours = queries.codes[:, lines["row"]]
    theirs = training.rows.codes[:, lines["representative"]]
    every_attribute = np.ones(len(ours), bool)
    lines = lines.assign(**_comparison(training.encoder, ours, theirs, every_attribute))
    return _under_predictions(forest.classes_[winners], lines)


def _largest_shares(
    forest: Any, queries: Rows, top: int
) -> tuple[Positions, pd.DataFrame]:
    votes = forest._votes(queries) * forest.class_factors_
    winners = votes.argmax(axis=1)
    worth_of_a_vote = forest.class_factors_[winners] / votes.sum(axis=1)

    shares = np.zeros((queries.n_rows, forest._table.rows.n_rows))
    n_members = np.zeros(shares.shape, np.int32)
    for member, sample in zip(
        forest.estimators_, forest.estimators_samples_, strict=True
    ):
        view = member._encoder.apply_merges(queries)
        rows, seats, _ = member._effective(view).T
        backs_winner = member._electorate.labels[seats] == winners[rows]
        rows, seats = rows[backs_winner], seats[backs_winner]
        vote = member._probabilities(view)[rows, winners[rows]]
        n_backers = np.bincount(rows)[rows]
        backers = sample[member._seated[seats]]
        shares[rows, backers] += vote * worth_of_a_vote[rows] / n_backers
        n_members[rows, backers] += 1

    rows, backers = np.nonzero(n_members)
    order = np.lexsort((-shares[rows, backers], rows))
    order = order[_rank_within(rows[order]) < top]
    rows, backers = rows[order], backers[order]
    lines = {
        "row": rows,
        "representative": backers,
        "members": n_members[rows, backers],
        "share": shares[rows, backers],
    }
    return winners, pd.DataFrame(lines)


def _rank_within(rows: Array) -> Positions:
    """For sorted ``rows``, how many equal entries stand before each."""
    return np.arange(len(rows)) - np.searchsorted(rows, rows)


def _comparison(
    encoder: Encoder, ours: Ints, theirs: Ints, counted: Flags
) -> dict[str, list[tuple[Any, ...]]]:
    """For each pair of rows, the ``counted`` attributes that differ or share a bin."""
    unequal = ours != theirs
    columns = {"differs": encoder.names_where(unequal & counted[:, None])}
    if encoder.n_bins.any():
        in_a_bin = (ours < encoder.n_bins[:, None]) & counted[:, None]
        columns["same_bin"] = encoder.names_where(~unequal & in_a_bin)
    return columns


def _under_predictions(predicted: Array, lines: pd.DataFrame) -> pd.DataFrame:
    """Join ``lines`` to each row's prediction, keeping the rows that have none."""
    rows = pd.DataFrame({"row": np.arange(len(predicted)), "prediction": predicted})
    # A nullable type, or one row without a line would turn these into floats.
    whole = dict.fromkeys(lines.columns.intersection(_WHOLE_NUMBER_COLUMNS), "Int64")
    return rows.merge(lines.astype(whole), on="row", how="left")
