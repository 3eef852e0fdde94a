"""A report as HTML: a first screen that anyone can read, and the detail folded."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files

import pandas as pd

from ..._base.text import html_text
from .._wording import show_count
from .document import Block, Cell, Plate, Table
from .section import Topic

_STYLE = (files(__package__) / "markup.css").read_text("utf-8")


def as_html(
    verdict: str,
    summary: Mapping[str, Sequence[str]],
    outcomes: pd.DataFrame,
    blocks: Iterable[Block],
    draw: Callable[[Plate], str] | None,
) -> str:
    """The figures are left out, unless there is a way to ``draw`` them."""
    parts = [f'<p class="verdict">{html_text(verdict)}</p>']
    for title, points in summary.items():
        parts.append(f"<section>{_heading(title)}")
        if title == Topic.OUTCOMES:
            parts.append(_bars(outcomes))
        parts += [
            "<ul>",
            *(f"<li>{html_text(p)}</li>" for p in points),
            "</ul></section>",
        ]
    parts.append(_heading("The detail"))
    for block in blocks:
        figures = "".join(map(draw, block.plates)) if draw else ""
        parts += [
            f"<details><summary>{html_text(block.title)}</summary>",
            f"<p>{html_text(block.note)}</p>",
            f'<div class="figures">{figures}</div>' if figures else "",
            *map(_table, block.tables),
            "</details>",
        ]
    return styled("".join(parts))


def styled(html: str) -> str:
    return f'<div class="rccnrs-report"><style>{_STYLE}</style>{html}</div>'


def _heading(title: str) -> str:
    # Not <h2>, which would join the table of contents of a notebook or a book.
    return f'<div class="heading" role="heading" aria-level="2">{title}</div>'


def _bars(outcomes: pd.DataFrame) -> str:
    """A bar for each way to decide, in which each outcome has its share."""
    parts = []
    for name, counts in outcomes.iterrows():
        pieces, keys = [], []
        for outcome, count in counts[counts > 0].items():
            paint = f'<span class="paint {outcome.replace(" ", "-")}"'
            pieces.append(f'{paint} style="flex:{100 * count:.0f}"></span>')
            keys.append(f"<span>{paint}></span>{outcome} {show_count(count)}</span>")
        parts.append(
            f"<div>{html_text(name)}</div>"
            f'<div class="bar" aria-hidden="true">{"".join(pieces)}</div>'
            f'<div class="key">{" ".join(keys)}</div>'
        )
    return f'<div class="outcomes">{"".join(parts)}</div>'


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{html_text(text)}</th>' for text in table.headers)
    body = "\n".join(
        f'<tr><th scope="row">{html_text(str(name))}</th>'
        f"{''.join(map(_cell, cells))}</tr>"
        for name, *cells in table.lines
    )
    return (
        f'<div class="scroll"><table><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{body}</tbody></table></div>"
    )


def _cell(content: object) -> str:
    if isinstance(content, Cell) and content.ends:
        return f"<td>{content.main}<small>{content.ends}</small></td>"
    return f"<td>{html_text(str(content))}</td>"
