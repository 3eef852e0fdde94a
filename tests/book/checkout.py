"""Where the book is, and what it has saved."""

import re
import subprocess
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "book").glob("[0-9]*.ipynb"))
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
NOTEBOOKS = [path for page in PAGES if (path := ROOT / f"{page}.ipynb").is_file()]


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def tags(cell):
    return cell.metadata.get("tags", [])


def saved_outputs(path, kind):
    """Each "explorer" or "board" that the notebook has saved, by MIME type."""
    saved = [o.get("data", {}) for cell in code_cells(path) for o in cell.outputs]
    opening = f'<div class="rccnrs-{kind}"'
    return [forms for forms in saved if forms.get("text/html", "").startswith(opening)]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout
