"""The models that `rccnrs report` is given, in files that other tools wrote."""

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

N = 400
RANDOM = np.random.RandomState(0)
LOGIT = 2 * RANDOM.randn(N) - 0.5
Y = 1 * (RANDOM.rand(N) < expit(LOGIT))
P, WEAK = expit(LOGIT), expit(LOGIT / 3 + RANDOM.randn(N))
PRED, TEXT = 1 * (P > 0.5), np.array(["good", "bad"])
RULE = 1 * (LOGIT + RANDOM.randn(N) > 0)
FARE = np.exp(3 + Y + RANDOM.randn(N)).round(2)
SEX = RANDOM.randint(2, size=N)
NOISE = RANDOM.randn(3, N)
CLASSES = np.array(["cat", "dog", "hen"])
LOGITS = 2 * RANDOM.randn(N, 3)
PLACES = (LOGITS + RANDOM.gumbel(size=(N, 3))).argmax(axis=1)
PETS, NET = CLASSES[PLACES], softmax(LOGITS, axis=1)
TREE = (LOGITS + 2 * RANDOM.randn(N, 3)).argmax(axis=1)
BAD = "--positive bad"


def named(form, values, classes=CLASSES):
    return dict(zip(map(form.format, classes), np.transpose(values), strict=True))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The exit status, and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def run(columns, flags="", **saving):
        if isinstance(columns, str):
            Path("in.csv").write_text(columns, "utf-8")
        else:
            pd.DataFrame(columns).to_csv("in.csv", **{"index": False} | saving)
        arguments = ["in.csv", "--truth", "y", "-q", "--no-board", *shlex.split(flags)]
        status = main(["report", *arguments])
        return status, " ".join(" ".join(capsys.readouterr()).split())

    # The figures take most of the time, and have their own tests.
    monkeypatch.setattr("rccnrs.display._report.page._as_html", lambda plate: "")
    return run


def models_in(printed):
    return re.match(r"Models: (.*?)\.(?: |$)", printed)[1]


def is_saved(report):
    return report._repr_html_() in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("columns", "line", "models"),
    [
        ({"good": 100 * P, "weak": WEAK}, "good weak", "good, weak"),
        ({"utilisation": P, "xgb": WEAK}, "utilisation xgb", "utilisation, xgb"),
        ({"my model": P, "note": "x", "it's $": WEAK}, None, "my model, it's $"),
        ({"net_0": 1 - P, "net_1": P}, "net", "net"),
        ({"p0": 1 - P, "p1": P}, '"p{}"', "p"),
        ({"model_0": WEAK, "model_1": P}, "model_0 model_1", "model_0, model_1"),
        ({"y": PETS, "id": range(N)} | named("net_{}", NET), "net", "net"),
        (
            {"y": PETS, "tree": CLASSES[TREE]} | named("{}", NET),
            'tree "{}"',
            "tree, model",
        ),
    ],
)
def test_of_several_columns_it_asks_and_the_line_works(run, columns, line, models):
    status, printed = run({"y": Y} | columns)
    assert status == 1
    assert all(name in printed for name in columns.keys() - {"y"})
    assert not Path("report.html").exists()
    to_paste = printed.rsplit("--scores ", 1)[1]
    assert to_paste == (line or to_paste)
    status, printed = run({"y": Y} | columns, f"--scores {to_paste}")
    assert (status, models_in(printed)) == (0, models)


