"""Rows that belong together must not narrow any interval."""

import numpy as np
import pytest
from clinic_audits import ILL, VISITS, advice, audit
from scipy.special import expit

from rccnrs import evaluation as ev


def test_copies_of_a_row_in_one_group_add_no_certainty():
    columns = [ILL, VISITS["true"].to_numpy()]
    once = ev.report(*columns, cutoff=0.2)
    copies = [column.repeat(4) for column in columns]
    grouped = ev.report(*copies, cutoff=0.2, groups=np.arange(1200).repeat(4))
    naive = ev.report(*copies, cutoff=0.2, n_resamples=60)

    def widths(report):
        tables = [
            report.measures,
            report.at_cutoff,
            report.net_benefit,
            report.calibrations["model"].measures,
        ]
        return np.concatenate([table["high"] - table["low"] for table in tables])

    assert widths(grouped) / widths(once) == pytest.approx(1, abs=0.15)
    assert (widths(naive) / widths(once) < 0.62).all()


def test_a_group_for_each_row_is_no_grouping():
    assert repr(audit(["true"], groups=np.arange(1200))) == repr(audit(["true"]))


def test_few_groups_are_warned_of_in_the_advice_too():
    with pytest.warns(UserWarning, match="only 12 groups"):
        assert "only 12 groups" in advice(
            audit(["true"], groups=VISITS["patient"] % 12)
        )
    with pytest.warns(UserWarning, match="One class is in only 3 of the groups"):
        audit(["true"], groups=np.where(ILL, np.arange(1200) % 3, VISITS["patient"]))


def test_copies_of_rows_in_their_groups_do_not_narrow_the_band():
    random = np.random.RandomState(0)
    chances = expit(random.randn(40) - 1)
    y, groups = random.rand(40) < chances, np.arange(40).repeat(50)
    once = ev.calibration(y, chances).curve
    copied = ev.calibration(y[groups], chances[groups], groups=groups).curve
    ratio = (copied["high"] - copied["low"]).mean() / (
        once["high"] - once["low"]
    ).mean()
    assert ratio == pytest.approx(1, abs=0.05)


def test_one_group_that_holds_half_the_rows():
    groups = np.maximum(VISITS["patient"].factorize()[0], 150)
    with pytest.warns(
        UserWarning, match="so uneven in size that they count as about 4"
    ):
        found = ev.report(ILL, VISITS[["true", "noise"]], groups=groups, n_resamples=20)
    test = found.comparisons.iloc[0]
    standard_errors = (test["high"] - test["difference"]) * (
        test["statistic"] / test["difference"]
    )
    assert standard_errors == pytest.approx(3.2, abs=0.1)  # Student's t, with 3 df.
