"""Every command writes whole or not at all, and prints on any console."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rccnrs.cli import main

LOANS = Path(__file__).parents[2] / "book/data/credit-scores.csv"
REPORT = ["report", str(LOANS), "--truth", "truth", "--positive", "bad", "--no-board"]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, first="", **environment):
    program = f"import sys; from rccnrs.cli import main\n{first}\nsys.exit(main())"
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


@pytest.mark.skipif(os.name == "nt", reason="Windows sets no limit on a file's size")
@pytest.mark.parametrize(
    "arguments", [[*REPORT, "-o", "old.html"], ["book", "copy"], ["quizzes", "q.xml"]]
)
@pytest.mark.slow
def test_a_full_disk_changes_nothing(arguments):
    if "quizzes" in arguments:
        pytest.importorskip("jupyter_book")
    Path("old.html").write_text("a good report")
    limit = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (20_000, 20_000))"
    done = run(arguments, f"import rccnrs.display\n{limit}")
    assert done.returncode == 1
    assert b"File too large" in done.stderr
    assert b"Traceback" not in done.stderr
    assert {p.name: p.read_text() for p in Path().iterdir()} == {
        "old.html": "a good report"
    }


def test_a_report_replaces_a_report_and_never_a_table(capsys):
    Path("other.csv").write_text("a,b")
    assert main([*REPORT, "-o", "other.csv"]) == 1
    assert "would overwrite other.csv" in capsys.readouterr().err
    assert Path("other.csv").read_text() == "a,b"

    Path("old.html").write_text("an older report")
    assert main([*REPORT, "-o", "old.html"]) == 0
    assert Path("old.html").read_text("utf-8").endswith("</html>\n")


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_copy_does_not_block_the_next(exists):
    if exists:
        Path("copy").mkdir()
    die = "import os; from rccnrs.teaching._course import copies\n"
    die += "copies.make_standalone = lambda _: os._exit(9)"
    assert run(["book", "--student", "copy"], die).returncode == 9
    assert main(["book", "--student", "copy"]) == 0
    assert Path("copy/book/01-splitting.ipynb").is_file()
    assert not list(Path().rglob(".rccnrs-*"))


@pytest.mark.slow
def test_a_console_that_has_few_letters():
    text = LOANS.read_text("utf-8").replace("naive Bayes", "朴素贝叶斯")
    Path("in.csv").write_text(text, "utf-8")
    arguments = ["report", "in.csv", *REPORT[2:], "--at-least", "recall=0.9"]
    done = run(arguments, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"recall >= 0.9" in b" ".join(done.stdout.split())
    assert "朴素贝叶斯" in Path("report.html").read_text("utf-8")
