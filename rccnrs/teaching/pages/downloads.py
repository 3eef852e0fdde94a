"""A chapter's download: a zip of its notebook, and of the files that it reads.

A browser that reads the pages from disk would show a bare notebook as raw JSON.
"""

import re
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

# Only the book's own files: a reader's chapter may name a table that is private.
_BOOK_FILES = re.compile(
    r"data/(?:voting|credit-scores|word-ratings|word-model)\.csv|results/\w+\.csv\.gz"
)


def offer_as_zip(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    notebook = Path(app.env.doc2path(page))
    address = f"_downloads/{notebook.stem}.zip"
    (target := Path(app.outdir, address)).parent.mkdir(exist_ok=True)
    with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        needed = sorted(set(_BOOK_FILES.findall(notebook.read_text("utf-8"))))
        for name in [notebook.name, *needed]:
            if (notebook.parent / name).exists():
                archive.write(notebook.parent / name, name)

    for group in context.get("header_buttons", []):
        for button in group.get("buttons", []):
            if button["label"] == "download-source-button":
                button["url"] = context["pathto"](address, 1)
                button["text"] = ".ipynb, zipped"
                button["tooltip"] = (
                    "Download the notebook, with the files that it reads"
                )
