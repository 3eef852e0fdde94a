"""The similarity measures of Boriah, Chandola and Kumar (2008), in fixed point."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Floats, Positions
from .kernels import MAX_PACKED_VALUES, WORD, Rows, SimilarityMeasure

# Below this, a product of two similarities is an exact float.
FULL_SCALE = 2**26


class Formula(NamedTuple):
    """One attribute's similarity, from the counts of the values seen in it."""

    match: Callable[[Floats], Floats]
    """From the counts, the similarity of each value to itself."""
    mismatch: Callable[[Floats], float] | None = None
    """From the counts, the similarity of any two different values."""
    surprise: Callable[[Floats, float], Floats] | None = None
    """From counts and their total, s such that x and y have 1 / (1 + s(x) s(y))."""


def _chance_of_pair(counts: Floats) -> Floats:
    n_rows = counts.sum()
    return counts * (counts - 1) / max(n_rows * (n_rows - 1), 1)


SIMILARITIES = {
    "overlap": Formula(np.ones_like),
    "eskin": Formula(np.ones_like, lambda f: len(f) ** 2 / (len(f) ** 2 + 2)),
    "of": Formula(np.ones_like, surprise=lambda f, n_rows: np.log(n_rows / f)),
    "iof": Formula(np.ones_like, surprise=lambda f, n_rows: np.log(f)),
    "goodall3": Formula(lambda f: 1 - _chance_of_pair(f)),
    "goodall4": Formula(_chance_of_pair),
}


def build_measure(
    similarity: str, weights: NDArray[np.int64], rows: Rows, n_values: Sequence[int]
) -> tuple[SimilarityMeasure, int]:
    """The measure on these training rows, and the number that stands for 1."""
    is_overlap = similarity == "overlap"
    unit = 1 if is_overlap else FULL_SCALE // int(weights.sum())
    is_packed = is_overlap & (np.asarray(n_values) <= MAX_PACKED_VALUES)

    # The tables of all attributes lie end to end; looked_up says where each starts.
    looked_up = []
    first_value = first_mismatch = 0
    matches, bands, mismatches = [np.zeros(0)], [np.zeros(0)], [np.zeros(0)]
    for attribute in np.flatnonzero(~is_packed & (weights > 0)).tolist():
        counts = np.bincount(rows.codes[attribute], minlength=n_values[attribute])
        match, band, mismatch = _tabulate(SIMILARITIES[similarity], counts)
        looked_up.append((attribute, first_value, first_mismatch, len(mismatch)))
        matches.append(weights[attribute] * np.rint(unit * match))
        bands.append(band)
        mismatches.append(weights[attribute] * np.rint(unit * mismatch.ravel()))
        first_value += len(match)
        first_mismatch += mismatch.size
    measure = SimilarityMeasure(
        _packed_terms(weights * is_packed),
        np.array(looked_up, np.int64).reshape(-1, 4),
        np.concatenate(matches).astype(np.int32),
        np.concatenate(bands).astype(np.int32),
        np.concatenate(mismatches).astype(np.int32),
    )
    return measure, unit * int(weights.sum())


def overlap_of(n_attributes: int) -> SimilarityMeasure:
    """Overlap on this many attributes, which weigh alike and all have few values."""
    no_terms, no_table = np.zeros((0, 4), np.int64), np.zeros(0, np.int32)
    packed = _packed_terms(np.ones(n_attributes, np.int64))
    return SimilarityMeasure(packed, no_terms, no_table, no_table, no_table)


def work_per_pair(measure: SimilarityMeasure) -> int:
    """Roughly, how many passes it takes to compare one row with others."""
    n_bands = measure.looked_up[:, 3]
    per_look_up = np.where(n_bands > 1, 4, 1)
    return len(measure.packed) + int(per_look_up.sum())


def _tabulate(formula: Formula, counts: Positions) -> tuple[Floats, Floats, Floats]:
    seen = counts > 0
    frequencies = counts[seen].astype(float)
    band = np.where(seen, 0.0, -1.0)
    match = np.zeros(len(counts))
    match[seen] = formula.match(frequencies)
    if formula.surprise is None:
        constant = formula.mismatch(frequencies) if formula.mismatch else 0.0
        return match, band, np.array([[constant]])
    # Equally frequent values share a band. n rows allow under sqrt(2n) bands, so
    # the table stays small however many values there are.
    distinct, band[seen] = np.unique(frequencies, return_inverse=True)
    surprise = formula.surprise(distinct, frequencies.sum())
    return match, band, 1 / (1 + np.outer(surprise, surprise))


def _packed_terms(weights: NDArray[np.int64]) -> NDArray[np.int64]:
    """One term for each word and each binary digit of the weights in it."""
    terms = []
    for word, start in enumerate(range(0, len(weights), WORD)):
        in_word = weights[start : start + WORD]
        bit_of_attribute = 1 << np.arange(len(in_word))
        for digit in range(int(in_word.max()).bit_length()):
            has_digit = (in_word >> digit) & 1
            mask = has_digit @ bit_of_attribute
            if mask:
                terms.append((word, mask, 1 << digit))
    return np.array(terms, np.int64).reshape(-1, 3)
