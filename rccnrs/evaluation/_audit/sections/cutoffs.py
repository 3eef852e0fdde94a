"""Each model at its cut-off: on these rows, and on new ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...._base.text import listed, show_number
from ..._counts.measures import Measure, as_measure
from ..._ranking.cutoffs import best_position, merit_of
from ..._wording import (
    percent_interval,
    positive_class,
    show_count,
    show_interval,
    title_of,
)
from ..document import Block, Plate, Table, cell
from ..section import Advice, Findings, Kind, Section, Topic
from ..tables import frame_of, interval_tables
from ..two_classes import (
    RULES,
    ScoredModel,
    TwoClassAudit,
    cutoff_in,
    gives_labels,
    without_a_model,
)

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
        dtype = int if audit.sample.weights is None else float
        baselines = {
            rule: [*counts.astype(dtype), float(audit.measure._quietly(*counts))]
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

    def advise(self, audit: TwoClassAudit, found: Findings) -> Iterator[Advice]:
        best = audit.winner
        if found.recommended:
            yield from _on_the_gain(best, found.baselines["value"])
        yield from _what_to_expect(best)
        if audit.cutoffs_are_given and not gives_labels(best.swept):
            yield from _on_the_cutoff_given(best)
        yield from _on_rivals(audit)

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


def _on_the_gain(best: ScoredModel, values: pd.Series) -> Iterator[Advice]:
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
    if audit.measure._costs and audit.bounds:
        for rule, cost in values.items():
            if cost < expected.value:
                yield (
                    Topic.RISK,
                    f"{RULES[rule].capitalize()} would cost less. The model is "
                    f"recommended only because you asked for {listed(audit.bounds)}.",
                )


def _on_the_cutoff_given(best: ScoredModel) -> Iterator[str]:
    measure, swept = best.audit.measure, best.swept
    top = merit_of(swept._counts, measure, best.assured_bounds).max()
    given = best.on_new_rows(measure)
    best_end = given.high if measure.greater_is_better else given.low
    if top > measure._sign * best_end:
        cutoff = swept.cutoffs[
            best_position(swept._counts, measure, best.assured_bounds)
        ]
        yield (
            "Another cut-off may do better: on these rows, which flatter it, the "
            f"{measure.name} at {cutoff_in(swept, cutoff, is_given=False)} is "
            f"{show_number(measure._sign * top)}. To judge that choice fairly, run the "
            "report again with no cut-off given."
        )


def _what_to_expect(best: ScoredModel) -> Iterator[Advice]:
    """How the best cut-off should do on new rows, and if it keeps the bounds."""
    recall, precision = best.on_new_rows("recall"), best.on_new_rows("precision")
    label = positive_class(best.audit.pos_label)
    if np.isnan(precision.value):
        yield "It flags none of these rows."
    else:
        yield (
            f"Expect it to find {percent_interval(recall)} of the rows that are "
            f"{label} (its recall, or sensitivity), and to be right about "
            f"{percent_interval(precision)} of those that it flags (its precision, or "
            "PPV)."
        )
    if (bounds := best.audit.bounds) and not best.broken_bounds:
        yield (
            Topic.OUTCOMES,
            f"With {100 * best.audit.confidence:g}% confidence, it keeps "
            f"{listed(bounds)} on new cases like these.",
        )


def _on_rivals(audit: TwoClassAudit) -> Iterator[str]:
    bounds = audit.bounds
    failing = [name for name in audit.models if name not in audit.eligible]
    if failing and not audit.cutoffs_are_given:
        yield (
            f"No cut-off of {listed(failing)} is shown to keep {listed(bounds)} on new "
            "rows. The tables show the best that these rows allow."
        )
    elif failing and audit.best not in failing:
        yield (
            f"At the cut-off given, these rows do not show {listed(bounds)} for "
            f"{listed(failing)}."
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
        f"A row is flagged if its score is at least the cut-off, and is otherwise "
        "passed. A positive row is then found (a true positive, TP) or missed (a false "
        "negative, FN). Any other is a false alarm (a false positive, FP) or rightly "
        f"passed (a true negative, TN). A {better} {name} is better."
    )
    if found.costs:
        note += (
            f" A false alarm costs {found.costs['fp']:g} and a miss "
            f"{found.costs['fn']:g}, and the cost shown is the mean for a row."
        )
    counts = [[rule, *map(show_count, four)] for rule, *four in counts]
    return Block(
        "Cut-offs given" if found.cutoffs_are_given else f"Cut-offs by {name}",
        note,
        [
            Table(["model", "cut-off", f"{title_of(name)} on these rows"], choices),
            Table(["model", "TP", "FP", "FN", "TN"], counts),
        ],
    )


def _on_new_rows(found: Findings) -> Block:
    note = (
        "Recall (sensitivity, or the true positive rate) is the share of positives "
        "that are flagged. The false positive rate is that share of the negatives, and "
        "specificity is the rest of them. Precision (positive predictive value, PPV) "
        "is the share of flagged rows that are positive. NPV (negative predictive "
        "value) is the share of passed rows that are negative."
    )
    if "The choice of model" in found.methods:
        note = (
            "The winner's figures allow for its having won, and so do those of rivals "
            f"close behind it. {note}"
        )
    if not found.cutoffs_are_given:
        note = (
            "A cut-off flatters the rows that chose it, so these figures are held out. "
            f"{note}"
        )
    lines = {}
    for (model, name), _, held_out, low, high in found.at_cutoff.itertuples():
        lines[model, name] = [held_out, low, high]
        if name == "fpr":
            lines.setdefault((model, "specificity"), [1 - held_out, 1 - high, 1 - low])
    tables = interval_tables(frame_of(lines, ["model", "measure"]), "model")
    return Block("What to expect on new rows", note, tables)


def _method(audit: TwoClassAudit) -> str:
    intervals = (
        "Shares, such as recall, have Agresti and Coull's interval. Other measures of "
        "the four counts have Jeffreys' interval."
    )
    if audit.sample.is_uneven:
        intervals = "Every measure of the four counts has Jeffreys' interval."
    if audit.sample.n_clusters:
        intervals += " The counts are first divided by the groups' design effect."
    if audit.bounds:
        intervals += (
            " A bound counts as met only if its confidence limit meets it, after "
            "Bonferroni's rule for the bounds and the models."
        )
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
