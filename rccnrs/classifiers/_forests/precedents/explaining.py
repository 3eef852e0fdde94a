"""Tracing a prediction back to training rows, and to the columns that moved it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...._base.labels import plain
from ...._base.types import Floats, Ints, Positions
from ..._engine.threads import block_by_block, row_blocks
from ..forest import floored
from .cases import Cases
from .explanation import OPPOSITE, THIS_CASE, Explanation
from .weights import WEIGHT_FLOOR, distances_between

if TYPE_CHECKING:
    from .forest import PrecedentForestClassifier

_N_STAND_INS = 20
_MOST_COLUMNS_PUSHED = 100


@dataclass(frozen=True)
class Archive:
    """What a forest keeps of its training rows."""

    order: Positions
    """The position in the training table of each of the ``cases``."""
    cases: Cases
    """As they were read, with their gaps."""
    labels: Ints
    weights: Floats
    """By attribute."""
    table: pd.DataFrame | None = None
    """Only a forest that was pickled before 2.0.0 has one."""


def explain_cases(
    forest: "PrecedentForestClassifier",
    table: pd.DataFrame,
    as_read: Cases,
    top: int,
    labels: Positions | None,
    past: pd.DataFrame | None,
) -> list[Explanation]:
    """An explanation of each row of ``table``, which was read as ``as_read``.

    Each is of that row's class in ``labels``, or else of its likeliest. The
    training table, ``past``, adds the values of the cases that are cited.
    """
    archive = forest._archive
    training = forest._filler.fill(archive.cases)
    stand_ins, weights = _stand_ins(forest), floored(archive.weights, WEIGHT_FLOOR)
    n_variants = _N_STAND_INS * len(stand_ins)
    cells_per_row = max(training.n_rows, n_variants * len(archive.weights))

    explanations = []
    for block in row_blocks(as_read.n_rows, cells_per_row):
        queries = forest._filler.fill_familiar(as_read.take(block))
        chances = forest._probabilities(queries)
        likeliest = chances.argmax(axis=1)
        explained = likeliest if labels is None else labels[block]
        distances = distances_between(queries, training, weights)
        shares = _shares(forest, queries, explained, training, distances)
        without = _chances_without(forest, as_read.take(block), explained, stand_ins)
        for i, label in enumerate(explained):
            cases = _cases_to_show(forest, label, shares[i], distances[i], top)
            pushes = chances[i, label] - without[i]
            explanations.append(
                Explanation(
                    prediction=plain(forest.classes_[label]),
                    probability=float(chances[i, label]),
                    cases=cases,
                    values=_values(forest, table.iloc[[block[i]]], cases, past),
                    pushes=pd.Series(pushes, forest.weights_.index, name="push"),
                    likeliest=plain(forest.classes_[likeliest[i]]),
                    usual=float(np.mean(archive.labels == label)),
                )
            )
    return explanations


def _shares(
    forest: "PrecedentForestClassifier",
    queries: Cases,
    explained: Positions,
    training: Cases,
    distances: Floats,
) -> Floats:
    """Queries × training rows: the share of the whole vote for which a row is cited."""
    shares = np.zeros_like(distances)
    for member in forest._members:
        ballots = member.ballots(queries)
        backs_it = member.parts.labels[ballots.seats] == explained[ballots.queries]
        backed, seats, votes = (column[backs_it] for column in ballots)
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
    explained: Positions,
    stand_ins: dict[int, Positions],
) -> Floats:
    """Rows × columns: the class's mean probability, with stand-ins in that column."""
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
    without[:, list(stand_ins)] = by_column[rows, :, explained]
    return without


def _cases_to_show(
    forest: "PrecedentForestClassifier",
    label: int,
    shares: Floats,
    distances: Floats,
    top: int,
) -> pd.DataFrame:
    archive = forest._archive
    cited = np.flatnonzero(shares)
    precedents = cited[np.argsort(-shares[cited], kind="stable")[:top]]
    shown = {f"precedent {rank}": row for rank, row in enumerate(precedents, 1)}
    rivals = np.flatnonzero(archive.labels != label)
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
    forest: "PrecedentForestClassifier",
    case: pd.DataFrame,
    cases: pd.DataFrame,
    past: pd.DataFrame | None,
) -> pd.DataFrame:
    rows, names = [case], [THIS_CASE]
    if past is not None:
        rows, names = [case, past.iloc[cases["position"]]], [THIS_CASE, *cases.index]
    # As objects, or whole numbers would become floats beside a column of fractions.
    cells = np.vstack([each.astype(object) for each in rows])
    return pd.DataFrame(cells.T, forest.weights_.index, names, dtype=object)
