import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from rccnrs import RCCNRSClassifier, datasets, display, teaching

IS_DEAR = np.arange(90) % 3 == 0
LABELS = np.where(IS_DEAR, "$5-$10", "<b>")
SCORES = np.round(np.random.RandomState(0).randn(90) + IS_DEAR)


def pictured_text(html):
    frames = [b64decode(data) for data in re.findall(r"base64,([^\"]+)", html)]
    return [
        {t.text for t in ElementTree.fromstring(f).iterfind(".//{*}text")}
        for f in frames
    ]


def test_beta_finds_the_best_f():
    for beta, line in teaching.explore_beta(IS_DEAR, SCORES).numbers.iterrows():
        every = [
            metrics.fbeta_score(IS_DEAR, c <= SCORES, beta=beta) for c in set(SCORES)
        ]
        assert line["F"] == pytest.approx(max(every))


def test_prevalence_is_a_reweighting():
    flagged = SCORES > 0
    numbers = teaching.explore_prevalence(IS_DEAR, flagged).numbers
    weights = [
        np.where(IS_DEAR, share / 30, (1 - share) / 60) for share in numbers.index
    ]
    theirs = [
        metrics.cohen_kappa_score(IS_DEAR, flagged, sample_weight=w) for w in weights
    ]
    assert_allclose(numbers["kappa"], theirs)


def test_the_four_forms_show_the_same_frames():
    explorer = teaching.explore_election(*datasets.load("weather"))
    captions, html = repr(explorer).split("\n"), explorer._repr_html_()
    assert len(captions) == html.count('"picture":') == 11
    assert all(caption in html for caption in captions)
    assert explorer._repr_png_().startswith(b"\x89PNG")
    slider, view = explorer.live().children
    for position, caption in enumerate(captions):
        slider.value = position
        assert caption in view.value


def power_explorer(positions, **options):
    def measure(x, power=2):
        return {"y": x**power}

    def draw(figure, x, power=2):
        figure.subplots().set_title(f"{x} to the {power}")

    return display.Explorer("x", positions, measure, draw, "A title", **options)


def test_live_controls_compute_between_the_positions():
    settings = {"power": [2.0, 1.0, 4.0]}
    form = power_explorer([1.0, 2.0], continuous=True, settings=settings).live()
    x, power, view = form.children
    x.value, power.value = 1.5, 3.0
    assert "x = 1.5: y 3.375" in view.value
    assert "1.5 to the 3.0" in pictured_text(view.value)[0]
    assert (power.min, power.max) == (1, 4)


@pytest.mark.parametrize(
    ("positions", "continuous", "kind"),
    [
        ([1, 5], True, "IntSlider"),
        ([0.1, 0.5, 0.9], True, "FloatSlider"),
        ([0.1, 1.0, 10.0], True, "FloatLogSlider"),
        ([0.1, 0.5], False, "SelectionSlider"),
    ],
)
def test_the_live_slider_suits_the_positions(positions, continuous, kind):
    slider, _ = (
        power_explorer(positions, continuous=continuous, start=1).live().children
    )
    assert (type(slider).__name__, slider.value) == (kind, positions[1])


def test_other_positions_leave_the_first_explorer_alone():
    first = power_explorer([1, 2])
    second = first.with_positions([3, 4], start=4)
    assert (first.numbers["y"].tolist(), second.numbers["y"].tolist()) == (
        [1, 4],
        [9, 16],
    )
    assert "<p>x = 4: y 16</p>" in second._repr_html_()
    with pytest.raises(ValueError, match="start must be one of"):
        first.with_positions([3], start=4)


@pytest.mark.parametrize("name", ["$5-$10", "<b>", "不良"])
def test_class_names_stay_text_in_pictures(name):
    explorer = teaching.explore_deferral(np.where(IS_DEAR, name, "z"), SCORES, name)
    assert all({name, "z"} <= texts for texts in pictured_text(explorer._repr_html_()))


def test_names_stay_text_in_captions():
    X = [["a"], ["b"]]
    model = RCCNRSClassifier().fit(X, ["<img src=x>", "$5-$10"])
    html = teaching.explore_queries(model, X, X)._repr_html_()
    assert "predicted &lt;img src=x&gt;" in html
    assert html.count("<img") == 1
    live = teaching.explore_queries(model, X, X[1:]).live().children[-1].value
    assert "$5-$10" not in live
    assert "predicted $5-$10" in re.sub("</?span>", "", live)


def test_the_still_takes_no_name_for_a_formula():
    explorer = teaching.explore_fpr_cap([0, 1], {r"$\frac{$": [0, 1]})
    assert explorer._repr_png_().startswith(b"\x89PNG")


@pytest.mark.slow
def test_frames_do_not_grow_with_the_rows():
    random = np.random.RandomState(0)
    y = random.rand(200_000) < 0.2
    assert len(teaching.explore_beta(y, y + random.randn(len(y)))._repr_html_()) < 1.5e6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: teaching.explore_beta(LABELS, SCORES), "pos_label"),
        (lambda: teaching.explore_beta([1, 1], [1, 2]), "only one class"),
        (lambda: teaching.explore_fpr_cap(IS_DEAR, SCORES), "map names"),
        (lambda: teaching.explore_election(*datasets.load("voting")), "40 rows"),
        (lambda: teaching.explore_difference([0, 1], [1, 2], [2, 1]), "ten rows"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_live_slider_runs_in_order_and_starts_at_the_first_value():
    form = power_explorer([1, 2], settings={"power": [3, 1, 5, 2]}).live()
    power = form.children[1]
    assert ([value for _, value in power.options], power.value) == ([1, 2, 3, 5], 3)
