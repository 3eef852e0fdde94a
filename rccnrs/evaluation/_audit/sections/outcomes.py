"""What becomes of 1,000 cases with the best model, and with none."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import quoted, show_number
from ...._base.types import Floats
from ..._wording import percent, positive_class, show_count
from ..many_classes import ManyClassAudit
from ..section import Advice, Findings, Kind, Section, Topic
from ..two_classes import RULES, TwoClassAudit, without_a_model

_CASES = 1_000


class FlaggedCases(Section):
    kind = Kind.TWO_CLASSES

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        counts = audit.winner.counts_to_expect
        rule, theirs = _yardstick(audit, counts)
        tables = {f"With {audit.best}": counts, f"Without a model, {rule}": theirs}
        in_order = {name: table[[0, 2, 1, 3]] for name, table in tables.items()}
        outcomes = ["found", "missed", "false alarms", "rightly passed"]
        return {
            "outcomes": _in_a_thousand(
                in_order, outcomes, audit.sample.mean(audit.truth)
            )
        }

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[Advice]:
        (hits, misses, false_alarms, _), (by_luck, *_) = found.outcomes.to_numpy()
        flagged = hits + false_alarms
        yield (
            Topic.OUTCOMES,
            f"Of {_CASES:,} cases, {audit.best} flags {show_count(flagged)} "
            f"({percent(flagged / _CASES)}) as {positive_class(audit.pos_label)}. That "
            f"finds {show_count(hits)} of the {show_count(hits + misses)} that really "
            f"are, and raises {show_count(false_alarms)} false "
            f"{'alarm' if false_alarms == 1 else 'alarms'}.",
        )
        if found.costs:
            yield Topic.GAIN, _saving(audit, found.costs)
            return
        yield (
            Topic.GAIN,
            f"Flagging as many cases at random would find {show_count(by_luck)}"
            + (" too." if by_luck == hits else f", and not {show_count(hits)}."),
        )
        if not (audit.cutoffs_are_given or audit.bounds):
            yield (
                Topic.RISK,
                f"The choice goes by {audit.measure_title}, and not by what a miss and "
                "a false alarm cost you. Those costs could change it.",
            )


class AnsweredCases(Section):
    kind = Kind.MANY_CLASSES

    def measure(self, audit: ManyClassAudit) -> dict[str, Any]:
        commonest = quoted(audit.classes[audit.sizes.argmax()])
        shares = {
            f"With {audit.best}": audit.on_new_rows("accuracy").value,
            f"Without a model, always answering {commonest}": audit.baseline[
                "accuracy"
            ],
        }
        tables = {name: np.array([share, 1 - share]) for name, share in shares.items()}
        return {
            "outcomes": _in_a_thousand(
                tables, ["right", "wrong"], 1 - max(shares.values())
            )
        }

    def advise(self, audit: ManyClassAudit, found: Findings) -> Iterator[Advice]:
        own, theirs = found.outcomes["right"]
        _, low, high = np.round(_CASES * np.array(audit.on_new_rows("accuracy")))
        yield (
            Topic.OUTCOMES,
            f"Of {_CASES:,} cases, {audit.best} gets about {show_count(own)} right, "
            f"and very likely between {show_count(low)} and {show_count(high)}.",
        )
        gain = (
            f"{audit.best} gets {show_count(abs(own - theirs))} "
            f"{'more' if own >= theirs else 'fewer'} right than always answering the "
            "commonest class would."
        )
        if audit.measure != "accuracy":
            best = show_number(audit.baseline[audit.measure])
            gain += f" The best {audit.measure_title} without a model is {best}."
        yield Topic.GAIN, gain


def _yardstick(audit: TwoClassAudit, counts: Floats) -> tuple[str, Floats]:
    """The way to decide without a model that is fairest to show, and its counts."""
    rules = without_a_model(counts)
    if audit.measure._costs:
        cheapest = min(rules, key=lambda r: float(audit.measure._quietly(*rules[r])))
        return RULES[cheapest], rules[cheapest]
    share = counts[:2].sum() / counts.sum()
    return "flagging as many at random", np.array([1 - share, share]) @ [
        *rules.values()
    ]


def _saving(audit: TwoClassAudit, costs: dict[str, float]) -> str:
    rule, counts = _yardstick(audit, audit.winner.counts_to_expect)
    theirs = _CASES * float(audit.measure._quietly(*counts))
    own, low, high = _CASES * np.array(audit.winner.on_new_rows(audit.measure))
    change = f"{'saves' if own < theirs else 'loses'} {show_count(abs(theirs - own))}"
    if theirs:
        change += f", or {percent(abs(1 - own / theirs))}"
    return (
        f"In your units of cost, a false alarm is {costs['fp']:,g} and a miss "
        f"{costs['fn']:,g}. Its mistakes on {_CASES:,} cases cost about "
        f"{show_count(own)} units, and very likely {show_count(low)} to "
        f"{show_count(high)}. The cheapest way without a model, {rule}, costs "
        f"{show_count(theirs)}. So it {change}."
    )


def _in_a_thousand(
    tables: Mapping[str, Floats], outcomes: list[str], telling_share: float
) -> pd.DataFrame:
    """Whole cases that add up, unless so few would not show ``telling_share``."""
    counts = np.array(list(tables.values()))
    ends = _CASES * counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
    fewest = _CASES * min(telling_share, 1 - telling_share) or _CASES
    decimals = max(int(np.ceil(0.7 - np.log10(fewest))), 0)
    cases = np.diff(ends.round(decimals), prepend=0).round(decimals)
    return pd.DataFrame(cases, pd.Index(list(tables), name="rule"), outcomes)
