"""Which columns `rccnrs report` takes for models, in files that other tools wrote."""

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
AGE, SEX = RANDOM.randint(18, 90, N), RANDOM.randint(2, size=N)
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


AS_IN_1_1_0 = {
    "beside features": (
        {"id": range(N), "age": AGE, "sex": SEX, "Fare": FARE, "a": P},
        "a",
    ),
    "with its own labels": ({"p": P, "pred": PRED}, "p"),
    "margins with their labels": ({"svm": LOGIT, "pred": PRED}, "svm"),
    "a margin beside probabilities": ({"prob": WEAK, "svm": LOGIT}, "prob, svm"),
    "margins alone": ({"svm": LOGIT, "chance": NOISE[0]}, "svm, chance"),
    "percentages": ({"a": 100 * P, "b": 100 * WEAK, "age": AGE, "sex": SEX}, "a, b"),
    "points beside margins": ({"svm": LOGIT, "b": 100 * WEAK}, "svm, b"),
    "grades": ({"a": (5 * P).round(), "b": (5 * WEAK).round()}, "a, b"),
    "labels alone": ({"tree": PRED, "rule": RULE, "coin": SEX}, "tree, rule, coin"),
    "labels, one so named": ({"pred": PRED, "rule": RULE}, "pred, rule"),
    "numbered models": ({"model_0": WEAK, "model_1": P}, "model_0, model_1"),
    "numbered margins": ({"m0": LOGIT + NOISE[0], "m1": LOGIT}, "m0, m1"),
    "a useless model 0": ({"m0": expit(NOISE[0]), "m1": P}, "m0, m1"),
    "a constant model": ({"dummy": np.full(N, 0.4), "a": P}, "dummy, a"),
    "a backward model": ({"a": P, "b": 1 - WEAK}, "a, b"),
    "a column for each class": ({"p0": 1 - P, "p1": P}, "p"),
    "an input called a score": ({"a": P, "credit_score": 300 + 5 * AGE}, "a"),
    "mostly 0 or 1": ({"knn": np.where(np.arange(N) % 9, PRED, 0.4)}, "knn"),
    "stratified folds": (
        {"y": np.tile([0] * 25 + [1] * 15, 10), "part": np.arange(N) // 40, "a": P},
        "a",
    ),
}
CORRECTED = {
    "a fare": ({"Fare": FARE, "pred": PRED}, "pred"),
    "an age": ({"PassengerId": range(N), "age": AGE, "y_pred": PRED}, "y_pred"),
    "another model's labels": ({"a": WEAK, "pred": RULE}, "a, pred"),
    "confidence": (
        {"prediction_label": PRED, "prediction_score": np.maximum(P, 1 - P)},
        "prediction_label",
    ),
    "confidence, by any name": (
        {"answer": PRED, "sure": np.maximum(P, 1 - P)},
        "answer",
    ),
    "logits": ({"logit_0": -LOGIT / 2, "logit_1": LOGIT / 2}, "logit"),
    "shifted logits": ({"z0": NOISE[0] - LOGIT, "z1": NOISE[0] + LOGIT}, "z"),
    "a logit held at 0": ({"z0": np.zeros(N), "z1": LOGIT}, "z"),
    "log probabilities": ({"lp_0": np.log(1 - P), "lp_1": np.log(P)}, "lp"),
    "R's booleans": ({"y": Y == 1, ".pred_FALSE": 1 - P, ".pred_TRUE": P}, ".pred"),
    "tidymodels": (
        {"y": TEXT[Y] == "bad", ".pred_class": PRED == 1}
        | {".pred_FALSE": 1 - P, ".pred_TRUE": P},
        ".pred",
    ),
    "the class first": ({"0_prob": 1 - P, "1_prob": P}, "prob"),
    "a slip far past 1": ({"good": np.r_[1.7, P[1:]], "weak": WEAK}, "good, weak"),
}


@pytest.mark.parametrize("case", AS_IN_1_1_0 | CORRECTED)
def test_two_classes(run, case):
    columns, models = (AS_IN_1_1_0 | CORRECTED)[case]
    status, printed = run({"y": Y} | columns)
    assert (status, models_in(printed)) == (0, models), printed
    assert "--groups" not in printed
    assert "leak" not in printed
    assert ("backwards" in printed) == (case == "a backward model")


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        ({"y": PLACES + 1, "pred": TREE + 1} | named("x{}", NOISE.T, "123"), "pred"),
        (
            {"y": PLACES + 1, "pred": TREE + 1} | named("x{}", expit(NOISE.T), "123"),
            "pred",
        ),
        (
            {"y": PETS, "tree": CLASSES[TREE], "age": AGE} | named("net_{}", NET),
            "tree, net",
        ),
        ({"y": PETS, "net": CLASSES[TREE]} | named("net_{}", NET), "net"),
        ({"y": PETS, "sure": NET.max(axis=1), "label": CLASSES[TREE]}, "label"),
        ({"y": PETS} | named("P (y={})", NET), "P"),
        (
            {"y": PETS, "label": CLASSES[NET.argmax(axis=1)]} | named("p_{}", NET),
            "p",
        ),
        ({"y": PETS} | named("{}_prob", NET), "prob"),
    ],
)
def test_many_classes(run, columns, models):
    status, printed = run(columns)
    assert (status, models_in(printed)) == (0, models), printed


