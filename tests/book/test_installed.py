"""The package as users get it: in a new environment, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from checkout import CHAPTERS, ROOT, run

from rccnrs.cli import main

UV = shutil.which("uv")
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
pytestmark = pytest.mark.skipif(not UV, reason="these tests install with uv")


@pytest.fixture
def scripts(tmp_path):
    """The scripts of an empty environment, with the locked versions beside it."""
    pins = run(UV, "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=ROOT)
    (tmp_path / "pins.txt").write_text(pins)
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    return tmp_path / "env" / SCRIPTS


def install(folder, requirement):
    run(UV, "pip", "install", "-p", "env", "-c", "pins.txt", requirement, cwd=folder)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def assert_writes_the_same_student_copy(scripts, folder):
    advice = run(scripts / "rccnrs", "book", "--student", "copy", cwd=folder)
    assert "rccnrs[book]" in advice  # Writing it needed no extra.
    main(["book", "--student", str(folder / "from the checkout")])
    assert contents(folder / "copy") == contents(folder / "from the checkout")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_from_a_git_url(scripts, tmp_path):
    install(tmp_path, f"rccnrs @ git+{ROOT.as_uri()}")
    run(scripts / "rccnrs", "book", "copy", cwd=tmp_path)
    assert len(list(tmp_path.glob("copy/book/[0-9]*.ipynb"))) == len(CHAPTERS)


def test_from_a_wheel_to_a_students_machine(scripts, tmp_path):
    run(UV, "build", "--out-dir", tmp_path, ROOT)
    install(tmp_path, *tmp_path.glob("*.whl"))
    assert_reproduces(scripts, tmp_path)
    assert_writes_the_same_student_copy(scripts, tmp_path)

    shutil.rmtree(tmp_path / "env")
    copy = (tmp_path / "copy").rename(tmp_path / "my course")
    uv_run = [UV, "run", "--locked", "--python", sys.executable]
    # This chapter reads files of the book. The build would notice a missing page.
    run(*uv_run, "pytest", "--nbval", "book/16-labels.ipynb", cwd=copy)
    saved = os.environ | {"RCCNRS_SAVED_OUTPUTS": "1"}
    run(*uv_run, "jupyter-book", "build", "--warningiserror", ".", cwd=copy, env=saved)
    assert "Show the solution" not in (copy / "_build/html/book/05-roc.html").read_text(
        "utf-8"
    )
    assert "/lab/tree/book/start-here.ipynb" in address_that_jupyterlab_opens(copy)
    assert not list(copy.glob(".venv/etc/jupyter/jupyter_*_config.py"))

    installed = run(UV, "pip", "freeze", "-p", ".venv", cwd=copy).splitlines()
    assert not [line for line in installed if line.startswith(("nbgrader", "mypy"))]
    for_pip = run(
        UV,
        "pip",
        "compile",
        "pyproject.toml",
        "--extra=book",
        "--constraints=constraints.txt",
        "--python",
        sys.executable,
        cwd=copy,
    )
    pins = {line for line in for_pip.splitlines() if "==" in line}
    assert pins == {line for line in installed if "==" in line}

    for command in (["book", "again"], ["assignments", "answers"]):
        refusal = subprocess.run(
            [copy / ".venv" / SCRIPTS / "rccnrs", *command],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert "the package of a student copy" in refusal.stderr


def address_that_jupyterlab_opens(copy):
    command = [copy / ".venv" / SCRIPTS / "jupyter-lab", "--no-browser", "--allow-root"]
    with subprocess.Popen(command, cwd=copy, stderr=subprocess.PIPE, text=True) as lab:
        try:
            return next(line for line in lab.stderr if "?token=" in line)
        finally:
            lab.kill()


def assert_reproduces(scripts, folder):
    part = ["--tables", "voting", "--repeats", "1", "--folds", "5", "--jobs", "1"]
    run(scripts / "rccnrs", "reproduce", *part, cwd=folder)
    found = pd.read_csv(folder / "paper.csv")
    assert len(found.merge(pd.read_csv(ROOT / "book/results/paper.csv.gz"))) == 40
