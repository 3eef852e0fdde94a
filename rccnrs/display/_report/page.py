"""A report as one file that needs nothing else: a page, or JSON for a program."""

import json
import re
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from ... import __version__
from ..._base.files import write_whole
from ...evaluation import Comparison, MulticlassReport, Report
from ...evaluation._audit.document import Plate
from ...evaluation._audit.markup import styled
from ...evaluation._audit.results import as_plain_data
from .._board.board import decision_board
from .._board.pooling import with_pooled_curves
from .._explorers.frames import as_image, drawing
from .._web import read_file
from .figures import WIDTH, draw_plate

# Raise it if a key of the JSON goes, or changes its meaning. Keys may be added.
_JSON_FORMAT = 1
# How our JSON opens, or our page ends.
_OUR_REPORT = re.compile(
    rb'\A\s*\{\s*"made_with":\s*"rccnrs '
    rb"|<footer>Made with rccnrs [^<]*</footer>\s*</body>\s*</html>\s*\Z"
)
_BOARD = """<section class="board">
<h2>Try another cut-off</h2>
{}
</section>"""


def save_report(
    report: Report | MulticlassReport | Comparison,
    path: str | PathLike[str],
    *,
    title: str = "Classifier audit",
    description: str = "",
    board: bool = True,
) -> Path:
    """Write a report as one HTML file, or as JSON.

    The page opens with the decision in plain words. The tables, their figures, and how
    each was computed are folded below. A report on two classes also has a
    :func:`decision_board`, and only that needs JavaScript. The file needs no network.
    It fits a phone, and a printed page.

    The file holds no row's score, class or weight. Its board and its curves move in
    steps of ten rows or more, while its tables are exact.

    Parameters
    ----------
    report : Report, MulticlassReport or Comparison
        A result of ``evaluation.report``, ``multiclass_report`` or ``compare``.
    path : path
        The file to write, whole or not at all. It ends in ``.html``, or in ``.json``
        for the verdict and the tables, with the number of their ``format``. An older
        report is replaced, but no other file.
    title : str, default="Classifier audit"
        The page's heading.
    description : str, default=""
        Plain text to put under the heading, such as where the rows came from. Each
        line is a paragraph, and lines that start with "- " are folded under the one
        before them.
    board : bool, default=True
        Whether to include the decision board.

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
    if not isinstance(report, Report | MulticlassReport | Comparison):
        raise ValueError(
            "report must be the result of evaluation.report, multiclass_report or "
            f"compare, and not a {type(report).__name__}."
        )
    if Path(path).suffix.lower() == ".json":
        heading: dict[str, object] = {
            "made_with": f"rccnrs {__version__}",
            "format": _JSON_FORMAT,
        }
        heading |= {"title": title, "description": description}
        body = (
            as_plain_data(report)
            if isinstance(report, Comparison)
            else report._in_brief()
        )
        text = json.dumps(heading | body, separators=(",", ":"))
    else:
        text = _page(report, title, description, board)
    write_whole(Path(path), text.encode())
    return Path(path)


def check_can_hold_report(path: Path) -> None:
    """Refuse to write over a file that is not one of our reports."""
    if path.suffix.lower() not in (".html", ".htm", ".json", ""):
        raise ValueError(
            f"A report's name must end in .html or .json, which {path} does not. For a "
            "PDF, print the page from a browser."
        )
    if not (path.is_file() and (size := path.stat().st_size)):
        return
    with path.open("rb") as file:
        ends = file.read(100)
        file.seek(max(size - 100, 0))
        ends += file.read()
    if not _OUR_REPORT.search(ends):
        raise ValueError(
            f"The report would overwrite {path}, which rccnrs did not write. Give the "
            "report another name, which ends in .html or .json."
        )


def _page(report: Any, title: str, description: str, board: bool) -> str:
    board_html = ""
    if isinstance(report, Comparison):
        body = styled(report._repr_html_())
    else:
        pooled = with_pooled_curves(report) if isinstance(report, Report) else None
        body = report._repr_html_(_as_html, pooled)
        if board and pooled:
            board_html = _BOARD.format(decision_board(pooled)._repr_html_())
    return read_file("report.html").format(
        title=escape(title),
        style=read_file("report.css"),
        description=_description_as_html(description),
        report=body,
        board=board_html,
        methods="\n".join(
            f"<div><dt>{escape(part)}</dt><dd>{escape(text)}</dd></div>"
            for part, text in report.methods.items()
        ),
        version=__version__,
    )


def _description_as_html(text: str) -> str:
    """A line that has details under it is the label of their fold."""
    parts = []
    for line, details in re.findall(r"(?m)^((?!- ).+\n?|(?=- ))((?:- .*\n?)*)", text):
        items = "".join(f"<li>{escape(item[2:])}</li>" for item in details.splitlines())
        label = escape(line.strip() or "Details")
        folded = f"<details><summary>{label}</summary><ul>{items}</ul></details>"
        parts.append(folded if items else f"<p>{escape(line.strip())}</p>")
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
