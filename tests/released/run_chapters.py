"""Run the chapters of the release against today's package. It takes some minutes.

    uv run python tests/released/run_chapters.py

What they print may change, but no cell may fail.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from record import unpack

RELEASE = "cd210fe"
# Asserts on a result that has since been corrected: (chapter, cell) and the reason.
EXCUSED = {
    ("15-reproduction", 22): "The verdicts said more than a reconstruction can show",
}


def failures(path):
    """A line for each cell of the chapter that raised an error and is not excused."""
    notebook = nbformat.read(path, 4)
    where = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, allow_errors=True, resources=where).execute()
    found = []
    for number, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            if output.output_type != "error":
                continue
            if output.ename != "AssertionError" or (path.stem, number) not in EXCUSED:
                found.append(f"cell {number}: {output.ename}: {output.evalue}")
    return found


def main():
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        unpack(RELEASE, scratch)
        chapters = sorted(Path(scratch, "book").glob("[0-9]*.ipynb"))
        n_failed = 0
        for path, found in zip(chapters, pool.map(failures, chapters), strict=True):
            print(path.stem, "; ".join(found) or "runs")
            n_failed += bool(found)
    print(f"{len(chapters) - n_failed} of {len(chapters)} chapters run")
    return 1 if n_failed or not chapters else 0


if __name__ == "__main__":
    sys.exit(main())
