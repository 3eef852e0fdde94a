"""The tables that name the training rows behind each prediction."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.types import Array
from ._kernels import Rows

_WHOLE_NUMBER_COLUMNS = ["representative", "neighbourhood", "members"]


def explain_by_representatives(model: Any, queries: Rows) -> pd.DataFrame:
    """The effective representatives of one RCCNRS model, for each query."""
    electorate = model._electorate
    rows, seats, similarities = model._effective(queries).T
    unequal = queries.codes[:, rows] != electorate.rows.codes[:, seats]
    unequal[model._weights == 0] = False
    thresholds = electorate.thresholds[seats].astype(float)
    distances = (thresholds - similarities) / (thresholds * similarities)
    lines = pd.DataFrame(
        {
            "row": rows,
            "representative": model._seated[seats],
            "label": model.classes_[electorate.labels[seats]],
            "similarity": similarities / model._scale,
            "threshold": thresholds / model._scale,
            "distance": distances * model._scale,
            "neighbourhood": electorate.sizes[seats],
            "differs": model._encoder.names_where(unequal),
        }
    )
    predicted = model.classes_[model._winners(queries)]
    explanation = _under_predictions(predicted, lines)
    return explanation.fillna({"similarity": 0.0, "distance": np.inf})


def explain_by_members(forest: Any, queries: Rows, top: int) -> pd.DataFrame:
    """The ``top`` training rows that carried most of a forest's vote, by query."""
    votes = forest._votes(queries) * forest.class_factors_
    winners = votes.argmax(axis=1)
    worth_of_a_vote = forest.class_factors_[winners] / votes.sum(axis=1)

    credits = []
    for member, sample in zip(
        forest.estimators_, forest.estimators_samples_, strict=True
    ):
        view = member._encoder.apply_merges(queries)
        rows, seats, _ = member._effective(view).T
        backs_winner = member._electorate.labels[seats] == winners[rows]
        rows, seats = rows[backs_winner], seats[backs_winner]
        vote = member._probabilities(view)[rows, winners[rows]]
        n_backers = np.bincount(rows)[rows]
        credit = {
            "row": rows,
            "representative": sample[member._seated[seats]],
            "share": vote * worth_of_a_vote[rows] / n_backers,
        }
        credits.append(pd.DataFrame(credit))

    shares = pd.concat(credits).groupby(["row", "representative"])["share"]
    totals = shares.agg(members="size", share="sum").reset_index()
    ranked = totals.sort_values(["row", "share"], ascending=[True, False])
    lines = ranked.groupby("row").head(top)

    training = forest._table
    ours = queries.codes[:, lines["row"]]
    theirs = training.rows.codes[:, lines["representative"]]
    lines = lines.assign(differs=training.encoder.names_where(ours != theirs))
    return _under_predictions(forest.classes_[winners], lines)


def _under_predictions(predicted: Array, lines: pd.DataFrame) -> pd.DataFrame:
    """Join ``lines`` to each row's prediction, keeping the rows that have none."""
    rows = pd.DataFrame({"row": np.arange(len(predicted)), "prediction": predicted})
    # A nullable type, or one row without a line would turn these into floats.
    whole = dict.fromkeys(lines.columns.intersection(_WHOLE_NUMBER_COLUMNS), "Int64")
    return rows.merge(lines.astype(whole), on="row", how="left")