def test_a_class_that_the_model_knows_and_no_row_has(run):
    table = pd.DataFrame(named("{}", NET) | {"y": PETS}).query("y != 'hen'")
    assert run(table, "--positive dog")[0] == 0
    assert is_saved(ev.report(table["y"], table["dog"], "dog"))


def test_two_logits_are_judged_by_their_difference(run):
    run(
        {"y": TEXT[Y], "logit_bad": LOGIT + NOISE[0] / 2, "logit_good": NOISE[0] / 2},
        BAD,
    )
    assert f"{ev.sweep(Y, LOGIT).roc_auc:.3f}<small>" in Path("report.html").read_text(
        "utf-8"
    )


def test_a_probability_a_hair_past_1_keeps_its_calibration(run):
    good = np.where(P.max() == P, 1.00001, P)
    _, printed = run({"y": Y, "good": good, "weak": WEAK})
    assert "Recommended: good" in printed
    assert "no large fault in the probabilities of good" in printed


@pytest.mark.parametrize(
    ("columns", "words", "line"),
    [
        ({"Fare": FARE, "tree": PRED}, "'Fare': amounts from", "tree"),
        ({"patient": RANDOM.permutation(N), "tree": PRED}, "'patient'", "tree"),
        (
            {"day": 20240101 + np.argsort(np.argsort(Y)) % 28, "a": (5 * P).round()},
            "an ID or a date",
            "a",
        ),
        ({".fitted": P, ".resid": Y - P}, "a residual or another leak", ".fitted"),
        ({".fitted": LOGIT, ".resid": Y - P}, "leak", ".fitted"),
        (
            {"my model": P, "x1": NOISE[0], "x2": LOGIT},
            "no better than chance",
            "'my model'",
        ),
        ({"no": 1 - P, "yes": P}, "adds up to 1 with 'yes'", "yes"),
        ({"y_true's $": P, "z": NOISE[0]}, '"y_true\'s $"', r"'y_true'\''s $'"),
    ],
)
def test_it_stops_where_there_are_two_readings(run, columns, words, line, monkeypatch):
    monkeypatch.setattr("rccnrs.cli._messages.sys", type("Unix", (), {"platform": ""}))
    status, printed = run({"y": Y} | columns)
    assert status == 1
    assert words in printed
    assert printed.endswith(f"--scores {line}")
    assert not Path("report.html").exists()
    assert run({"y": Y} | columns, f"--scores {line}")[0] == 0


@pytest.mark.parametrize(
    ("columns", "flags", "words"),
    [
        (named("logit_{}", LOGITS) | {"y": PETS}, "", "apply softmax"),
        (
            named("z{}", LOGITS) | {"y": PETS},
            "--scores zcat zdog zhen",
            "apply softmax",
        ),
        (
            named("net_{}", NET) | {"y": ["fox", *PETS[1:]], "tree": CLASSES[TREE]},
            "",
            "'net' holds probabilities, but it has no column for class 'fox' (1 of",
        ),
        ({"y": Y, "p": [f"{100 * p:.1f}%" for p in P]}, "", "0.893 for 89.3%"),
        ({"y": Y, "day": pd.date_range("2020", periods=N)}, "", "'day': dates"),
    ],
)
def test_what_must_be_mended_in_the_file(run, columns, flags, words):
    status, printed = run(columns, flags)
    assert status == 1
    assert words in printed
    assert not re.search(r"\w=", printed)


