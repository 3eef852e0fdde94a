"""The explanation of one prediction, and how it reads as a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...._base.checks import check_count
from ...._base.text import html_text, listed, quoted, show_chance

THIS_CASE, OPPOSITE = "this case", "opposite"
_MOST_COLUMNS_SHOWN = 25


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """Why :class:`PrecedentForestClassifier` made one prediction.

    It prints as a table, in a notebook too. It has other rows' values only if
    ``explain`` was given ``X_train``. For the person concerned, use :meth:`in_words`.

    Attributes
    ----------
    prediction : label
        The class that is explained: the ``label`` asked for, or else the likeliest.
    probability : float
        The probability of that class.
    cases : DataFrame
        A line for ``precedent 1``, ``precedent 2`` and so on, then for ``opposite``,
        the nearest training row of any other class. Each has its ``position`` in the
        training table, its true ``outcome``, and the ``share`` of the whole vote for
        which it was cited.
    values : DataFrame
        A line for each column of the table, with the value of ``this case``. With
        ``X_train``, those of the ``cases`` are beside it.
    pushes : Series
        For each column, how far ``probability`` falls when the case's value is replaced
        by others from the training table: the mean over 20, spread evenly. A negative
        push speaks against the prediction. Pushes describe the model, not causes, and
        need not add up. Past the 100 heaviest columns they are NaN.
    likeliest : label
        The class with the highest probability.
    usual : float
        The share of the training rows that have the class that is explained.
    """

    prediction: Any
    probability: float
    cases: pd.DataFrame
    values: pd.DataFrame
    pushes: pd.Series
    likeliest: Any = None
    usual: float | None = None

    def in_words(self, top: int = 3) -> str:
        """A few plain sentences on the case's own values, and on nobody else's.

        Parameters
        ----------
        top : int, default=3
            The most values to name on each side. None is named for under a point.

        Returns
        -------
        str
            The probability beside the usual one, and the values that account for the
            gap. Those that work the other way come last.
        """
        check_count("top", top, 1)
        label, chance = quoted(self.prediction), show_chance(self.probability)
        opening = f"The model puts the chance of {label} at {chance}"
        sides = [(1, "raise"), (-1, "lower")]
        if self.usual is not None:  # Old pickles lack it.
            usual, is_low = show_chance(self.usual), self.probability < self.usual
            how = "like" if usual == chance else "below" if is_low else "above"
            opening += f", {how} the usual {usual}"
            sides = sides[::-1] if is_low else sides
        own, sentences = self.values[THIS_CASE].map(_show_value), [f"{opening}."]
        for sign, verb in sides:
            points = (100 * sign * self.pushes).reset_index(drop=True)
            places = points[points >= 1].nlargest(top).index
            if reasons := [f"{own.index[at]} ({own.iloc[at]})" for at in places]:
                lead = "Against that, what" if len(sentences) > 1 else "What"
                sentences.append(f"{lead} {verb}s it most: {listed(reasons, top)}.")
        sentences.append(
            "This shows how the model reasons, and not what causes the outcome."
            if len(sentences) > 1
            else "No single value moves it by as much as one in a hundred."
        )
        return " ".join(sentences)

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
        lines = lines.reindex(columns=[THIS_CASE, *self.cases.index], fill_value="")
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

    @property
    def _is_likeliest(self) -> bool:
        return self.likeliest in (None, self.prediction)  # Old pickles have None.

    def _summary(self) -> str:
        label, chance = quoted(self.prediction), show_chance(self.probability)
        lines = [
            f"Predicted {label}, at {chance}."
            if self._is_likeliest
            else f"Why {label}, at {chance}? Likelier: {quoted(self.likeliest)}.",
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
