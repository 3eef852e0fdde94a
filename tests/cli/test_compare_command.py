"""`rccnrs compare`, from a harness's marks to an exit status and a saved result."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rccnrs import evaluation as ev
from rccnrs.cli import main

RANDOM = np.random.RandomState(0)
PASSAGE = np.arange(200).repeat(3)
EASE = RANDOM.randn(200)[PASSAGE] + RANDOM.randn(600)
MARKS = pd.DataFrame(
    {
        "doc_id": np.arange(600),
        "passage": [f"p{number}" for number in PASSAGE],
        "topic": np.where(PASSAGE < 30, "<law>", "other"),
        "doc": [{"question": "Why?"}] * 600,
        "old": EASE > 0,
        "new": EASE + RANDOM.randn(600) / 3 > -1,
    }
)
GATE = "--scores old new --groups passage --baseline old --margin 0.01"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(flags, table=MARKS, file="marks.jsonl"):
        if file.endswith(".csv"):
            Path(file).write_text(f"Run 7\n{table.to_csv(index=False, sep=';')}")
        else:
            table.to_json(file, orient="records", lines=True)
        status = main(["compare", file, "-o", "result.json", *shlex.split(flags)])
        return status, " ".join(" ".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize("file", ["marks.jsonl", "marks.csv"])
@pytest.mark.parametrize("kind", [bool, int, float])
def test_it_saves_what_the_function_finds(run, file, kind):
    status, printed = run(GATE, MARKS.astype({"old": kind, "new": kind}), file)
    found = ev.compare(
        MARKS[["old", "new"]], baseline="old", margin=0.01, groups=PASSAGE
    )
    saved = json.loads(Path("result.json").read_text())
    assert (status, saved["format"], saved["passed"]) == (0, 1, True)
    assert saved["verdict"] == found.verdict
    assert found.verdict in printed
    (line,) = saved["differences"]
    assert line.pop("model") == "new"
    assert line == pytest.approx(dict(found.differences.loc["new"]))


def test_a_loss_in_one_topic_fails_it_and_the_page_keeps_text_as_text(run):
    table = MARKS.assign(new=MARKS["new"] & (MARKS["topic"] == "other"))
    assert run(GATE, table)[0] == 0
    status, printed = run(f"{GATE} --by topic -o result.html", table)
    assert (status, "by more than 0.01 in topic <law>" in printed) == (3, True)
    page = Path("result.html").read_text("utf-8")
    assert "topic &lt;law&gt;" in page
    assert run(f"{GATE} -o result.html", table)[0] == 0  # It replaces its own page.


def test_grades_are_asked_for_and_then_counted_in_their_order(run):
    table = MARKS.assign(
        old=np.where(MARKS["old"], "C", "I"), new=np.where(MARKS["new"], "C", "P")
    )
    status, printed = run(GATE, table)
    assert (status, "--grades I P C" in printed) == (1, True)
    assert "'P' on line" in run(f"{GATE} --grades I C", table)[1]
    assert run(f"{GATE} --grades I P C", table)[0] == 0
    means = json.loads(Path("result.json").read_text())["means"]
    assert [line["value"] for line in means] == pytest.approx(
        [2 * MARKS["old"].mean(), 1 + MARKS["new"].mean()]
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "add it: --scores doc_id old new"),
        ("--scores doc_id old new", "'doc_id' holds whole numbers"),
        ("--scores old doc", "holds a list or an object"),
        ("--scores old new --by topic", "name a baseline"),
        ("--scores old new --baseline old --margin 1", "Any model would pass"),
    ],
)
def test_bad_input_gets_one_line_and_saves_nothing(run, flags, words):
    status, printed = run(flags)
    assert (status, words in printed) == (1, True), printed
    assert not Path("result.json").exists()
