"""A report as one HTML file that needs nothing else."""

from html import escape
from itertools import groupby
from os import PathLike
from pathlib import Path

from ... import __version__
from ..._base.files import check_can_hold_report, write_whole
from ...evaluation import MulticlassReport, Report
from ...evaluation._audit.section import Plate
from .._board.board import decision_board
from .._explorers.frames import as_image, drawing
from .figures import WIDTH, draw_plate

_STYLE = """
body {font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
  max-width: 48rem; margin: 0 auto; padding: 0.5rem 0.9rem 2rem}
h1 {font-size: 1.5rem; margin: 0.6em 0}
h1, dd, figcaption, .description {overflow-wrap: anywhere}
main {overflow-wrap: break-word}
h2 {font-size: 1.1em; font-weight: 600; margin: 1.6em 0 0.4em}
ul {padding-left: 1.2em}
li, section p {margin: 0.4em 0}
table {font-size: 0.92em}
.figures {display: grid; gap: 1.5rem;
  grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr))}
figure {margin: 0}
.wide {grid-column: 1 / -1}
img {width: 100%}
.description p {margin: 0.4em 0}
.description, figcaption, footer {font-size: 0.88em; color: #444}
dt {font-weight: 600}
dd {margin: 0 0 0.8em}
@page {margin: 18mm}
@media print {
  body {font-size: 10pt; max-width: none; padding: 0}
  .board {display: none}
  .figures {display: block}
  figure {display: inline-block; width: 48%; margin: 0 1% 1em 0; vertical-align: top}
  .wide {width: 80%}
  body .rccnrs-report .scroll {overflow: visible; break-inside: avoid}
  figure, tr {break-inside: avoid}
  /* Not every browser keeps a heading with what follows, but all keep a box whole. */
  section, dl div {break-inside: avoid}
  h2, dt, .heading, .heading + p {break-after: avoid}
}
"""
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{description}
{verdict_and_tables}
{board}
<section><h2>Figures</h2>
<div class="figures">{figures}</div></section>
<section><h2>How this was computed</h2>
<dl>{methods}</dl></section>
</main>
<footer>Made with rccnrs {version}.</footer>
</body>
</html>
"""
_BOARD = """<section class="board">
<h2>Try another cut-off</h2>
<p>The board counts on the rows that were audited. A cut-off that you choose here will
do somewhat worse on new rows, and the board gives no intervals.</p>
{}
</section>"""


def save_report(
    report: Report | MulticlassReport,
    path: str | PathLike[str],
    *,
    title: str = "Classifier audit",
    description: str = "",
    board: bool = True,
) -> Path:
    """Write a report as one HTML file.

    The verdict comes first, then the tables, the figures, and how each was computed.
    A report on two classes also has a :func:`decision_board`, and only that needs
    JavaScript. The file needs no network. It fits a phone, and a printed page.

    Parameters
    ----------
    report : Report or MulticlassReport
        A result of ``evaluation.report`` or ``evaluation.multiclass_report``.
    path : path
        The file to write, whole or not at all. An older page is replaced, but no other
        kind of file.
    title : str, default="Classifier audit"
        The page's heading.
    description : str, default=""
        Plain text to put under the heading, such as where the rows came from. Each
        line is a paragraph, and lines that start with "- " are folded away as details.
    board : bool, default=True
        Whether to include the decision board. It holds the counts at each distinct
        score, from which a reader could list the scores and their true classes.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from rccnrs.evaluation import multiclass_report
    >>> report = multiclass_report(list("abc") * 20, {"model": list("abb") * 20})
    >>> with TemporaryDirectory() as folder:
    ...     print(save_report(report, f"{folder}/audit.html").name)
    audit.html
    """
    check_can_hold_report(Path(path))
    if not isinstance(report, Report | MulticlassReport):
        raise ValueError(
            "report must be the result of evaluation.report or multiclass_report, and "
            f"not a {type(report).__name__}."
        )
    board_html = ""
    if board and isinstance(report, Report):
        board_html = _BOARD.format(decision_board(report)._repr_html_())
    page = _PAGE.format(
        title=escape(title),
        style=_STYLE,
        description=_description_as_html(description),
        verdict_and_tables=report._repr_html_(),
        board=board_html,
        figures="\n".join(map(_as_html, report._plates())),
        methods="\n".join(
            f"<div><dt>{escape(part)}</dt><dd>{escape(text)}</dd></div>"
            for part, text in report.methods.items()
        ),
        version=__version__,
    )
    write_whole(Path(path), page.encode())
    return Path(path)


def _description_as_html(text: str) -> str:
    parts = []
    for are_details, lines in groupby(text.splitlines(), lambda line: line[:2] == "- "):
        if are_details:
            items = "".join(f"<li>{escape(line[2:])}</li>" for line in lines)
            parts.append(
                f"<details><summary>Details</summary><ul>{items}</ul></details>"
            )
        else:
            parts += [f"<p>{escape(line)}</p>" for line in lines]
    return f'<div class="description">{"".join(parts)}</div>'


def _as_html(plate: Plate) -> str:
    with drawing():
        figure = draw_plate(plate)
        picture = as_image(figure)
    caption = escape(plate.caption)
    wide = ' class="wide"' if figure.get_figwidth() > 1.2 * WIDTH else ""
    return (
        f'<figure{wide}><img alt="{caption}" src="{picture}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )
