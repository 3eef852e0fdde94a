"""Building the book's pages from its saved outputs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..._base.files import drafting
from .files import book_in
from .tools import require

# Jupyter Book's own script need not be on the path.
_JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
# What a teacher adds in order to publish the site.
_OF_THE_HOST = (".git", "CNAME")


def build_from_saved_outputs(directory: Path) -> Path:
    """Build the pages without running any chapter, and return the first."""
    root = book_in(directory).parent.absolute()
    require("book")
    saved = os.environ | {"RCCNRS_SAVED_OUTPUTS": "1"}
    print("Building the pages. It takes up to a minute.", flush=True)
    site = root / "_build" / "html"
    site.parent.mkdir(exist_ok=True)
    outdated = [part for part in site.glob("*") if part.name not in _OF_THE_HOST]
    with drafting(site, outdated) as draft, TemporaryDirectory() as scratch:
        output = ["--path-output", scratch]
        command = [*_JUPYTER_BOOK, "build", "--quiet", *output, root.as_posix()]
        if subprocess.run(command, env=saved, stdout=subprocess.DEVNULL).returncode:
            raise ValueError("The pages could not be built, for the reason above.")
        shutil.copytree(Path(scratch, "_build", "html"), draft)
    return site / "index.html"
