"""The explanation of one prediction, and how it reads as a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...._base.checks import check_count
from ...._base.text import html_text, quoted, show_chance

THIS_CASE, OPPOSITE = "this case", "opposite"
_MOST_COLUMNS_SHOWN = 25


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """Why :class:`PrecedentForestClassifier` made one prediction.

    It prints as a table, in a notebook too. It holds the values of real training rows,
    so remove what would identify anyone before you show it.

    Attributes
    ----------
    prediction : label
        The predicted class.
    probability : float
        The probability of that class.
    cases : DataFrame
        A line for ``precedent 1``, ``precedent 2`` and so on, then for ``opposite``,
        the nearest training row of any other class. Each has its ``position`` in the
        training table, its true ``outcome``, and the ``share`` of the whole vote for
        which it was cited.
    values : DataFrame
        A line for each column of the table, with the value of ``this case`` beside
        those of the ``cases``.
    pushes : Series
        For each column, how far ``probability`` falls when the case's value is replaced
        by others from the training table: the mean over 20, spread evenly. A negative
        push speaks against the prediction. Pushes describe the model, not causes, and
        need not add up. Past the 100 heaviest columns they are NaN.
    """

    prediction: Any
    probability: float
    cases: pd.DataFrame
    values: pd.DataFrame
    pushes: pd.Series

    def table(self, top: int | None = None) -> pd.DataFrame:
        """Everything in one table of text, with the strongest push first.

        Parameters
        ----------
        top : int or None, default=None
            How many of the columns to list. None lists them all.

        Returns
        -------
        DataFrame
            A column for each case, and one for the push in percentage points. The lines
            give each past case's outcome, share and position, and then the values.

        Examples
        --------
        >>> from rccnrs import PrecedentForestClassifier, datasets
        >>> X, y = datasets.load("voting")
        >>> [why] = PrecedentForestClassifier().fit(X[1:], y[1:]).explain(X[:1])
        >>> why.table(top=1).index.tolist()
        ['true outcome', 'share of the vote', 'training row', 'physician-fee-freeze']
        """
        if top is not None:
            check_count("top", top, 1)
        facts = pd.DataFrame(
            {
                "true outcome": self.cases["outcome"].map(str),
                "share of the vote": self.cases["share"].map(_show_share),
                "training row": self.cases["position"].map(str),
            }
        )
        strongest = np.argsort(-self.pushes.abs().to_numpy(), kind="stable")[:top]
        lines = self.values.iloc[strongest].map(_show_value)
        lines["push"] = [_show_push(push) for push in self.pushes.iloc[strongest]]
        return pd.concat([facts.T.reindex(columns=lines.columns, fill_value=""), lines])

    def __repr__(self) -> str:
        return f"{self._summary()}\n{self.table(_MOST_COLUMNS_SHOWN).to_string()}"

    def _repr_html_(self) -> str:
        table = self.table(_MOST_COLUMNS_SHOWN).map(html_text)
        table = table.rename(index=lambda name: html_text(str(name)))
        with pd.option_context("display.max_colwidth", None):
            cells = table.to_html(escape=False, border=0)
        return f"<p>{html_text(self._summary())}</p>{cells}"

    def _summary(self) -> str:
        lines = [
            f"Predicted {quoted(self.prediction)}, at {show_chance(self.probability)}.",
            "A push is how many points of that probability a value adds or takes away.",
        ]
        n_columns = len(self.values)
        if n_columns > _MOST_COLUMNS_SHOWN:
            lines.append(f"Here are {_MOST_COLUMNS_SHOWN} of {n_columns:,} columns.")
        return "\n".join(lines)


def _show_share(share: float) -> str:
    return f"{share:.1%}" if share else ""


def _show_push(push: float) -> str:
    return "" if np.isnan(push) else f"{100 * push:+z.1f}"


def _show_value(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "(missing)"
    if isinstance(value, float | np.floating):
        if 1e4 <= abs(float(value)) < 1e15:  # Six digits would round off the cents.
            return f"{value:.2f}".removesuffix(".00")
        return f"{value:.6g}"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
