"""Splitting a member's rows into small parts, and the questions asked in each.

A question is "is the row above this cut on this axis?". An election compares every pair
of rows in a part, so small parts keep a member's time nearly linear in its rows.

Arrays are copied in loops, since assigning to a slice takes numba seconds to compile.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...._base.types import Floats, Ints, Positions
from ..._engine.compile import kernel
from .cases import Scores

Answers = NDArray[np.uint32]

PART_SIZE = 48
# A split is judged on this many rows. Classes past the 64th share their counts.
_ROWS_JUDGING = 512
_MOST_CLASSES_APART = 64
_SMALLEST_SIDE = 0.05


class Tree(NamedTuple):
    """Node 0 is the root. A child below 0 stands for the part ``~child``."""

    axes: Ints
    cuts: Scores
    children: Ints
    """Nodes × 2: where to go at or below the cut, and above it."""
    questions: Scores
    """Parts × axes: the cuts of each part's questions."""


@kernel
def _draw_cuts(places: Scores, rows: Positions, random: np.random.Generator) -> Scores:
    """For each axis, a cut halfway between a random row's place and the next one.

    The cut is infinite on an axis where all the rows have one place.
    """
    n_axes = places.shape[1]
    pivots = np.empty(n_axes, np.float32)
    for axis in range(n_axes):
        pivots[axis] = places[rows[int(random.random() * len(rows))], axis]
    below = np.full(n_axes, -np.inf, np.float32)
    above = np.full(n_axes, np.inf, np.float32)
    for row in rows:
        for axis in range(n_axes):
            place, pivot = places[row, axis], pivots[axis]
            below[axis] = (
                place if (place < pivot) & (place > below[axis]) else below[axis]
            )
            above[axis] = (
                place if (place > pivot) & (place < above[axis]) else above[axis]
            )
    cuts = np.empty(n_axes, np.float32)
    for axis in range(n_axes):
        can_go_down, can_go_up = below[axis] > -np.inf, above[axis] < np.inf
        if can_go_down and (not can_go_up or random.random() < 0.5):
            low, high = below[axis], pivots[axis]
        else:
            low, high = pivots[axis], above[axis]
        middle = np.float32((low + high) / 2)
        cuts[axis] = low if middle == high < np.inf else middle  # It may round up.
    return cuts


@kernel
def _purities(places: Scores, labels: Ints, rows: Positions, cuts: Scores) -> Floats:
    """By axis, how pure the two sides of its cut are, by Gini. -inf if one is empty."""
    n_axes = places.shape[1]
    above = np.zeros((_MOST_CLASSES_APART, n_axes), np.int32)
    totals = np.zeros(_MOST_CLASSES_APART, np.int32)
    for row in rows:
        group = np.uintp(labels[row] % _MOST_CLASSES_APART)
        totals[group] += 1
        for axis in range(n_axes):
            above[group, axis] += places[row, axis] > cuts[axis]

    groups = np.flatnonzero(totals)
    purities = np.full(n_axes, -np.inf)
    for axis in range(n_axes):
        n_above = squares_above = squares_below = 0
        for seen in groups:
            n_above += above[seen, axis]
            squares_above += above[seen, axis] ** 2
            squares_below += (totals[seen] - above[seen, axis]) ** 2
        n_below = len(rows) - n_above
        if n_above and n_below:
            purities[axis] = squares_above / n_above + squares_below / n_below
            # An uneven split deepens the tree, so it is a last resort.
            if min(n_above, n_below) < _SMALLEST_SIDE * len(rows):
                purities[axis] -= len(rows)
    return purities


@kernel
def _choose_split(purities: Floats, random: np.random.Generator) -> int:
    """The best of a random half of the axes, or of all if that half has no good one."""
    best, highest = int(np.argmax(purities)), 0.0
    for axis in range(len(purities)):
        if random.random() < 0.5 and purities[axis] > highest:
            best, highest = axis, purities[axis]
    return best


