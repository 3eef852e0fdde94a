"""Tracing a prediction back to training rows, and to the columns that moved it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...._base.labels import plain
from ...._base.types import Floats, Ints, Positions
from ..._engine.threads import block_by_block, row_blocks
from ..._engine.weights import difference
from ..forest import floored
from .cases import Cases
from .explanation import OPPOSITE, THIS_CASE, Explanation
from .weights import WEIGHT_FLOOR

if TYPE_CHECKING:
    from .forest import PrecedentForestClassifier

_N_STAND_INS = 20
_MOST_COLUMNS_PUSHED = 100


@dataclass(frozen=True)
class Archive:
    """What a forest keeps of its training rows."""

    table: pd.DataFrame
    order: Positions
    """The position in ``table`` of each of the ``cases``."""
    cases: Cases
    """As they were read, with their gaps."""
    labels: Ints
    weights: Floats
    """By attribute."""


def explain_cases(
    forest: "PrecedentForestClassifier", table: pd.DataFrame, as_read: Cases, top: int
) -> list[Explanation]:
    """An explanation of each row of ``table``, which was read as ``as_read``."""
    archive = forest._archive
    training = forest._filler.fill(archive.cases)
    stand_ins = _stand_ins(forest)
    n_variants = _N_STAND_INS * len(stand_ins)
    cells_per_row = max(training.n_rows, n_variants * len(archive.weights))

    explanations = []
    for block in row_blocks(as_read.n_rows, cells_per_row):
        queries = forest._filler.fill_familiar(as_read.take(block))
        chances = forest._probabilities(queries)
        winners = chances.argmax(axis=1)
        distances = _distances(queries, training, archive.weights)
        shares = _shares(forest, queries, winners, training, distances)
        without = _chances_without(forest, as_read.take(block), winners, stand_ins)
        for i, winner in enumerate(winners):
            cases = _cases_to_show(forest, winner, shares[i], distances[i], top)
            pushes = chances[i, winner] - without[i]
            explanations.append(
                Explanation(
                    prediction=plain(forest.classes_[winner]),
                    probability=float(chances[i, winner]),
                    cases=cases,
                    values=_values(forest, table.iloc[[block[i]]], cases),
                    pushes=pd.Series(pushes, forest.weights_.index, name="push"),
                )
            )
    return explanations


def _distances(queries: Cases, training: Cases, weights: Floats) -> Floats:
    """Queries × training rows, by the measure on which the weights were learned."""
    distances = np.zeros((queries.n_rows, training.n_rows))
    attributes = zip(queries.codes(), training.codes(), strict=True)
    weights = floored(weights, WEIGHT_FLOOR)
    for number, (ours, theirs) in enumerate(attributes):
        are_ranks = number < training.n_amounts
        distances += weights[number] * difference(ours[:, None], theirs, are_ranks)
    return distances


def _shares(
    forest: "PrecedentForestClassifier",
    queries: Cases,
    winners: Positions,
    training: Cases,
    distances: Floats,
) -> Floats:
    """Queries × training rows: the share of the whole vote for which a row is cited."""
    shares = np.zeros_like(distances)
    for member in forest._members:
        ballots = member.ballots(queries)
        backs_winner = member.parts.labels[ballots.seats] == winners[ballots.queries]
        backed, seats, votes = (column[backs_winner] for column in ballots)
        inside = member.neighbourhoods(seats, training, forest._archive.labels)
        cited = np.where(inside, distances[backed], np.inf).argmin(axis=1)
        shares[backed, cited] += forest._worth[member.kind] * votes
    return shares


def _stand_ins(forest: "PrecedentForestClassifier") -> dict[int, Positions]:
    """For each of the heaviest columns, training rows spread evenly over its values."""
    cases = forest._archive.cases
    attributes = [*cases.scores.T, *cases.slots.T]
    middles = (np.arange(_N_STAND_INS) + 0.5) / _N_STAND_INS
    heaviest = np.argsort(-forest.weights_.to_numpy(), kind="stable")
    stand_ins = {}
    for column in heaviest[:_MOST_COLUMNS_PUSHED].tolist():
        own = np.flatnonzero(forest._reader.columns == column)
        by_value = np.lexsort([attributes[number] for number in own])
        stand_ins[column] = by_value[(middles * cases.n_rows).astype(int)]
    return stand_ins


def _chances_without(
    forest: "PrecedentForestClassifier",
    as_read: Cases,
    winners: Positions,
    stand_ins: dict[int, Positions],
) -> Floats:
    """Rows × columns: the winner's mean probability, with stand-ins in that column."""
    rows = np.arange(as_read.n_rows)
    donors = forest._archive.cases.take(np.concatenate(list(stand_ins.values())))
    is_replaced = (
        np.repeat(list(stand_ins), _N_STAND_INS)[:, None] == forest._reader.columns
    )
    in_scores, in_slots = np.hsplit(is_replaced, [as_read.n_amounts])
    n_variants = len(rows) * donors.n_rows
    scores = np.where(in_scores, donors.scores, as_read.scores[:, None])
    slots = np.where(in_slots, donors.slots, as_read.slots[:, None])
    variants = Cases(
        scores.reshape(n_variants, scores.shape[2]),
        slots.reshape(n_variants, slots.shape[2]),
    )

    n_classes = len(forest.classes_)
    chances = block_by_block(
        forest._probabilities, forest._filler.fill_familiar(variants), n_classes
    )
    by_column = chances.reshape(len(rows), -1, _N_STAND_INS, n_classes).mean(axis=2)
    without = np.full((len(rows), len(forest.weights_)), np.nan)
    without[:, list(stand_ins)] = by_column[rows, :, winners]
    return without


def _cases_to_show(
    forest: "PrecedentForestClassifier",
    winner: int,
    shares: Floats,
    distances: Floats,
    top: int,
) -> pd.DataFrame:
    archive = forest._archive
    cited = np.flatnonzero(shares)
    precedents = cited[np.argsort(-shares[cited], kind="stable")[:top]]
    shown = {f"precedent {rank}": row for rank, row in enumerate(precedents, 1)}
    rivals = np.flatnonzero(archive.labels != winner)
    if len(rivals):
        shown[OPPOSITE] = rivals[distances[rivals].argmin()]
    rows = list(shown.values())
    facts = {
        "position": archive.order[rows],
        "outcome": forest.classes_[archive.labels[rows]],
        "share": shares[rows],
    }
    return pd.DataFrame(facts, index=list(shown))


def _values(
    forest: "PrecedentForestClassifier", case: pd.DataFrame, cases: pd.DataFrame
) -> pd.DataFrame:
    past = forest._archive.table.iloc[cases["position"]]
    # As objects, or whole numbers would become floats beside a column of fractions.
    cells = np.vstack([case.astype(object), past.astype(object)])
    return pd.DataFrame(
        cells.T, forest.weights_.index, [THIS_CASE, *cases.index], dtype=object
    )
