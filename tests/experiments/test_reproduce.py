"""The result file: resuming it, guarding it, and the copies that the book stores."""

import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from rccnrs import experiments
from rccnrs.cli import main

STORED = Path(__file__).parents[2] / "book" / "results"
SMALL = [
    "reproduce",
    "-q",
    "-j1",
    "--tables",
    "voting",
    "--folds",
    "3",
    "--repeats",
    "2",
]


@pytest.fixture
def finished(tmp_path):
    path = tmp_path / "results.csv"
    assert main([*SMALL, "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize("kept", [0, 10, 74, 75, 200, 1501, -1, None])
def test_a_file_cut_anywhere_is_completed(finished, kept):
    whole = finished.read_bytes()
    finished.write_bytes(whole[:kept])
    assert main([*SMALL, "-o", str(finished)]) == 0
    assert finished.read_bytes() == whole


def test_finished_splits_are_not_run_again(finished):
    header, first, *rest = finished.read_text().splitlines(keepends=True)
    marked = first.rstrip() + "00\n"
    finished.write_text("".join([header, marked, *rest[:9]]))
    main([*SMALL, "-o", str(finished)])
    assert finished.read_text() == "".join([header, marked, *rest])


def test_a_killed_run_resumes(tmp_path):
    path, options = tmp_path / "killed.csv", [*SMALL[:-1], "20"]
    code = "import sys, rccnrs.cli; rccnrs.cli.main(sys.argv[1:])"
    with subprocess.Popen([sys.executable, "-c", code, *options, "-o", path]) as run:
        while run.poll() is None and not (path.exists() and path.stat().st_size > 500):
            time.sleep(0.005)
        run.kill()
    assert 0 < len(pd.read_csv(path)) < 800
    main([*options, "-o", str(path)])
    main([*options, "-o", str(tmp_path / "whole.csv")])
    assert path.read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--seed", "1"], "seed was 0 and is now 1"),
        (["--repeats", "3"], "repeats was 2"),
        (["--folds", "4"], "folds was [3]"),
        (["--tables", "chess"], "other settings"),
        (["--study", "imbalance"], "study was paper"),
    ],
)
def test_other_settings_are_refused(finished, capsys, change, message):
    before = finished.read_bytes()
    assert main([*SMALL, "-o", str(finished), *change]) == 1
    assert message in capsys.readouterr().err
    assert finished.read_bytes() == before


def test_files_that_are_not_ours_are_left_alone(finished, capsys):
    lines = finished.read_text().splitlines(keepends=True)
    edited = "".join(lines[:3] + lines[4:])
    finished.write_text(edited)
    assert main([*SMALL, "-o", str(finished)]) == 1
    assert "Line 4" in capsys.readouterr().err
    finished.with_suffix(".settings.json").unlink()
    assert main([*SMALL, "-o", str(finished)]) == 1
    assert "says how it was made" in capsys.readouterr().err
    assert finished.read_text() == edited


def test_a_file_of_format_1_still_resumes(tmp_path):
    kept = (
        "table,fraction,repeat,classifier,n_train,n_test,accuracy,voters,representatives\n"
        "voting,0.1,0,RCCNRS,44,391,0.5,1,1\n"
        + "".join(f"voting,0.1,0,ERC{n} k=3,44,391,0.5,1,1\n" for n in (1, 2, 3))
    )
    (path := tmp_path / "old.csv").write_text(kept)
    (tmp_path / "old.settings.json").write_text(
        '{"format": 1, "study": "paper", "fractions": {"voting": [0.1]}, '
        '"repeats": 2, "folds": [3], "seed": 0}'
    )
    assert main([*SMALL, "--fractions", "0.1", "-o", str(path)]) == 0
    assert path.read_text().startswith(kept)
    assert len(pd.read_csv(path)) == 8


@pytest.mark.parametrize(
    ("study", "n_lines", "part"),
    [
        ("paper", 4 * 10 * 100 * 28, {"fractions": [0.05]}),
        ("imbalance", 3 * 5 * 100 * 4, {}),
        ("forest", 8 * 30 * 9, {"tables": ["car"]}),
    ],
)
def test_stored_results_are_whole_and_current(study, n_lines, part):
    stored = pd.read_csv(STORED / f"{study}.csv.gz")
    assert len(stored) == n_lines
    live = experiments.reproduce(study, repeats=1, progress=False, **part)
    # Which of two equally near rows scikit-learn's 1-NN takes depends on the machine.
    live = live[live["classifier"] != "1-NN"]
    keys = list(live.columns[: live.columns.get_loc("classifier") + 1])
    pd.testing.assert_frame_equal(
        live[keys].merge(stored), live.reset_index(drop=True), atol=1e-6
    )
