"""Every command writes whole or not at all, and prints on any console."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rccnrs._base.files import drafting
from rccnrs.cli import main

LOANS = Path(__file__).parents[2] / "book/data/credit-scores.csv"
REPORT = ["report", str(LOANS), "--truth", "truth", "--positive", "bad", "--no-board"]
REPORT += ["--scores", "*"]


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
    Path("old.html").write_text(
        old := "<footer>Made with rccnrs 1</footer></body></html>"
    )
    limit = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (20_000, 20_000))"
    done = run(arguments, f"import rccnrs.display\n{limit}")
    assert done.returncode == 1
    assert b"File too large" in done.stderr
    assert b"Traceback" not in done.stderr
    assert {p.name: p.read_text() for p in Path().iterdir()} == {"old.html": old}


@pytest.mark.parametrize("name", ["report.html", "mine.json", "other.csv", "page"])
def test_a_report_replaces_no_file_of_anothers(capsys, name):
    mine = "<!DOCTYPE html><p>Made with rccnrs 1.2.0.</p></body></html>"
    Path(name).write_text(mine)
    assert main([*REPORT, "-o", name]) == 1
    assert name in capsys.readouterr().err
    assert Path(name).read_text() == mine


def test_a_report_replaces_a_report():
    assert main(REPORT) == main([*REPORT, "--description", "Second."]) == 0
    assert "Second." in Path("report.html").read_text("utf-8")


def test_a_study_replaces_no_settings_of_anothers(capsys):
    Path("paper.settings.json").write_text("{}")
    assert main(["reproduce", "--tables", "voting", "--repeats", "1"]) == 1
    assert "would overwrite paper.settings.json" in capsys.readouterr().err


@pytest.mark.parametrize("n_moves", range(4))
@pytest.mark.parametrize("is_after", [False, True])
def test_ctrl_c_as_a_folder_is_filled_leaves_it_as_it_was(
    monkeypatch, n_moves, is_after
):
    moves, replace = iter(range(4)), Path.replace

    def interrupted(source, target):
        is_now = next(moves) == n_moves
        if is_after or not is_now:
            replace(source, target)
        if is_now:
            raise KeyboardInterrupt

    def fill():
        with drafting(folder, outdated=[folder / "a"]) as draft:
            draft.mkdir()
            for name in "abc":
                (draft / name).write_text("new")

    (folder := Path("site")).mkdir()
    (folder / "a").write_text("old")
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fill()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"a": "old"}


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
