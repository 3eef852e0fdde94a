"""What nbval cannot see for itself, and proof that it sees what it should."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from checkout import CHAPTERS, PAGES, ROOT, code_cells, saved_explorers

from rccnrs.cli import main

chapters = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def tagged(path, tag):
    return [cell for cell in code_cells(path) if tag in cell.metadata.get("tags", [])]


def shown(cell, kind):
    return [o.data[kind] for o in cell.outputs if kind in o.get("data", {})]


def test_every_chapter_is_in_the_contents():
    listed = [page for page in PAGES if re.match(r"book/\d", page)]
    assert listed == [f"book/{path.stem}" for path in CHAPTERS] != []


@pytest.mark.parametrize(
    "path", [*CHAPTERS, ROOT / "book/reference/data.ipynb"], ids=lambda p: p.stem
)
def test_every_cell_was_run_in_order_and_cleanly(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [
        o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"
    ]
    # Rows that pandas leaves out would escape nbval.
    assert not [
        html
        for cell in cells
        for html in shown(cell, "text/html")
        if "<td>...</td>" in html
    ]


@chapters
def test_figures_have_a_caption_and_alt_text(path):
    for cell in code_cells(path):
        if shown(cell, "image/png"):
            assert cell.metadata.mystnb.figure.caption
            assert shown(cell, "text/html") or cell.metadata.mystnb.image.alt


@chapters
def test_it_has_an_explorer_of_modest_size(path):
    assert 0 < sum(len(forms["text/html"]) for forms in saved_explorers(path)) < 1.5e6


@chapters
def test_each_exercise_has_a_solution_that_passes_its_check(path):
    exercises, solutions = tagged(path, "exercise"), tagged(path, "solution")
    assert len(exercises) >= 3
    for exercise, solution in zip(exercises, solutions, strict=True):
        assert exercise.source.splitlines()[-1] == solution.source.splitlines()[-1]
        assert exercise.outputs[-1].text == "Not answered yet.\n"
        assert solution.outputs[-1].text.endswith("Correct.\n")
        assert "hide-cell" in solution.metadata.tags


@pytest.mark.parametrize(
    ("formula", "status"), [("tn / (fp + tn)", 0), ("tn / (fn + tn)", 1)]
)
def test_nbval_fails_when_a_formula_is_changed(tmp_path, formula, status):
    # No assert in this chapter covers specificity: only its saved output does.
    shutil.copytree(ROOT / "rccnrs", tmp_path / "rccnrs")
    source = tmp_path / "rccnrs/evaluation/_formulas.py"
    source.write_text(source.read_text().replace("tn / (fp + tn)", formula))
    main(["book", "--student", str(tmp_path / "copy")])
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "book/02-confusion.ipynb"],
        cwd=tmp_path / "copy",
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout
    assert ("Cell outputs differ" in done.stdout) == bool(status)


def test_the_student_copy_lacks_only_the_solutions(tmp_path):
    assert main(["book", str(tmp_path / "whole")]) == 0
    assert main(["book", "--student", str(tmp_path / "student")]) == 0
    for path in CHAPTERS:
        assert (tmp_path / "whole/book" / path.name).read_bytes() == path.read_bytes()
        solutions = tagged(path, "solution")
        expected = [
            cell for cell in nbformat.read(path, 4).cells if cell not in solutions
        ]
        assert nbformat.read(tmp_path / "student/book" / path.name, 4).cells == expected


def test_a_copy_never_overwrites(tmp_path, capsys):
    (work := tmp_path / "_toc.yml").write_text("my work")
    for target in (tmp_path, work):
        assert main(["book", str(target)]) == 1
        assert "Nothing was written" in capsys.readouterr().err
    assert (list(tmp_path.iterdir()), work.read_text()) == ([work], "my work")
