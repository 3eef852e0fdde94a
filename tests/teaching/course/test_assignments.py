"""The assignments: what the seed decides, and the whole way to a file of marks."""

import shutil
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest
from scipy import stats

from rccnrs.cli import main
from rccnrs.teaching._course.assignments import ASSIGNMENTS, write_assignment

each_assignment = pytest.mark.parametrize("name", ASSIGNMENTS)
ANSWERS = {
    "inspections": ["misused_lot", "cutoff", "honest_cost", "low", "high"],
    "offers": [
        "slope",
        "intercept",
        "fault",
        "repair",
        "profit_before",
        "profit_after",
    ],
    "routing": ["pvalues", "adjusted", "low", "high", "verdict"],
    "readmissions": ["usable", "folds", "honest_auc", "adopt"],
}
NBGRADER = Path(sys.executable).with_name("nbgrader")


def role(cell):
    return cell.metadata.nbgrader


def mark(folder, code=None, given=None):
    """Run the teacher's notebook here, and give the marks that it earns.

    ``code`` replaces some of its answers, and the values in ``given`` replace them all.
    """
    names, marks = {}, {}
    with chdir(folder):
        for cell in nbformat.read(f"{folder.name}.ipynb", 4).cells:
            if cell.cell_type == "code" and role(cell).grade:
                with suppress(Exception):
                    exec(cell.source, names)
                    marks[role(cell).grade_id.removeprefix("test_")] = role(cell).points
            elif given and role(cell).solution:
                names |= given
            elif cell.cell_type == "code":
                exec((code or {}).get(role(cell).grade_id, cell.source), names)
    return marks, names


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    assert main(["assignments", str(course), "--seed", "autumn"]) == 0
    return course / "source"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@each_assignment
@pytest.mark.slow
def test_the_seed_decides_the_data_and_the_answers(source, tmp_path, name):
    write_assignment(tmp_path / "same" / name, name, "autumn")
    assert contents(tmp_path / "same" / name) == contents(source / name)

    write_assignment(other := tmp_path / name, name, "spring 学期")
    assert set(contents(other).values()).isdisjoint(contents(source / name).values())
    marks, names = mark(other)
    assert sum(marks.values()) == 14

    # The kind of fault may come up again, but the figures do not.
    copied, _ = mark(
        source / name, given={answer: names[answer] for answer in ANSWERS[name]}
    )
    assert sum(copied.values()) <= 7


SHUFFLED = "folds = list(shuffled.split(stays, stays['returned']))"
OTHER_GROUP_FOLDS = """
from sklearn.model_selection import StratifiedGroupKFold
splitter = StratifiedGroupKFold(5, shuffle=True, random_state=1)
folds = list(splitter.split(stays, stays["returned"], stays["patient"]))
"""
COST_WHERE_IT_WAS_CHOSEN = """
costs = costs_at(cutoff, validation)
honest_cost = costs.mean()
"""
LOGISTIC_REPAIR = """
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
logits = logit(march[["probability"]].to_numpy())
fitted = LogisticRegression().fit(logits, march["cancelled"])
repair = lambda p: fitted.predict_proba(logit(p)[:, None])[:, 1]
"""
ATTEMPTS = [
    ("readmissions", "usable", "usable = columns['column']", "usable honest_auc adopt"),
    ("readmissions", "folds", SHUFFLED, "folds honest_auc adopt"),
    ("readmissions", "folds", OTHER_GROUP_FOLDS, ""),
    ("inspections", "cutoff", "cutoff = curve.idxmin()", "cutoff honest_cost"),
    ("inspections", "honest_cost", COST_WHERE_IT_WAS_CHOSEN, "honest_cost interval"),
    ("offers", "repair", "repair = lambda probabilities: probabilities", "repair"),
    ("offers", "repair", LOGISTIC_REPAIR, ""),
    ("routing", "pvalues", "pvalues = {winner: result.pvalue}", "pvalues adjusted"),
    ("routing", "interval", "low, high = result.low, result.high", "interval verdict"),
]


