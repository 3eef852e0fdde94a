"""`rccnrs report` as a build runs it: typed files in, JSON and an exit status out."""

import json
import shlex
from decimal import Decimal
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from made_up import clinic

from rccnrs import evaluation as ev
from rccnrs.cli import main

VISITS = clinic(0, 100).drop(columns="bold").assign(w=1 + np.arange(400) % 7 / 2)
USUAL = "--truth outcome --positive ill --scores true noise -q"
WRITERS = {
    "in.csv": lambda table, path: table.to_csv(path, index=False),
    "in.parquet": pd.DataFrame.to_parquet,
    "indexed.PARQUET": lambda table, path: table.set_index("patient").to_parquet(path),
    "polars.parquet": lambda table, path: pl.from_pandas(table).write_parquet(path),
    "typed.parquet": lambda table, path: (
        table.astype(
            {
                "outcome": pd.CategoricalDtype(["ill", "unused", "well"]),
                "patient": "Int64",
            }
        )
        .assign(w=table["w"].map(Decimal))
        .to_parquet(path)
    ),
    "in.jsonl": lambda table, path: Path(path).write_text(as_lines(table)),
    "lines.json": lambda table, path: Path(path).write_text(
        as_lines(table.assign(unused=10**20))
    ),
    "list.json": lambda table, path: Path(path).write_text(
        json.dumps(table.to_dict("records"))
    ),
    "folder": lambda table, path: table.assign(part="a").to_parquet(
        path, partition_cols=["part"]
    ),
    "windows.ndjson": lambda table, path: Path(path).write_text(
        as_lines(table) + "\n", "utf-8-sig", newline="\r\n"
    ),
}


def as_lines(table):
    return "".join(json.dumps(row) + "\n" for row in table.to_dict("records"))


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(flags, table=VISITS, file="in.csv", output="out.json"):
    WRITERS[file](table, file)
    return main(["report", file, *shlex.split(flags), "-o", output])


def saved():
    return json.loads(Path("out.json").read_text())


@pytest.fixture(scope="module")
def expected():
    rows = {"groups": VISITS["patient"], "sample_weight": VISITS["w"]}
    return ev.report(VISITS["outcome"], VISITS[["true", "noise"]], "ill", **rows)


@pytest.mark.parametrize("file", WRITERS)
def test_every_kind_of_file_gives_what_the_function_gives(file, expected):
    assert run(f"{USUAL} --groups patient --weights w", file=file) == 0
    assert saved()["advice"] == expected.advice
    assert saved()["cutoff"] == pytest.approx(expected.cutoff, rel=1e-14)


@pytest.mark.parametrize("file", ["in.parquet", "in.jsonl"])
def test_nested_columns_a_missing_label_and_the_weights_are_not_models(file, capsys):
    table = VISITS[["true"]].assign(
        y=[None, *(1 * (VISITS["outcome"] == "ill"))[1:]],
        w=VISITS["w"] / 10,
        tags=[["a", "b"]] * 400,
        about=[{"ward": n % 3} for n in range(400)],
    )
    flags = "--truth y --positive 1 --weights w --scores true"
    assert run(flags, table, file) == 1
    assert "pass --drop-unlabeled." in capsys.readouterr().err
    assert run(f"{flags} tags --drop-unlabeled", table, file) == 1
    assert "'tags' holds a list" in capsys.readouterr().err
    assert run(f"{flags} --drop-unlabeled", table, file) == 0
    assert [line["model"] for line in saved()["cutoffs"]] == ["true"]


@pytest.mark.parametrize(("baseline", "status"), [("noise", 0), ("true", 3)])
def test_the_exit_status_tells_the_gates_result(baseline, status, capsys):
    assert run(f"{USUAL} --baseline {baseline} --margin 0.01 --cutoff 0.2") == status
    assert ("Not passed" in capsys.readouterr().out) == bool(status)
    report = saved()
    assert (report["format"], report["passed"]) == (1, not status)
    assert (report["baseline_model"], report["margin"]) == (baseline, 0.01)
    assert baseline not in [line["model"] for line in report["differences"]]


@pytest.mark.parametrize(
    ("file", "low"), [("in.parquet", np.float32(0.1)), ("in.jsonl", 1e-310)]
)
def test_scores_keep_their_precision(file, low):
    y = np.arange(100) % 2
    scores = np.where(y, np.where(np.arange(100) < 40, 0.9, 0.7), low)
    table = pd.DataFrame({"y": y, "p": scores.astype(type(low))})
    assert run("--truth y --cutoff 0.7", table, file) == 0
    assert saved()["cutoffs"][0]["recall"] == 1


