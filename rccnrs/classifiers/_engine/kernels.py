"""The compiled inner loops. Every similarity here is a whole number.

They share a file because numba checks a cached function against its own file
only, and would miss a change to a helper kept elsewhere.

The words of the election: a *candidate* is a training row that has a threshold, and so
may be elected. The *pool* holds the rows of one class that no neighbourhood covers yet,
and a row's *place* is where it stands in the pool at the moment. A candidate's *gain*
is the number of pool rows in its neighbourhood. The *electorate* is the elected rows of
all classes, which later vote on each new row, or *query*. A representative's *seat* is
its position in the electorate, and a *run* is a stretch of seats with one class and one
threshold.

Rows are stored attribute-major, so comparing one row with many is a run of
contiguous loads that the compiler vectorises. No n × n matrix ever exists.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Floats, Ints
from .compile import kernel

WORD = 32
PLANES = 4
# Four bits hold the codes 0 to 14, and -1, the unseen value, as 15.
MAX_PACKED_VALUES = 2**PLANES - 1
# Most stretches of this many rows hold no match, and one vector pass shows it.
_STRIDE = 256
# Past this many values, looking each row up is faster than `_add_by_selection`.
_MOST_VALUES_SELECTED = 24


class Rows(NamedTuple):
    """Encoded rows, in two forms. The last axis of both runs over rows."""

    codes: Ints
    """``codes[a, i]`` numbers the value of attribute ``a`` in row ``i``."""
    planes: NDArray[np.uint32]
    """Bit ``a % 32`` of ``planes[a // 32, b, i]`` is bit ``b`` of that code."""

    @property
    def n_rows(self) -> int:
        return int(self.codes.shape[1])

    def take(self, positions: NDArray[np.integer]) -> "Rows":
        """A copy of the rows at ``positions``."""
        return Rows(self.codes.take(positions, -1), self.planes.take(positions, -1))


class SimilarityMeasure(NamedTuple):
    """A similarity, as a sum of packed terms and of table look-ups."""

    packed: NDArray[np.int64]
    """Rows of (word, mask, weight): each agreeing masked attribute adds weight."""
    looked_up: NDArray[np.int64]
    """Rows of (attribute, first value, first mismatch, number of bands)."""
    match: Ints
    """By value: what sharing it adds."""
    band: Ints
    """By value: its row and column in the mismatch table, or -1 if unseen."""
    mismatch: Ints
    """By attribute, a flattened bands × bands table: what differing adds."""


class Pool(NamedTuple):
    """Rows that shrink toward the front as they are covered."""

    rows: Rows
    candidates: Ints
    """By place: which candidate is there."""
    places: Ints
    """By candidate: its place, or -1 once it is covered."""


class Electorate(NamedTuple):
    """The representatives, sorted into runs of one class and one threshold."""

    rows: Rows
    labels: Ints
    thresholds: Ints
    sizes: Ints
    run_starts: Ints


@kernel
def pack(codes: Ints) -> Rows:
    n_attributes, n_rows = codes.shape
    n_words = (n_attributes + WORD - 1) // WORD
    planes = np.zeros((n_words, PLANES, n_rows), np.uint32)
    for attribute in range(n_attributes):
        column = codes[attribute]
        shift = np.uint32(attribute % WORD)
        for bit in range(PLANES):
            plane = planes[attribute // WORD, bit]
            for i in range(n_rows):
                plane[i] |= np.uint32((column[i] >> bit) & 1) << shift
    return Rows(codes, planes)


@kernel
def _popcount(word: np.uint32) -> np.int32:
    # The compiler knows this idiom. The casts undo numba's widening to 64 bits.
    u32 = np.uint32
    word = u32(word - (u32(word >> u32(1)) & u32(0x55555555)))
    word = u32((word & u32(0x33333333)) + (u32(word >> u32(2)) & u32(0x33333333)))
    word = u32(u32(word + u32(word >> u32(4))) & u32(0x0F0F0F0F))
    return np.int32(u32(word * u32(0x01010101)) >> u32(24))


@kernel
def _add_by_selection(
    column: Ints, code: int, alike: int, unlike: Ints, bands: Ints, out: Ints
) -> None:
    """Add each row's term, in one pass over the rows for every four values.

    The compiler vectorises a choice among four numbers, but not a look-up.
    """

    def term(value: int) -> np.int32:
        if value >= len(bands):
            return np.int32(0)
        return np.int32(alike if value == code else unlike[bands[value]])

    for first in range(0, len(bands), 4):
        a, b, c, d = term(first), term(first + 1), term(first + 2), term(first + 3)
        for j in range(len(out)):
            place = np.int32(column[j] - first)
            low = b if place & 1 else a
            high = d if place & 1 else c
            chosen = high if place & 2 else low
            out[j] += chosen if np.uint32(place) < 4 else np.int32(0)


@kernel
def compare(
    measure: SimilarityMeasure, queries: Rows, i: int, others: Rows, out: Ints
) -> None:
    """Fill ``out`` with the similarity of query ``i`` to the first of ``others``."""
    n = len(out)
    if len(measure.packed) == 0:  # Otherwise the first term overwrites it.
        out[:] = 0
    for term in range(len(measure.packed)):
        word = measure.packed[term, 0]
        mask = np.uint32(measure.packed[term, 1])
        weight = np.int32(measure.packed[term, 2])
        n_masked = _popcount(mask)
        q0, q1 = queries.planes[word, 0, i], queries.planes[word, 1, i]
        q2, q3 = queries.planes[word, 2, i], queries.planes[word, 3, i]
        p0, p1 = others.planes[word, 0], others.planes[word, 1]
        p2, p3 = others.planes[word, 2], others.planes[word, 3]
        for j in range(n):
            differ = (p0[j] ^ q0) | (p1[j] ^ q1) | (p2[j] ^ q2) | (p3[j] ^ q3)
            n_alike = n_masked - _popcount(np.uint32(differ & mask))
            out[j] = (out[j] if term else 0) + weight * n_alike
    n_terms = len(measure.looked_up)
    for term in range(n_terms):
        attribute = measure.looked_up[term, 0]
        first_value = measure.looked_up[term, 1]
        is_last = term + 1 == n_terms
        end = len(measure.band) if is_last else measure.looked_up[term + 1, 1]
        code = queries.codes[attribute, i]
        bands = measure.band[first_value:end]
        if code < 0 or bands[code] < 0:
            continue
        n_bands = measure.looked_up[term, 3]
        unlike = measure.mismatch[measure.looked_up[term, 2] + bands[code] * n_bands :]
        alike = measure.match[first_value + code]
        column = others.codes[attribute]
        if n_bands == 1:
            constant = unlike[0]
            for j in range(n):
                out[j] += alike if column[j] == code else constant
        elif len(bands) <= _MOST_VALUES_SELECTED:
            _add_by_selection(column, code, alike, unlike, bands, out)
        else:
            for j in range(n):
                # Unsigned positions spare numba its test for counting from the end.
                other = unlike[np.uint32(bands[np.uint32(column[j])])]
                out[j] += alike if column[j] == code else other


@kernel
def _largest(similarities: Ints) -> np.int32:
    largest = np.int32(0)
    for j in range(len(similarities)):
        largest = max(largest, similarities[j])
    return largest


@kernel
def _count_from(similarities: Ints, threshold: np.int32) -> np.int32:
    count = np.int32(0)
    for j in range(len(similarities)):
        count = np.int32(count + (similarities[j] >= threshold))
    return count


@kernel
def find_neighbourhoods(
    measure: SimilarityMeasure,
    rows: Rows,
    labels: Ints,
    class_starts: Ints,
    start: int,
    stop: int,
    thresholds: Ints,
    sizes: Ints,
) -> None:
    """Give rows, sorted by class, their θ* and size; both stay 0 if there is no θ*."""
    similarities = np.empty(len(labels), np.int32)
    for i in range(start, stop):
        compare(measure, rows, i, rows, similarities)
        first, last = class_starts[labels[i]], class_starts[labels[i] + 1]
        rival = max(_largest(similarities[:first]), _largest(similarities[last:]))
        if similarities[i] > rival:
            thresholds[i] = rival + 1
            sizes[i] = _count_from(similarities[first:last], thresholds[i])


@kernel
def _remove(pool: Pool, place: int, last: int) -> None:
    """Drop the row at ``place``, and move the row at ``last`` into its place."""
    codes, planes = pool.rows
    for attribute in range(len(codes)):
        codes[attribute, place] = codes[attribute, last]
    for word in range(len(planes)):
        for bit in range(PLANES):
            planes[word, bit, place] = planes[word, bit, last]
    pool.places[pool.candidates[last]] = place
    pool.places[pool.candidates[place]] = -1
    pool.candidates[place] = pool.candidates[last]


@kernel
def _remove_from(pool: Pool, similarities: Ints, threshold: np.int32) -> int:
    """Drop the rows that reach ``threshold``, and return how many are left."""
    n_left = len(similarities)
    for stop in range(n_left, 0, -_STRIDE):
        start = max(0, stop - _STRIDE)
        if _largest(similarities[start:stop]) >= threshold:
            for place in range(stop - 1, start - 1, -1):
                if similarities[place] >= threshold:
                    n_left -= 1
                    _remove(pool, place, n_left)
    return n_left


@kernel
def elect(
    measure: SimilarityMeasure,
    candidates: Rows,
    thresholds: Ints,
    sizes: Ints,
    bounds: Ints,
    uncovered: Pool,
    n_uncovered: int,
    budget: int,
) -> tuple[Ints, int]:
    """Continue one class's election for about ``budget`` comparisons of two rows.

    A gain only ever shrinks, so ``bounds`` keeps each candidate's last known one.
    The first candidate that still reaches the highest bound wins the round.
    Returns those elected, and how many rows remain at the front of ``uncovered``.
    """
    elected = np.empty(n_uncovered, np.int32)
    n_elected = 0
    buffer = np.empty(n_uncovered, np.int32)
    while n_uncovered > 0 and budget > 0:
        highest = _largest(bounds)
        for i in range(len(bounds)):
            if n_uncovered == 0 or budget <= 0:
                break
            if bounds[i] != highest:
                continue
            if sizes[i] == 1:  # It covers only itself, which needs no search.
                wins = uncovered.places[i] >= 0
                if wins:
                    n_uncovered -= 1
                    _remove(uncovered, uncovered.places[i], n_uncovered)
                bounds[i] = 0
            else:
                similarities = buffer[:n_uncovered]
                budget -= n_uncovered
                compare(measure, candidates, i, uncovered.rows, similarities)
                gain = _count_from(similarities, thresholds[i])
                wins = gain == highest
                bounds[i] = 0 if wins else gain
                if wins:
                    n_uncovered = _remove_from(uncovered, similarities, thresholds[i])
            if wins:
                elected[n_elected] = i
                n_elected += 1
    return elected[:n_elected], n_uncovered


@kernel
def _distance(similarity: int, threshold: int) -> float:
    """1/s − 1/t, rounded once, so that equal fractions give equal floats."""
    return (threshold - similarity) / (similarity * threshold)


@kernel
def order_of_distances(s1: int, t1: int, s2: int, t2: int) -> int:
    """Negative, zero or positive as 1/s1 − 1/t1 is below, at or above 1/s2 − 1/t2."""
    first, second = _distance(s1, t1), _distance(s2, t2)
    if first != second:
        return -1 if first < second else 1
    # The cross products may overflow, but they are now so close together that
    # their difference modulo 2**64 is their true difference.
    left = np.uint64(np.int64(t1 - s1)) * np.uint64(s2 * t2)
    right = np.uint64(np.int64(t2 - s2)) * np.uint64(s1 * t1)
    return int(np.int64(left - right))


@kernel
def _find_effective(
    electorate: Electorate, similarities: Ints, run_best: Ints, found: Ints
) -> int:
    """List in ``found`` every representative at the smallest finite distance."""
    starts, thresholds = electorate.run_starts, electorate.thresholds
    best_similarity = best_threshold = 0
    first_run = len(run_best)
    # Within a run the most similar is the nearest, so only it needs a distance.
    for run in range(len(run_best)):
        run_best[run] = _largest(similarities[starts[run] : starts[run + 1]])
        s, t = int(run_best[run]), int(thresholds[starts[run]])
        if s > 0 and (
            best_similarity == 0
            or order_of_distances(s, t, best_similarity, best_threshold) < 0
        ):
            best_similarity = s
            best_threshold = t
            first_run = run
    n_found = 0
    for run in range(first_run, len(run_best)):
        s, t = int(run_best[run]), int(thresholds[starts[run]])
        if s > 0 and order_of_distances(s, t, best_similarity, best_threshold) == 0:
            members = similarities[starts[run] : starts[run + 1]]
            for j in range(len(members)):
                if members[j] == s:
                    found[n_found] = starts[run] + j
                    n_found += 1
    return n_found


@kernel
def decide(
    measure: SimilarityMeasure,
    electorate: Electorate,
    preference: Ints,
    queries: Rows,
    start: int,
    stop: int,
    winners: Ints,
    distances: Floats,
) -> None:
    """Label queries, and lower ``distances`` (if it has columns) to each class's least.

    ``preference`` ranks the classes, highest first, for a tie that nothing else
    breaks. ``winners`` is left alone where no representative is at finite distance.
    """
    starts, labels = electorate.run_starts, electorate.labels
    similarities = np.empty_like(labels)
    found = np.empty_like(labels)
    run_best = np.empty(len(starts) - 1, np.int32)
    for i in range(start, stop):
        compare(measure, queries, i, electorate.rows, similarities)
        n_found = _find_effective(electorate, similarities, run_best, found)
        # A class's claim is its votes, then their neighbourhoods, then its rank.
        best = (0, 0, 0)
        votes = support = 0
        for k in range(n_found):
            label = labels[found[k]]
            votes += 1
            support += electorate.sizes[found[k]]
            if k + 1 == n_found or labels[found[k + 1]] != label:
                claim = (votes, support, np.int64(preference[label]))
                if claim > best:
                    best = claim  # type: ignore[assignment]
                    winners[i] = label
                votes = support = 0
        if distances.shape[1] == 0:
            continue
        for run in range(len(run_best)):
            if run_best[run] > 0:
                label = labels[starts[run]]
                threshold = int(electorate.thresholds[starts[run]])
                distance = _distance(int(run_best[run]), threshold)
                distances[i, label] = min(distances[i, label], distance)


@kernel
def list_effective(
    measure: SimilarityMeasure,
    electorate: Electorate,
    queries: Rows,
    start: int,
    stop: int,
) -> Ints:
    """Rows of (query, effective representative, their similarity)."""
    similarities = np.empty_like(electorate.labels)
    found = np.empty_like(electorate.labels)
    run_best = np.empty(len(electorate.run_starts) - 1, np.int32)
    triples = []
    for i in range(start, stop):
        compare(measure, queries, i, electorate.rows, similarities)
        for j in found[: _find_effective(electorate, similarities, run_best, found)]:
            triples.append(np.int32(i))
            triples.append(j)
            triples.append(similarities[j])
    return np.array(triples, np.int32).reshape(-1, 3)


class Parts(NamedTuple):
    """Many small electorates end to end. A row is its answers to 32 questions."""

    starts: Ints
    """By part: its first seat. A last entry closes the last part."""
    answers: NDArray[np.uint32]
    """By seat: one bit for each question of the part."""
    labels: Ints
    thresholds: Ints


@kernel
def _as_rows(answers: NDArray[np.uint32]) -> Rows:
    planes = np.zeros((1, PLANES, len(answers)), np.uint32)
    for i in range(len(answers)):
        planes[0, 0, i] = answers[i]
    return Rows(np.empty((0, len(answers)), np.int32), planes)


@kernel
def _elect_in_part(
    measure: SimilarityMeasure,
    answers: NDArray[np.uint32],
    labels: Ints,
    thresholds: Ints,
) -> None:
    """Set the ``thresholds`` of the elected, among rows that are sorted by class."""
    n_rows = len(labels)
    classes = np.zeros(n_rows, np.int32)  # Numbered from 0 within this part.
    class_starts = np.zeros(n_rows + 1, np.int32)
    for i in range(n_rows):
        if i > 0:
            classes[i] = classes[i - 1] + (labels[i] != labels[i - 1])
        class_starts[classes[i] + 1] = i + 1

    found = np.zeros(n_rows, np.int32)
    sizes = np.zeros(n_rows, np.int32)
    rows = _as_rows(answers)
    find_neighbourhoods(measure, rows, classes, class_starts, 0, n_rows, found, sizes)

    for number in range(classes[-1] + 1):
        own = slice(class_starts[number], class_starts[number + 1])
        places = np.arange(own.stop - own.start, dtype=np.int32)
        winners, _ = elect(
            measure,
            _as_rows(answers[own]),
            found[own],
            sizes[own],
            sizes[own].copy(),
            Pool(_as_rows(answers[own]), places, places.copy()),
            len(places),
            n_rows**3,
        )
        for winner in winners:
            thresholds[own.start + winner] = found[own.start + winner]


@kernel
def elect_in_parts(
    measure: SimilarityMeasure, starts: Ints, answers: NDArray[np.uint32], labels: Ints
) -> Ints:
    """Each row's threshold if it is elected in its part, and otherwise 0.

    In a part, the rows are sorted by class, and no two have the same answers.
    """
    thresholds = np.zeros_like(labels)
    for part in range(len(starts) - 1):
        own = slice(starts[part], starts[part + 1])
        _elect_in_part(measure, answers[own], labels[own], thresholds[own])
    return thresholds


@kernel
def nearest_in_parts(
    parts: Parts, part_of: Ints, answers: NDArray[np.uint32]
) -> tuple[Ints, Ints, Floats]:
    """For each query and each class in its part, the nearest representative.

    Returns the queries, in order, those seats, and their distances.
    """
    seats_by_part = parts.starts[1:] - parts.starts[:-1]
    n_most = seats_by_part[part_of].sum()
    queries = np.empty(n_most, np.int32)
    seats = np.empty(n_most, np.int32)
    distances = np.empty(n_most)
    n_found = 0
    for query in range(len(part_of)):
        first = parts.starts[part_of[query]]
        for seat in range(first, parts.starts[part_of[query] + 1]):
            n_alike = WORD - int(_popcount(answers[query] ^ parts.answers[seat]))
            distance = _distance(n_alike, parts.thresholds[seat])
            opens_class = seat == first or parts.labels[seat] != parts.labels[seat - 1]
            n_found += opens_class
            if opens_class or distance < distances[n_found - 1]:
                queries[n_found - 1] = query
                seats[n_found - 1] = seat
                distances[n_found - 1] = distance
    return queries[:n_found], seats[:n_found], distances[:n_found]
