"""The decision board's numbers against Python's, and each way of moving it."""

import re
import warnings

import numpy as np
import pytest
from checkout import ROOT
from fingers import centre_of, swipe
from playwright.sync_api import expect
from scipy.special import expit

from rccnrs import display, evaluation
from rccnrs.cli import main
from rccnrs.evaluation._counts.measures import NAMED

RANDOM = np.random.RandomState(0)
TRUTH = RANDOM.rand(200) < 0.3
SCORES = {
    "graded": expit(1.5 * TRUTH + RANDOM.randn(200) - 1),
    "tied": np.round(TRUTH + RANDOM.randn(200)) / 3,
}
SWEEPS = {name: evaluation.sweep(TRUTH, column) for name, column in SCORES.items()}
READ = """board => {
  const texts = [...board.shadowRoot.querySelectorAll('[data-count], [data-measure]')];
  return Object.fromEntries([
    ...texts.map(e => [e.dataset.count ?? e.dataset.measure, e.textContent]),
    ['cutoff', board.shadowRoot.querySelector('output b')?.textContent ?? 'inf'],
  ]);
}"""


@pytest.fixture
def show(page, tmp_path):
    def show(*arguments, **options):
        html = display.decision_board(*arguments, **options)._repr_html_()
        head = '<meta charset="utf-8"><meta name="viewport" content="width=390">'
        (path := tmp_path / "board.html").write_text(
            f"<!DOCTYPE html>{head}{html}", "utf-8"
        )
        page.goto(path.as_uri())
        return page.locator(".rccnrs-board")

    return show


def numbers_on(board):
    words = {"undefined": "nan", "∞": "inf"}
    shown = board.evaluate(READ)
    return {k: float(words.get(v, v).replace(",", "")) for k, v in shown.items()}


def assert_agrees(board, swept, measures):
    """The board's counts and measures are Python's, at the cut-off that it prints."""
    shown = numbers_on(board)
    matrix = swept.at(shown.pop("cutoff"))
    counts = {name: matrix.measure(name) for name in ["tp", "fp", "fn", "tn"]}
    assert {name: shown[name] for name in counts} == pytest.approx(counts, abs=0.051)
    with warnings.catch_warnings(action="ignore"):
        values = {measure.name: matrix.measure(measure) for measure in measures}
    expected = pytest.approx(values, abs=0.00051, nan_ok=True)
    assert {name: shown[name] for name in values} == expected
    return matrix


def set_field(board, label, value):
    board.get_by_role("spinbutton", name=label).fill(str(value))


@pytest.mark.parametrize("model", SWEEPS)
def test_every_measure_at_every_distinct_score(show, model):
    cost = evaluation.expected_cost(fp=2, fn=7)
    measures = [*NAMED.values(), evaluation.f_beta(0.3), cost]
    board = show(SWEEPS, measures=measures, best_by=cost)
    board.get_by_label("Model").select_option(model)
    slider = board.locator("svg.scores")
    slider.press("End")
    flagged = []
    for _ in range(len(SWEEPS[model].cutoffs) + 1):
        matrix = assert_agrees(board, SWEEPS[model], measures)
        flagged.append(matrix.tp + matrix.fp)
        board.page.keyboard.press("ArrowLeft")
    every = [np.sum(SCORES[model] >= c) for c in np.unique(SCORES[model])[::-1]]
    assert flagged == [0, *every]


@pytest.mark.parametrize("model", SWEEPS)
def test_the_buttons_follow_the_costs_and_the_prevalence(show, model):
    board = show(SWEEPS[model], measures="precision")
    board.get_by_role("button", name="Cheapest").click()
    for fp, fn, share in [(1, 5, 0.3), (3, 2, 0.5), (0.5, 40, 0.02), (0, 1, 0.9)]:
        set_field(board, "Cost of a false alarm", fp)
        set_field(board, "Cost of a miss", fn)
        set_field(board, "Prevalence", 100 * share)
        weights = np.where(TRUTH, share / TRUTH.mean(), (1 - share) / (~TRUTH).mean())
        swept = evaluation.sweep(TRUTH, SCORES[model], sample_weight=weights)
        cost = evaluation.expected_cost(fp=fp, fn=fn)
        matrix = assert_agrees(board, swept, [cost, NAMED["precision"]])
        assert matrix.tp == swept.at(swept.best_cutoff(cost).cutoff).tp
        if model == "graded":
            odds = fp * weights[~TRUTH][0] / (fn * weights[TRUTH][0])
            expect(board.locator("svg.cost")).to_contain_text(
                f"adjusted: {odds / (1 + odds):#.3g}"
            )

    set_field(board, "Prevalence", 100)
    expect(board.get_by_text("Type a percentage")).to_be_visible()


