"""A reader who changes a chapter gets notes. The build and nbval get a failure."""

import os
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from checkout import ROOT, run
from nbclient import NotebookClient

from rccnrs import datasets
from rccnrs.cli import main

CHANGES = [
    ("03-precision-recall", {'"naive Bayes", "decision tree"]\n\n': '"1-NN"]\n\n'}),
    ("03-precision-recall", {'load("credit-g")': 'load("car")'}),
    ("05-roc", {"random_state=2": "random_state=0"}),
    ("08-cutoffs", {'load("credit-g")': 'load("voting")'}),
    ("15-subgroups", {"random_state=0": "random_state=1"}),
    ("17-representatives", {'load("weather")': 'load("voting")'}),
    (
        "17-representatives",
        {"X[:20], y[:20]": "X.iloc[[*range(14), 9]], pd.Series([*y, 'no'])"},
    ),
]


def changed(name, changes):
    notebook = nbformat.read(ROOT / f"book/{name}.ipynb", 4)
    for old, new in changes.items():
        assert any(old in cell.source for cell in notebook.cells), old
        for cell in notebook.cells:
            cell.source = cell.source.replace(old, new)
    return notebook


def printed_by(name, changes):
    client = NotebookClient(
        changed(name, changes),
        timeout=120,
        shutdown_kernel="immediate",
        resources={"metadata": {"path": ROOT / "book"}},
    )
    cells = client.execute(env=os.environ | {"RCCNRS_STRICT_CLAIMS": "0"}).cells
    return [o.get("text", "") for cell in cells for o in cell.get("outputs", [])]


@pytest.mark.parametrize(("name", "changes"), CHANGES)
def test_the_cells_run_on_and_leave_a_note(name, changes):
    printed = printed_by(name, changes)
    assert any(text.startswith("Note: the text says that") for text in printed)


@pytest.mark.parametrize(
    ("settings", "sizes"),
    [
        # Fifteen speakers of 22 rows: a fold tests three of them.
        ({"\nGROUPS = None": '\nGROUPS = "speaker"'}, [(264, 66)] * 5),
        # Ten days of 33 rows: a fold tests two days, and trains on those before.
        (
            {"TIME = None": 'TIME = "day"'},
            [(66, 66), (132, 66), (198, 66), (264, 66)],
        ),
    ],
)
def test_own_data_of_many_classes_is_split_as_asked(tmp_path, settings, sizes):
    X, y = datasets.load("vowel")
    table = X.assign(word=y)[::3]
    table["day"] = [f"2024-03-{10 + 7 * row % 10}" for row in range(len(table))]
    table.to_csv(tmp_path / "mine.csv", index=False)
    report = tmp_path / "report.html"
    files = {
        '"data/voting.csv", "target": "party"': (
            f'r"{tmp_path / "mine.csv"}", "target": "word"'
        ),
        '"table-report.html"': f'r"{report}"',
        '"scores-report.html"': f'r"{tmp_path / "scores.html"}"',
    }
    printed = "".join(printed_by("27-own-data", files | settings))
    assert f"Training and test rows: {sizes}" in printed
    assert all(word in unescape(report.read_text("utf-8")) for word in y.unique())


@pytest.fixture
def book_with_a_false_claim(tmp_path):
    """A book of one chapter, whose saved outputs are those of a true one."""
    main(["book", str(tmp_path)])
    shutil.rmtree(tmp_path / "book/reference")
    chapter = changed("03-precision-recall", {"straight > 3 *": "straight > 4 *"})
    nbformat.write(chapter, tmp_path / "book/03-precision-recall.ipynb")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/03-precision-recall"
    )
    return tmp_path


def test_a_false_claim_fails_the_build_and_nbval(book_with_a_false_claim):
    scripts = Path(sys.executable).parent
    environment = {k: v for k, v in os.environ.items() if "RCCNRS" not in k}
    options = {"cwd": book_with_a_false_claim, "env": environment, "text": True}
    # The quick build runs nothing, and must not excuse the full one that follows it.
    assert main(["pages", str(book_with_a_false_claim)]) == 0
    for command in (
        [scripts / "jupyter-book", "build", "."],
        [scripts / "pytest", "--nbval", "book/03-precision-recall.ipynb"],
    ):
        done = subprocess.run(command, capture_output=True, **options)
        assert done.returncode != 0
        assert "A false claim: the straight line triples" in done.stdout + done.stderr


def test_jupyter_books_own_settings_for_running_are_followed(tmp_path):
    cells = {
        "excluded": ("open('ran', 'w')", {}),
        "failing": ("1 / 0", {}),
        "own": ("open('ran', 'w')", {"mystnb": {"execution_mode": "off"}}),
    }
    for name, (code, metadata) in cells.items():
        notebook = changed("02-confusion", {})
        notebook.cells[1:] = [nbformat.v4.new_code_cell(code)]
        notebook.metadata.update(metadata)
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    (tmp_path / "_toc.yml").write_text(
        "{format: jb-book, root: failing, chapters: [file: excluded, file: own]}"
    )
    (tmp_path / "_config.yml").write_text(
        "execute: {execute_notebooks: force, allow_errors: true, "
        "exclude_patterns: ['exclu*']}\n"
        "sphinx: {extra_extensions: [rccnrs.teaching.pages]}"
    )
    environment = {k: v for k, v in os.environ.items() if "RCCNRS" not in k}
    run(
        Path(sys.executable).with_name("jupyter-book"),
        "build",
        tmp_path,
        env=environment,
    )
    assert "ZeroDivisionError" in (tmp_path / "_build/html/failing.html").read_text(
        "utf-8"
    )
    assert not (tmp_path / "ran").exists()


def test_only_the_named_columns_of_your_own_scores_are_models(tmp_path):
    scores = pd.read_csv(ROOT / "book/data/credit-scores.csv")
    others = {"input": 1.0 * (scores["truth"] == "bad"), "day": "01/02/2024"}
    scores.assign(**others).rename(columns=str.upper).to_csv(tmp_path / "a.csv")
    own = {
        '"path": "data/credit-scores.csv"': f'"path": r"{tmp_path / "a.csv"}"',
        '"scores-report.html"': f'r"{tmp_path / "scores.html"}"',
        '"table-report.html"': f'r"{tmp_path / "table.html"}"',
    }
    printed_by("27-own-data", own)
    assert "Recommended: naive Bayes" in (tmp_path / "scores.html").read_text("utf-8")


@pytest.mark.parametrize("returning", [False, True])
def test_with_groups_and_dates_nobody_is_on_both_sides_unless_asked(
    tmp_path, returning
):
    random, person = np.random.RandomState(0), np.tile(np.arange(60), 5)
    table = pd.DataFrame(random.randint(4, size=(60, 8))[person]).add_prefix("x")
    table = table.assign(who=person, day=np.arange(300) // 60)
    table.assign(party=random.randint(2, size=60)[person]).to_csv(tmp_path / "a.csv")
    own = {
        '"path": "data/voting.csv"': f'"path": r"{tmp_path / "a.csv"}"',
        '"scores-report.html"': f'r"{tmp_path / "scores.html"}"',
        '"table-report.html"': f'r"{tmp_path / "table.html"}"',
        "\nGROUPS = None": '\nGROUPS = "who"',
        "TIME = None": 'TIME = "day"',
        "RETURNING = False": f"RETURNING = {returning}",
    }
    printed = "".join(printed_by("27-own-data", own))
    assert ("No model is recommended" in printed) != returning  # It is a coin toss.