@pytest.mark.parametrize("flags", ["", "--scores score"])
@pytest.mark.parametrize(
    ("name", "seed"), [("model_id", None), ("model", 1), ("variable", None)]
)
def test_models_stacked_in_rows(run, name, seed, flags):
    table = pd.DataFrame(
        {"score": np.r_[P, WEAK], "y": np.r_[Y, Y], name: np.repeat(["a", "b"], N)}
    )
    status, printed = run(
        table.sample(frac=1, random_state=seed) if seed else table, flags
    )
    assert status == 1
    assert f"'{name}' seems to have its own copy of the same cases" in printed
    assert "pivot" in printed


@pytest.mark.parametrize("flags", ["", "--scores p"])
@pytest.mark.parametrize("name", [".row", "case"])
def test_repeats_of_cross_validation(run, name, flags):
    rows = np.concatenate(
        [np.random.RandomState(seed).permutation(N) for seed in range(5)]
    )
    table = {"id": np.arange(5).repeat(N), name: rows + 1, "y": Y[rows], "p": P[rows]}
    _, printed = run(table, flags)
    assert f"too narrow. Then pass --groups {name}" in printed
    assert "--groups" not in run(table, f"{flags} --groups {name}")[1]


@pytest.mark.parametrize("flags", ["", "--scores weak"])
@pytest.mark.parametrize(
    ("better", "words"),
    [
        (100 * P, "If it is a model, pass --scores weak other"),
        (RULE, "If it is a model, pass --scores weak other"),
        (np.array(["no", "yes"])[RULE], "'other'."),
        (Y, "may be a leak"),
    ],
)
def test_a_better_column_is_never_passed_over_in_silence(run, better, words, flags):
    _, printed = run({"y": Y, "weak": WEAK, "other": better}, flags)
    warning = "Left out, but better at predicting than 'weak': 'other'."
    assert printed.index(warning) < printed.index("Recommended: weak")
    assert words in printed
    page = unescape(Path("report.html").read_text("utf-8"))
    assert page.index("Models: weak.") < page.index(warning) < page.index("Recommended")


def test_labels_have_no_cutoff(run):
    _, printed = run({"y": Y, "pred": PRED}, "--positive 0")
    assert "Recommended: pred, calling a row of class 0 if its label says so" in printed
    assert "at least" not in printed


@pytest.mark.parametrize("flags", ["", "--scores pred"])
@pytest.mark.parametrize("sep", [" ", ",", "\t"])
def test_row_names_under_a_header_that_is_one_short(run, sep, flags):
    table = pd.DataFrame({"other": RULE, "y": Y, "pred": PRED}, range(1, N + 1))
    saving = {"sep": sep, "index": True, "index_label": False}
    status, printed = run(table, flags, **saving)
    assert status == 1
    assert printed.endswith("pass --row-names.")
    assert run(table, "--scores pred --row-names", **saving)[0] == 0
    assert is_saved(ev.report(Y, {"pred": PRED}))


@pytest.mark.parametrize("flags", ["", "--scores p"])
@pytest.mark.parametrize(
    ("notes", "lines"),
    [("bad good,continuous\nclass,meta\n", "2 3"), ("text,share\n", "2")],
)
def test_notes_under_the_header(run, notes, lines, flags):
    rows = pd.DataFrame({"y": TEXT[Y], "p": P.round(4)}).to_csv(
        index=False, header=False, lineterminator="\n"
    )
    status, printed = run(f"y,p\n{notes}{rows}", f"{BAD} {flags}")
    assert status == 1
    assert printed.endswith(f"pass --skip-lines {lines}")
    assert run(f"y,p\n{notes}{rows}", f"{BAD} {flags} --skip-lines {lines}")[0] == 0
    assert is_saved(ev.report(TEXT[Y], {"p": P.round(4)}, "bad"))


def test_faults_in_columns_that_are_not_chosen_do_not_matter(run):
    table = pd.DataFrame({"y": Y, "a": P, "fee": "$1.50", "note": 1, "again": "n/a"})
    assert run(table.rename(columns={"again": "note"}), "--scores a")[0] == 0


def test_a_winner_that_may_be_an_input_is_pointed_out(run):
    _, printed = run({"y": Y, "debt_ratio": P, "pred_prob": WEAK})
    assert "values alone: 'debt_ratio'. If that is an input" in printed
    assert "pass --scores pred_prob" in printed
    assert "values alone: 'Fare'" in run({"y": Y, "Fare": FARE})[1]
    assert "values alone" not in run({"y": Y, "forest": P, "tree": WEAK})[1]
    assert "values alone" not in run({"y": Y, "model": P, "old": WEAK})[1]
