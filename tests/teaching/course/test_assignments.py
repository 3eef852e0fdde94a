"""The assignments: what the seed decides, and the whole way to a file of marks."""

import ast
import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest
from nbgrader.api import Gradebook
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
    "delays": ["cost_now", "trained_on", "tested_on", "cost", "low", "high"],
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
                part = role(cell).grade_id.removeprefix("test_")
                try:
                    exec(cell.source, names)
                    marks[part] = role(cell).points
                except Exception as error:
                    names.setdefault("reasons", {})[part] = error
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


@pytest.mark.parametrize("name", ANSWERS)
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
DELAY_RULE = """
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
def rebook(past, upcoming):
    used = ["sched_dep_time", "humid", "wind_speed", "pressure", "visib", {more}]
    learner = LogisticRegression(class_weight={weight})
    model = make_pipeline(SimpleImputer(), StandardScaler(), learner)
    model.fit(past[used], is_disrupted(past))
    return model.predict_proba(upcoming[used])[:, 1] >= needless / (needless + missed)
"""
DELAY_TEST = """
tested_on = {tested}
trained_on = {trained}
flags, hit = rebook(trained_on, tested_on), is_disrupted(tested_on)
costs = needless * (flags & ~hit) + missed * (~flags & hit)
cost, error = costs.mean(), costs.groupby({unit}).mean().sem()
low, high = cost - 2 * error, cost + 2 * error
"""
EVEN_MONTHS = "flights[flights['date'].dt.month % 2 == 0]"
SOUND_TEST = {
    "tested": EVEN_MONTHS,
    "trained": "flights[flights['date'].dt.month % 2 == 1]",
    "unit": "tested_on['date']",
}
DELAY_TESTS = [
    ({}, ""),
    ({"tested": "flights[18_000:]", "trained": "flights[:18_000]"}, ""),
    ({"tested": "flights[::2]", "trained": "flights[1::2]"}, "split"),
    ({"tested": f"{EVEN_MONTHS}.dropna(subset='arr_delay')"}, "split"),
    ({"unit": "costs.index"}, "interval"),
]
ATTEMPTS = [
    ("delays", "rule", DELAY_RULE.format(more="", weight=None), ""),
    ("delays", "rule", DELAY_RULE.format(more="", weight="'balanced'"), "rule_pays"),
    *[
        ("delays", "evidence", DELAY_TEST.format(**SOUND_TEST | change), lost)
        for change, lost in DELAY_TESTS
    ],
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
    _, names = mark(source / name, {part: answer})
    reasons = names.get("reasons", {})
    assert set(reasons) == set(lost.split())
    assert all(isinstance(why, AssertionError) for why in reasons.values())


def test_a_rule_that_knows_the_delay_of_departure_is_told_so(source):
    leaky = DELAY_RULE.format(more="'dep_delay'", weight=None)
    _, names = mark(source / "delays", {"rule": leaky})
    assert list(names["reasons"]) == ["rule", "rule_pays"]
    assert all("delay of departure" in str(why) for why in names["reasons"].values())


@each_assignment
def test_every_check_says_why_it_failed(source, name):
    cells = nbformat.read(source / name / f"{name}.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    checks = [
        node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert)
    ]
    assert len(checks) >= 6
    assert [ast.unparse(check) for check in checks if check.msg is None] == []


def test_the_marking_guide_has_the_profits_that_the_solution_finds(source):
    _, names = mark(source / "offers")
    guide = nbformat.read(source / "offers/offers.ipynb", 4).cells[-1].source
    for figure in ["forecast", "profit_before", "profit_after"]:
        assert f" {round(names[figure], 2)} " in guide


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


