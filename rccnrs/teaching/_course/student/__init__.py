"""Turning a copy of the book into a project that installs and opens by itself."""

import tomllib
from pathlib import Path

from ..files import PACKAGE, copy, shipped_files, shipped_root

_HERE = Path(__file__).parent
# The first holds the chapters with their solutions, and the others the marked answers.
_WITHHELD = [PACKAGE / "_book", _HERE.parent / "assignments", _HERE.parent / "exam"]


def make_standalone(folder: Path) -> None:
    root = shipped_root()
    for source in shipped_files("rccnrs", PACKAGE.parent):
        if not any(map(source.is_relative_to, _WITHHELD)):
            copy(source, folder / "src" / source.relative_to(PACKAGE.parent))
    for source in (root / "LICENSE", _HERE / "README.md"):
        copy(source, folder / source.name)
    # The pages' downloads go by its list of the book's own files.
    copy(root / "pyproject.toml", folder / "src/rccnrs/_book/pyproject.toml")

    # uv accepts the lock only for the requirements that it was made from.
    requirements, _ = (root / "pyproject.toml").read_text("utf-8").split("[tool.uv]")
    settings = (_HERE / "settings.toml").read_text("utf-8")
    (folder / "pyproject.toml").write_text(requirements + settings, "utf-8")
    lock = (root / "uv.lock").read_text("utf-8")
    (folder / "uv.lock").write_text(_with_student_group(lock), "utf-8")
    (folder / "constraints.txt").write_text(_constraints(lock), "utf-8")


def _with_student_group(lock: str) -> str:
    """A lock also records the default group, which settings.toml changes."""
    project = 'source = { editable = "." }\n'
    return lock.replace(project, f'{project}default-groups = ["student"]\n')


def _constraints(lock: str) -> str:
    """The locked versions, for pip. Some differ with the version of Python."""
    lines = ["# The versions in uv.lock, for pip. It installs only those it needs."]
    for package in tomllib.loads(lock)["package"]:
        if "registry" in package["source"]:
            pin = f"{package['name']}=={package['version']}"
            when = " or ".join(f"({m})" for m in package.get("resolution-markers", []))
            lines.append(f"{pin} ; {when}" if when else pin)
    return "\n".join(lines) + "\n"
