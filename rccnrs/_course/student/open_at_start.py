"""JupyterLab's settings in a student's environment: open at the book's first page."""

from pathlib import Path

from traitlets.config import get_config

# The same environment may also be started in a folder that holds no book.
if Path("book/start-here.ipynb").is_file():
    get_config().LabApp.default_url = "/lab/tree/book/start-here.ipynb"
