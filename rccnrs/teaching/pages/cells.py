"""What each tag on a cell does to the page. The contributing page lists them."""

import ast
import re
from html import escape
from textwrap import dedent
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from .._chapters import CAPTION_OPENS, SLIDE_MARK, read_question
from .quizzes import question_as_html

# The end of an exercise: the line to fill in, and the check with its key.
_ANSWER = re.compile(
    r"^answer = .*\ncheck\(\s*answer,\s*\"(?P<key>[\w=-]{11,})\",?\s*\)\s*\Z", re.M
)
# What a notebook's reader runs to read a docstring. On a page it is a link.
_HELP = re.compile(r'`help\("(rccnrs\.([\w.]+))"\)`')
_IMPORT = "from rccnrs.teaching import check\n"


def arrange_for_reading(notebook: Any) -> None:
    cells: list[Any] = []
    solutions: dict[str, str] = {}
    exercise = "Exercise"
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            cell.source = SLIDE_MARK.sub("", cell.source).strip()
            cell.source = _HELP.sub(r"{py:obj}`\2 <\1>`", cell.source)
            *_, exercise = [exercise, *re.findall(r"^###? (.+)", cell.source, re.M)]

        if "claims" in tags or "live" in tags:
            continue
        if "caption" in tags:
            figure = (
                cells[-1].metadata.setdefault("mystnb", {}).setdefault("figure", {})
            )
            figure["caption"] = cell.source.removeprefix(CAPTION_OPENS)
        elif "quiz" in tags:
            question = read_question(cell.source)
            name = f"Question {question.number}"
            solutions[name] = question.replies
            form = _fenced(3, "{raw} html", question_as_html(question))
            on_paper = f"**{name}.** {question.asking}"
            cells += [_only("html", form), _only("latex", on_paper)]
        elif "exercise" in tags:
            cells += _exercise(cell)
        elif "mathematics" in tags:
            if "solution" in tags:
                solutions["The proof"] = _solution(cell)
            cells.append(_mathematics(cell))
        elif "solution" in tags:
            if exercise in solutions:
                cells.pop()  # Its prose and its code share one fold.
            parts = [solutions.get(exercise, ""), _solution(cell)]
            working = solutions[exercise] = "\n\n".join(filter(None, parts))
            cells.append(
                _only("html", _fenced(5, "{dropdown} Show the solution", working))
            )
        else:
            if {"lab", "challenge"} & set(tags) and cell.cell_type == "code":
                cell.outputs = []  # They only say that nothing is written yet.
            cells.append(cell)

    if solutions:
        # Paper cannot fold, so there the solutions wait on a page of their own.
        opening = [
            _fenced(3, "{raw} latex", r"\clearpage"),
            "```{rubric} Solutions\n```",
        ]
        listed = [f"**{name}**\n\n{working}" for name, working in solutions.items()]
        cells.append(_only("latex", "\n\n".join(opening + listed)))
    notebook.cells = cells


def _exercise(cell: Any) -> list[Any]:
    """Any code that the exercise supplies, and then a form for the answer."""
    if not (match := _ANSWER.search(cell.source)):
        return [cell]
    supplied = cell.source[: match.start()].replace(_IMPORT, "").strip()
    form = (
        f'<form class="rccnrs-exercise" data-key="{escape(match["key"])}">'
        "Checking an answer here needs JavaScript.</form>"
    )
    code = [new_code_cell(supplied)] if supplied else []
    return [*code, _only("html", _fenced(3, "{raw} html", form))]


def _mathematics(cell: Any) -> Any:
    """A fold on the web. In print it is a short section, and its proof comes later."""
    (title,) = re.findall("<summary>(.*)</summary>", cell.source)
    folded = _only("html", _fenced(5, f"{{dropdown}} {title}", _solution(cell)))
    if "solution" not in cell.metadata.tags:
        on_paper = f"```{{rubric}} {title}\n```\n\n{_solution(cell)}"
        folded.source += f"\n\n{_only('latex', on_paper).source}"
    return folded


def _solution(cell: Any) -> str:
    """Its prose, or its code and output, without the lines that fold and check it."""
    if cell.cell_type == "markdown":
        return re.sub(r"</?details>|<summary>.*</summary>", "", cell.source).strip()
    code = cell.source
    if code.startswith("with solution()"):
        *_, check = ast.parse(code).body[0].body
        code = dedent("\n".join(code.splitlines()[1 : check.lineno - 1]))
    texts = [
        o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs
    ]
    printed = "".join(texts).strip().removesuffix("Correct.").strip()
    blocks = [("python", code), ("text", printed)]
    return "\n\n".join(_fenced(3, kind, text) for kind, text in blocks if text)


def _only(medium: str, markdown: str) -> Any:
    return new_markdown_cell(_fenced(6, f"{{only}} {medium}", markdown))


def _fenced(n_ticks: int, opening: str, text: str) -> str:
    """A fence must be longer than any inside it."""
    return f"{'`' * n_ticks}{opening}\n{text}\n{'`' * n_ticks}"
