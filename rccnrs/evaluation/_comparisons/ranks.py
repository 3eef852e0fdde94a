"""Comparing several learners over several tables, by their ranks (Demšar 2006)."""

import re
from dataclasses import dataclass
from itertools import combinations
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..._base.columns import as_numbers, named_models
from ..._base.confidence import upper_tail
from ..._base.limits import check_model_limit
from ..._base.tables import as_pandas
from ..._base.text import show_number, show_pvalue, words_in
from ..._base.types import Floats
from ..._base.warn import warn_caller
from .._agreement.kendall import concordance_of
from .paired import holm, pair_index
from .strays import refuse_means, refuse_numbering

# Results are compared to this many digits, so that 0.3 - 0.2 ties with 0.2 - 0.1.
_DIGITS = 12
_PART_OF_ONE_TABLE = re.compile(r"(k?fold|split|repeat|resample|run|seed|cv)s?\d*")


@dataclass(frozen=True, repr=False, eq=False)
class RankTest:
    """What :func:`rank_test` found. Draw it with ``display.plot_ranks``.

    Attributes
    ----------
    mean_ranks : Series
        Each model's mean rank over the tables, where 1 is the best.
    statistic : float
        Friedman's chi-squared, corrected for ties.
    pvalue : float
        The chance of a statistic so large if all the models were equally good.
    pairs : DataFrame
        For each pair ``a``, ``b``: on how many tables ``a`` ``wins``, ``ties`` and
        ``losses``; Wilcoxon's ``pvalue``; ``pvalue_holm``, which allows for there being
        several pairs; and ``differ``, which is true if that and Friedman's p-value are
        both below ``1 - confidence``.
    n_tables : int
        The number of tables, which are the units of every test here.
    confidence : float
        The level behind ``differ``.
    """

    mean_ranks: pd.Series
    statistic: float
    pvalue: float
    pairs: pd.DataFrame
    n_tables: int
    confidence: float

    def __repr__(self) -> str:
        ranks = self.mean_ranks.sort_values().map(show_number)
        pairs = self.pairs.copy()
        for column in ("pvalue", "pvalue_holm"):
            pairs[column] = pairs[column].map(show_pvalue)
        overall = (
            f"Friedman's test over {self.n_tables} tables: chi-squared "
            f"{self.statistic:.2f}, p-value {show_pvalue(self.pvalue)}."
        )
        return "\n\n".join(
            [
                fill(overall, width=80),
                f"Mean ranks, 1 being the best\n{ranks.to_string()}",
                f"Wilcoxon's tests\n{pairs.to_string()}",
            ]
        )


def rank_test(results: Any, *, confidence: float = 0.95) -> RankTest:
    """Test whether models differ over many tables, and which pairs do.

    Friedman's test asks whether any differ. Each pair then gets Wilcoxon's signed-rank
    test, which, unlike Nemenyi's, does not depend on which other models took part.

    Parameters
    ----------
    results : DataFrame, mapping or array
        A row for each table and a column for each model, with no differences. Higher is
        better, so negate an error or a cost. The rows must be separate tables: the
        folds of one table share rows, and need :func:`corrected_t_test`.
    confidence : float, default=0.95
        The level at which a pair is said to differ.

    Returns
    -------
    RankTest
        The mean ranks, Friedman's test, and a test of each pair of models.

    Examples
    --------
    >>> from rccnrs.evaluation import rank_test
    >>> results = {"old": [70, 81, 62, 90, 55, 77], "new": [72, 85, 63, 93, 60, 83]}
    >>> test = rank_test(results)
    >>> test.mean_ranks.to_dict()
    {'old': 2.0, 'new': 1.0}
    >>> float(test.pairs.loc[("old", "new"), "pvalue"])
    0.03125
    """
    level = 2 * (1 - upper_tail(confidence))
    table = _as_results(results)
    ranks = table.rank(axis=1, ascending=False)
    overall = concordance_of(table.to_numpy().T)
    # If every model ties on every table, nothing speaks for a difference.
    statistic = 0.0 if overall is None else overall.statistic
    pvalue = 1.0 if overall is None else overall.pvalue

    names = list(combinations(table, 2))
    lines = [_signed_rank_test(table[a] - table[b]) for a, b in names]
    pairs = pd.DataFrame(lines, pair_index(names))
    pairs["pvalue_holm"] = holm(pairs["pvalue"])
    pairs["differ"] = (pairs["pvalue_holm"] < level) & (pvalue < level)
    _warn_if_too_few(len(table), len(pairs), level)
    mean_ranks = ranks.mean().rename("mean_rank")
    return RankTest(mean_ranks, statistic, pvalue, pairs, len(table), confidence)


