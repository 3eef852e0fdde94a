"""A function that passed works in the later labs, in the page and in JupyterLab."""

import gzip
import os
import shutil

import nbformat
import pytest
from as_a_page import run_in_page
from attempts import source_of
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from planning import BOOK, lab_cells, notebook_of

RELEASED = BOOK.parent / "tests/released/e87ce30/17-representatives.ipynb.gz"
SOLVED = source_of(17, "")
UNTIDY = """
import functools

@functools.cache
def one():
    return 1

class Counter:
    def __call__(self, A, B):
        return np.sum(A[:, None] == B, axis=2) * one()

if True:
    shared_counts = Counter()
try:
    print(elect(np.array([[0, 1], [1, 1]]), np.array([0, 1])))
finally:
    scratch = elect(**Lab(17).data)
"""


def test_in_a_page_what_passed_is_used_however_untidy(capsys):
    untidy = f"{source_of(17, UNTIDY)}\nwhile True: pass"
    renamed = SOLVED.replace("elect(", "my_elect(").replace("elect)", "my_elect)")
    with_a_namesake = source_of(1, "def elect(): pass")
    for earlier in (untidy, renamed):
        by_chapter = {1: with_a_namesake, 17: earlier}
        assert run_in_page(18, source_of(18, ""), by_chapter)["passed"]
    assert "wrong labels" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("earlier", "reason"),
    [
        ("", "Lab 17 has not been begun."),
        (lab_cells(17)[0], "In lab 17: shared_counts is not written yet."),
        (SOLVED.replace("+ 1\n", "\n"), "In lab 17: Not yet. needed_counts fails"),
        (SOLVED.replace("np.max(", "pd.max("), "of lab 17: return pd.max("),
        ("def (", "Line 1 of lab 17: def ("),
    ],
)
def test_a_lab_waits_and_gives_the_real_reason(earlier, reason, capsys):
    verdict = run_in_page(19, source_of(19, ""), {17: earlier})
    assert verdict == {
        "passed": False,
        "needed": ["17-representatives", "18-classifying"],
    }
    assert reason in capsys.readouterr().out


def test_an_earlier_labs_helper_and_prints_stay_there(capsys):
    chatty = SOLVED.replace("    is_rival =", "    print('old')\n    is_rival =")
    assert run_in_page(18, source_of(18, ""), {17: chatty})["passed"]
    assert "classify printed" not in capsys.readouterr().out
    run_in_page(18, "from labs.mine import one", {17: source_of(17, UNTIDY)})
    assert "copy its code here" in capsys.readouterr().out


@pytest.fixture
def book(tmp_path):
    shutil.copytree(BOOK / "labs", tmp_path / "labs", ignore=lambda *_: ["passed"])
    shutil.copy(notebook_of(17), tmp_path)
    return tmp_path


def outputs_of(book, *sources):
    """In a new kernel, and with nothing saved."""
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    resources = {"metadata": {"path": book}}
    client = NotebookClient(
        notebook, allow_errors=True, resources=resources, shutdown_kernel="immediate"
    )
    outputs = client.execute(env=os.environ | {"PYTHONPATH": ""}).cells[-1].outputs
    return "".join(o.get("text") or str(o.get("data", o)) for o in outputs)


def test_in_jupyterlab_what_passed_is_used_however_untidy(book):
    shutil.copy(notebook_of(17), book / "17-representatives-original.ipynb")
    waiting = outputs_of(book, source_of(19, ""))
    assert "In 17-representatives.ipynb: shared_counts is not written" in waiting
    assert (
        waiting.count("(17-representatives.ipynb#Lab:-hold-the-election) · [Lab 18]")
        == 1
    )

    chapter = "import pandas as pd\nONE = pd.Series([1])"
    helper = "def plus_one(counts):\n    return pd.Series(counts).to_numpy() + ONE[0]"
    by_helper = "return plus_one(np.max(shared_counts(X, X) * is_rival, axis=1))"
    own = source_of(17, UNTIDY).replace(
        "return np.max(shared_counts(X, X) * is_rival, axis=1) + 1", by_helper
    )
    assert by_helper in own
    # What is typed after the pass, and the book's own solution, change nothing.
    solution = nbformat.read(notebook_of(17), 4).cells[-1].source
    tools = "from rccnrs.teaching import solution"
    outputs_of(book, chapter, helper, own, lab_cells(17)[0], tools, solution)
    assert "classify passes all" in outputs_of(book, source_of(18, ""))

    misuse = """from labs.mine import needed_counts
from labs.showing import where
try:
    needed_counts([[1]], 1)
except TypeError as error:
    print(where(error))"""
    assert "of a cell of 17-representatives.ipynb: is_rival =" in outputs_of(
        book, misuse
    )
    assert (book / "labs/passed/.gitignore").read_text() == "*\n"


def test_a_notebook_that_was_solved_with_1_2_0_serves_and_still_passes(book):
    saved = gzip.decompress(RELEASED.read_bytes())
    (book / "17-representatives.ipynb").write_bytes(saved)
    (book / "17-a-backup.ipynb").write_text("cut o")
    assert "classify passes all" in outputs_of(book, source_of(18, ""))
    lab = nbformat.reads(saved.decode(), 4).cells[-3].source
    assert "58 elected" in outputs_of(book, lab)
