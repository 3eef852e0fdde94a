"""What a study achieved over all its samples, as figures and as words."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .brief import N_SAMPLES, Brief, Limit, Outcome

# The results of the obvious way and of ours. Their code is not in a student's copy.
RIVALS = Path(__file__).with_name("rivals.json")


class Result(NamedTuple):
    n_held: int
    vagueness: float | None
    cost: float | None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Result":
        def mean(values: list[float]) -> float | None:
            known = [value for value in values if not np.isnan(value)]
            return round(float(np.mean(known)), 3) if known else None

        return cls(
            int(sum(each.held for each in outcomes)),
            mean([each.vagueness for each in outcomes]),
            mean([each.cost for each in outcomes]),
        )


def faults_of(brief: Brief, result: Result) -> Iterator[str]:
    if result.n_held < brief.least_held:
        yield "Your promise broke too often."
    for limit, figure in _limits(brief, result):
        if figure is not None and figure > limit.most:
            yield limit.fault
    if is_padded(brief, result):
        yield (
            "Your intervals are padded: they hardly ever miss, and are much wider than "
            "the evidence needs. A 95% interval should miss about 10 times in 200."
        )


def is_padded(brief: Brief, result: Result) -> bool:
    limit, width = brief.vagueness, result.vagueness
    if not limit or width is None or result.n_held < N_SAMPLES - 1:
        return False
    return limit.most_if_never_wrong < width <= limit.most


def in_words(brief: Brief, outcomes: Sequence[Outcome]) -> str:
    """What the picture shows."""
    broken = [each for each in outcomes if not each.held]
    n_below = sum(each.low < 0 for each in broken)
    sides = [(n_below, brief.below), (len(broken) - n_below, brief.above)]
    how = [f" In {n}, {words}." for n, words in sorted(sides, reverse=True) if n]
    held = (
        f"{brief.promise} in {len(outcomes) - len(broken)} of {len(outcomes)} samples."
    )
    return held + "".join(how)


def as_table(name: str, brief: Brief, result: Result) -> str:
    """A column for each study, so that it fits a phone."""
    rivals = json.loads(RIVALS.read_bytes())[name]
    studies = [result, Result(*rivals["obvious"]), Result(*rivals["ours"])]
    lines = {
        "": ["Yours", "Needed", "Obvious", "Ours"],
        f"Held, of {N_SAMPLES}": _cells(
            [s.n_held for s in studies], brief.least_held, "≥"
        ),
    }
    for place, (limit, _) in enumerate(_limits(brief, result)):
        figures = [_limits(brief, each)[place][1] for each in studies]
        lines[limit.title] = _cells(figures, limit.most, "≤")
    width = max(map(len, lines))
    return "\n".join(
        title.ljust(width) + "".join(map(str.rjust, cells, [6, 7, 8, 6]))
        for title, cells in lines.items()
    )


def _cells(figures: Sequence[float | None], needed: float, sign: str) -> list[str]:
    decimals = 0 if sign == "≥" else 3 if needed < 1 else 1
    own, *rivals = ("-" if f is None else f"{f:.{decimals}f}" for f in figures)
    return [own, f"{sign}{needed:g}", *rivals]


def _limits(brief: Brief, result: Result) -> list[tuple[Limit, float | None]]:
    pairs = [(brief.vagueness, result.vagueness), (brief.cost, result.cost)]
    return [(limit, figure) for limit, figure in pairs if limit]
