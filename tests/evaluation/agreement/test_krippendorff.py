"""Krippendorff's alpha, and dropping incomplete subjects from the other measures."""

from dataclasses import replace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rccnrs import evaluation as ev

LEVELS = ["nominal", "ordinal", "interval", "ratio"]
GRADES = pd.CategoricalDtype(["none", "mild", "bad", "awful", "worst"], ordered=True)


def ratings(seed, n_subjects=40):
    random = np.random.RandomState(seed)
    grades = (
        random.randint(5, size=(n_subjects, 1)) + random.randint(-1, 2, (n_subjects, 4))
    ).clip(0, 4)
    return pd.DataFrame(grades, columns=list("wxyz")).mask(
        random.rand(n_subjects, 4) < 0.2
    )


def in_words(table):
    return table.map(lambda grade: GRADES.categories[int(grade)], "ignore").astype(
        GRADES
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("level", LEVELS)
def test_alpha_against_the_peer(seed, level):
    table = ratings(seed)
    found = ev.krippendorff_alpha(table, level)
    assert found.value == pytest.approx(
        krippendorff.alpha(table.T.values, level_of_measurement=level)
    )
    assert found.low < found.value < found.high
    assert found.n_subjects == (table.count(axis=1) >= 2).sum()


@pytest.mark.parametrize("level", ["nominal", "interval", "ratio"])
def test_the_standard_error_is_the_jackknifes(level):
    table = ratings(0).dropna(thresh=2)
    without = [
        krippendorff.alpha(table.drop(index=s).T.values, level_of_measurement=level)
        for s in table.index
    ]
    expected = np.sqrt((len(table) - 1) * np.var(without))
    assert ev.krippendorff_alpha(table, level).standard_error == pytest.approx(expected)


@pytest.mark.parametrize("level", LEVELS[:2])
def test_grades_in_words(level):
    expected = ev.krippendorff_alpha(ratings(0), level).value
    assert ev.krippendorff_alpha(in_words(ratings(0)), level).value == pytest.approx(
        expected
    )


def test_blank_text_is_a_gap_and_plain_text_has_no_order():
    text = in_words(ratings(0)).astype(object).fillna(" ")
    assert ev.krippendorff_alpha(text).value == pytest.approx(
        ev.krippendorff_alpha(ratings(0)).value
    )
    with pytest.raises(ValueError, match="need their order"):
        ev.krippendorff_alpha(text, "ordinal")


def test_alpha_at_its_edges():
    perfect = ev.krippendorff_alpha([[1, 1], [2, 2]] * 5)
    assert perfect.value == perfect.high == 1
    assert 0 < perfect.low < 0.7
    with pytest.warns(ev.UndefinedMeasureWarning, match="every rating is the same"):
        assert np.isnan(ev.krippendorff_alpha([[1, 1], [1, 1]]).value)
    with pytest.raises(ValueError, match="two subjects with two ratings"):
        ev.krippendorff_alpha([[1, 2], [1, None]])
    with pytest.raises(ValueError, match="cannot be negative"):
        ev.krippendorff_alpha([[1, 2], [1, -1]], "ratio")


@pytest.mark.parametrize("form", [pd.DataFrame, in_words])
def test_dropping_incomplete_subjects(form):
    table = form(ratings(0))
    whole = table.dropna()
    n_dropped = len(table) - len(whole)
    for measure in (ev.fleiss_kappa, ev.kendall_w):
        found = measure(table, drop_incomplete=True)
        assert found == replace(measure(whole), n_dropped=n_dropped)
        assert f"n_dropped={n_dropped}" in repr(found)
        assert "n_dropped" not in repr(measure(whole))
    assert_frame_equal(
        ev.icc(table, drop_incomplete=True), ev.icc(whole).assign(n_dropped=n_dropped)
    )

    pair = table[["w", "x"]].dropna()
    found = ev.cohen_kappa(table["w"], table["x"], "linear", drop_incomplete=True)
    expected = ev.cohen_kappa(pair["w"], pair["x"], "linear")
    assert found == replace(expected, n_dropped=len(table) - len(pair))


def test_nothing_is_dropped_unless_asked():
    with pytest.raises(ValueError, match="drop_incomplete=True"):
        ev.icc(ratings(0))
    with pytest.raises(ValueError, match="Only 1 of the 3 subjects"):
        ev.kendall_w([[1, 2], [None, 1], [3, None]], drop_incomplete=True)


def test_cohens_kappa_names_the_option_for_gaps():
    with pytest.raises(ValueError, match="drop_incomplete=True"):
        ev.cohen_kappa([1, 2, None, 1], [1, 2, 2, 1])


def test_alphas_interval_follows_the_confidence():
    narrow, wide = (
        ev.krippendorff_alpha(ratings(0, 2000), confidence=c) for c in (0.8, 0.99)
    )
    ratio = (wide.high - wide.low) / (narrow.high - narrow.low)
    assert ratio == pytest.approx(2.576 / 1.282, abs=0.02)


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_raters_in_rows_as_the_peer_takes_them(level):
    with pytest.warns(UserWarning, match="transpose it"):
        ev.krippendorff_alpha(ratings(0).to_numpy().T[:3], level)
    # A few subjects may also really have many raters.
    crowd = np.arange(3)[:, None] + np.random.RandomState(0).randint(2, size=(3, 40))
    assert ev.krippendorff_alpha(crowd, level).value > 0.2
