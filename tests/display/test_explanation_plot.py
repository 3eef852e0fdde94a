"""The picture of an explanation, read back from its axes."""

import pandas as pd
import pytest
from matplotlib.figure import Figure

from rccnrs.classifiers import Explanation
from rccnrs.display import plot_explanation

WHY = Explanation(
    prediction="$a$",
    probability=0.8,
    cases=pd.DataFrame(
        {"position": [4, 9], "outcome": ["$a$", "b"], "share": [0.25, 0]},
        index=["precedent 1", "opposite"],
    ),
    values=pd.DataFrame(
        [[30, 31, 30], ["$\\bad{$", "$\\bad{$", "blue"], [1, 1, 1]],
        index=["age", "colour", "unused"],
        columns=["this case", "precedent 1", "opposite"],
    ),
    pushes=pd.Series({"age": 0.05, "colour": -0.2, "unused": 0.0}),
)


def test_values_shading_and_pushes_stand_on_the_same_lines():
    figure = plot_explanation(WHY, top=2, figure=Figure())
    figure.draw_without_rendering()  # This fails on text that is taken for a formula.
    values, pushes = figure.axes
    labels = values.get_yticklabels()
    name_at = {label.get_position()[1]: label.get_text() for label in labels}
    cells = {
        (text.get_position()[0], name_at.get(text.get_position()[1])): text.get_text()
        for text in values.texts
    }
    assert [cells[place, "age"] for place in range(3)] == ["30", "31", "30"]
    assert [cells[1, "share of the vote"], cells[2, "true outcome"]] == ["25.0%", "b"]

    def place_of(bar):
        x, y = bar.get_center()
        return round(x), name_at[round(y)]

    assert [place_of(bar) for bar in values.patches] == [(1, "colour"), (2, "age")]
    widths = {place_of(bar)[1]: bar.get_width() for bar in pushes.patches}
    assert widths == {"colour": -20, "age": 5}


def test_a_list_of_explanations_is_refused():
    with pytest.raises(ValueError, match=r"one Explanation.*\[0\].*list"):
        plot_explanation([WHY])
