"""Each lab accepts sound solutions, and says what is wrong with slips."""

import json
import re
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from all_plans import PLANS
from as_a_page import run_in_page
from labs import Lab, library
from labs.judging import difference
from planning import (
    BOOK,
    defined,
    filled_in,
    key_of,
    lab_cells,
    leaves,
    with_slip,
)

each_lab = pytest.mark.parametrize("chapter", sorted(PLANS))


def test_every_chapter_has_one_and_no_two_functions_share_a_name():
    assert sorted(PLANS) == sorted(int(p.name[:2]) for p in BOOK.glob("[0-9]*.ipynb"))
    names = Counter(task.name for chapter in PLANS for task in Lab(chapter).tasks)
    assert set(names.values()) == {1}


@each_lab
def test_its_key_holds_what_the_package_answers_today(chapter):
    stored = json.loads((BOOK / f"labs/keys/{chapter:02}.json").read_bytes())
    today = pytest.approx(leaves(key_of(chapter)), abs=2e-3, nan_ok=True)
    assert leaves(stored) == today


@each_lab
def test_a_solution_that_was_written_from_the_task_alone_passes(chapter):
    path = Path(__file__).with_name("other_solutions") / f"lab_{chapter:02}.py"
    with library.of_the_solutions():
        functions = runpy.run_path(path)
        tasks = Lab(chapter).tasks
        assert [t.fault_of(functions[t.name]) for t in tasks] == [None] * len(tasks)


@each_lab
def test_each_slip_fails_and_gets_its_own_hint(chapter):
    outline, solution = lab_cells(chapter)
    pairs = zip(PLANS[chapter].functions, Lab(chapter).tasks, strict=True)
    slips = [(task, slip) for function, task in pairs for slip in function.slips]
    assert len(slips) >= 2
    with library.of_the_solutions():
        for task, slip in slips:
            slipped = defined(outline, with_slip(solution, slip))[task.name]
            assert slip[2] in " ".join(task.fault_of(slipped).split())


def printed_for(capsys, chapter, definitions):
    verdict = run_in_page(chapter, filled_in(lab_cells(chapter)[0], definitions))
    return verdict["passed"], capsys.readouterr().out


def test_the_case_that_is_shown_can_be_pasted_and_is_a_small_one(capsys):
    _, solution = lab_cells(3)
    slipped = solution.replace("np.unique(scores)", "np.sort(scores)")
    passed, printed = printed_for(capsys, 3, slipped)
    case = printed.split("The smallest of those is\n")[1].split("It returned")[0]
    exec(case.replace("\n    ", "\n").strip(), {"np": np}, given := {})
    assert not passed
    assert len(set(given["scores"])) < len(given["scores"]) <= 3
    assert "but we expected\n    precision = np.array([" in printed


@pytest.mark.parametrize(
    ("body", "reply"),
    [
        ("pass", "Does every path through it end in a return?"),
        ("return 0.5", "It must return 2 things: precision, recall."),
        ("return [1], [[1], [1, 2]]", "It returned"),
        ("return 'a', 'b'", "precision must be an array"),
        ("print('here', len(scores)); return 1, 1", "It printed\n    here 2\nIt ret"),
        ("return scores[99]", ": return scores[99]\n    IndexError: index 99"),
        ("return pr_curve(is_positive, scores)", "RecursionError"),
        ("return (", "Python cannot read your code.\n    Line"),
    ],
)
def test_any_result_or_error_gets_a_reply(capsys, body, reply):
    definition = f"def pr_curve(is_positive, scores):\n    {body}"
    passed, printed = printed_for(capsys, 3, definition)
    assert not passed
    assert reply in printed
    assert len(printed) < 2000


def test_an_error_is_placed_on_the_readers_own_line(capsys):
    definition = "def pr_curve(is_positive, scores):\n    return np.stack([scores, []])"
    lines = filled_in(lab_cells(3)[0], definition).splitlines()
    _, printed = printed_for(capsys, 3, definition)
    ((number, text),) = re.findall(r"Line (\d+): (.*)", printed)
    assert lines[int(number) - 1].strip() == text == "return np.stack([scores, []])"


def test_a_function_may_write_into_its_arguments():
    def area_under(x, y):
        y[:-1] += y[1:].copy()
        return np.diff(x) @ y[:-1] / 2

    task = Lab(5).tasks[1]
    assert [task.fault_of(area_under), task.fault_of(area_under)] == [None, None]


def test_nan_equals_only_nan():
    assert difference(np.nan, np.nan, 1e-6) is None
    assert difference(np.nan, 0.0, 1e-6) is not None


def test_the_solution_leaves_the_readers_functions_as_they_were():
    namespace = {"roc_points": "mine"}
    with Lab(5).set_aside(namespace):
        namespace.update(roc_points="ours", area_under="ours")
    assert namespace == {"roc_points": "mine"}


@pytest.mark.parametrize(("error", "passes"), [(1e-8, True), (1e-4, False)])
def test_a_result_may_differ_by_the_rounding_of_floats_alone(error, passes):
    task = Lab(5).tasks[1]
    assert (task.fault_of(lambda x, y: np.trapezoid(y, x) + error) is None) == passes


def test_the_chances_of_lab_30_add_up_to_exactly_1():
    chances = Lab(30).data["chances"]
    assert (
        set(chances.sum(axis=1)) == set(np.sort(chances).cumsum(axis=1)[:, -1]) == {1}
    )


def test_the_runtime_pins_only_final_releases():
    pins = [
        BOOK / "labs/runtime" / n for n in ("requirements.txt", "package-lock.json")
    ]
    text = "".join(path.read_text("utf-8") for path in pins)
    versions = re.findall(r'(?:==|"version": ")([^\s"]+)', text)
    assert len(versions) > 20
    assert [each for each in versions if not re.fullmatch(r"[\d.]+", each)] == []
