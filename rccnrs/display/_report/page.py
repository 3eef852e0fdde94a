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
from .._web import read_file
from .figures import WIDTH, draw_plate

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
    page = read_file("report.html").format(
        title=escape(title),
        style=read_file("report.css"),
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
