"""The ERC paper's eight claims, each put to the results of the studies."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..._base.checks import check_columns
from ...experiments._means import mean_interval
from .studies import STRATEGIES

CLAIMS = {
    1: "All three strategies beat RCCNRS",
    2: "The gains have the published sizes",
    3: "k = 2 makes all three worse",
    4: "k = 5 is best, but 10 for ERC3 on Mushroom and Voting",
    5: "ERC3 depends least on k, and rises slightly with it",
    6: "Where RCCNRS is over 90% accurate choose ERC3; elsewhere ERC1 or ERC2",
    7: "ERC2's committee is smaller, so cheaper to consult",
    8: "The ensembles limit the harm of class imbalance",
}
PUBLISHED_GAINS = {
    ("chess", "ERC1"): 1.15,
    ("chess", "ERC2"): 1.44,
    ("chess", "ERC3"): 0.58,
    ("kr-vs-kp", "ERC1"): 1.20,
    ("kr-vs-kp", "ERC2"): 1.60,
    ("kr-vs-kp", "ERC3"): 0.69,
    ("mushroom", "ERC1"): 0.25,
    ("mushroom", "ERC2"): 0.25,
    ("voting", "ERC3"): 0.18,
    ("mean", "ERC1"): 0.72,
    ("mean", "ERC2"): 0.71,
    ("mean", "ERC3"): 0.30,
}
_SPLIT = ["table", "fraction", "repeat", "minority_share"]

Margin = tuple[str, str, pd.Series]
"""A table, a statement, and by repeat a number that the statement says is positive."""


def published_gains() -> pd.Series:
    """The paper's mean gains in points at k = 5, by table and strategy.

    Only those that its text states are here.

    Returns
    -------
    Series
        Each strategy's lead over RCCNRS, in percentage points of accuracy, indexed by
        ``table`` and ``strategy``. The table ``"mean"`` is over the four tables.

    Examples
    --------
    >>> from rccnrs.teaching import published_gains
    >>> published_gains().loc["mean"].to_dict()
    {'ERC1': 0.72, 'ERC2': 0.71, 'ERC3': 0.3}
    """
    return pd.Series(PUBLISHED_GAINS, name="published").rename_axis(
        ["table", "strategy"]
    )


def gains(results: pd.DataFrame, column: str = "accuracy") -> pd.DataFrame:
    """The lines of ERC1-3, each compared with RCCNRS on the same split.

    Parameters
    ----------
    results : DataFrame
        One run of the paper or the imbalance study, from :func:`reproduce`. It must
        hold ``"RCCNRS"``, and otherwise only classifiers named like ``"ERC1 k=5"``.
    column : str, default="accuracy"
        The column to compare. It should be a share, from 0 to 1.

    Returns
    -------
    DataFrame
        The lines other than RCCNRS's, with all their columns. It adds ``strategy``,
        ``k``, ``base`` (RCCNRS's value of ``column``, in percent) and ``gain`` (the
        strategy's lead, in points).

    Examples
    --------
    >>> import pandas as pd
    >>> from rccnrs.teaching import gains
    >>> scores = {"classifier": ["RCCNRS", "ERC1 k=5"], "accuracy": [0.9, 0.92]}
    >>> results = pd.DataFrame(scores).assign(table="voting", repeat=0)
    >>> gains(results)[["strategy", "k", "base", "gain"]].round(1).to_dict("records")
    [{'strategy': 'ERC1', 'k': 5, 'base': 90.0, 'gain': 2.0}]
    """
    results = check_columns("results", results, ["classifier", column])
    split = [key for key in _SPLIT if key in results]
    if results.duplicated([*split, "classifier"]).any():
        raise ValueError(
            "results has two lines for one classifier on one split, as if two runs had "
            "been joined. Pass one run at a time."
        )
    is_base = results["classifier"] == "RCCNRS"
    names = pd.Series(results.loc[~is_base, "classifier"].unique(), dtype=object)
    parts = names.str.extract(r"(?P<strategy>.+) k=(?P<k>\d+)")
    if not is_base.any() or parts["k"].isna().any():
        raise ValueError(
            'results must hold "RCCNRS", and otherwise only classifiers with names '
            'like "ERC1 k=5", as the paper and imbalance studies do.'
        )
    parts = parts.astype({"strategy": str, "k": int}).assign(classifier=names)

    base = results.loc[is_base, split].assign(base=100 * results[column][is_base])
    lines = results[~is_base].merge(base, on=split)
    lines = lines.join(parts.set_index("classifier"), on="classifier")
    return lines.assign(gain=100 * lines[column] - lines["base"])


def check_claims(paper: pd.DataFrame, imbalance: pd.DataFrame) -> pd.DataFrame:
    """Test every part of every claim on the whole paper and imbalance studies.

    Parameters
    ----------
    paper : DataFrame
        The results of ``reproduce("paper")``. They must cover all four tables, and
        every k from 2 to 10.
    imbalance : DataFrame
        The results of ``reproduce("imbalance")``.

    Returns
    -------
    DataFrame
        A line for each ``claim``, ``table`` and ``part``. ``value``, ``low`` and
        ``high`` estimate a margin that the claim says is positive, and ``outcome`` is
        "holds", "fails", or "unclear" if the interval contains 0. For claim 2 the
        margin is our gain less the published one, and holds if it contains 0.

    Examples
    --------
    This takes a few seconds. Two repeats are far too few to settle the claims.

    >>> from rccnrs.teaching import check_claims, reproduce
    >>> few = {"repeats": 2, "progress": False}
    >>> paper = reproduce("paper", fractions=[0.03], **few)  # doctest: +SKIP
    >>> imbalance = reproduce("imbalance", tables=["voting"], **few)  # doctest: +SKIP
    >>> checks = check_claims(paper, imbalance)  # doctest: +SKIP
    >>> checks.loc[0, ["table", "part", "outcome"]].tolist()  # doctest: +SKIP
    ['chess', "ERC1's gain at k = 5", 'unclear']
    """
    gained = gains(paper)
    if set(gained["k"]) != set(range(2, 11)) or gained["table"].nunique() != 4:
        raise ValueError("The claims need all four tables and k from 2 to 10.")
    curves = gained.pivot_table("gain", "repeat", ["table", "strategy", "k"])
    at_five = gained[gained["k"] == 5]
    found = {
        1: _signed(curves, 5, 1, "gain"),
        2: _published_sizes(curves),
        3: _signed(curves, 2, -1, "loss"),
        4: _best_k(curves),
        5: _steadiness(curves),
        6: _advice(at_five),
        7: _cheapness(at_five),
        8: _imbalance(gains(imbalance, "balanced_accuracy")),
    }
    return pd.concat(
        [_judge(claim, margins) for claim, margins in found.items()], ignore_index=True
    )


def verdicts(checks: pd.DataFrame) -> pd.DataFrame:
    """Sum up :func:`check_claims`: each claim, a count of its parts, and a verdict.

    Parameters
    ----------
    checks : DataFrame
        The result of :func:`check_claims`. Only ``claim`` and ``outcome`` are read.

    Returns
    -------
    DataFrame
        Indexed by ``claim``, from 1 to 8. It has the ``statement``, the number of parts
        with each outcome (``holds``, ``fails`` and ``unclear``), and the ``verdict``. A
        claim that ``checks`` lacks has only its statement.

        The verdict is "holds" if every part holds, and "holds where clear" if most hold
        and the rest are unclear. It is "in part" if some hold and some fail. If some
        fail and none holds, it is "not reproduced by our reconstruction": we had to
        guess two of the paper's formulas and how ERC2 selects, so the fault may be
        ours. Otherwise it is "unclear".

    Examples
    --------
    >>> import pandas as pd
    >>> from rccnrs.teaching import verdicts
    >>> parts = {"claim": [1, 3, 3], "outcome": ["holds", "holds", "fails"]}
    >>> verdicts(pd.DataFrame(parts)).loc[[1, 3], "verdict"].to_dict()
    {1: 'holds', 3: 'in part'}
    """
    checks = check_columns("checks", checks, ["claim", "outcome"])
    outcomes = ["holds", "fails", "unclear"]
    counts = pd.crosstab(checks["claim"], checks["outcome"])
    counts = counts.reindex(columns=outcomes, fill_value=0).rename_axis(columns=None)
    table = pd.concat([pd.Series(CLAIMS, name="statement"), counts], axis=1)
    table["verdict"] = counts.apply(_verdict, axis=1)
    return table.rename_axis("claim")


def _verdict(n_parts: pd.Series) -> str:
    if n_parts["fails"]:
        return "in part" if n_parts["holds"] else "not reproduced by our reconstruction"
    if n_parts["holds"] > n_parts["unclear"]:
        return "holds where clear" if n_parts["unclear"] else "holds"
    return "unclear"


def _judge(claim: int, margins: Iterator[Margin]) -> pd.DataFrame:
    lines = pd.concat(
        values.rename("margin").reset_index().assign(table=table, part=part)
        for table, part, values in margins
    )
    # Claim 4 picks the best of eight rivals after the fact, and pays for it.
    confidence = 1 - 0.05 / 8 if claim == 4 else 0.95
    found = mean_interval(lines, "margin", ["table", "part"], confidence)
    if claim == 2:
        # The published mean of 100 repeats is as uncertain as ours.
        half_width = np.sqrt(2) * (found["high"] - found["value"])
        found = found.assign(
            low=found["value"] - half_width, high=found["value"] + half_width
        )
        outcome = np.where(found["value"].abs() <= half_width, "holds", "fails")
    else:
        signs = [found["low"] > 0, found["high"] < 0]
        outcome = np.select(signs, ["holds", "fails"], "unclear")
    found = found.assign(outcome=outcome).reset_index()
    found.insert(0, "claim", claim)
    return found


def _pairs(curves: pd.DataFrame) -> list[tuple[str, str]]:
    return list(curves.columns.droplevel("k").unique())


def _signed(curves: pd.DataFrame, k: int, sign: int, noun: str) -> Iterator[Margin]:
    for table, strategy in _pairs(curves):
        yield (
            table,
            f"{strategy}'s {noun} at k = {k}",
            sign * curves[table, strategy, k],
        )


def _published_sizes(curves: pd.DataFrame) -> Iterator[Margin]:
    for (table, strategy), published in PUBLISHED_GAINS.items():
        ours = curves.xs((strategy, 5), axis=1, level=["strategy", "k"])
        gain = ours.mean(axis=1) if table == "mean" else ours[table]
        yield table, f"{strategy}'s gain less {published:.2f}", gain - published


def _best_k(curves: pd.DataFrame) -> Iterator[Margin]:
    for table, strategy in _pairs(curves):
        claimed = 10 if strategy == "ERC3" and table in ("mushroom", "voting") else 5
        curve = curves[table][strategy]
        rival = curve.mean().drop(claimed).idxmax()
        part = f"{strategy}: k = {claimed} over k = {rival}"
        yield table, part, curve[claimed] - curve[rival]


def _steadiness(curves: pd.DataFrame) -> Iterator[Margin]:
    def spread(curve: pd.DataFrame) -> pd.Series:
        return curve[curve.mean().idxmax()] - curve[curve.mean().idxmin()]

    for table in curves.columns.unique("table"):
        spreads = pd.DataFrame({s: spread(curves[table][s]) for s in STRATEGIES})
        rival = spreads.mean().drop("ERC3").idxmin()
        yield (
            table,
            f"{rival}'s range over k less ERC3's",
            spreads[rival] - spreads["ERC3"],
        )
        # Claim 3 is about k = 2, whose dip alone would tilt the whole line upward.
        curve = curves[table]["ERC3"].drop(columns=2)
        centred = curve.columns.to_numpy() - np.mean(curve.columns)
        yield table, "ERC3's slope from k = 3", curve @ centred / (centred @ centred)


def _advice(at_five: pd.DataFrame) -> Iterator[Margin]:
    is_high = at_five.groupby(["table", "fraction"])["base"].transform("mean") > 90
    for (table, high), lines in at_five.groupby(["table", is_high]):
        gain = lines.pivot_table("gain", "repeat", "strategy")
        for rival in ["ERC1", "ERC2"]:
            side = "above" if high else "below"
            best, other = ("ERC3", rival) if high else (rival, "ERC3")
            yield table, f"{side} 90%: {best} over {other}", gain[best] - gain[other]


def _cheapness(at_five: pd.DataFrame) -> Iterator[Margin]:
    for table, lines in at_five.groupby("table"):
        for column in ["voters", "representatives"]:
            used = lines.pivot_table(column, "repeat", "strategy")
            yield table, f"ERC1's {column} less ERC2's", used["ERC1"] - used["ERC2"]


def _imbalance(gained: pd.DataFrame) -> Iterator[Margin]:
    for (table, strategy), lines in gained.groupby(["table", "strategy"]):
        gain = lines.pivot_table("gain", "repeat", "minority_share")
        yield table, f"{strategy}'s gain at 10% less at 50%", gain[0.1] - gain[0.5]