def _as_results(results: Any) -> pd.DataFrame:
    table = pd.DataFrame(as_pandas(results))
    if min(table.shape) < 2 or not table.columns.is_unique:
        raise ValueError(
            "results needs a row for each of two or more tables, and a column for each "
            "of two or more models with distinct names, but its shape is "
            f"{table.shape}."
        )
    check_model_limit("results", table.shape[1])
    table = pd.DataFrame(named_models("results", table))
    _refuse_folds(table)
    numbers = {}
    for name, column in table.items():
        if pd.api.types.infer_dtype(column) in ("string", "categorical"):
            raise ValueError(
                f"Every column of results must be a model's, but {name!r} holds text. "
                f"If it names the tables, use results.set_index({name!r})."
            )
        numbers[name] = as_numbers(f"Column {name!r} of results", column.to_numpy())
    table = pd.DataFrame(numbers, dtype=float)
    if np.isinf(table.to_numpy()).any():
        raise ValueError("results must be finite.")
    refuse_numbering("results", {name: table[name].to_numpy() for name in table})
    refuse_means("results", table.to_numpy())
    return (table / (table.abs().max(axis=None) or 1)).round(_DIGITS + 2)


def _refuse_folds(table: pd.DataFrame) -> None:
    def names_a_fold(name: object) -> bool:
        return any(map(_PART_OF_ONE_TABLE.fullmatch, words_in(name)))

    if any(map(names_a_fold, table.index.names)) or all(map(names_a_fold, table.index)):
        raise ValueError(
            "The rows of results are named like folds or repeats, but rank_test takes "
            "each for a separate table. Folds share rows, so its p-values would be too "
            "small. For one table, use corrected_t_test. For several, average each "
            "table's folds first. If they are tables, rename them."
        )


def _signed_rank_test(differences: pd.Series) -> dict[str, float]:
    rounded: Floats = differences.to_numpy().round(_DIGITS)
    untied = rounded[rounded != 0]
    return {
        "wins": int((rounded > 0).sum()),
        "ties": len(rounded) - len(untied),
        "losses": int((rounded < 0).sum()),
        "pvalue": _wilcoxon_pvalue(untied),
    }


def _wilcoxon_pvalue(differences: Floats) -> float:
    """Exact, with ties too: each rank is as likely to carry one sign as the other."""
    if len(differences) > 200:
        return float(
            stats.wilcoxon(differences).pvalue
        )  # The normal curve is close by now.
    # Doubled, so that the ranks of tied differences are whole numbers.
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)
    chance_of_sum = np.ones(1)
    for rank in ranks:
        without_it = np.pad(chance_of_sum, (0, rank))
        with_it = np.pad(chance_of_sum, (rank, 0))
        chance_of_sum = (without_it + with_it) / 2
    smaller_sum = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chance_of_sum[: smaller_sum + 1].sum()))


def _warn_if_too_few(n_tables: int, n_pairs: int, level: float) -> None:
    # A model that wins on every one of n tables gets a p-value of 2 / 2**n.
    needed = int(np.log2(2 * n_pairs / level)) + 1
    if n_tables < needed:
        warn_caller(
            f"With {n_tables} tables no pair can be shown to differ, even if one model "
            f"wins on all. That takes {needed} tables, or fewer models."
        )