@pytest.mark.parametrize("measure", ["kappa", "f1", "mcc", "fpr", "precision"])
def test_the_best_cutoff_is_pythons(show, measure):
    swept = SWEEPS["graded"]
    board = show(swept, best_by=measure)
    board.get_by_role("button", name="Best").click()
    with warnings.catch_warnings(action="ignore"):
        best = swept.at(swept.best_cutoff(measure).cutoff)
    assert assert_agrees(board, swept, []).counts.tolist() == best.counts.tolist()

    board.get_by_role("button", name="Break-even").click()
    shown = numbers_on(board)
    assert shown["precision"] == shown["recall"] == round(swept.break_even, 3)


def place_of(chart, tick):
    """Where a tick of the x axis is on the screen."""
    box = chart.locator("text.middle").get_by_text(tick, exact=True).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] - 40


def test_dragging_by_mouse_and_by_finger(show, page):
    board = show(SWEEPS["graded"], panels=["roc"])
    chart = board.locator("svg.scores")
    page.mouse.move(*place_of(chart, "0.2"))
    page.mouse.down()
    page.mouse.move(*place_of(chart, "0.6"), steps=4)
    assert numbers_on(board)["cutoff"] == pytest.approx(0.6, abs=0.02)
    page.mouse.up()
    page.mouse.move(*place_of(chart, "0.2"))
    assert numbers_on(board)["cutoff"] == pytest.approx(0.6, abs=0.02)

    finger = page.context.new_cdp_session(page)
    for kind, tick in [("Start", "0.8"), ("Move", "0.6"), ("Move", "0.4")]:
        x, y = place_of(chart, tick)
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
        finger.send("Input.dispatchTouchEvent", touch)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert numbers_on(board)["cutoff"] == pytest.approx(0.4, abs=0.02)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    roc = board.locator("svg.roc")
    x, y = place_of(roc, "0.5")
    page.mouse.click(x, roc.bounding_box()["y"] + 26)
    shown = numbers_on(board)
    assert shown["fpr"] == pytest.approx(0.5, abs=0.05)
    dot = roc.locator(".dot").bounding_box()
    per_unit = place_of(roc, "1")[0] - place_of(roc, "0")[0]
    across = (dot["x"] + dot["width"] / 2 - place_of(roc, "0")[0]) / per_unit
    assert across == pytest.approx(shown["fpr"], abs=0.01)


def test_only_what_was_asked_for_is_shown(show):
    board = show(SWEEPS, panels=["pr"], controls=["break_even"], measures="recall")
    assert board.locator("svg").evaluate_all("s => s.map(e => e.classList[0])") == [
        "scores",
        "pr",
    ]
    assert board.locator("table, select, input").count() == 0
    assert board.locator("dt").all_inner_texts() == ["recall"]


@pytest.mark.parametrize(
    "scores", [[5] * 4, [np.inf, 1, 0, -np.inf], 1e9 + np.arange(4), [True, False] * 2]
)
def test_odd_scores_and_names(show, scores):
    name = "</script><b>$x$"
    swept = evaluation.sweep([name, "z", "z", name], scores, name)
    board = show({name: swept, "other": swept})
    board.locator("svg.scores").press("Home")
    assert numbers_on(board)["tp"] == 2
    expect(board.locator("option").first).to_have_text(name)
    expect(board.locator("th[scope=row]").first).to_have_text(name)
    assert "NaN" not in board.locator(".board").inner_html()


