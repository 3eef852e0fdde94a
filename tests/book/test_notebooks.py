"""What nbval cannot see for itself, and proof that it sees what it should."""

import ast
import json
import os
import pydoc
import re
import shutil
import subprocess
import sys
from itertools import pairwise

import nbformat
import pytest
from checkout import CHAPTERS, NOTEBOOKS, PAGES, ROOT, code_cells, saved_outputs, tags
from refresh import BLANKS, blanks

from rccnrs.cli import main

chapters = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def tagged(path, tag):
    return [cell for cell in code_cells(path) if tag in tags(cell)]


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


def test_the_blanks_are_those_of_the_chapters():
    assert json.loads(BLANKS.read_bytes()) == blanks(), "Run refresh.py."


def test_the_start_page_lists_every_chapter_by_its_title():
    listed = nbformat.read(ROOT / "book/start-here.ipynb", 4).cells[-1].source
    titles = [nbformat.read(p, 4).cells[0].source.split("\n")[0][2:] for p in CHAPTERS]
    expected = list(zip(titles, [path.name for path in CHAPTERS], strict=True))
    assert re.findall(r"\[(.+)\]\((.+)\)", listed) == expected


@chapters
def test_figures_have_a_caption_and_alt_text(path):
    for cell, following in pairwise(nbformat.read(path, 4).cells):
        is_figure = cell.cell_type == "code" and bool(shown(cell, "image/png"))
        assert is_figure == ("caption" in tags(following))
        if is_figure:
            assert following.source.startswith("**Figure.** ")
            assert shown(cell, "text/html") or cell.metadata.mystnb.image.alt


@chapters
def test_it_has_an_explorer_of_modest_size_and_its_live_form(path):
    explorers, boards = saved_outputs(path, "explorer"), saved_outputs(path, "board")
    assert 0 < sum(len(forms["text/html"]) for forms in explorers + boards) < 1.5e6
    assert len(tagged(path, "live")) == len(explorers)
    # Without its kernel, a saved widget could only be an error message.
    assert "widget-view" not in path.read_text("utf-8")


@chapters
def test_every_check_is_a_folded_claim(path):
    for cell in code_cells(path):
        assert ("assert" in cell.source) == ("claims" in tags(cell))
    for cell in tagged(path, "claims"):
        assert cell.metadata.jupyter.source_hidden
        assert cell.source.startswith("# Checks on the text\n")
        for statement in ast.parse(cell.source).body:
            assert ast.unparse(statement).startswith("with claim(")


@chapters
def test_each_exercise_has_a_solution_that_passes_its_check(path):
    exercises = tagged(path, "exercise")
    solutions = [
        cell for cell in tagged(path, "solution") if tags(cell) == ["solution"]
    ]
    assert len(exercises) >= 3
    for exercise, solution in zip(exercises, solutions, strict=True):
        key = ast.parse(exercise.source).body[-1].value.args[-1].value
        assert key in solution.source
        assert exercise.outputs[-1].text.startswith("Not answered yet.")
        assert solution.source.startswith("with solution():")
        assert solution.metadata.jupyter.source_hidden
        assert shown(solution, "text/plain")[-1].endswith("Correct.")


@chapters
def test_every_exercise_is_explained_in_prose_and_one_asks_for_a_judgement(path):
    cells = nbformat.read(path, 4).cells
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    questions = [cell for cell in prose if cell.source.startswith("### Exercise")]
    answers = [cell for cell in prose if tags(cell) == ["solution"]]
    assert len(answers) == len(questions) > len(tagged(path, "exercise"))
    assert all(cell.source.startswith("<details>") for cell in answers)


@chapters
def test_it_has_some_mathematics_with_a_proof_and_ends_with_a_lab(path):
    cells = nbformat.read(path, 4).cells
    text, proof = [cell for cell in cells if "mathematics" in tags(cell)]
    assert ("**To prove.**" in text.source, "solution" in tags(proof)) == (True, True)
    task, outline, _, solution = [c for c in cells if "challenge" not in tags(c)][-4:]
    assert "**Predict first.**" in task.source
    assert task.source.startswith("## Lab: ")
    assert re.search("not written yet|builds on your", outline.outputs[0].text)
    assert " passes all " in shown(solution, "text/plain")[0]
    assert solution.metadata.jupyter.source_hidden


