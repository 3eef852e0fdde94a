"""The folds on which the votes are calibrated, and the rows that would spoil them."""

import numpy as np
import pandas as pd

from ...._base.types import Ints, Positions
from ...._base.warn import warn_caller
from ..._engine.threads import row_blocks
from ..forest import thinned
from .cases import Cases
from .weights import distances_between

N_FOLDS = 5
# No class of the 28 tables in compare_forests.py has over a third.
_MOST_NATURAL_COPIES = 0.4

_FEWEST_ROWS, _ROWS_TRIED, _MOST_ATTRIBUTES = 100, 100, 100
_NEAR, _FAR = 10, 30
# Where rows are spread smoothly, the log of the distance to the k-th nearest rises as
# digamma(k) does: this many times as much from 1 to _NEAR as from there to _FAR.
_USUAL_RISE = 2.5
_TELLING_CLOSENESS, _TELLING_AGREEMENT = 0.25, 0.1


def deal_into_folds(
    labels: Ints, groups: Positions, random: np.random.RandomState
) -> Positions:
    """Each row's fold. Whole groups are dealt, class by class, each by its rarest.

    A group that alone holds a class is in no fold, so that every member sees it.
    """
    rows = pd.DataFrame({"group": pd.factorize(groups)[0], "label": labels})
    rows["holders"] = rows.groupby("label")["group"].transform("nunique")
    rarest = rows.sort_values(["group", "holders", "label"]).drop_duplicates("group")
    by_class = np.lexsort((random.rand(len(rarest)), rarest["label"]))
    folds = np.where(rarest["holders"] > 1, by_class.argsort() % N_FOLDS, -1)
    return np.asarray(folds[rows["group"]])


def group_copies(cases: Cases, labels: Ints) -> Positions:
    """Each row's group: its own position, or that of the first row that it copies.

    Rows are also equal by chance. So a copy must be unexpected, were the attributes
    independent within its class, and copies must make up much of that class.
    """
    rows = np.column_stack([labels.astype(np.float32), *cases])
    _, firsts, kinds, sizes = np.unique_all(rows.view(f"V{rows[0].nbytes}").ravel())
    is_copy, n_in_class = sizes[kinds] > 1, np.bincount(labels)[labels]
    n_expected = n_in_class.astype(float)
    for column in rows.T if is_copy.any() else []:
        alike = pd.factorize(column, use_na_sentinel=False)[0] * len(rows) + labels
        alike = pd.factorize(alike)[0]
        n_expected *= np.bincount(alike)[alike] / n_in_class
    is_copy &= n_expected < 1
    is_copy &= np.bincount(labels, is_copy)[labels] > _MOST_NATURAL_COPIES * n_in_class
    return np.where(is_copy, firsts[kinds], np.arange(len(rows)))


def warn_if_repeated(cases: Cases, labels: Ints) -> None:
    """Warn if most rows have a neighbour that is oddly near, and tells their class."""
    if cases.n_rows < _FEWEST_ROWS:
        return
    amounts, codes = (thinned(np.arange(p.shape[1]), _MOST_ATTRIBUTES) for p in cases)
    cases = Cases(cases.scores[:, amounts], cases.slots[:, codes])
    alike = np.ones(len(amounts) + len(codes))
    # Nominal values tie by chance, so that a mismatch or two says little.
    slack = 2 * len(codes) / max(len(alike), 1) + 1e-3
    tried = thinned(np.arange(cases.n_rows), _ROWS_TRIED)
    closeness, agreement = [], []
    for block in row_blocks(len(tried), cases.n_rows):
        distances = distances_between(cases.take(tried[block]), cases, alike) + slack
        for row, own in zip(tried[block], distances, strict=True):
            own[row] = np.inf
            first, near, far = np.sort(np.partition(own, _FAR)[:_FAR])[
                [0, _NEAR - 1, -1]
            ]
            closeness.append(np.log(near / first) - _USUAL_RISE * np.log(far / near))
            agrees = labels == labels[row]
            further = (near <= own) & (own <= far)
            agreement.append(agrees[own == first].mean() - agrees[further].mean())
    if (
        np.median(closeness) > _TELLING_CLOSENESS
        and np.mean(agreement) > _TELLING_AGREEMENT
    ):
        warn_caller(
            "The rows look repeated: most have a near copy of the same class. The "
            "probabilities will then be too sure of new cases. If several rows come "
            "from one person or site, pass groups= to fit."
        )
