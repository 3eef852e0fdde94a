"""ICC and Kendall's W, against pingouin and SciPy."""

import numpy as np
import pandas as pd
import pingouin
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(10))


def ratings(seed, n_subjects=60, n_raters=4):
    random = np.random.RandomState(seed)
    truth = random.randint(4, size=(n_subjects, 1))
    noise = random.randint(4, size=(n_subjects, n_raters))
    return np.where(random.rand(n_subjects, n_raters) < 0.6, truth, noise)


@seeds
def test_icc(seed):
    table = ratings(seed, 15) + np.arange(4) * (seed % 3)
    long = pd.DataFrame(table).melt(ignore_index=False).reset_index()
    theirs = pingouin.intraclass_corr(long, "index", "variable", "value")
    ours = ev.icc(table)
    assert_allclose(ours[["value", "F", "pvalue"]], theirs[["ICC", "F", "pval"]])
    intervals = np.stack(theirs.filter(like="CI").iloc[:, 0])
    assert_allclose(ours[["low", "high"]], intervals, atol=0.0051)


@seeds
def test_kendall_w(seed):
    table = ratings(seed, 12)
    theirs, ours = stats.friedmanchisquare(*table), ev.kendall_w(table)
    assert (ours.statistic, ours.pvalue) == pytest.approx(tuple(theirs))
    assert ours.value == pytest.approx(theirs.statistic / (4 * 11))


def test_constant_ratings_are_undefined():
    table = np.full((4, 3), 0.1)
    with pytest.warns(ev.UndefinedMeasureWarning, match="ties all"):
        assert np.isnan(ev.kendall_w(table).value)
    with pytest.warns(ev.UndefinedMeasureWarning, match="barely differ"):
        assert ev.icc(table)["value"].isna().all()
