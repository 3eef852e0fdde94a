"""A quiz question, as a chapter holds it.

It is a Markdown cell in which each choice unfolds its reply. So it works in JupyterLab
as it stands, with no kernel, and the pages, the slides and Moodle get the same words.
"""

import re
from typing import NamedTuple

_QUESTION = re.compile(
    r"\*\*Question (?P<number>\d+)\.\*\* (?P<text>.+?)\s*(?=<details>)", re.S
)
_CHOICE = re.compile(
    r"<details>\s*<summary>(?P<letter>[A-Z])\. (?P<text>.+?)</summary>\s*"
    r"\*\*(?P<verdict>Right|Wrong)\.\*\* (?P<why>.+?)\s*</details>",
    re.S,
)


class Choice(NamedTuple):
    letter: str
    text: str
    is_right: bool
    why: str

    @property
    def verdict(self) -> str:
        return "Right." if self.is_right else "Wrong."


class Question(NamedTuple):
    number: int
    text: str
    choices: list[Choice]

    @property
    def asking(self) -> str:
        """Markdown for the question and its choices, where nothing can unfold."""
        # Pandoc takes a capital letter for a list only if two spaces follow it.
        lines = [f"{choice.letter}.  {choice.text}" for choice in self.choices]
        return as_markdown([self.text, *lines])

    @property
    def replies(self) -> str:
        """Markdown for the reply to each choice."""
        return as_markdown([f"{c.letter}. {c.verdict} {c.why}" for c in self.choices])


def read_question(cell: str) -> Question:
    """The question in a cell that is tagged ``quiz``. Its words are plain text."""
    choices = [
        Choice(
            found["letter"], found["text"], found["verdict"] == "Right", found["why"]
        )
        for found in _CHOICE.finditer(cell)
    ]
    if not (opening := _QUESTION.match(cell)):
        fault = "must open with **Question 1.** or a later number, and have choices"
    elif len(choices) != cell.count("<details>"):
        fault = "needs a letter on each choice, then **Right.** or **Wrong.** and why"
    elif sum(choice.is_right for choice in choices) != 1:
        fault = "must have exactly one choice that is marked **Right.**"
    else:
        return Question(int(opening["number"]), opening["text"], choices)
    raise ValueError(f"The quiz question {cell[:60]!r} {fault}.")


def as_markdown(paragraphs: list[str]) -> str:
    """Plain text, in which Markdown will find no markup."""
    return re.sub(r"([\\`*_$<>\[\]&~^@#|])", r"\\\1", "\n\n".join(paragraphs))
