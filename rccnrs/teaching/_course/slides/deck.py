"""Slides as Markdown, and that Markdown through Pandoc into a deck."""

import re
import shutil
import subprocess
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from .choosing import Picture, Slide
from .theme import lay_out_tables, themed

# A link to another chapter would lead nowhere from a deck.
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]+\)")
# Enlarged for a projector. In a frame, the explorer still measures itself rightly.
_EXPLORER_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<iframe title="{title}" srcdoc="{explorer}" style="position: fixed; inset: 0; border: 0;
  width: 70%; height: 70%; scale: calc(1 / 0.7); transform-origin: 0 0"></iframe>
</html>
"""
_FRAME_OPENS = """<!doctype html>
<body style="margin: 0.5rem auto; max-width: 52rem; font-family: sans-serif">
"""
# Pandoc 2 has no flag for plain formulas, and the newest Pandoc must be asked for them.
_TO_HTML = """
from: markdown-implicit_figures-citations
html-math-method: {method: plain}
"""


def require_pandoc() -> None:
    if shutil.which("pandoc") is None:
        raise ValueError(
            "Slides need Pandoc, which is not on the path. Install it from "
            "https://pandoc.org/installing.html, or with apt-get install pandoc."
        )


def write_deck(slides: list[Slide], path: Path) -> None:
    """Write the deck, and beside it a web page for each explorer that it links to."""
    with TemporaryDirectory() as name:
        scratch = Path(name)
        parts = []
        for number, (title, body, notes) in enumerate(slides, start=1):
            level = "#" if body is None else "##"
            if isinstance(body, Picture):
                page = path.with_name(f"{path.stem}-slide-{number}.html")
                shown = _linked(body, scratch / f"{number}.png", page, title)
            else:
                shown = _LINK.sub(r"\1", body or "")
            spoken = _LINK.sub(r"\1", notes)
            parts.append(f"{level} {title}\n\n{shown}\n\n::: notes\n{spoken}\n:::")

        plain = _pandoc(b"", "--print-default-data-file=reference.pptx")
        (scratch / "theme.pptx").write_bytes(themed(plain))
        # On the way through HTML, a formula within a line becomes ordinary text.
        (scratch / "to-html.yaml").write_text(_TO_HTML, "utf-8")
        markdown = "\n\n".join(parts).encode()
        html = _pandoc(markdown, f"--defaults={scratch / 'to-html.yaml'}")
        options = [f"--reference-doc={scratch / 'theme.pptx'}", "--slide-level=2"]
        options += [f"--resource-path={scratch}", f"--output={path}"]
        _pandoc(html, "--from=html", *options)
    lay_out_tables(path)


def _linked(picture: Picture, file: Path, page: Path, title: str) -> str:
    """Save a picture, with its explorer if it has one, and give the HTML to show it."""
    file.write_bytes(picture.png)
    # Pandoc makes the title the picture's alt text. It would print an alt as a caption.
    image = f'<img src="{file.name}" title="{escape(picture.description)}">'
    if not picture.explorer:
        return image
    framed = escape(_FRAME_OPENS + picture.explorer)
    content = _EXPLORER_PAGE.format(title=escape(title), explorer=framed)
    page.write_text(content, "utf-8")
    return f'<a href="{page.name}">{image}</a>'


def _pandoc(source: bytes, *options: str) -> bytes:
    done = subprocess.run(["pandoc", *options], input=source, capture_output=True)
    if done.returncode:
        raise ValueError(f"Pandoc failed: {done.stderr.decode(errors='replace')}")
    return done.stdout
