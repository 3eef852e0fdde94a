"""The package as users get it: in a new environment, away from the checkout."""

import os
import shutil
import sys

import pandas as pd
import pytest
from checkout import CHAPTERS, ROOT, run

UV = shutil.which("uv")
pytestmark = pytest.mark.skipif(not UV, reason="these tests install with uv")


@pytest.fixture
def scripts(tmp_path):
    """The scripts of an empty environment, with the locked versions beside it."""
    pins = run(UV, "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=ROOT)
    (tmp_path / "pins.txt").write_text(pins)
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    return tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")


def install(folder, requirement):
    run(UV, "pip", "install", "-p", "env", "-c", "pins.txt", requirement, cwd=folder)


def assert_reproduces(scripts, folder):
    part = ["--tables", "voting", "--repeats", "1", "--folds", "5", "--jobs", "1"]
    run(scripts / "rccnrs", "reproduce", *part, cwd=folder)
    found = pd.read_csv(folder / "paper.csv")
    assert len(found.merge(pd.read_csv(ROOT / "book/results/paper.csv.gz"))) == 40


def assert_builds(scripts, copy):
    """nbval has already run every cell, so this build does not run them again."""
    saved = os.environ | {"RCCNRS_SAVED_OUTPUTS": "1"}
    run(scripts / "jupyter-book", "build", "--warningiserror", copy, env=saved)
    site = copy / "_build" / "html"
    assert all((site / "book" / f"{path.stem}.html").exists() for path in CHAPTERS)


def test_from_a_wheel(scripts, tmp_path):
    run(UV, "build", "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    install(tmp_path, wheel)
    assert_reproduces(scripts, tmp_path)
    assert "rccnrs[book]" in run(scripts / "rccnrs", "book", "copy", cwd=tmp_path)

    install(tmp_path, f"{wheel}[book]")
    assert_builds(scripts, tmp_path / "copy")
    # These two read the stored results and the example files.
    with_files = ["book/22-reproduction.ipynb", "book/27-own-data.ipynb"]
    run(scripts / "pytest", "--nbval", *with_files, cwd=tmp_path / "copy")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_from_a_git_url(scripts, tmp_path):
    install(tmp_path, f"rccnrs[book] @ git+{ROOT.as_uri()}")
    assert_reproduces(scripts, tmp_path)
    advice = run(scripts / "rccnrs", "book", "--student", "copy", cwd=tmp_path)
    assert "jupyter lab copy/book/start-here.ipynb" in advice
    assert_builds(scripts, tmp_path / "copy")
