"""Run chapters, and save them with fresh and tidy outputs.

    uv run python tests/book/refresh.py [NUMBER ...]

With no number it runs every notebook of the book. It also writes labs/blanks.json.
"""

import json
import sys

import nbformat
from checkout import NOTEBOOKS, ROOT

from rccnrs.teaching._chapters import run_side_by_side
from rccnrs.teaching._course.student.answers import is_task, name_of

BLANKS = ROOT / "book/labs/blanks.json"


def blanks():
    """Each lab and exercise, as a student is to get it."""
    cells = {path.stem: nbformat.read(path, 4).cells for path in NOTEBOOKS}
    return {
        stem: tasks
        for stem, own in cells.items()
        if (tasks := {name_of(cell): cell.source for cell in filter(is_task, own)})
    }


def tidied(outputs):
    """Without what differs from run to run, or dies with the kernel."""
    kept = []
    for output in outputs:
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if kept and output.get("name", "") == kept[-1].get("name"):
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def save(path, run):
    notebook = nbformat.read(path, 4)
    pairs = zip(notebook.cells, run.cells, strict=True)
    code = [(cell, fresh) for cell, fresh in pairs if cell.cell_type == "code"]
    for count, (cell, fresh) in enumerate(code, start=1):
        cell.execution_count, cell.outputs = count, tidied(fresh.outputs)
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
    nbformat.write(notebook, path)


if __name__ == "__main__":
    openings = tuple(f"{name:0>2}" for name in sys.argv[1:]) or ""
    paths = [path for path in NOTEBOOKS if path.name.startswith(openings)]
    if not paths:
        sys.exit(f"No notebook's name opens with {' or '.join(openings)}.")
    with run_side_by_side(paths, seconds_per_cell=180) as runs:
        for path, run in runs.items():
            save(path, run.result())
            print(path.relative_to(ROOT), flush=True)
    text = json.dumps(blanks(), indent=1, ensure_ascii=False)
    BLANKS.write_text(f"{text}\n", "utf-8")
