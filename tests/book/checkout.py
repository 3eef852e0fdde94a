"""Where the book is, and how the tests build a copy of it quickly."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "book").glob("[0-9]*.ipynb"))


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
