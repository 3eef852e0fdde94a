"""Each model at its cut-off: on these rows, and on new ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import show_number
from ..._counts.measures import Measure, as_measure
from ..._ranking.cutoffs import merit_of
from ..._uncertainty.intervals import Interval
from ..document import Block, Table, cell
from ..section import Findings, Kind, Plate, Section
from ..tables import frame_of, interval_tables, title_of
from ..two_classes import (
    RULES,
    ScoredModel,
    TwoClassAudit,
    cutoff_in,
    gives_labels,
    without_a_model,
)
from ..wording import listed, percent_interval, positive_class, show_interval

_AT_EVERY_CUTOFF = ("recall", "fpr", "precision", "npv", "flagged")


class Cutoffs(Section):
    kind = Kind.TWO_CLASSES

    def measure(self, audit: TwoClassAudit) -> dict[str, Any]:
        shown: dict[str, Measure] = {}
        bounded = [bound.measure for bound in audit.bounds]
        for measure in [audit.measure, *map(as_measure, _AT_EVERY_CUTOFF), *bounded]:
            shown.setdefault(measure.name, measure)
        lines, choices = {}, {}
        for name, model in audit.models.items():
            for title, measure in shown.items():
                lines[name, title] = [model.value(measure), *model.on_new_rows(measure)]
            rates = model.value("precision"), model.value("recall")
            choices[name] = [model.cutoff, *rates, *lines[name, audit.measure.name]]
        baselines = {
            rule: [*counts.astype(int), float(audit.measure._quietly(*counts))]
            for rule, counts in without_a_model(audit.winner.decisions.counts).items()
        }
        figures = ["value", "held_out", "low", "high"]
        return {
            "cutoff": audit.winner.cutoff,
            "cutoffs_are_given": audit.cutoffs_are_given,
            "costs": audit.measure._costs,
            "sweeps": {name: model.swept for name, model in audit.models.items()},
            "at_cutoff": frame_of(lines, ["model", "measure"], figures),
            "cutoffs": pd.DataFrame.from_dict(
                choices, "index", columns=["cutoff", "precision", "recall", *figures]
            ),
            "baselines": pd.DataFrame.from_dict(
                baselines, "index", columns=["tp", "fp", "fn", "tn", "value"]
            ).rename_axis("rule"),
        }

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[str]:
        best = audit.winner
        if found.recommended:
            yield from _on_the_gain(best, found.baselines["value"])
        yield from _what_to_expect(best)
        if audit.cutoffs_are_given and not gives_labels(best.swept):
            yield from _on_the_cutoff_given(best)
        yield from _on_rivals(audit, found.differences)

    def tables(self, found: Findings) -> Iterator[Block]:
        yield _counts(found)
        if len(found.at_cutoff):
            yield _on_new_rows(found)

    def figures(self, found: Findings) -> Iterator[Plate]:
        if not gives_labels(swept := found.sweeps[found.model]):
            caption = (
                f"The {found.measure.name} of {found.model} at each cut-off, on these "
                "rows. The upright line is the cut-off in the verdict."
            )
            yield Plate(caption, "plot_cutoffs", (swept, found.measure), found.cutoff)

    def method(self, audit: TwoClassAudit, found: Findings) -> dict[str, str]:
        return {"Cut-offs": _method(audit)}


def _on_the_gain(best: ScoredModel, values: pd.Series) -> Iterator[str]:
    """What a recommended model gains over having none, or what its bounds cost."""
    audit, measure = best.audit, best.audit.measure
    expected = best.on_new_rows(measure)
    against = [
        f"{show_number(value)} for {RULES[rule]}"
        for rule, value in values.items()
        if not np.isnan(value)
    ]
    sentence = f"On new rows, expect its {measure.name} to be {show_interval(expected)}"
    yield f"{sentence}, against {listed(against)}." if against else f"{sentence}."

    # Whoever asks for the fewest false alarms knows that flagging nobody has none.
    if audit.measure._costs:
        for rule, cost in values.items():
            if cost < expected.value:
                yield (
                    f"So {RULES[rule]} would cost less. The model is recommended only "
                    f"because you asked for {listed(audit.bounds)}."
                )


def _on_the_cutoff_given(best: ScoredModel) -> Iterator[str]:
    audit, measure, swept = best.audit, best.audit.measure, best.swept
    top = merit_of(swept._counts, measure, audit.bounds).max()
    given = best.on_new_rows(measure)
    best_end = given.high if measure.greater_is_better else given.low
    if top > measure._sign * best_end:
        cutoff = swept._best_within(measure, audit.bounds).cutoff
        yield (
            "Another cut-off may do better: on these rows, which flatter it, the "
            f"{measure.name} at {cutoff_in(swept, cutoff, is_given=False)} is "
            f"{show_number(measure._sign * top)}. To judge that choice fairly, run the "
            "report again with no cut-off given."
        )


def _what_to_expect(best: ScoredModel) -> Iterator[str]:
    """How the best cut-off should do on new rows, and if it keeps the bounds."""
    recall, precision = best.on_new_rows("recall"), best.on_new_rows("precision")
    label = positive_class(best.audit.pos_label)
    if np.isnan(precision.value):
        yield "It flags none of these rows."
    else:
        yield (
            f"Expect it to find {percent_interval(recall)} of the rows that are "
            f"{label}, and to be right about {percent_interval(precision)} of those "
            "that it flags."
        )
    for bound in best.audit.bounds:
        found = best.on_new_rows(bound.measure)
        ends_within = [
            end <= bound.limit if bound.is_ceiling else end >= bound.limit
            for end in (found.low, found.high)
        ]
        if not all(ends_within):
            doubt = "These rows do not assure" if any(ends_within) else "It misses"
            yield f"{doubt} {bound}: on new rows, expect {show_interval(found)}."


def _on_rivals(audit: TwoClassAudit, differences: pd.DataFrame) -> Iterator[str]:
    measure, bounds = audit.measure.name, audit.bounds
    failing = [name for name, model in audit.models.items() if model.broken_bounds]
    if failing and not audit.cutoffs_are_given:
        yield (
            f"No cut-off of {listed(failing)} has {listed(bounds)}. The tables show "
            "the best without that bound."
        )
    elif failing and audit.best not in failing:
        yield f"At the cut-off given, {listed(failing)} cannot meet {listed(bounds)}."

    rivals = [name for name in audit.models if name not in [audit.best, *failing]]
    gaps = {name: Interval(*differences.loc[name, measure]) for name in rivals}
    close = [n for n in gaps if not gaps[n].excludes(0, audit.confidence, len(gaps))]
    if close:
        yield (
            f"These rows cannot show that its {measure} is better than that of "
            f"{listed(close)}."
        )


def _counts(found: Findings) -> Block:
    choices, counts = [], []
    for name, swept in found.sweeps.items():
        cutoff = found.cutoffs.loc[name, "cutoff"]
        # The frame holds it as a float64, which must compare as the scores do.
        cutoff = cutoff.item() if hasattr(cutoff, "item") else cutoff
        shown = cutoff_in(swept, cutoff, is_given=found.cutoffs_are_given)
        choices.append([name, shown, cell(found.cutoffs.loc[name, "value"])])
        matrix = swept.at(cutoff)
        counts.append([name, matrix.tp, matrix.fp, matrix.fn, matrix.tn])
    for rule, *four, value in found.baselines.itertuples():
        choices.append([rule, "-", cell(value)])
        counts.append([rule, *four])

    name = found.measure.name
    better = "higher" if found.measure.greater_is_better else "lower"
    note = (
        f"A row is flagged if its score is at least the cut-off. A {better} {name} is "
        "better."
    )
    if found.costs:
        note += (
            f" A false alarm costs {found.costs['fp']:g} and a miss "
            f"{found.costs['fn']:g}, and the cost shown is the mean for a row."
        )
    counts = [[rule, *(f"{count:,.0f}" for count in four)] for rule, *four in counts]
    return Block(
        "Cut-offs given" if found.cutoffs_are_given else f"Cut-offs by {name}",
        note,
        [
            Table(["model", "cut-off", f"{title_of(name)} on these rows"], choices),
            Table(
                ["model", "hits", "false alarms", "misses", "rightly passed"], counts
            ),
        ],
    )


def _on_new_rows(found: Findings) -> Block:
    note = (
        "Recall is the share of positives that are flagged, and the false positive "
        "rate that of negatives. Precision is the share of flagged rows that are "
        "positive, and NPV that of passed rows that are negative."
    )
    if not found.cutoffs_are_given:
        note = (
            "A cut-off flatters the rows that chose it, so these figures are held out. "
            f"{note}"
        )
    tables = interval_tables(found.at_cutoff[["held_out", "low", "high"]], "model")
    return Block("What to expect on new rows", note, tables)


def _method(audit: TwoClassAudit) -> str:
    intervals = (
        "Shares, such as recall, have Agresti and Coull's interval. Other measures of "
        "the four counts have Jeffreys' interval."
    )
    if audit.sample.n_clusters:
        intervals += " The counts are first divided by the groups' design effect."
    if audit.cutoffs_are_given:
        return (
            "The cut-offs were given, and are taken not to have been tuned on these "
            f"rows. {intervals}"
        )
    name = audit.measure.name
    text = (
        f"Each cut-off is the score with the best {name} on these rows. The choice was "
        f"repeated in {audit.n_resamples:,} bootstrap samples. To get held-out counts, "
        "recall and the false positive rate are moved by 0.632 of their mean gap "
        "between the rows drawn and those left out. The intervals come from those "
        "counts."
    )
    if not audit.bounds:
        text += f" The held-out {name} itself is its mean on the rows left out."
    return f"{text} {intervals}"
