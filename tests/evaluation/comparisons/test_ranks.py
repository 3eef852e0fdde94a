"""Friedman's and Wilcoxon's tests over many tables, against SciPy and statsmodels."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from rccnrs import evaluation as ev


def results(seed, n_tables=10):
    random = np.random.RandomState(seed)
    values = random.rand(n_tables, 1) + 0.02 * (
        np.arange(5) + random.randn(n_tables, 5)
    )
    return pd.DataFrame(values, columns=list("abcde"))


@pytest.mark.parametrize(("seed", "n_tables"), [(0, 10), (1, 10), (2, 30), (3, 250)])
def test_against_the_peers(seed, n_tables):
    table = results(seed, n_tables)
    found = ev.rank_test(table)
    assert found.pvalue == pytest.approx(
        stats.friedmanchisquare(*table.T.values).pvalue
    )
    pvalues = [stats.wilcoxon(table[a], table[b]).pvalue for a, b in found.pairs.index]
    assert list(found.pairs["pvalue"]) == pytest.approx(pvalues)
    differ, adjusted, *_ = multipletests(pvalues, method="holm")
    assert list(found.pairs["pvalue_holm"]) == pytest.approx(adjusted)
    assert list(found.pairs["differ"]) == list(differ)
    assert found.mean_ranks.idxmin() == "e"


def test_tied_gaps_against_every_change_of_signs():
    gaps = np.array([1, 1, -1, 2, 2, 3, -3, 4, 0])
    base = np.arange(9) / 10
    pair = ev.rank_test({"a": base + gaps / 100, "b": base}).pairs.iloc[0]
    ranks = stats.rankdata(abs(gaps[:8]))
    sums = np.array(list(product([1, -1], repeat=8))) @ ranks
    assert pair["pvalue"] == np.mean(abs(sums) >= abs(np.sign(gaps[:8]) @ ranks))
    assert list(pair[["wins", "ties", "losses"]]) == [6, 1, 2]


def test_models_that_always_tie_do_not_differ():
    found = ev.rank_test({"a": range(8), "b": range(8)})
    assert (found.pvalue, found.pairs["pvalue"].item()) == (1, 1)
    assert "Friedman's test over 8 tables" in repr(found)


def test_too_few_tables_to_show_anything():
    with pytest.warns(UserWarning, match="That takes 9 tables"):
        ev.rank_test(results(0, 8))
    winner = np.arange(1, 10)[:, None] * np.arange(5)
    assert ev.rank_test(winner).pairs["differ"].all()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (results(0).assign(name=list("qrstuvwxyz")), r"set_index\('name'\)"),
        (
            results(0).replace(results(0).iloc[0, 1], np.nan),
            "'b' of results holds 1 NaN",
        ),
        (results(0)[["a"]], "two or more models"),
        (np.zeros((3, 201)), "the limit is 200"),
    ],
)
def test_bad_results(table, message):
    with pytest.raises(ValueError, match=message):
        ev.rank_test(table)


ACCURACY = pd.DataFrame(np.random.RandomState(0).uniform(0.7, 0.9, (10, 2)))


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("numbers", [range(10), range(1, 11), np.arange(10) % 5])
def test_a_column_that_numbers_the_rows_is_refused(numbers, scale):
    with pytest.raises(ValueError, match="'CV_split' holds whole numbers"):
        ev.rank_test((scale * ACCURACY).assign(CV_split=numbers))


def test_a_mean_is_refused_and_no_name_matters():
    with pytest.raises(ValueError, match="last row of results is the mean"):
        ev.rank_test(pd.concat([ACCURACY, ACCURACY.agg(["mean"])]))
    with pytest.raises(ValueError, match="last column of results is the mean"):
        ev.rank_test(ACCURACY.assign(overall=ACCURACY.mean(axis=1)))
    assert ev.rank_test(ACCURACY.set_axis(["id", "mean"], axis=1)).n_tables == 10


def test_no_pair_differs_unless_friedmans_test_allows_it():
    """b is a hair above a on every table, and the others are anywhere."""
    table = pd.DataFrame(np.random.RandomState(0).rand(10, 5), columns=list("abcde"))
    table["b"] = table["a"] + 0.001
    assert stats.friedmanchisquare(*table.to_numpy().T).pvalue > 0.05
    pair = ev.rank_test(table).pairs.loc["a", "b"]
    assert pair["pvalue_holm"] < 0.05
    assert not pair["differ"]


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(10, name="fold"), [f"Fold{n:02}" for n in range(10)]]
)
def test_folds_are_not_tables(index):
    with pytest.raises(ValueError, match="use corrected_t_test"):
        ev.rank_test(results(0).set_axis(index))
    ev.rank_test(results(0).rename_axis("dataset"))
