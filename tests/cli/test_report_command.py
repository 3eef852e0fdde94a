"""`rccnrs report`, on files as people have them."""

import re
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from rccnrs import evaluation as ev
from rccnrs.cli import main

ROOT = Path(__file__).parents[2]
RANDOM = np.random.RandomState(0)
LOGIT = 2 * RANDOM.randn(300) - 1
VISITS = pd.DataFrame(
    {
        "visit_id": range(300),
        "patient": np.arange(300) // 3,
        "sex": RANDOM.choice(["F", "M"], 300),
        "age": RANDOM.randint(20, 90, 300),
        "outcome": np.where(RANDOM.rand(300) < expit(LOGIT), "bad", "good"),
        "old": expit(LOGIT + 2 * RANDOM.randn(300)).round(4),
        "new": expit(LOGIT).round(4),
    }
)
DIGITS = RANDOM.randint(12, size=300)
CHANCES = pd.DataFrame(
    softmax(3 * np.eye(12)[DIGITS] + RANDOM.randn(300, 12), axis=1)
).round(6)
TRUTH = "--truth outcome --positive bad"
USUAL = f"{TRUTH} --scores old new"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_progress_bar_on_a_slow_machine(monkeypatch):
    monkeypatch.setattr("rccnrs.evaluation._audit.engine._PATIENCE_IN_SECONDS", 3600)


def run(table, flags, **saving):
    table.to_csv("in.csv", index=False, **saving)
    return main(["report", "in.csv", *shlex.split(flags)])


def is_saved(report):
    page = Path("report.html").read_text("utf-8")
    return report._repr_html_() in re.sub('<div class="figures">.*?</div>', "", page)


def test_the_readme_command_prints_what_the_readme_shows(capsys):
    readme = (ROOT / "README.md").read_text("utf-8")
    _, _, file, *flags = shlex.split(re.search(r"rccnrs report .*", readme)[0])
    assert main(["report", str(ROOT / file), *flags]) == 0
    page = unescape(Path("report.html").read_text("utf-8"))
    quoted = " ".join(re.findall(r"^> ?(.*)", readme, re.M)).replace("**", "")
    sentences = re.split(r"(?<=\.) +", quoted)
    assert len(sentences) >= 3
    assert [sentence for sentence in sentences if sentence not in page] == []
    assert capsys.readouterr().err == ""


def test_the_file_gives_what_the_function_gives(capsys):
    flags = "--cost-fn 5 --cost-fp 1 --groups patient --by sex --at-least recall=0.8"
    assert run(VISITS, f"{USUAL} {flags} --seed 3 --confidence 0.9") == 0
    expected = ev.report(
        VISITS["outcome"],
        VISITS[["old", "new"]],
        "bad",
        measure=ev.expected_cost(fp=1, fn=5),
        groups=VISITS["patient"],
        by=VISITS["sex"],
        at_least={"recall": 0.8},
        confidence=0.9,
        random_state=3,
    )
    assert is_saved(expected)
    printed = capsys.readouterr()
    assert printed.out.startswith("Models: old, new.\n")
    assert "warning" not in printed.err


def test_a_file_from_a_european_spreadsheet(capsys):
    table = VISITS.rename(columns={"new": "modèle"})
    saving = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    flags = f"{TRUTH} --scores old modèle --cutoff 0.5"
    assert run(table, flags, **saving) == 1
    assert "--encoding cp1252" in capsys.readouterr().err
    assert run(table, f"{flags} --encoding cp1252", **saving) == 0
    assert is_saved(
        ev.report(table["outcome"], table[["old", "modèle"]], "bad", cutoff=0.5)
    )


@pytest.mark.parametrize(
    ("classes", "flags"), [((True, False), ""), ((1, 0), ""), ((1, 2), "--positive 1")]
)
def test_classes_that_are_no_text(classes, flags):
    truth = np.where(VISITS["outcome"] == "bad", *classes)
    assert (
        run(pd.DataFrame({"y": truth, "new": VISITS["new"]}), f"--truth y {flags}") == 0
    )
    assert is_saved(ev.report(truth, VISITS[["new"]], classes[0]))


def test_two_classes_from_labels_and_from_a_column_for_each():
    table = VISITS[["outcome"]].assign(
        rule=np.where(VISITS["old"] > 0.5, "bad", "good"),
        net_good=1 - VISITS["new"],
        net_bad=VISITS["new"],
    )
    assert run(table, f"{TRUTH} --scores rule net") == 0
    scores = {"rule": 1 * (VISITS["old"] > 0.5), "net": VISITS["new"]}
    assert is_saved(ev.report(VISITS["outcome"], scores, "bad"))


