"""A report as one file that needs nothing else: a page, or JSON for a program."""

import json
import re
from html import escape
from os import PathLike
from pathlib import Path

from ... import __version__
from ..._base.files import write_whole
from ..._base.warn import warn_caller
from ...evaluation import MulticlassReport, Report
from ...evaluation._audit.document import Plate
from .._board.board import decision_board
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
    """Write a report as one HTML file, or as JSON.

    The page opens with the decision in plain words. The tables, their figures, and how
    each was computed are folded below. A report on two classes also has a
    :func:`decision_board`, and only that needs JavaScript. The file needs no network.
    It fits a phone, and a printed page.

    Parameters
    ----------
    report : Report or MulticlassReport
        A result of ``evaluation.report`` or ``evaluation.multiclass_report``.
    path : path
        The file to write, whole or not at all. If it ends in ``.json``, it gets the
        verdict and the tables of ``to_dict()``, with the number of their ``format``.
        An older report is replaced, but no other file.
    title : str, default="Classifier audit"
        The page's heading.
    description : str, default=""
        Plain text to put under the heading, such as where the rows came from. Each
        line is a paragraph, and lines that start with "- " are folded under the one
        before them.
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
    if Path(path).suffix.lower() == ".json":
        heading: dict[str, object] = {
            "made_with": f"rccnrs {__version__}",
            "format": _JSON_FORMAT,
        }
        heading |= {"title": title, "description": description}
        text = json.dumps(heading | report._in_brief(), separators=(",", ":"))
    else:
        text = _page(report, title, description, board)
        if Path(path).suffix.lower() not in (".html", ".htm", ""):
            warn_caller(f"{path} was written as HTML. A report ends in .html or .json.")
    write_whole(Path(path), text.encode())
    return Path(path)


def check_can_hold_report(path: Path) -> None:
    """Refuse to write over a file that is not one of our reports."""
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


def _page(
    report: Report | MulticlassReport, title: str, description: str, board: bool
) -> str:
    board_html = ""
    if board and isinstance(report, Report):
        board_html = _BOARD.format(decision_board(report)._repr_html_())
    return read_file("report.html").format(
        title=escape(title),
        style=read_file("report.css"),
        description=_description_as_html(description),
        report=report._repr_html_(draw=_as_html),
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