def test_the_only_column_that_can_be_meant_needs_no_name(run):
    table = {"y": Y, "p": P, "sex": SEX, "w": FARE, "who": np.arange(N) // 2}
    status, printed = run(table, "--by sex --weights w --groups who", index=True)
    assert (status, models_in(printed)) == (0, "p")


@pytest.mark.parametrize(
    ("names", "models"),
    [
        ('"*"', "new_a, new_b, old, net, P[1]"),
        ('"new_*" OLD old', "new_a, new_b, old"),
        ("net P[1]", "net, P[1]"),
        ("net_0 net_1", "net"),
        ("net_1", "net_1"),
    ],
)
def test_names_and_patterns(run, names, models):
    table = {"y": Y, "new_a": P, "new_b": RULE, "old": WEAK, "sex": SEX}
    table |= {"net_0": 1 - P, "net_1": P, "P[1]": LOGIT}
    status, printed = run(table, f"--scores {names} --by sex")
    assert (status, models_in(printed)) == (0, models)


@pytest.mark.parametrize("names", ['"*"', "old new other"])
@pytest.mark.parametrize(
    ("new", "words"),
    [
        (np.nan, "'new' has no value in 400 of its rows"),
        (["NA", *P[1:]], "'new' has no value in 1 of its rows, first on line 2"),
        ([*P[:-1], "failed"], "'failed' on line 401"),
        ([f"[{1 - p}, {p}]" for p in P], "holds a list"),
        (pd.date_range("2020", periods=N), "must hold numbers"),
    ],
)
def test_a_broken_candidate_stops_a_gate(run, names, new, words):
    table = {"y": Y, "old": WEAK, "new": new, "other": P}
    status, printed = run(table, f"--baseline old --scores {names}")
    assert (status, words in printed) == (1, True), printed
    assert "No model can be read from 'new'" in run(table)[1]


def test_a_candidate_in_percent_is_judged(run):
    run({"y": Y, "a": 100 * P, "b": [f"{100 * p:.1f}%" for p in WEAK]}, '--scores "*"')
    assert is_saved(ev.report(Y, {"a": 100 * P, "b": WEAK.round(3)}))


def test_a_harnesss_marks_are_not_taken_for_classes(run):
    table = {"y": PLACES, "acc": 1 * (TREE == PLACES), "acc_norm": RULE}
    assert run(table)[0] == 1


@pytest.mark.parametrize(
    ("columns", "flags", "words"),
    [
        (named("z_{}", LOGITS), "--scores z", "apply softmax"),
        (named("z_{}", LOGITS), '--scores "*"', "as --scores net"),
        (named("net_{}", NET * 0.8), "--scores net", "on line 2 they do not"),
        (
            named("net_{}", NET[:, :2], CLASSES[:2]),
            "--scores net",
            "no column 'net_hen'",
        ),
        ({"tree": np.char.title(CLASSES[TREE])}, "", "spells a class in another way"),
        ({"tree": TREE}, "", "none of the 3 true classes"),
        ({"tree": TREE}, "--scores bush*", "no column 'bush*'"),
        ({"y": TEXT[Y], "a": ["unsure", *TEXT[PRED][1:]]}, BAD, "'unsure' on line 2"),
        ({}, "", "no column left"),
    ],
)
def test_what_cannot_be_a_model(run, columns, flags, words):
    status, printed = run({"y": PETS} | columns, flags)
    assert (status, words in printed) == (1, True), printed


def test_a_class_that_the_model_knows_and_no_row_has(run):
    table = pd.DataFrame(named("net_{}", NET) | {"y": PETS, "net_version": 3})
    table = table.query("y != 'hen'")
    assert run(table, "--positive dog --scores net")[0] == 0
    assert is_saved(ev.report(table["y"], {"net": table["net_dog"]}, "dog"))


def test_two_logits_are_judged_by_their_difference(run):
    logits = {"z_bad": LOGIT + NOISE[0] / 2, "z_good": NOISE[0] / 2}
    run({"y": TEXT[Y]} | logits, f"{BAD} --scores z")
    assert is_saved(
        ev.report(TEXT[Y], {"z": logits["z_bad"] - logits["z_good"]}, "bad")
    )


def test_a_probability_a_hair_past_1_keeps_its_calibration(run):
    _, printed = run({"y": Y, "good": np.where(P.max() == P, 1.00001, P)})
    assert "no large fault in the probabilities of good" in printed


def test_labels_have_no_cutoff(run):
    _, printed = run({"y": Y, "pred": PRED}, "--positive 0")
    assert "Recommended: pred, calling a row of class 0 if its label says so" in printed
    assert "at least" not in printed


def test_classes_and_groups_with_leading_zeros_stay_apart(run):
    codes, who = np.array(["01", "1", "001"]), np.arange(N) // 2
    groups = [f"{'0' * (n % 2)}{n // 2}" for n in who]
    table = {"y": codes[PLACES], "tree": codes[np.minimum(TREE, 1)], "who": groups}
    assert run(table, "--groups who")[0] == 0
    models, groups = {"tree": table["tree"]}, pd.Series(who, name="who")
    assert is_saved(ev.multiclass_report(table["y"], models, groups))


@pytest.mark.parametrize(
    ("column", "odd", "words"),
    [
        ("y", "Cat", "letter case"),
        ("y", "NA", "--na-values NA"),
        ("who", "P020", "letter case"),
        ("who", "NA", "--na-values NA"),
    ],
)
def test_a_doubtful_label_stops_it_unless_kept_as_written(run, column, odd, words):
    who = [f"p{n // 2:03}" for n in range(N)]
    table = pd.DataFrame({"y": PETS, "tree": CLASSES[TREE], "who": who})
    table.loc[:9, column] = odd
    status, printed = run(table, "--groups who")
    assert (status, words in printed) == (1, True)
    assert printed.endswith(f"--as-written {column}.")
    assert run(table, f"--groups who --as-written {column}")[0] == 0


@pytest.mark.parametrize("sep", [" ", ",", "\t"])
def test_row_names_under_a_header_that_is_one_short(run, sep):
    table = pd.DataFrame({"y": Y, "pred": PRED}, range(1, N + 1))
    saving = {"sep": sep, "index": True, "index_label": False}
    status, printed = run(table, **saving)
    assert (status, printed.endswith("pass --row-names.")) == (1, True)
    assert run(table, "--row-names", **saving)[0] == 0
    assert is_saved(ev.report(Y, {"pred": PRED}))


CLEAN = pd.DataFrame({"y": TEXT[Y], "p": P.round(4)})
ROWS = CLEAN.to_csv(index=False, header=False, lineterminator="\n")


@pytest.mark.parametrize(
    "content",
    [
        f"Risk of y, by model\n\ny,p\n{ROWS}",
        f"y,p\n{ROWS}".replace(",", ";").replace(".", ","),
        f"Y , P\n{ROWS}",
        "y,p\n" + "".join(f"{y},{100 * p:.2f}%\n" for y, p in CLEAN.to_numpy()),
        "y,p,fee,fee\n" + ROWS.replace("\n", ",$1.50,n/a\n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_ones_report(run, content):
    assert run(content, f"{BAD} --scores p")[0] == 0
    assert is_saved(ev.report(CLEAN["y"], CLEAN[["p"]], "bad"))
    assert (
        "fee" not in unescape(Path("report.html").read_text("utf-8")).split("<main>")[1]
    )


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (f"y,p\ntext,share\n{ROWS}", "--skip-lines 2"),
        (f"y,p\n{ROWS}Total,150.3\n", "--skipfooter 1"),
        (f"y,p\n{ROWS}bad", "--skipfooter 1"),
    ],
)
def test_lines_that_are_no_data(run, content, remedy):
    status, printed = run(content, BAD)
    assert (status, remedy in printed) == (1, True), printed
    assert run(content, f"{BAD} {remedy}")[0] == 0
    assert is_saved(ev.report(CLEAN["y"], CLEAN[["p"]], "bad"))
