"""An extension of Jupyter's server, which opens JupyterLab at the book's first page.

The student copy enables it in a file of its own, and so replaces nobody's settings.
"""

from pathlib import Path
from typing import Any

_START = "book/start-here.ipynb"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    # It may have been started away from the book, or told to open another page.
    if server.default_url == "/lab" and Path(server.root_dir, _START).is_file():
        server.default_url = f"/lab/tree/{_START}"
