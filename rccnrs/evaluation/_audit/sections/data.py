"""What the rows are, and how far the intervals reach."""

from collections.abc import Iterator
from typing import Any

from ...._base.text import quoted
from ..document import Block
from ..many_classes import ManyClassAudit
from ..section import Audit, Findings, Section
from ..two_classes import TwoClassAudit
from ..wording import counted, percent


class Data(Section):
    def measure(self, audit: TwoClassAudit | ManyClassAudit) -> dict[str, Any]:
        return {
            "measure": audit.measure,
            "confidence": audit.confidence,
            "n_groups": audit.sample.n_clusters,
        }

    def tables(self, found: Findings) -> Iterator[Block]:
        if hasattr(found, "matrices"):
            counts = found.matrices[found.model].counts
            note = f"{len(counts):,} classes, and {_on_rows(found, counts.sum())}"
        else:
            swept = found.sweeps[found.model]
            label = True if swept.neg_label is False else swept.pos_label  # Not as 1.
            n_rows = swept.positives + swept.negatives
            note = (
                f"{_on_rows(found, n_rows)} The positive class, "
                f"{quoted(label)}, has {swept.positives:,.0f} of the rows "
                f"({percent(swept.positives / n_rows)})."
            )
            if swept.neg_label is not None:
                note += f" The rest are {quoted(swept.neg_label)}."
        yield Block("The data", note)

    def method(self, audit: Audit, found: Findings) -> dict[str, str]:
        name = audit.sample.name
        groups = "The groups" if name is None else f"The groups, by {name},"
        independence = (
            f"{groups} are taken as independent, and the rows within one are not: "
            "variances are summed over groups, and resampling draws whole groups."
            if found.n_groups
            else "The rows are taken as independent. If several belong to one person "
            "or site, the intervals are too narrow, and the report needs their groups."
        )
        return {
            "Scope": "The intervals show how the figures of these fitted models would "
            "vary over other samples like this one. They do not allow for retraining, "
            "for a change in the population, or for a model having seen these rows. "
            + independence
        }


def _on_rows(found: Findings, n_rows: float) -> str:
    how = (
        f" in {found.n_groups:,} groups" if found.n_groups else ", taken as independent"
    )
    level = f"{100 * found.confidence:g}%"
    return f"{counted(int(n_rows), 'row')}{how}. Every range is a {level} interval."
