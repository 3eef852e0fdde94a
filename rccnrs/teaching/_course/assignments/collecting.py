"""Lets nbgrader's zip_collect read a download from Moodle, whatever students put in it.

This file is copied into the teacher's course, so it needs nothing from the package.
"""

import re
from pathlib import Path
from typing import Any

from nbgrader.plugins import FileNameCollectorPlugin

# It opens the name of a student's folder, or of each file if there are no folders.
_PREFIX = re.compile(r"(?P<name>[^/\\]+)_(?P<number>\d+)_assignsubmission_file")


class MoodleCollector(FileNameCollectorPlugin):  # type: ignore[misc]
    def collect(self, submitted_file: str) -> dict[str, Any] | None:
        """Take one notebook for each student. Log CHECK wherever that took a guess."""
        if not (prefix := _PREFIX.search(submitted_file)):
            return None
        download = Path(submitted_file[: prefix.start()])
        assignment = self.parent.coursedir.assignment_id
        notebooks = _notebooks_of(download, prefix[0], assignment)
        if not notebooks:
            self.log.warning(f"CHECK {prefix[0]}: no notebook of {assignment}")
        if notebooks[:1] != [Path(submitted_file)]:
            return None
        if len(notebooks) > 1:
            self.log.warning(f"CHECK {prefix[0]}: of several, took {notebooks[0].name}")
        return {"student_id": self._student(download, prefix), "file_id": assignment}

    def _student(self, download: Path, prefix: re.Match[str]) -> str:
        """The number changes with the assignment, so it serves only for namesakes."""
        everyone = filter(None, (_PREFIX.match(p.name) for p in download.iterdir()))
        if len({each[0] for each in everyone if each["name"] == prefix["name"]}) == 1:
            return prefix["name"]
        self.log.warning(f"CHECK {prefix[0]}: two students have this name")
        return f"{prefix['name']}_{prefix['number']}"


def _notebooks_of(download: Path, prefix: str, assignment: str) -> list[Path]:
    """A student's notebooks: first those of the right name, and the most complete."""
    texts = {}
    for path in sorted(download.rglob("*.ipynb")):
        parts = path.relative_to(download).parts
        if parts[0].startswith(prefix) and not any(p.startswith(".") for p in parts):
            texts[path] = path.read_bytes()
    named = {path for path in texts if assignment in path.name.lower()}
    likely = [path for path in texts if path in named or b'"nbgrader"' in texts[path]]
    unanswered = b"raise NotImplementedError"
    return sorted(likely, key=lambda p: (p not in named, texts[p].count(unanswered)))