@kernel
def _answers(places: Scores, row: int, questions: Scores, part: int) -> np.uint32:
    answers = np.uint32(0)
    for axis in range(places.shape[1]):
        is_above = np.uint32(places[row, axis] > questions[part, axis])
        answers = np.uint32(answers | np.uint32(is_above << np.uint32(axis)))
    return answers


@kernel
def _is_pure(labels: Ints, rows: Positions) -> bool:
    for row in rows:  # noqa: SIM110 (numba compiles no generator expression)
        if labels[row] != labels[rows[0]]:
            return False
    return True


@kernel
def _divide(places: Scores, rows: Positions, axis: int, cut: float) -> int:
    """Move the rows above the cut to the end, keeping their order. Count the others."""
    above = np.empty_like(rows)
    n_below = n_above = 0
    for row in rows:
        rows[n_below] = above[n_above] = row
        is_above = places[row, axis] > cut
        n_above += is_above
        n_below += not is_above
    for place in range(n_above):
        rows[n_below + place] = above[place]
    return n_below


@kernel
def grow_tree(
    places: Scores, labels: Ints, random: np.random.Generator
) -> tuple[Tree, Ints, Positions, Answers]:
    """Split rows, which come in random order, and find each part's candidates.

    Returns the tree, where each part's candidates start, their rows, and their answers.
    """
    n_rows, n_axes = places.shape
    order = np.arange(n_rows)
    # The root sends every row one way, so that even a single part has a node above it.
    axes = np.zeros(n_rows, np.int32)
    cuts = np.full(n_rows, np.inf, np.float32)
    children = np.zeros((n_rows, 2), np.int32)
    questions = np.empty((n_rows, n_axes), np.float32)
    starts = np.zeros(n_rows + 1, np.int32)
    candidates = np.empty(n_rows, np.intp)
    answers = np.empty(n_rows, np.uint32)
    n_nodes, n_parts = 1, 0

    waiting = [(0, n_rows, 0, 0)]
    while waiting:
        start, stop, parent, side = waiting.pop()
        rows = order[start:stop]
        if _is_pure(labels, rows):
            rows = rows[:1]  # One row can stand for them all.
        if len(rows) > PART_SIZE:
            judges = rows[:_ROWS_JUDGING]
            drawn = _draw_cuts(places, judges, random)
            purities = _purities(places, labels, judges, drawn)
            axis = _choose_split(purities, random)
            if purities[axis] > -np.inf:
                node = children[parent, side] = n_nodes
                axes[node], cuts[node] = axis, drawn[axis]
                middle = start + _divide(places, rows, axis, drawn[axis])
                waiting += [(start, middle, node, 0), (middle, stop, node, 1)]
                n_nodes += 1
                continue

        rows = rows[:PART_SIZE]
        children[parent, side] = ~n_parts
        for axis, cut in enumerate(_draw_cuts(places, rows, random)):
            questions[n_parts, axis] = cut
        first = end = starts[n_parts]
        for row in rows:
            own = _answers(places, row, questions, n_parts)
            # Of twins, the first stands, so a class wins as often as it is among them.
            n_twins = 0
            for seat in range(first, end):
                n_twins += answers[seat] == own
            if n_twins == 0:
                candidates[end], answers[end] = row, own
                end += 1
        n_parts += 1
        starts[n_parts] = end

    tree = Tree(
        axes[:n_nodes].copy(),
        cuts[:n_nodes].copy(),
        children[:n_nodes].copy(),
        questions[:n_parts].copy(),
    )
    n_candidates = starts[n_parts]
    return (
        tree,
        starts[: n_parts + 1],
        candidates[:n_candidates],
        answers[:n_candidates],
    )


@kernel
def ask(tree: Tree, places: Scores) -> tuple[Ints, Answers]:
    """Each row's part, and its answers to the questions of that part."""
    parts = np.empty(len(places), np.int32)
    answers = np.empty(len(places), np.uint32)
    for row in range(len(places)):
        node = tree.children[0, 0]
        while node >= 0:
            is_above = places[row, tree.axes[node]] > tree.cuts[node]
            node = tree.children[node, int(is_above)]
        parts[row] = ~node
        answers[row] = _answers(places, row, tree.questions, ~node)
    return parts, answers
