"""A report as text and as HTML, both from the same advice and tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import fill

from ..._base.text import html_text, show_number

_WIDTH = 80
# It sets no colours, so that it suits a notebook's light and dark themes alike.
_STYLE = """<style>
.rccnrs-report .verdict {font-size: 1.15em; font-weight: 600; margin: 0.6em 0;
  padding: 0.6em 0.8em; border-left: 0.3em solid #0072b2; background: #0072b218}
.rccnrs-report p, .rccnrs-report li {overflow-wrap: anywhere}
.rccnrs-report .heading {font-size: 1.1em; font-weight: 600; margin: 1.6em 0 0.2em}
.rccnrs-report .scroll {overflow-x: auto}
.rccnrs-report table {border-collapse: collapse; table-layout: auto; margin: 0.4em 0;
  font-variant-numeric: tabular-nums}
.rccnrs-report th, .rccnrs-report td {padding: 0.3em min(0.9em, 1.3vw);
  text-align: right; vertical-align: top; border-bottom: 1px solid #8885}
.rccnrs-report td {white-space: nowrap}
.rccnrs-report th:first-child {text-align: left; min-width: 6.4em;
  overflow-wrap: anywhere}
.rccnrs-report small {display: block; font-size: 0.85em; opacity: 0.8;
  white-space: normal}
@media screen and (max-width: 30rem) {
  .rccnrs-report table {font-size: 0.8em; width: 100%}}
</style>"""


@dataclass(frozen=True)
class Cell:
    """A figure, and the interval that goes beside or under it."""

    main: str
    ends: str = ""

    def __str__(self) -> str:
        return f"{self.main} ({self.ends})" if self.ends else self.main


def cell(value: float, low: float = math.nan, high: float = math.nan) -> Cell:
    if math.isnan(value):
        return Cell("-")
    ends = f"{show_number(float(low))} to {show_number(float(high))}"
    return Cell(show_number(float(value)), "" if math.isnan(low) else ends)


@dataclass(frozen=True)
class Table:
    """The first header is over the lines' names, which start each line."""

    headers: Sequence[str]
    lines: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Block:
    """A heading, a note on how to read what follows, and tables."""

    title: str
    note: str
    tables: Sequence[Table] = ()


def as_text(advice: Sequence[str], blocks: Iterable[Block]) -> str:
    points = [_wrapped(point, "- ") for point in advice[1:]]
    parts = [*map(_wrapped, advice[:1]), "\n".join(points)]
    for block in blocks:
        parts.append(f"{block.title}\n{'-' * len(block.title)}\n{_wrapped(block.note)}")
        parts += map(_table_as_text, block.tables)
    return "\n\n".join(filter(None, parts))


def _wrapped(text: str, bullet: str = "") -> str:
    return fill(
        text,
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )


def _table_as_text(table: Table) -> str:
    lines = [list(map(str, line)) for line in [table.headers, *table.lines]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def as_html(advice: Sequence[str], blocks: Iterable[Block]) -> str:
    parts = [f'<p class="verdict">{html_text(verdict)}</p>' for verdict in advice[:1]]
    parts += [
        "<ul>",
        *(f"<li>{html_text(point)}</li>" for point in advice[1:]),
        "</ul>",
    ]
    for block in blocks:
        # Not <h2>, which would join the table of contents of a notebook or a book.
        parts += [
            '<section><div class="heading" role="heading" aria-level="2">',
            f"{html_text(block.title)}</div><p>{html_text(block.note)}</p>",
            *map(_table_as_html, block.tables),
            "</section>",
        ]
    return f'<div class="rccnrs-report">{_STYLE}{"".join(parts)}</div>'


def _table_as_html(table: Table) -> str:
    head = "".join(f'<th scope="col">{html_text(text)}</th>' for text in table.headers)
    body = "\n".join(
        f'<tr><th scope="row">{html_text(str(name))}</th>'
        f"{''.join(map(_cell_as_html, cells))}</tr>"
        for name, *cells in table.lines
    )
    return (
        f'<div class="scroll"><table><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div>"
    )


def _cell_as_html(content: object) -> str:
    if isinstance(content, Cell) and content.ends:
        return f"<td>{content.main}<small>{content.ends}</small></td>"
    return f"<td>{html_text(str(content))}</td>"
