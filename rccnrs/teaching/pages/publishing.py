"""Keeping off the site a teacher's own answers and files, and withdrawn pages."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .._course.files import supporting_files
from .._course.student.answers import without_answers


def as_published(app: Sphinx, page: Path, text: str | None = None) -> str:
    text = page.read_text("utf-8") if text is None else text
    return without_answers(page, text, Path(app.srcdir, "book"))


def remove_the_last_builds_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx never deletes. Every listed page is about to be written again."""
    if app.builder.name != "html":
        return
    sources = Path(app.outdir, "_sources")
    for source in sources.rglob("*.*"):
        page = Path(app.outdir, source.relative_to(sources)).with_suffix(".html")
        page.unlink(missing_ok=True)
    for folder in ("_sources", "_images", "_downloads"):
        shutil.rmtree(Path(app.outdir, folder), ignore_errors=True)


def clean_the_copied_sources(app: Sphinx, error: Exception | None) -> None:
    for source in filter(Path.is_file, Path(app.outdir, "_sources").rglob("*.*")):
        source.write_text(as_published(app, source), "utf-8")


def remove_unused_static_files(app: Sphinx, error: Exception | None) -> None:
    """Sphinx copies the whole folder. A teacher's file stays if the site names it."""
    static, site = Path(app.srcdir, "book", "_static"), Path(app.outdir)
    added = {*filter(Path.is_file, static.rglob("*"))}
    if added := added - {*supporting_files(static.parent)}:
        users = [*site.rglob("*.html"), *site.rglob("*.css")]
        text = b" ".join(path.read_bytes() for path in users)
        for path in added:
            used = re.escape(quote(path.name).encode()) + rb"[?#)\"']"
            if not re.search(used, text):
                (site / "_static" / path.relative_to(static)).unlink(missing_ok=True)