def nbgrader(course, *arguments, status=0):
    done = subprocess.run(
        [NBGRADER, *arguments], cwd=course, capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr[-3000:]
    return done.stderr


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
        text = released(course, name)
        assert "HIDDEN" not in text
        assert "For 2 marks" not in text
        for cell in nbformat.reads(text, 4).cells:
            if role(cell).solution:
                assert cell.source.startswith(("# YOUR CODE HERE", "YOUR ANSWER HERE"))

    right, empty = filled_in(course, "routing"), released(course, "routing")
    slip = filled_in(course, "routing", adjusted="adjusted = result.pvalue")
    endless = filled_in(course, "routing", verdict="while True: pass")
    collect(
        course,
        "routing",
        {
            "Right_1_assignsubmission_file/routing (1).ipynb": right,
            "Partly wrong_2_assignsubmission_file/routing.ipynb": slip,
            "Empty_3_assignsubmission_file/routing.ipynb": empty,
            "Never ending_4_assignsubmission_file/routing.ipynb": endless,
        },
    )
    assert "CHECK" not in nbgrader(
        course, "autograde", "routing", "--Execute.timeout=15"
    )
    nbgrader(course, "export")

    marks = pd.read_csv(course / "grades.csv").query("assignment == 'routing'")
    assert marks.set_index("student_id")["score"].to_dict() == {
        "Right": 14,
        "Partly wrong": 11,
        "Empty": 0,
        "Never ending": 11,
    }
    assert set(marks["max_score"]) == {20}


def place_of(cells, name):
    return [role(cell).grade_id for cell in cells].index(name)


def copy_an_answer(cells):
    place = place_of(cells, "adjusted")
    cells.insert(place + 1, deepcopy(cells[place]) | {"id": "copy"})


def delete_a_test(cells):
    del cells[place_of(cells, "test_adjusted")]


def drop_the_metadata_and_ids(cells):
    for place, cell in enumerate(cells):
        cell.update(metadata={}, id=f"other-{place}")


def keep_only_the_answers(cells):
    cells[:] = [cell for cell in cells if role(cell).solution]


def answer_in_a_locked_cell(cells):
    answer, test = (cells[place_of(cells, n)] for n in ("verdict", "test_verdict"))
    answer.source, test.source = "", f"{answer.source}\n{test.source}"


def spoil_the_metadata(cells):
    cells[place_of(cells, "adjusted")].metadata["nbgrader"] = {}


DAMAGES = {
    copy_an_answer: ("copied: adjusted", 14),
    delete_a_test: ("missing: test_adjusted", 14),
    drop_the_metadata_and_ids: ("without metadata", 14),
    keep_only_the_answers: ("missing: cell-0", 14),
    answer_in_a_locked_cell: ("edited though locked: test_verdict", 11),
    spoil_the_metadata: ("without metadata: adjusted", 14),
}


@pytest.mark.slow
def test_a_damaged_notebook_is_named_and_the_class_is_still_marked(source, tmp_path):
    course = shutil.copytree(source.parent, tmp_path / "course")
    nbgrader(course, "generate_assignment", "routing")
    right = filled_in(course, "routing", note="My note.")
    texts = {"a_cut_off": right[:5000], "whole": right}
    for damage in DAMAGES:
        damage((notebook := nbformat.reads(right, 4)).cells)
        texts[damage.__name__] = json.dumps(notebook)
    for student, text in texts.items():
        (folder := course / "submitted" / student / "routing").mkdir(parents=True)
        (folder / "routing.ipynb").write_text(text, "utf-8")

    log = nbgrader(course, "autograde", "routing", status=1)
    assert re.findall(r"error processing assignment '\w+' for student '(\w+)", log) == [
        "a_cut_off"
    ]
    named = dict(re.findall(r"CHECK (\w+): (.*)", log))
    assert set(named) == {damage.__name__ for damage in DAMAGES}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        for damage, (fault, score) in DAMAGES.items():
            student = damage.__name__
            marked = gradebook.find_submission_notebook("routing", "routing", student)
            assert fault in named[student]
            assert (marked.score, marked.flagged) == (score, True), student
            assert marked.needs_manual_grade, "Its note must not get 0 unread."


def released(course, name):
    return (course / "release" / name / f"{name}.ipynb").read_text("utf-8")


def collect(course, name, files, *options):
    (archive := course / "downloaded" / name / "archive").mkdir(
        parents=True, exist_ok=True
    )
    with ZipFile(archive / "submissions.zip", "w") as download:
        for path, content in files.items():
            download.writestr(path, content)
    return nbgrader(course, "zip_collect", name, *options)


@pytest.mark.slow
def test_no_students_upload_stops_the_collection(source, tmp_path):
    course = shutil.copytree(source.parent, tmp_path / "course")
    done, blank = '{"nbgrader": "done"}', '{"nbgrader": "raise NotImplementedError()"}'
    with ZipFile(folder := BytesIO(), "w") as upload:
        upload.writestr("offers/offers.ipynb", done)
        upload.writestr("offers/.ipynb_checkpoints/offers-checkpoint.ipynb", "old")
        upload.writestr("__MACOSX/offers/._offers.ipynb", "a Mac's own")
    files = {
        "Two files_11_assignsubmission_file/offers (1).ipynb": blank,
        "Two files_11_assignsubmission_file/offers.ipynb": done,
        "Folder_12_assignsubmission_file_/work.zip": folder.getvalue(),
        "Capital 李_13_assignsubmission_file/Offers.ipynb": done,
        "Capital 李_13_assignsubmission_file/routing.ipynb": '{"nbgrader": "other"}',
        "Renamed_14_assignsubmission_file/08-cutoffs.ipynb": "{}",
        "Renamed_14_assignsubmission_file/my work.ipynb": done,
        "No folder_15_assignsubmission_file_offers.ipynb": done,
        "Namesake_16_assignsubmission_file/offers.ipynb": done,
        "Namesake_17_assignsubmission_file/offers.ipynb": done,
        "Wrong kind_18_assignsubmission_file/offers.pdf": "%PDF",
    }
    log = collect(course, "offers", files)

    def collected():
        notebooks = course.glob("submitted/*/offers/*")
        return {path.parts[-3]: (path.name, path.read_text()) for path in notebooks}

    students = ["Two files", "Folder", "Capital 李", "Renamed", "No folder"]
    students += ["Namesake_16", "Namesake_17"]
    assert collected() == dict.fromkeys(students, ("offers.ipynb", done))
    flagged = set(re.findall(r"CHECK (.+?)_\d+_assign", log))
    assert flagged == {"Two files", "Capital 李", "Namesake", "Wrong kind"}

    # In a later download, or another assignment, Moodle may give her another number.
    again = {"Renamed_99_assignsubmission_file/offers.ipynb": "new"}
    collect(course, "offers", again, "--force")
    assert collected()["Renamed"] == ("offers.ipynb", "new")


@pytest.mark.slow
def test_the_last_challenge_is_marked_on_secret_samples_and_ranked(source, tmp_path):
    course = Path(shutil.copytree(source.parent, tmp_path / "course"))
    teachers = (source / "screening/screening.ipynb").read_text("utf-8")
    practice, hidden = re.findall(r"seed=(\d+)", teachers)
    write_assignment(tmp_path / "other", "screening", "spring")
    assert hidden not in (tmp_path / "other/screening.ipynb").read_text("utf-8")

    def run(*command):
        done = subprocess.run(command, cwd=course, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        return done.stdout

    run(NBGRADER, "generate_assignment", "screening")
    released = course / "release/screening"
    handed_out = b"".join(p.read_bytes() for p in released.rglob("*") if p.is_file())
    assert practice.encode() in handed_out
    assert hidden.encode() not in handed_out
    assert b"too_late" not in handed_out

    ours = next(c.source for c in nbformat.reads(teachers, 4).cells if role(c).solution)
    answers = {
        "Ada": ours,
        "Ben": ours.replace("if not too_late & set(inputs[model])", "if True"),
        "Cy": ours.replace("2 * error", "error"),
        "Di": "def study(*_): return 1",
    }
    for student, answer in answers.items():
        folder = shutil.copytree(released, course / "submitted" / student / "screening")
        notebook = nbformat.read(folder / "screening.ipynb", 4)
        next(cell for cell in notebook.cells if role(cell).solution).source = answer
        nbformat.write(notebook, folder / "screening.ipynb")
        # An easier challenge, in the student's own copy, must not help.
        brief = folder / "labs/challenges/brief.py"
        brief.write_text(brief.read_text("utf-8").replace("= 170", "= 0"), "utf-8")
    run(NBGRADER, "autograde", "screening")
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        marks = {s: book.find_submission("screening", s).code_score for s in answers}
    assert marks == {"Ada": 14, "Ben": 0, "Cy": 6, "Di": 0}
    _, *lines = run(sys.executable, "ranking.py").splitlines()
    assert [line.split()[-1] for line in lines] == ["Ada", "Cy", "Ben", "Di"]