@chapters
def test_every_work_that_it_cites_is_in_the_bibliography(path):
    works = (ROOT / "book/reference/bibliography.md").read_text("utf-8").splitlines()
    cells = nbformat.read(path, 4).cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    cited = re.findall(
        r"([A-Z]\w+)(?:'s| and others| and colleagues)?(?: \(|, )(\d{4})\)", prose
    )
    assert cited
    for author, year in cited:
        assert any(author in work and f"({year})" in work for work in works), author


@pytest.mark.parametrize(
    ("edits", "status"),
    [
        ([("evaluation/_counts/formulas.py", "tn / (fp + tn)", "tn / (fn + tn)")], 1),
        ([("display/_web/__init__.py", "_as_json(data)", "_as_json([data])")], 1),
        (
            [
                ("display/_web/dom.js", "function fill(", "/**/ function fill("),
                ("display/_web/shared.css", "{", "{ "),
            ],
            0,
        ),
    ],
    ids=["a formula", "a script's data", "a script and its style"],
)
def test_nbval_fails_only_when_a_result_changes(tmp_path, edits, status):
    shutil.copytree(ROOT / "rccnrs", tmp_path / "rccnrs")
    for name, old, new in edits:
        source = tmp_path / "rccnrs" / name
        text = source.read_text("utf-8")
        assert old in text
        source.write_text(text.replace(old, new), "utf-8")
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


def test_git_shows_a_notebooks_change_as_text(tmp_path):
    notebook = nbformat.read(ROOT / "book/02-confusion.ipynb", 4)
    nbformat.write(notebook, tmp_path / "old.ipynb")
    notebook.cells[0].source += "\nOne more line."
    for cell in notebook.cells:
        cell.metadata["collapsed"] = False
    nbformat.write(notebook, tmp_path / "new.ipynb")
    shutil.copy(ROOT / ".gitattributes", tmp_path)
    setting = (
        f'diff.notebook.textconv="{sys.executable}" "{ROOT}/tests/book/as_text.py"'
    )
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    command = ["git", "-c", setting, "diff", "--no-index", "old.ipynb", "new.ipynb"]
    diff = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"(?m)^[-+](?![-+]).*", diff) == ["+One more line."]


def test_the_student_copy_lacks_only_the_solutions(tmp_path):
    assert main(["book", str(tmp_path / "whole")]) == 0
    assert main(["book", "--student", str(tmp_path / "student")]) == 0
    for path in CHAPTERS:
        assert (tmp_path / "whole/book" / path.name).read_bytes() == path.read_bytes()
        cells = nbformat.read(path, 4).cells
        expected = [cell for cell in cells if "solution" not in tags(cell)]
        found = nbformat.read(tmp_path / "student/book" / path.name, 4).cells
        assert found.pop(1).source.startswith("*Folded cells check")
        assert "in a clone" in expected.pop(1).source
        assert found == expected


def test_no_file_of_the_student_copy_holds_a_solution(tmp_path):
    def telltale(cell):
        """Its longest line, as a notebook's file spells it."""
        line = max(cell.source.splitlines(), key=len)
        return json.dumps(line, ensure_ascii=False).strip('"')

    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, 4).cells]
    prose = [c for c in cells if c.cell_type == "markdown" and "solution" in tags(c)]
    markers = [
        "with solution():  #",
        "too_late",
        "set_aside(globals())",
        "BEGIN HIDDEN TESTS",
    ]
    secrets = [*map(telltale, prose), *markers]

    def found_in(*options):
        main(["book", *options, str(copy := tmp_path / str(len(options)))])
        files = b"".join(p.read_bytes() for p in copy.rglob("*") if p.is_file())
        return [secret for secret in secrets if secret.encode() in files]

    assert found_in() == secrets[:-1]
    assert found_in("--student") == []


def test_a_copy_never_overwrites(tmp_path, capsys):
    (work := tmp_path / "_toc.yml").write_text("my work")
    for target in (tmp_path, work):
        assert main(["book", str(target)]) == 1
        assert "Nothing was written" in capsys.readouterr().err
    assert (list(tmp_path.iterdir()), work.read_text()) == ([work], "my work")


def test_pages_names_a_folder_that_holds_no_book(tmp_path, capsys):
    assert main(["pages", str(tmp_path)]) == 1
    assert f"{tmp_path} holds no book" in capsys.readouterr().err


@chapters
def test_it_points_to_docstrings_in_a_way_that_works_in_a_notebook(path):
    prose = " ".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert "reference/api-" not in prose
    assert all(map(pydoc.locate, re.findall(r'`help\("(.+?)"\)`', prose)))