@pytest.mark.parametrize(
    ("form", "name"), [("{}", "model"), ("net_{}", "net"), ("P({})", "P")]
)
def test_many_classes(form, name):
    guess = np.where(np.arange(300) % 2, DIGITS, 0)
    table = CHANCES.rename(columns=form.format).assign(
        digit=DIGITS, guess=guess, id=range(300)
    )
    assert run(table, f"--truth digit --measure macro_f1 --scores guess {form}") == 0
    assert is_saved(
        ev.multiclass_report(
            DIGITS, {"guess": guess, name: CHANCES}, measure="macro_f1"
        )
    )


def test_chosen_columns_are_the_only_ones_read():
    table = VISITS.assign(fee=[f"${n}.50" for n in range(300)])
    assert run(table, f"{USUAL} --scores age") == 0
    assert is_saved(ev.report(VISITS["outcome"], VISITS[["age"]], "bad"))


def test_a_warning_is_one_line(capsys):
    assert run(VISITS.assign(site=np.arange(300) % 5), f"{USUAL} --groups site -q") == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("rccnrs: warning: There are only 5 groups")


def test_long_work_shows_its_progress(capsys, monkeypatch):
    monkeypatch.setattr("rccnrs.evaluation._audit.engine._PATIENCE_IN_SECONDS", 0)
    run(VISITS, USUAL)
    assert "2/2" in capsys.readouterr().err
    run(VISITS, f"{USUAL} --quiet")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        (VISITS, "--truth result", "has no column 'result'"),
        (VISITS, "--truth outcome", "--positive must name the class to flag"),
        (VISITS, "--truth outcome --positive ill", "one of ['"),
        (VISITS, f"{USUAL} --by gender", "no column 'gender'"),
        (VISITS, f"{USUAL} --by visit_id", "the limit is 100"),
        (VISITS, f"{USUAL} --scores sex", "must hold numbers"),
        (VISITS, f"{USUAL} --scores outcome", "holds the truth"),
        (VISITS, f"{USUAL} --cost-fn 5", "both --cost-fn and --cost-fp"),
        (VISITS, f"{USUAL} --cost-fn -5 --cost-fp 1", "not negative"),
        (VISITS, f"{USUAL} --at-most 0.1", "as in --at-most fpr=0.1"),
        (VISITS, f"{USUAL} --measure auc", "whole curve"),
        (VISITS, f"{USUAL} --encoding nonesuch", "unknown encoding"),
        (VISITS, f"{USUAL} --sheet one", "cannot be read"),
        (VISITS, f"{USUAL} -o in.csv", "would overwrite"),
        (VISITS, f"{USUAL} -o nowhere/r.html", "a folder that exists"),
        (VISITS, "--truth age --scores new", "which is none of the 69 true classes"),
        (
            VISITS.assign(outcome=VISITS["outcome"].mask(VISITS.index == 9, "baf")),
            USUAL,
            "3 classes, the rarest being 'baf' (1 of the rows)",
        ),
        (VISITS.assign(outcome="bad"), USUAL, "has only one class"),
        (VISITS[:8], USUAL, "needs 5 rows of each class"),
        (VISITS[:0], USUAL, "no row"),
        (VISITS.assign(new=VISITS["new"][1:]), USUAL, "first on line 2"),
        (VISITS.assign(outcome=VISITS["outcome"][1:]), USUAL, "pass --drop-unlabeled."),
        (
            CHANCES.add_prefix("p").assign(y=DIGITS),
            "--truth y --cutoff 0.5",
            "for two classes",
        ),
    ],
)
def test_bad_input_gets_one_line(table, flags, message, capsys):
    assert run(table, flags) == 1
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert message in line
    assert not re.search(r"y_true|dtype=|header=|target=", line)
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_file_that_is_not_there(capsys):
    assert main(["report", "absent.csv", "--truth", "y"]) == 1
    assert "absent.csv" in capsys.readouterr().err


def test_a_mistyped_option_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        run(VISITS, f"{USUAL} --margin 0,2")
    (line,) = capsys.readouterr().err.splitlines()
    assert "--margin: invalid float value: '0,2'" in line


@pytest.mark.parametrize("prefix", ["net_", ""])
def test_a_class_that_no_row_of_the_file_has(prefix):
    rows = DIGITS != 11
    table = CHANCES.add_prefix(prefix).assign(y=DIGITS)[rows]
    assert run(table, "--truth y --scores *") == 0
    name = prefix.rstrip("_") or "model"
    assert is_saved(ev.multiclass_report(DIGITS[rows], {name: CHANCES[rows]}))


@pytest.mark.parametrize(("flags", "n_scripts"), [([], 1), (["--no-board"], 0)])
def test_the_board_can_be_left_out(tmp_path, flags, n_scripts):
    VISITS[["outcome", "new"]].to_csv(path := tmp_path / "visits.csv", index=False)
    output = tmp_path / "report.html"
    command = [str(path), "--truth", "outcome", "--positive", "bad", "-o", str(output)]
    assert main(["report", *command, *flags]) == 0
    assert output.read_text("utf-8").count("<script") == n_scripts
