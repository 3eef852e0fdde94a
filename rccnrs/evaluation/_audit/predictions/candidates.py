"""What one column looks like, and how well it predicts the truth."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ...._base.amounts import DATE_AS_TEXT
from ...._base.column_names import names_an_id
from ...._base.probabilities import are_probabilities
from ...._base.text import words_in
from ...._base.types import Positions

_WORD_FOR_PREDICTIONS = re.compile(
    r"(pred(ict(ed|ion)?)?|prob(a|ability)?|y?hat|score|logit|margin|decision|fitted"
    r"|model|guess)s?\d*"
)


class Kind(Enum):
    PROBABILITIES = "probabilities"
    LABELS = "the classes, as labels"
    FLAGS = "two codes, as labels or as a yes-or-no fact"
    MARGINS = "scores"
    AMOUNTS = "amounts"
    WHOLE_NUMBERS = "whole numbers"
    ECHO = "more of what another column's model says"
    OTHER = "no predictions"


@dataclass(frozen=True, eq=False)
class Truth:
    """The classes, and each row's place among them."""

    classes: list[Any]
    places: Positions

    @property
    def skill_by_luck(self) -> float:
        """What noise exceeds one time in ten, by Kolmogorov and Smirnov's test."""
        return float(1.22 * np.sqrt(2 * np.mean(1 / np.bincount(self.places))))


@dataclass(frozen=True, eq=False)
class Candidate:
    """One column, or one model's column for each class. It may be no model at all."""

    name: str
    columns: list[str]
    values: pd.Series | pd.DataFrame
    kind: Kind
    looks_like: str
    truth: Truth

    @property
    def is_named_as_model(self) -> bool:
        return any(map(_WORD_FOR_PREDICTIONS.fullmatch, words_in(self.name)))

    @property
    def as_one_column(self) -> pd.Series:
        """Its scores, or with many classes the likeliest one's place."""
        if self.values.ndim == 1:
            return self.values
        if len(self.truth.classes) == 2:
            return self.values[self.truth.classes[0]]
        return pd.Series(self.values.to_numpy().argmax(axis=1))

    @cached_property
    def skill(self) -> float:
        return skill_of(self.as_one_column, self.truth.places)

    @property
    def predicts(self) -> bool:
        return self.skill > self.truth.skill_by_luck


def skill_of(column: pd.Series, places: Positions) -> float:
    """Youden's index when the column is put to its best use: from 0, up to 1."""
    given = column.notna().to_numpy()
    column, places = column[given], pd.factorize(places[given])[0]
    n_classes = places.max(initial=0) + 1
    if n_classes == 2 and column.dtype.kind in "iuf":
        first, second = column[places == 0], column[places == 1]
        return float(stats.ks_2samp(first, second, method="asymp").statistic)
    if n_classes < 2 or column.nunique() > 2 * n_classes:
        return 0.0
    shares = pd.crosstab(pd.factorize(column)[0], places, normalize="columns")
    return float((shares.max(axis=1).sum() - 1) / (n_classes - 1))


def as_candidate(column: pd.Series, truth: Truth) -> Candidate:
    name = str(column.name)
    kind, looks_like = _kind_of(column.dropna(), truth.classes)
    if names_an_id(name):
        kind, looks_like = Kind.OTHER, "an ID, by its name"
    return Candidate(name, [name], column, kind, looks_like, truth)


def _kind_of(given: pd.Series, classes: list[Any]) -> tuple[Kind, str]:
    is_numeric = given.dtype.kind in "iufb" and len(given) > 0
    has_fractions = is_numeric and (given.astype(float) % 1 > 0).any()
    share_of_classes = given.astype(object).isin(classes).mean()
    if is_numeric and len(classes) == 2:
        if share_of_classes == 1 or given.astype(float).isin([0, 1]).all():
            return Kind.FLAGS, Kind.FLAGS.value
    elif share_of_classes > 0.8 and not (has_fractions and share_of_classes < 1):
        # Not all, since a model may give a class that no row of the file has.
        return Kind.LABELS, Kind.LABELS.value
    if not is_numeric:
        first = given.head(100).astype(str)
        are_dates = len(first) and first.map(DATE_AS_TEXT.fullmatch).notna().all()
        return Kind.OTHER, "dates" if are_dates else "text that is not the classes"

    numbers = given.astype(float)
    span = f"from {numbers.min():.6g} to {numbers.max():.6g}"
    if len(classes) > 2:
        return Kind.OTHER, f"numbers {span}"
    if not has_fractions:
        kind = Kind.WHOLE_NUMBERS
    elif are_probabilities(numbers.to_numpy()):
        kind = Kind.PROBABILITIES
    elif numbers.min() < 0 or numbers.between(0, 1).mean() > 0.95:
        kind = Kind.MARGINS
    else:
        kind = Kind.AMOUNTS
    return kind, f"{kind.value} {span}"
