"""Copying the book, and what a release says of itself."""

import re
import shlex
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import rccnrs
from rccnrs.cli import main
from rccnrs.teaching._course import copies

ROOT = Path(__file__).parents[3]


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}


def test_the_version():
    assert rccnrs.__version__ == version("rccnrs")


def test_after_ctrl_c_the_same_command_goes_on(tmp_path, monkeypatch, capsys):
    command, written = ["book", "--student", str(tmp_path / "copy")], []

    def interrupt_the_third(path):
        written.append(path)
        if len(written) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(copies, "adapt_for_students", interrupt_the_third)
    assert main(command) == 130
    assert "same command" in capsys.readouterr().err
    assert main(command) == 0
    assert "book/27-own-data.ipynb" in files_in(tmp_path / "copy")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("copy", "copy"),
        ("the class's book", '"the class\'s book"'),
        ("$HOME", "'$HOME'"),
    ],
)
def test_the_advice_is_quoted_for_any_shell(name, shown, monkeypatch):
    monkeypatch.setattr(copies, "missing_tools", lambda extra: "")
    run, read = copies.next_steps(Path(name), student=False).splitlines()
    assert read.endswith(f"rccnrs pages {shown}")
    assert shlex.split(run)[-1] == f"{name}/book/start-here.ipynb"


@pytest.mark.skipif(
    not ((ROOT / ".git").exists() and shutil.which("git")), reason="it asks git"
)
def test_a_copy_holds_exactly_the_files_that_git_tracks(tmp_path):
    command = ["git", "ls-files", "book", "_config.yml", "_toc.yml"]
    tracked = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    main(["book", str(tmp_path)])
    assert files_in(tmp_path) == set(tracked), "See include in pyproject.toml."


@pytest.mark.skipif(not shutil.which("uv"), reason="it builds with uv")
def test_a_readers_own_files_stay_out_of_the_wheel(tmp_path):
    main(["book", str(clone := tmp_path / "clone")])
    book = files_in(clone)
    shutil.copytree(ROOT / "rccnrs", clone / "rccnrs")
    project = {"pyproject.toml", "uv.lock", "LICENSE"}
    for name in (*project, "README.md"):
        shutil.copy(ROOT / name, clone)
    for name in ("book/data/mine.csv", "book/05-roc-Copy1.ipynb", "rccnrs/mine.csv"):
        (clone / name).write_text("private")
    subprocess.run(["uv", "build", "--quiet", "--out-dir", tmp_path, clone], check=True)

    for built, form in [("*.whl", "zip"), ("*.tar.gz", "gztar")]:
        shutil.unpack_archive(next(tmp_path.glob(built)), tmp_path / form, form)
        packed = files_in(tmp_path / form)
        assert not [name for name in packed if "mine.csv" in name or "Copy" in name]
    assert files_in(tmp_path / "zip/rccnrs/_book") == book | project


def test_a_teachers_edits_are_handed_out_without_their_solutions(tmp_path, capsys):
    main(["book", str(own := tmp_path / "own")])
    secret = "my secret working"
    cells = [
        new_markdown_cell("# Mine\n\n![A plot](pictures/plot.png)"),
        new_code_cell('import helpers\npd.read_csv("data/named.csv")'),
        new_markdown_cell(secret, metadata={"tags": ["solution"]}),
        new_code_cell(f'# {secret}\nwith solution():\n    open("data/answers.csv")'),
    ]
    nbformat.write(new_notebook(cells=cells), own / "book/34-mine.ipynb")
    contents = (own / "_toc.yml").read_text()
    last = "      - file: book/33-judges\n"
    (own / "_toc.yml").write_text(
        contents.replace(last, f"{last}      - file: book/34-mine\n")
    )
    roc = nbformat.read(own / "book/05-roc.ipynb", 4)
    roc.cells[0].source += " An edit of mine."
    roc.cells[-3].source = "def roc_points(): return 'tried it myself'"
    nbformat.write(roc, own / "book/05-roc.ipynb")
    named = {"book/data/named.csv", "book/helpers.py", "book/pictures/plot.png"}
    private = ["data/answers.csv", "data/marks.csv", "05-roc-Copy1.ipynb", "notes.md"]
    private += [".ipynb_checkpoints/34-mine-checkpoint.ipynb", "reference/exam.md"]
    private += ["scores-report.html"]
    for name in [*named, *(f"book/{name}" for name in private)]:
        (own / name).parent.mkdir(exist_ok=True)
        (own / name).write_text("shared" if name in named else secret)

    main(["book", "--student", str(plain := tmp_path / "plain")])
    assert "Check" not in capsys.readouterr().out
    assert (
        main(["book", "--student", str(out := tmp_path / "out"), "--book", str(own)])
        == 0
    )
    assert files_in(out) == files_in(plain) | named | {"book/34-mine.ipynb"}
    assert not [n for n in files_in(out) if secret.encode() in (out / n).read_bytes()]
    assert nbformat.read(out / "book/34-mine.ipynb", 4).cells == cells[:2]
    assert "An edit of mine." in (out / "book/05-roc.ipynb").read_text("utf-8")
    printed = capsys.readouterr().out
    assert set(re.findall(r"includes your (\S+),", printed)) == named
    assert re.findall(r"Check (\S+):", printed) == ["book/05-roc.ipynb"]


def test_a_folder_that_is_no_copy_is_refused(tmp_path, capsys):
    assert main(["book", str(tmp_path / "out"), "--book", str(tmp_path)]) == 1
    assert "holds no book" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
