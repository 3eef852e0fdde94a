"""Rank a class by its marked studies. Run it in the folder of assignments."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_RESULT = re.compile(r"^Result: (\{.*\})$", re.MULTILINE)


def result_in(notebook: Path) -> dict[str, Any] | None:
    """What the hidden test printed last, when nbgrader ran it."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "test_promise":
            printed = "".join("".join(o.get("text", "")) for o in cell["outputs"])
            for text in _RESULT.findall(printed)[-1:]:
                return dict(json.loads(text))
    return None


def lines_of(course: Path) -> Iterator[str]:
    """Those who passed come first, by their width. The rest follow by their promise."""
    paths = sorted(course.glob("autograded/*/screening/screening.ipynb"))
    results = {path.parts[-3]: result_in(path) for path in paths}
    judged = {name: result for name, result in results.items() if result}

    def place(name: str) -> tuple[bool, float]:
        own = judged[name]
        return not own["passed"], own["vagueness"] if own["passed"] else -own["n_held"]

    yield "Rank  Passed  Held  Width  Extra cost  Student"
    for rank, name in enumerate(sorted(judged, key=place), start=1):
        own = judged[name]
        yield (
            f"{rank:4}  {'yes' if own['passed'] else 'no':6}  {own['n_held']:4}  "
            f"{own['vagueness']:5.3f}  {own['cost']:10.3f}  {name}"
        )
    for name in sorted(results.keys() - judged.keys()):
        yield f"   -  {'Its study did not run.':31}  {name}"


if __name__ == "__main__":
    if not Path("autograded").is_dir():
        raise SystemExit("Run nbgrader autograde screening first, in this folder.")
    print(*lines_of(Path()), sep="\n")
