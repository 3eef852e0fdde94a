"""Reading and running a chapter: what the pages and the course material share."""

from .quizzes import Question, as_markdown, read_question
from .running import run_side_by_side
from .slide_marks import CAPTION_OPENS, SLIDE_MARK

__all__ = [
    "CAPTION_OPENS",
    "SLIDE_MARK",
    "Question",
    "as_markdown",
    "read_question",
    "run_side_by_side",
]
