"""Where the book is, what it has saved, and how to build a copy of it quickly."""

import re
import subprocess
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "book").glob("[0-9]*.ipynb"))
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def saved_explorers(path):
    """Each explorer that the notebook has saved, as its forms by MIME type."""
    saved = [o.get("data", {}) for cell in code_cells(path) for o in cell.outputs]
    return [forms for forms in saved if "rccnrs-explorer" in forms.get("text/html", "")]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def build_from_saved_outputs(jupyter_book, copy):
    """nbval has already run every cell, so this build does not run them again."""
    config = copy / "_config.yml"
    config.write_text(
        config.read_text().replace("notebooks: force", 'notebooks: "off"')
    )
    run(jupyter_book, "build", "--warningiserror", copy)
    return copy / "_build" / "html"