@pytest.mark.parametrize(("name", "part", "answer", "lost"), ATTEMPTS)
@pytest.mark.slow
def test_a_slip_loses_its_marks_and_another_sound_way_loses_none(
    source, name, part, answer, lost
):
    cells = nbformat.read(source / name / f"{name}.ipynb", 4).cells
    parts = {role(c).grade_id for c in cells if role(c).solution} - {"note"}
    marks, _ = mark(source / name, {part: answer})
    assert parts - set(marks) == set(lost.split())


def test_the_expected_pvalues_are_scipys(source):
    _, names = mark(source / "routing")
    right = names["trial"].eq(names["trial"]["truth"], axis=0)
    for variant, pvalue in names["expected"].items():
        wins = right[variant][right[variant] != right["current"]]
        assert pvalue == pytest.approx(
            stats.binomtest(wins.sum(), len(wins)).pvalue, abs=1e-4
        )


def test_with_no_seed_each_course_gets_its_own_and_can_be_made_again(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(
        "rccnrs.teaching._course.assignments.ASSIGNMENTS",
        {"offers": ASSIGNMENTS["offers"]},
    )
    main(["assignments", str(tmp_path / "a")])
    main(["assignments", str(tmp_path / "b")])
    seed = (tmp_path / "a/seed.txt").read_text().strip()
    main(["assignments", str(tmp_path / "c"), "--seed", seed])
    a, b, c = (contents(tmp_path / course / "source/offers") for course in "abc")
    assert b != a == c


def test_an_empty_seed_is_refused(tmp_path, capsys):
    assert main(["assignments", str(tmp_path), "--seed", " "]) == 1
    assert "The seed is empty" in capsys.readouterr().err


def nbgrader(course, *arguments):
    done = subprocess.run(
        [NBGRADER, *arguments], cwd=course, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


def filled_in(course, name, **changes):
    """The released notebook as a student returns it: right, but for these answers."""
    solved = nbformat.read(course / "source" / name / f"{name}.ipynb", 4).cells
    notebook = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
    for cell, solution in zip(notebook.cells, solved, strict=True):
        if role(cell).solution:
            cell.source = changes.get(role(cell).grade_id, solution.source)
    return nbformat.writes(notebook)


@pytest.mark.slow
def test_from_release_to_a_file_of_marks(source, tmp_path):
    course = shutil.copytree(source.parent, tmp_path / "course")
    nbgrader(course, "generate_assignment", "*")
    for name in ASSIGNMENTS:
        text = (course / "release" / name / f"{name}.ipynb").read_text("utf-8")
        assert "HIDDEN" not in text
        assert "For 2 marks" not in text
        for cell in nbformat.reads(text, 4).cells:
            if role(cell).solution:
                assert cell.source.startswith(("# YOUR CODE HERE", "YOUR ANSWER HERE"))

    work = {
        "Right_1": filled_in(course, "routing"),
        "Partly wrong_2": filled_in(
            course, "routing", adjusted="adjusted = result.pvalue"
        ),
        "Empty_3": (course / "release/routing/routing.ipynb").read_text("utf-8"),
        "Never ending_4": filled_in(course, "routing", verdict="while True: pass"),
    }
    (archive := course / "downloaded/routing/archive").mkdir(parents=True)
    with ZipFile(archive / "submissions.zip", "w") as download:
        for student, text in work.items():
            download.writestr(
                f"{student}_assignsubmission_file/routing (1).ipynb", text
            )
    nbgrader(course, "zip_collect", "routing")
    nbgrader(course, "autograde", "routing", "--Execute.timeout=20")
    nbgrader(course, "export")

    marks = pd.read_csv(course / "grades.csv").query("assignment == 'routing'")
    assert marks.set_index("student_id")["score"].to_dict() == {
        "Right_1": 14,
        "Partly wrong_2": 11,
        "Empty_3": 0,
        "Never ending_4": 11,
    }
    assert set(marks["max_score"]) == {20}
