"""How each subgroup differs from the others, and which differences to name."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.text import counted
from .._uncertainty.intervals import Interval
from .._wording import show_interval, title_of
from .section import Advice, Topic
from .tables import ENDS, frame_of

_MOST_NAMED = 5
# Five in a hundred. A smaller gap may be clear, but is not put on the first screen.
LARGE = 0.05
_IDEALS = {"fpr": 0, "log_loss": 0, "intercept": 0}  # The others' is 1.
# On the scale of log odds, a gap moves a probability by a quarter of itself at most.
_IN_LOG_ODDS = {"slope", "intercept", "log_loss"}


def gaps_to_the_others(measures: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
    """Each subgroup's figures minus the mean of the others' in its column of ``by``.

    That is the mean of their own figures, and not a figure of their pooled rows. An AUC
    of pooled rows also ranks rows of different subgroups, and so is not comparable.
    """
    judged = sizes[~sizes["too_small"]]
    shares = judged.get("share", judged["rows"]).to_numpy(dtype=float)
    columns = np.asarray(judged.get("column", np.zeros(len(judged))))
    are_peers = (columns[:, None] == columns) & ~np.eye(len(judged), dtype=bool)
    lines = {}
    for measure in measures.index.unique("measure"):
        table = measures.xs(measure, level="measure").reindex(judged.index)
        value, low, high = ends = table[ENDS].to_numpy().T
        for place, name in enumerate(judged.index):
            peers = are_peers[place] & np.isfinite(ends).all(axis=0)
            if peers.any() and np.isfinite(value[place]):
                parts = shares[peers] / shares[peers].sum()
                mean = parts @ value[peers]
                down, up = (
                    np.linalg.norm(parts * (end - value)[peers]) for end in (low, high)
                )
                others = Interval(mean, mean - down, mean + up)
                lines[name, measure] = [mean, *Interval(*ends[:, place]).minus(others)]
    return frame_of(lines, ["subgroup", "measure"], ["others", *ENDS])


def advice_on_gaps(
    gaps: pd.DataFrame, model: Any, titles: dict[Any, str], confidence: float
) -> Iterator[Advice]:
    """The clear gaps, each from the side of the subgroup that it leaves worse off."""
    clear = []
    for (subgroup, measure), others, *ends in gaps.itertuples():
        gap, ideal = Interval(*ends), _IDEALS.get(measure, 1)
        is_worse = abs(others + gap.value - ideal) > abs(others - ideal)
        if is_worse and gap.excludes(0, confidence, len(gaps)):
            size = abs(gap.value) / (4 if measure in _IN_LOG_ODDS else 1)
            sentence = (
                f"The {title_of(measure)} of {model} is {others + gap.value:.3f} in "
                f"{titles[subgroup]}, against {others:.3f} elsewhere: a gap of "
                f"{show_interval(gap)}."
            )
            clear.append((size, subgroup, sentence))
    table = pd.DataFrame(clear, columns=["size", "subgroup", "sentence"])
    table = table.sort_values("size", ascending=False, kind="stable")
    # Each subgroup's worst gap comes before any subgroup's second worst.
    turns = table.groupby("subgroup", sort=False).cumcount().to_numpy()
    named = table.iloc[turns.argsort(kind="stable")[:_MOST_NAMED]]
    for place, (size, _, sentence) in enumerate(named.itertuples(index=False)):
        if size < LARGE:
            yield f"{sentence} That is clear, but small."
        else:
            yield (
                sentence
                if place
                else (Topic.RISK, f"It does clearly worse for some. {sentence}")
            )
    if n_more := len(table) - len(named):
        yield f"The tables show {counted(n_more, 'more clear gap')}."
    if len(gaps) and not clear:
        yield (
            f"For {model}, no gap between subgroups is clear on these rows. The tables "
            "show how large one could still be."
        )
