"""Print a notebook's cells and the text of their outputs, for git to compare.

git config diff.notebook.textconv "python tests/book/as_text.py"
"""

import json
import sys
from pathlib import Path


def lines_of(notebook):
    for cell in notebook["cells"]:
        yield " ".join(["#%%", cell["cell_type"], *cell["metadata"].get("tags", [])])
        yield from "".join(cell["source"]).splitlines()
        for output in cell.get("outputs", []):
            text = output.get("text", output.get("data", {}).get("text/plain", ""))
            yield from (f"#> {line}" for line in "".join(text).splitlines())


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    print(*lines_of(json.loads(Path(sys.argv[1]).read_bytes())), sep="\n")