def test_the_json_has_the_tables_and_no_curve():
    run(f"{USUAL} --prevalence 0.02 --description 'Made up.'")
    report = saved()
    assert report["class_sizes"][1]["share"] == pytest.approx(0.02)
    assert report["description"] == "Made up."
    assert "curve" not in report["calibrations"]["true"]
    assert len(Path("out.json").read_bytes()) < 12_000


def test_many_classes_take_weights_subgroups_and_a_baseline():
    y = np.arange(400) % 3
    table = VISITS[["sex", "w"]].assign(y=y, ward=y == 9, old=y, new=np.minimum(y, 1))
    flags = "--truth y --scores old new --weights w --by sex ward --separately"
    assert run(f"{flags} --baseline old", table) == 3
    names = [line["subgroup"] for line in saved()["subgroup_sizes"]]
    assert names == ["sex: F", "sex: M", "ward: False"]


def test_the_description_is_shown_as_text_above_the_verdict():
    run(f"{USUAL} --description '<b>One clinic, 2025'", output="out.html")
    page = Path("out.html").read_text("utf-8")
    assert "<b>One" not in page
    assert unescape(page).index("<p><b>One clinic, 2025</p>") < page.index('"verdict"')


@pytest.mark.parametrize("name", ["data.json", "data.parquet", "data.txt", "data"])
def test_someones_data_is_never_written_over(name, capsys):
    Path(name).write_text('{"precious": 1}')
    assert run(USUAL, output=name) == 1
    assert name in capsys.readouterr().err
    assert Path(name).read_text() == '{"precious": 1}'


def test_a_report_is_replaced_and_an_unknown_suffix_is_refused(capsys):
    assert [run(USUAL), run(USUAL)] == [0, 0]
    assert run(USUAL, output="out.pdf") == 1
    assert "must end in .html or .json" in capsys.readouterr().err
    assert not Path("out.pdf").exists()


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("", 1, "needs the cutoff of 'old' and 'new'"),
        ("--cutoff 0.2", 3, "new is shown to be worse"),
        ("--cutoff OLD=0.2 new=0.02", 0, "Passed"),
        ("--cutoff old=0.2", 1, "must name the models"),
        ("--cutoff 0.2 0.02", 1, "old=0.5 new=0.05"),
        ("--measure roc_auc", 0, "no worse than old in AUC"),
        ("--measure log_loss", 3, "shown to be worse than old in log loss"),
    ],
)
def test_a_gate_judges_the_cutoff_that_will_be_shipped(flags, status, words, capsys):
    table = clinic(0, 1000)
    table = table.assign(old=table["true"], new=table["true"] / 10)
    gate = (
        "--truth outcome --positive ill --scores old new --baseline old --margin 0.05"
    )
    assert run(f"{gate} {flags}", table) == status
    assert words in " ".join(" ".join(capsys.readouterr()).split())


@pytest.mark.parametrize(
    ("changes", "flags", "message"),
    [
        ({"w": -VISITS["w"]}, "--weights w", "'w' must be finite and not"),
        ({"w": VISITS["w"][1:]}, "--weights w", "'w' has no value in 1 of"),
        ({"w": 0}, "--weights w", "'w' must not be all zero"),
        ({}, "--weights sex", "'sex' must hold numbers"),
        ({}, "--weights size", "has no column 'size'"),
        ({}, "--prevalence 2", "such as 0.02 for 2%"),
        ({}, "--baseline old", "('true' and 'noise'), and not 'old'"),
        ({}, "--margin 0.1", "needs a baseline"),
        ({}, "--separately", "none are named"),
        ({}, "--truth y", "has no column 'y'"),
    ],
)
def test_bad_input_gets_one_line(changes, flags, message, capsys):
    assert run(f"{USUAL} {flags}", VISITS.assign(**changes), "in.parquet") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("out.json").exists()


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b'{"y": 1}\n{"y"', None])
@pytest.mark.parametrize("file", ["in.parquet", "in.jsonl"])
def test_a_damaged_or_absent_file_gets_one_line(file, content, capsys):
    if content is not None:
        Path(file).write_bytes(content)
    assert main(["report", file, "--truth", "y", "-q"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert file in line
