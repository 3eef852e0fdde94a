"""Signs that a case has several rows, which are then not independent."""

import re

import numpy as np
import pandas as pd

from ...._base.column_names import names_an_id
from ...._base.text import words_in
from ...._base.types import Positions

_WORD_FOR_MODEL = re.compile("model|classifier|algorithm|estimator|learner|method")
_FEWEST_CASES = 20
_MOST_MODELS = 200


def stacks_models(column: pd.Series, places: Positions) -> bool:
    """Whether each of its values has its own copy of the same cases."""
    codes, distinct = pd.factorize(column)
    sizes = np.bincount(codes + 1)[1:]
    if not 2 <= len(distinct) <= _MOST_MODELS or codes.min() < 0 or np.ptp(sizes):
        return False
    copies = places[codes.argsort(kind="stable")].reshape(len(distinct), -1)
    if any(map(_WORD_FOR_MODEL.fullmatch, words_in(column.name))):
        copies = np.sort(copies)
    elif _is_regular(copies[0]):
        return False
    return bool((copies == copies[0]).all())


def _is_regular(classes: Positions) -> bool:
    """Whether they are sorted or take turns, as a design or stratified folds may."""
    runs = np.diff(np.flatnonzero(np.diff(classes)))
    return len(runs) < _FEWEST_CASES / 2 or len(set(runs)) < 3


def names_repeated_cases(column: pd.Series, places: Positions) -> bool:
    """Whether it has many values that recur, and is an ID by name or by behaviour."""
    codes = pd.factorize(column)[0]
    codes, places = codes[codes >= 0], places[codes >= 0]
    n_cases = codes.max(initial=-1) + 1
    if not _FEWEST_CASES <= n_cases <= 0.9 * len(codes):
        return False
    if names_an_id(column.name):
        return True
    # The rows of one case share their class. Rows of the commonest would by chance.
    is_repeat = pd.Series(codes).duplicated().to_numpy()
    are_telling = is_repeat & (places != np.bincount(places).argmax())
    n_pairs = len(np.unique(codes * (places.max() + 1) + places))
    return bool(n_pairs == n_cases and are_telling.sum() >= 5)