def test_a_thinned_curve_says_so(show):
    truth = RANDOM.rand(50_000) < 0.2
    swept = evaluation.sweep(truth, truth + RANDOM.randn(len(truth)))
    board = show(swept)
    expect(board.locator(".remark")).to_contain_text("of its 50,000 distinct scores")
    board.get_by_role("button", name="Break-even").click()
    assert assert_agrees(board, swept, []).tp == swept.break_even * swept.positives


def test_a_saved_report_fits_a_phone_and_needs_no_network(page, tmp_path):
    example, path = ROOT / "book/data/credit-scores.csv", tmp_path / "report.html"
    flags = ["--truth", "truth", "--positive", "bad", "-o", str(path)]
    assert main(["report", str(example), "--scores", "*", *flags]) == 0
    page.goto(path.as_uri())
    expect(page.locator("p.verdict")).to_be_in_viewport(ratio=1)
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth).length"
    assert page.eval_on_selector_all("html, .scroll", too_wide) == 0
    widths = page.eval_on_selector_all(
        "figure img", "all => all.map(i => i.naturalWidth)"
    )
    assert len(widths) == 7
    assert all(widths)
    cutoff = page.locator(".rccnrs-board output b").inner_text()
    expect(page.locator("p.verdict")).to_contain_text(f"at least {cutoff}")


def test_a_rare_class_with_crowded_scores_can_be_seen_and_dragged(show, page):
    truth = RANDOM.rand(5000) < 0.004
    swept = evaluation.sweep(truth, expit(4 * truth + 2 * RANDOM.randn(5000) - 9))
    board = show(swept, best_by=evaluation.expected_cost(fp=1, fn=5000))
    chart = board.locator("svg.scores")
    expect(chart).to_contain_text("times taller")
    expect(board.locator(".remark")).to_contain_text("axis is stretched")
    box, flagged = chart.bounding_box(), []
    for across in (0.25, 0.4, 0.55):
        page.mouse.click(box["x"] + across * box["width"], box["y"] + 60)
        flagged.append(assert_agrees(board, swept, []).measure("flagged"))
    assert 0.95 > flagged[0] > flagged[1] > flagged[2] > 0.02

    board.get_by_role("slider", name="Cost of a miss").press("ArrowLeft")
    cost = board.get_by_role("spinbutton", name="Cost of a miss").input_value()
    assert 4500 < float(cost) < 5000


def test_the_opening_cutoff_gives_way_to_the_scores_own(show):
    board = show(evaluation.sweep([1, 0, 0], [1.0, 1.0, 0.0]), cutoff=0.5)
    assert numbers_on(board)["cutoff"] == 0.5
    board.locator("svg.scores").press("ArrowLeft")
    board.locator("svg.scores").press("ArrowRight")
    assert numbers_on(board)["cutoff"] == 1


@pytest.fixture
def long_page(show, page):
    board = show(SWEEPS["graded"])
    page.add_style_tag(content="body {margin: 900px 0}")
    return board


@pytest.mark.parametrize("chart", ["scores", "roc", "pr", "cost"])
def test_scrolling_from_a_chart_changes_nothing(long_page, page, chart):
    cheapest = long_page.get_by_role("button", name="Cheapest")
    cheapest.tap()
    before = numbers_on(long_page)
    x, y = centre_of(long_page.locator(f"svg.{chart}"))
    top = page.evaluate("scrollY")
    swipe(page, x - 45, y + 60, 12, -120)
    assert page.evaluate("scrollY") > top
    assert numbers_on(long_page) == before
    expect(cheapest).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("name", ["Cost of a miss", "Prevalence"])
def test_a_slider_ignores_a_swipe_and_follows_a_drag_or_a_tap(long_page, page, name):
    slider = long_page.get_by_role("slider", name=name)
    box = long_page.get_by_role("spinbutton", name=name)
    before = numbers_on(long_page), slider.input_value(), box.input_value()
    for across in (-30, 0, 40):
        x, y = centre_of(slider)
        top = page.evaluate("scrollY")
        swipe(page, x + across, y, 12, -120)
        assert page.evaluate("scrollY") > top
        assert (
            numbers_on(long_page),
            slider.input_value(),
            box.input_value(),
        ) == before

    x, y = centre_of(slider)
    swipe(page, x, y, 50, 4)
    assert float(box.input_value()) > 2 * float(before[2])
    page.touchscreen.tap(x - 50, y)
    assert float(box.input_value()) < float(before[2]) / 2


