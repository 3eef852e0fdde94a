"""Neighbourhoods of the training rows, and the election that covers them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

from . import _kernels
from ._compile import WORK_PER_CALL, in_threads, row_slices
from ._encoding import take
from ._kernels import Electorate, Ints, Measure, Pool, Rows
from ._similarity import work_per_pair

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Covering:
    """The outcome of an election. Rows without a θ* have threshold and size 0."""

    thresholds: Ints
    sizes: Ints
    elected: Positions


def sort_by_content(codes: Ints, labels: Ints) -> Positions:
    """Positions of the rows by class, then by their values from left to right."""
    return np.lexsort((*codes[::-1], labels))


def cover(
    measure: Measure, rows: Rows, labels: Ints, n_jobs: int | None, verbose: bool
) -> Covering:
    """Find every row's neighbourhood, then elect class by class."""
    order = sort_by_content(rows.codes, labels)
    rows, labels = take(rows, order), labels[order]
    class_starts = np.searchsorted(labels, np.arange(labels[-1] + 2)).astype(np.int32)
    thresholds, sizes = np.zeros_like(labels), np.zeros_like(labels)
    work = work_per_pair(measure)

    def find_neighbourhoods(part: slice) -> None:
        _kernels.find_neighbourhoods(
            measure,
            rows,
            labels,
            class_starts,
            part.start,
            part.stop,
            thresholds,
            sizes,
        )

    parts = row_slices(len(labels), len(labels) * work)
    in_threads(find_neighbourhoods, parts, n_jobs, "Neighbourhoods" * verbose)

    eligible = np.flatnonzero(thresholds)
    elections = [
        _Election(measure, rows, thresholds, sizes, candidates)
        for candidates in np.split(eligible, eligible.searchsorted(class_starts[1:-1]))
    ]
    _hold(elections, WORK_PER_CALL // work, n_jobs if len(parts) > 1 else 1, verbose)
    elected = np.concatenate([part for each in elections for part in each.elected])
    original = np.argsort(order)
    return Covering(thresholds[original], sizes[original], order[elected])


class _Election:
    """One class's election, which advances in steps short enough to interrupt."""

    def __init__(
        self,
        measure: Measure,
        rows: Rows,
        thresholds: Ints,
        sizes: Ints,
        candidates: Positions,
    ) -> None:
        self.candidates, self.n_uncovered = candidates, len(candidates)
        self.elected = [candidates[:0]]
        places = np.arange(len(candidates), dtype=np.int32)
        self._state = (
            measure,
            take(rows, candidates),
            thresholds[candidates],
            sizes[candidates],
            sizes[candidates],  # The first bound on each gain.
            Pool(take(rows, candidates), places, places.copy()),
        )

    def advance(self, budget: int) -> None:
        winners, self.n_uncovered = _kernels.elect(
            *self._state, self.n_uncovered, budget
        )
        self.elected.append(self.candidates[winners])


def _hold(
    elections: list[_Election], budget: int, n_jobs: int | None, verbose: bool
) -> None:
    n_rows = sum(election.n_uncovered for election in elections)
    bar = tqdm(desc="Rows covered", total=n_rows) if verbose else None
    while running := [election for election in elections if election.n_uncovered]:
        in_threads(lambda election: election.advance(budget), running, n_jobs)
        if bar:
            bar.update(n_rows - sum(each.n_uncovered for each in running) - bar.n)
    if bar:
        bar.close()


def seat(covering: Covering, rows: Rows, labels: Ints) -> tuple[Electorate, Positions]:
    """Arrange the elected rows for prediction; also give their training positions."""
    elected = covering.elected
    seated = elected[np.lexsort((covering.thresholds[elected], labels[elected]))]
    labels, thresholds = labels[seated], covering.thresholds[seated]
    opens_run = np.ones(len(seated) + 1, bool)
    opens_run[1:-1] = (labels[1:] != labels[:-1]) | (thresholds[1:] != thresholds[:-1])
    run_starts = np.flatnonzero(opens_run).astype(np.int32)
    sizes = covering.sizes[seated]
    return Electorate(take(rows, seated), labels, thresholds, sizes, run_starts), seated


def majority_labels(codes: Ints, labels: Ints, preference: Ints) -> Ints:
    """Give rows with equal ``codes`` the label that most of them have."""
    order = np.lexsort((labels, *codes))
    ordered, ordered_labels = codes[:, order], labels[order]
    opens_group = np.r_[True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)]
    opens_party = opens_group | np.r_[True, ordered_labels[1:] != ordered_labels[:-1]]
    parties = np.flatnonzero(opens_party)
    votes = np.diff(parties, append=len(labels))
    claims = votes * len(preference) + preference[ordered_labels[parties]]
    strongest = np.maximum.reduceat(claims, np.flatnonzero(opens_group[parties]))
    winners = np.argsort(preference)[strongest % len(preference)]
    relabelled = np.empty_like(labels)
    relabelled[order] = winners[np.cumsum(opens_group) - 1]
    return relabelled
