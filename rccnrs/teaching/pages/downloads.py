"""Zips: of a chapter with its files, of the student copy, and of the labs' checker.

A browser that reads the pages from disk would show a bare notebook as raw JSON.
"""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from .._course import book_files, write_book

# Only the book's own files: a reader's chapter may name a table that is private.
_BOOK_FILES = re.compile(
    r"data/(?:voting|credit-scores|word-ratings|word-model)\.csv|data/clothes\.npz"
    r"|(?:data/(?:flights|word-answers|word-battles)|results/\w+)\.csv\.gz"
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
        for name in [notebook.name, *needed, *_files_of_its_lab(notebook)]:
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


def zip_the_student_copy(app: Sphinx, error: Exception | None) -> None:
    """The front page links to this. A student's own build has no such link."""
    root, name = Path(app.srcdir), "judging-classifiers"
    front = root / "book/index.ipynb"
    is_offered = front.is_file() and f"{name}.zip" in front.read_text("utf-8")
    if is_offered and app.builder.name == "html" and not error:
        with TemporaryDirectory() as scratch:
            write_book(Path(scratch, name), book_files(root), student=True)
            target = Path(app.outdir, "_downloads", name)
            shutil.make_archive(str(target), "zip", scratch, name)


def zip_the_labs(app: Sphinx, error: Exception | None) -> None:
    book, target = Path(app.srcdir, "book"), Path(app.outdir, "_static", "labs.zip")
    files = [*book.glob("labs/*.py"), *book.glob("labs/keys/*.json")]
    if files and target.parent.is_dir():
        with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(files):
                archive.write(path, path.relative_to(book))


def _files_of_its_lab(notebook: Path) -> list[Path]:
    """The checker and its key, and the chapters and keys of any labs that it uses."""
    book, own = notebook.parent, notebook.name[:2]
    if not (key := book / f"labs/keys/{own}.json").is_file():
        return []
    files = [*sorted(book.glob("labs/*.py")), key]
    for earlier in json.loads(key.read_bytes())["builds_on"]:
        files += [key.with_stem(f"{earlier:02}"), *book.glob(f"{earlier:02}-*.ipynb")]
    return [path.relative_to(book) for path in files]
