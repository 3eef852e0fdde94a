"""The result file: resuming it, guarding it, and the copies that the book stores."""

import re
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from rccnrs import teaching
from rccnrs.cli import main

STORED = Path(__file__).parents[3] / "book" / "results"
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
    finished.write_text("".join([header, marked, *rest[:9]]), newline="")
    main([*SMALL, "-o", str(finished)])
    assert finished.read_text() == "".join([header, marked, *rest])


@pytest.mark.slow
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
    finished.write_text(edited, newline="")
    assert main([*SMALL, "-o", str(finished)]) == 1
    assert "Line 4" in capsys.readouterr().err
    finished.with_suffix(".settings.json").unlink()
    assert main([*SMALL, "-o", str(finished)]) == 1
    assert "says how it was made" in capsys.readouterr().err
    assert finished.read_text() == edited


@pytest.mark.parametrize(
    ("study", "n_lines", "part"),
    [
        ("paper", 4 * 10 * 100 * 28, {"fractions": [0.05]}),
        ("imbalance", 3 * 5 * 100 * 4, {}),
        ("forest", 8 * 30 * 9, {"tables": ["car"]}),
    ],
)
@pytest.mark.slow
def test_stored_results_are_whole_and_current(study, n_lines, part):
    stored = pd.read_csv(STORED / f"{study}.csv.gz")
    assert len(stored) == n_lines
    live = teaching.reproduce(study, repeats=1, progress=False, **part)
    # Which of two equally near rows scikit-learn's 1-NN takes depends on the machine.
    live = live[live["classifier"] != "1-NN"]
    keys = list(live.columns[: live.columns.get_loc("classifier") + 1])
    pd.testing.assert_frame_equal(
        live[keys].merge(stored), live.reset_index(drop=True), atol=1e-6
    )


def assert_refused_and_untouched(path, content, capsys, message, options=SMALL):
    path.write_bytes(content)
    assert main([*options, "-o", str(path)]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1
    assert path.read_bytes() == content


def with_accuracies(show):
    pattern = rb"(?<=,)0\.\d{5,}"
    return lambda text: re.sub(pattern, lambda v: show(float(v[0])).encode(), text)


@pytest.mark.parametrize("n_lines", [9, None])
@pytest.mark.parametrize(
    "save_again",
    [
        with_accuracies("{:.2f}".format),
        with_accuracies("{:.4f}".format),
        with_accuracies("{:.0%}".format),
        with_accuracies("{:.7f}".format),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b",my note\r"),
        lambda text: text.replace(b"\n", b",\n"),
        lambda text: text.replace(b",", b";"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.decode().encode("utf-16"),
        lambda text: text + b"my note",
        lambda text: text + b"my note\n",
        lambda text: text + b"\n",
        lambda text: text[:-1] + b",my note",
        lambda text: text[:-1] + b",my note\n",
        lambda text: b"my own file",
    ],
)
def test_a_file_that_was_saved_again_is_refused(finished, capsys, save_again, n_lines):
    text = b"".join(finished.read_bytes().splitlines(keepends=True)[:n_lines])
    assert_refused_and_untouched(finished, save_again(text), capsys, "spreadsheet")


def test_one_rounded_column_is_noticed(tmp_path, capsys):
    options = [*SMALL, "--study", "imbalance"]
    main([*options, "-o", str(path := tmp_path / "imbalance.csv")])
    rounded = pd.read_csv(path).round({"balanced_accuracy": 3})
    content = rounded.to_csv(index=False, lineterminator="\n").encode()
    assert_refused_and_untouched(path, content, capsys, "was rounded", options)


def test_zeros_left_by_a_power_cut_are_written_over(finished):
    whole = finished.read_bytes()
    finished.write_bytes(whole[:500] + bytes(5000))
    assert main([*SMALL, "-o", str(finished)]) == 0
    assert finished.read_bytes() == whole


@pytest.mark.parametrize(
    "settings", [b"", b"[]", b'{"format": 1, "st', b"\xff\xfe\xff"]
)
def test_damaged_settings_are_named(finished, capsys, settings):
    finished.with_suffix(".settings.json").write_bytes(settings)
    message = "results.settings.json, which says how results.csv was made, is empty"
    assert_refused_and_untouched(finished, finished.read_bytes(), capsys, message)


def test_a_file_that_another_run_holds_is_refused(finished, capsys):
    half = finished.read_bytes()[:500]
    with FileLock(f"{finished}.lock"):
        assert_refused_and_untouched(finished, half, capsys, "Another run is writing")
    assert main([*SMALL, "-o", str(finished)]) == 0


@pytest.mark.slow
def test_of_two_runs_started_together_one_is_refused(tmp_path):
    code = "import sys, rccnrs.cli; sys.exit(rccnrs.cli.main(sys.argv[1:]))"
    command = [
        sys.executable,
        "-c",
        code,
        *SMALL,
        "-o",
        tmp_path / "both.csv",
        "--seed",
    ]
    runs = [subprocess.Popen([*command, seed]) for seed in "01"]
    statuses = [run.wait() for run in runs]
    assert sorted(statuses) == [0, 1]
    main([*SMALL, "-o", str(tmp_path / "alone.csv"), "--seed", str(statuses.index(0))])
    assert (tmp_path / "both.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--folds 100", "n_folds=100 is more than"),
        ("--fractions inf", "between 0 and 1"),
        ("--fractions nan", "between 0 and 1"),
        ("--seed 99999999999", "seed must be below"),
        ("--study imbalance --fractions 0.9", "more rows of one class"),
        ("--study imbalance --fractions 0.01", "too few rows"),
    ],
)
def test_a_run_that_cannot_start_claims_no_file(tmp_path, capsys, options, message):
    path = tmp_path / "results.csv"
    assert main([*SMALL, "-o", str(path), *options.split()]) == 1
    assert message in capsys.readouterr().err
    assert {file.suffix for file in tmp_path.iterdir()} <= {".lock"}
    assert main([*SMALL, "-o", str(path)]) == 0


def test_the_imbalance_study_trains_on_the_fraction_that_it_records():
    options = {"fractions": [0.1, 0.4], "repeats": 2, "progress": False}
    found = teaching.reproduce("imbalance", tables=["voting"], **options)
    assert (found["n_train"] == (found["fraction"] * 435).round()).all()
