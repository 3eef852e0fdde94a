"""Taking the models where one reading is plain, and naming the doubt where none is."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from ...._base.probabilities import add_up_to_one
from ...._base.text import quoted
from ..sections.leaks import NEARLY_PERFECT
from .candidates import Candidate, Kind, skill_of

# Where nothing is plainly a model, the first of these kinds that is there is taken.
_LAST_RESORTS = [Kind.MARGINS, Kind.AMOUNTS, Kind.WHOLE_NUMBERS, Kind.FLAGS]
_FRACTIONS = [Kind.PROBABILITIES, Kind.MARGINS, Kind.AMOUNTS]
_FAR_FROM_PERFECT = 0.9


def without_echoes(candidates: list[Candidate]) -> list[Candidate]:
    """The same, with each column that only says more of another's model set aside."""
    for echo_of in (_confidence, _labels_of_scores):
        candidates = [
            replace(each, kind=Kind.ECHO, looks_like=echo)
            if isinstance(each.values, pd.Series)
            and (echo := echo_of(each, candidates))
            else each
            for each in candidates
        ]
    return candidates


def _confidence(column: Candidate, others: list[Candidate]) -> str | None:
    """The probability of whichever of two labels was given is never below a half."""
    if column.kind is Kind.PROBABILITIES and column.values.min() >= 0.5:
        for labels in _of_kind(others, Kind.LABELS, Kind.FLAGS):
            if labels.predicts or labels.is_named_as_model:
                return f"never below 0.5, so the confidence in {quoted(labels.name)}"
    return None


def _labels_of_scores(column: Candidate, others: list[Candidate]) -> str | None:
    if column.kind in (Kind.FLAGS, Kind.LABELS) and column.values.notna().all():
        given = pd.factorize(column.values)[0]
        for scores in _of_kind(others, *_FRACTIONS):
            if skill_of(scores.as_one_column, given) == 1:
                return f"the labels that follow from {quoted(scores.name)}"
    return None


def choose(candidates: list[Candidate]) -> tuple[list[Candidate], dict[Candidate, str]]:
    """The models, and why any other column leaves room for a second reading."""
    probabilities = _of_kind(candidates, Kind.PROBABILITIES)
    plain = [each for each in candidates if _is_plain(each, bool(probabilities))]
    doubts: dict[Candidate, str] = {}
    if not plain:
        plain = next(filter(None, (_of_kind(candidates, k) for k in _LAST_RESORTS)), [])
        for flags in _of_kind(candidates, Kind.FLAGS):
            if flags not in plain and flags.predicts:
                why = f"the model may instead be {quoted(flags.name)}, giving labels"
                doubts |= dict.fromkeys(plain, why)
                plain = _of_kind(candidates, Kind.FLAGS)

    # These count as models only if they behave like one.
    kinds = {Kind.MARGINS} | (set() if probabilities else {each.kind for each in plain})
    if Kind.MARGINS in {each.kind for each in plain} and not probabilities:
        kinds.add(Kind.AMOUNTS)
    possible = [c for c in _of_kind(candidates, *kinds) if c not in plain]
    for each in possible:
        if not each.predicts:
            doubts.setdefault(each, "it predicts no better than chance")

    for each in _of_kind(plain, Kind.WHOLE_NUMBERS):
        if each.values.max() > 100 and not (each.predicts or each.is_named_as_model):
            doubts.setdefault(each, "it predicts nothing, as an ID or a date would")

    taken = [each for each in candidates if each in plain or each in possible]
    doubts = dict(_too_good(taken)) | dict(_halves_of_one(taken)) | doubts
    if doubts:
        return [each for each in plain if each not in doubts], doubts
    return taken, doubts


def _is_plain(candidate: Candidate, beside_probabilities: bool) -> bool:
    if candidate.kind in (Kind.OTHER, Kind.ECHO):
        return False
    if (
        candidate.kind in (Kind.PROBABILITIES, Kind.LABELS)
        or len(candidate.columns) > 1
    ):
        return True
    # Beside probabilities, a "score" in points is more often an input than a rival.
    is_input = beside_probabilities and candidate.kind in (
        Kind.AMOUNTS,
        Kind.WHOLE_NUMBERS,
    )
    return candidate.is_named_as_model and not is_input


def _too_good(taken: list[Candidate]) -> Iterator[tuple[Candidate, str]]:
    perfect = [each for each in taken if each.skill >= NEARLY_PERFECT]
    best_other = max((each.skill for each in taken if each not in perfect), default=1)
    if best_other < _FAR_FROM_PERFECT:
        for each in _of_kind(perfect, Kind.MARGINS):
            if not each.is_named_as_model:
                yield (
                    each,
                    "it is nearly perfect, as a residual or another leak would be",
                )


def _halves_of_one(taken: list[Candidate]) -> Iterator[tuple[Candidate, str]]:
    """Of two columns that add up to 1, that which is lower for the positive class."""
    singles = [c for c in _of_kind(taken, Kind.PROBABILITIES) if len(c.columns) == 1]
    means = {each: each.values.mean() for each in singles}
    for pair in combinations(singles, 2):
        if abs(sum(map(means.__getitem__, pair)) - 1) < 0.01:
            both = np.column_stack([each.values for each in pair])
            if np.ptp(both, axis=0).all() and add_up_to_one(both).all():
                is_positive = pair[0].truth.places == 1
                lower, higher = sorted(
                    pair, key=lambda c: c.values[is_positive].mean() - means[c]
                )
                yield (
                    lower,
                    f"it adds up to 1 with {quoted(higher.name)}, as one model's would",
                )


def _of_kind(candidates: list[Candidate], *kinds: Kind) -> list[Candidate]:
    return [each for each in candidates if each.kind in kinds]
