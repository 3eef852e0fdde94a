"""Twins: training rows that the similarity cannot tell apart."""

import numpy as np

from ..._base.types import Flags, Ints, Positions
from .covering import sort_by_content
from .weights import Weights


def settle_conflicts(
    codes: Ints, weights: Weights, labels: Ints, preference: Ints
) -> tuple[Ints, Positions]:
    """The labels by majority among twins, and the row to cite in place of each row."""
    twins = _number_twins(codes[weights > 0])
    settled = _majority_labels(twins, labels, preference)
    order = sort_by_content(codes, labels)
    return settled, _witnesses(twins, settled == labels, order)


def _number_twins(codes: Ints) -> Positions:
    """A number for each row, which is the same for rows with equal ``codes``."""
    order = np.lexsort(codes)
    in_order = codes[:, order]
    differs_from_previous = (in_order[:, 1:] != in_order[:, :-1]).any(axis=0)
    numbers = np.zeros(len(order), np.intp)
    numbers[order[1:]] = np.cumsum(differs_from_previous)
    return numbers


def _majority_labels(twins: Positions, labels: Ints, preference: Ints) -> Ints:
    """Give each set of twins the label that most of them have.

    A tie goes to the class that is higher in ``preference``.
    """
    # Count each combination of a set of twins and a label that occurs.
    n_classes = len(preference)
    combinations, votes = np.unique(twins * n_classes + labels, return_counts=True)
    sets, offered = np.divmod(combinations, n_classes)

    # In this order, the last combination of each set holds its winning label.
    ranked = np.lexsort((preference[offered], votes, sets))
    is_last_of_set = np.append(np.diff(sets[ranked]) != 0, True)
    winner_of_set = offered[ranked[is_last_of_set]]
    return np.asarray(winner_of_set[twins], np.int32)


def _witnesses(twins: Positions, keeps_label: Flags, order: Positions) -> Positions:
    """For each row, one that really has the label that the row was given.

    That is the row itself if it kept its label, or else the first twin in ``order``
    that did.
    """
    honest = order[keeps_label[order]]
    _, firsts = np.unique(twins[honest], return_index=True)
    witness_of_set = honest[firsts]
    return np.where(keeps_label, np.arange(len(twins)), witness_of_set[twins])
