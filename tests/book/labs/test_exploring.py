"""A learner who prints, tries inputs, asks for hints, and makes the usual slips."""

import io
import re
from contextlib import redirect_stdout

import labs
import numpy as np
import pytest
from all_plans import PLANS
from as_a_page import run_in_page
from attempts import ATTEMPTS, source_of
from labs import Lab
from planning import filled_in, lab_cells


@pytest.fixture(autouse=True)
def a_new_kernel():
    labs.last_verdicts.clear()
    labs._n_hints_asked.clear()


@pytest.mark.parametrize(("chapter", "definition", "words"), ATTEMPTS)
def test_a_slip_gets_a_hint_by_its_kind(capsys, chapter, definition, words):
    assert run_in_page(chapter, source_of(chapter, definition))["passed"] == (not words)
    assert words in " ".join(capsys.readouterr().out.split())


def test_a_slip_that_has_nothing_to_do_with_ties_is_not_told_of_them(capsys):
    outline, solution = lab_cells(5)
    run_in_page(5, filled_in(outline, solution.replace("(n_pos * n_neg)", "n_pos")))
    assert "tied" not in capsys.readouterr().out


def test_a_function_that_passes_shows_its_prints_within_a_limit(capsys):
    def area_under(x, y):
        print("width", x[-1] - x[0], end="")
        return np.trapezoid(y, x)

    assert Lab(5).tasks[1].fault_of(area_under) is None
    printed = capsys.readouterr().out
    assert printed.startswith("On case 1, area_under printed:\nwidth 0.")
    assert printed.endswith("\nWhat it prints on later cases is left out.\n")
    assert printed.count("width") == 4


@pytest.mark.parametrize("least_size", [0, 20])
def test_an_endless_loop_shows_its_prints_before_it_is_stopped(least_size):
    def area_under(x, y):
        print("before")
        for _ in range(10_000 * (len(x) > least_size)):
            print("again")
        if len(x) > least_size:
            raise KeyboardInterrupt
        return 0

    with redirect_stdout(io.StringIO()) as screen, pytest.raises(KeyboardInterrupt):
        Lab(5).tasks[1].fault_of(area_under)
    assert "before\nagain\nagain" in screen.getvalue()
    assert len(screen.getvalue()) < 2000


def test_a_print_before_the_raise_is_shown(capsys):
    outline, _ = lab_cells(5)
    run_in_page(
        5, outline.replace("raise Not", "print(scores.shape)\n    raise Not", 1)
    )
    assert "roc_points printed:\n(2,)" in capsys.readouterr().out


@pytest.mark.parametrize("chapter", sorted(PLANS))
def test_the_lines_to_try_can_be_pasted_and_each_function_has_hints(chapter, capsys):
    def unwritten(*arguments):
        raise NotImplementedError

    for task in Lab(chapter).tasks:
        lines = task.fault_of(unwritten).split("these:")[1].replace("\n    ", "\n")
        exec(lines, {"np": np, task.name: lambda *given: len(given)})
        assert capsys.readouterr().out == f"{len(task.cases[0]['arguments'])}\n"
        assert len(task.hints_in_order()) >= 3


def test_hints_come_one_at_a_time_on_the_function_that_fails(capsys):
    run_in_page(5, source_of(5, "def area_under(x, y):\n    return 0"))
    assert "For a hint, press Hint." in capsys.readouterr().out
    for n_shown in [1, 2, 3, 4, 4]:
        Lab(5).hint()
        found = re.findall(r"Hint (\d) of 4 for (\w+)", capsys.readouterr().out)
        assert found == [(str(n + 1), "area_under") for n in range(n_shown)]
    run_in_page(5, source_of(5, ""))
    Lab(5).hint()
    assert "no hint is needed" in capsys.readouterr().out


@pytest.mark.parametrize(
    "source",
    [
        lab_cells(5)[1],
        source_of(5, "").rsplit("if lab.check", 1)[0],
        source_of(4, ""),
    ],
)
def test_code_that_never_calls_its_check_is_told_so(source, capsys):
    assert run_in_page(5, source_of(5, ""))["passed"]
    assert not run_in_page(5, source)["passed"]
    lines = capsys.readouterr().out.split("The check was not called")[1]
    assert "lab.check(roc_points, area_under, auc_from_ranks)" in lines


@pytest.mark.parametrize(
    ("last_line", "shown"),
    [
        ("lab.data", "{'is_bad': array(["),
        ("area_under(np.array([0, 2]), np.array([1, 2]))", "3.0"),
        ("list(range(10_000))", " ..."),
        ("for lab in range(2): pass", ""),
        ("risk", "NameError"),
    ],
)
def test_a_scratch_line_is_shown_in_brief_and_keeps_the_pass(last_line, shown, capsys):
    assert run_in_page(5, f"{source_of(5, '')}\nprint('#')\n{last_line}")["passed"]
    _, after = capsys.readouterr().out.split("#\n")
    assert shown in after
    assert len(after) < 2100