def test_a_passing_swipe_that_lands_on_the_dot_scrolls(long_page, page):
    before = numbers_on(long_page)
    x, y = centre_of(long_page.locator("svg.roc .dot"))
    top = page.evaluate("scrollY")
    swipe(page, x, y, 5, -120)
    assert page.evaluate("scrollY") > top
    assert numbers_on(long_page) == before


def test_a_board_of_probabilities_ends_at_1_and_says_only_what_it_draws(show, page):
    models = {n: evaluation.sweep(TRUTH, SCORES["graded"].round(n)) for n in (1, 2)}
    board = show(models, panels=["cost"])
    chart = board.locator("svg.scores")
    expect(board.locator(".remark")).to_contain_text("Grey curves")
    expect(board.locator("svg.cost .other")).to_have_count(1)
    bars, grid = chart.locator(".bars").first, chart.locator(".grid").first
    assert grid.bounding_box()["width"] > 0.95 * bars.bounding_box()["width"]
    end = grid.bounding_box()["x"] + grid.bounding_box()["width"]
    assert end - place_of(chart, "1")[0] < 10

    line = chart.locator(".cutoff").bounding_box()
    above, below = (chart.get_by_text(sign).bounding_box() for sign in "▲▼")
    assert above["y"] + above["height"] < line["y"]
    assert line["y"] + line["height"] < below["y"] + 3
    page.mouse.click(end + 4, line["y"] + 20)
    expect(board.locator("output")).to_have_text("Flag nobody")

    apart = {"p": models[1], "logit": evaluation.sweep(TRUTH, SCORES["graded"] * 9)}
    expect(show(apart, panels=["cost"]).locator(".remark")).not_to_contain_text("Grey")


def test_dragging_the_dot_up_the_curve_does_not_scroll(long_page, page):
    long_page.locator("svg.scores").press("End")
    x, y = centre_of(long_page.locator("svg.roc .dot"))
    top = page.evaluate("scrollY")
    swipe(page, x, y, 5, -60)
    assert page.evaluate("scrollY") == top
    assert numbers_on(long_page)["recall"] > 0.3


def test_tied_scores_of_1_lie_right_of_the_line(show):
    swept = evaluation.sweep(TRUTH, 1.0 * (SCORES["graded"] > 0.5))
    chart = show(swept, cutoff=1).locator("svg.scores")
    line = float(chart.locator(".cutoff").get_attribute("x1"))
    bars = chart.locator(".bars.positive:not(.pale)")
    points = [
        tuple(map(float, p.split(","))) for p in bars.get_attribute("points").split()
    ]
    left, ground = points[0]
    assert max(x for x, y in points if y < ground) > line + 5
    clipped = float(re.search(r"([\d.]+)px\) fill", bars.get_attribute("style"))[1])
    assert left + clipped == pytest.approx(line, abs=0.2)


@pytest.mark.parametrize(
    ("typed", "cost"), [("2,5", 2.5), ("0,125", 0.125), ("1e1", 10)]
)
def test_a_cost_as_people_type_it(show, typed, cost):
    board = show(SWEEPS["graded"])
    box = board.get_by_role("spinbutton", name="Cost of a miss")
    box.clear()
    box.press_sequentially(typed)
    assert_agrees(board, SWEEPS["graded"], [evaluation.expected_cost(fp=1, fn=cost)])
    box.fill("2,500")
    expect(board.get_by_text("with no comma")).to_be_visible()


def test_the_cutoff_and_the_costs_share_a_phones_screen(show):
    board = show(evaluation.sweep(TRUTH[:197], SCORES["graded"][:197]))
    for name in ["Cut-off", "Cost of a miss", "Cost of a false alarm"]:
        expect(board.get_by_role("slider", name=name)).to_be_in_viewport(ratio=1)
    prevalence = board.get_by_role("spinbutton", name="Prevalence")
    assert len(prevalence.input_value()) > 5
    assert prevalence.evaluate("e => e.scrollWidth <= e.clientWidth")
