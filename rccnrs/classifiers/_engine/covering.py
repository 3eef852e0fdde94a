"""Neighbourhoods of the training rows, and the election that covers them."""

from dataclasses import dataclass

import numpy as np
from tqdm.auto import tqdm

from ..._base.types import Ints, Positions
from . import kernels
from .kernels import Electorate, Pool, Rows, SimilarityMeasure
from .similarity import work_per_pair
from .threads import WORK_PER_CALL, in_threads, row_slices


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
    measure: SimilarityMeasure,
    rows: Rows,
    labels: Ints,
    n_jobs: int | None,
    verbose: bool,
) -> Covering:
    """Find every row's neighbourhood, then elect class by class."""
    order = sort_by_content(rows.codes, labels)
    rows = rows.take(order)
    labels = labels[order]
    class_starts = np.searchsorted(labels, np.arange(labels[-1] + 2)).astype(np.int32)
    thresholds = np.zeros_like(labels)
    sizes = np.zeros_like(labels)
    work = work_per_pair(measure)

    def find_neighbourhoods(part: slice) -> None:
        kernels.find_neighbourhoods(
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
    progress = "Neighbourhoods" if verbose else None
    in_threads(find_neighbourhoods, parts, n_jobs, progress)

    candidates = np.flatnonzero(thresholds)
    by_class = np.split(candidates, candidates.searchsorted(class_starts[1:-1]))
    elections = [_Election(measure, rows, thresholds, sizes, own) for own in by_class]
    is_small = len(parts) == 1  # Starting threads would then cost more than it saves.
    _hold(elections, WORK_PER_CALL // work, 1 if is_small else n_jobs, verbose)

    elected = np.concatenate([part for each in elections for part in each.elected])
    unsort = np.argsort(order)
    return Covering(thresholds[unsort], sizes[unsort], order[elected])


class _Election:
    """One class's election, which advances in steps short enough to interrupt."""

    def __init__(
        self,
        measure: SimilarityMeasure,
        rows: Rows,
        thresholds: Ints,
        sizes: Ints,
        candidates: Positions,
    ) -> None:
        self.elected = [candidates[:0]]
        self.n_uncovered = len(candidates)
        self._candidates = candidates
        self._measure = measure
        self._rows = rows.take(candidates)
        self._thresholds = thresholds[candidates]
        self._sizes = sizes[candidates]
        # While nothing is covered, each candidate gains its whole neighbourhood.
        self._bounds = self._sizes.copy()
        places = np.arange(len(candidates), dtype=np.int32)
        self._pool = Pool(rows.take(candidates), places, places.copy())

    def advance(self, budget: int) -> None:
        winners, self.n_uncovered = kernels.elect(
            self._measure,
            self._rows,
            self._thresholds,
            self._sizes,
            self._bounds,
            self._pool,
            self.n_uncovered,
            budget,
        )
        self.elected.append(self._candidates[winners])


def _hold(
    elections: list[_Election], budget: int, n_jobs: int | None, verbose: bool
) -> None:
    n_rows = sum(election.n_uncovered for election in elections)
    bar = tqdm(desc="Rows covered", total=n_rows) if verbose else None
    running = [election for election in elections if election.n_uncovered]
    while running:
        in_threads(lambda election: election.advance(budget), running, n_jobs)
        running = [election for election in running if election.n_uncovered]
        if bar:
            bar.update(n_rows - sum(each.n_uncovered for each in running) - bar.n)
    if bar:
        bar.close()


def seat(covering: Covering, rows: Rows, labels: Ints) -> tuple[Electorate, Positions]:
    """Arrange the elected rows for prediction; also give their training positions."""
    elected = covering.elected
    seated = elected[np.lexsort((covering.thresholds[elected], labels[elected]))]
    labels = labels[seated]
    thresholds = covering.thresholds[seated]

    # The entry after the last seat closes the last run.
    opens_run = np.ones(len(seated) + 1, bool)
    opens_run[1:-1] = (labels[1:] != labels[:-1]) | (thresholds[1:] != thresholds[:-1])
    run_starts = np.flatnonzero(opens_run).astype(np.int32)

    sizes = covering.sizes[seated]
    return Electorate(rows.take(seated), labels, thresholds, sizes, run_starts), seated
