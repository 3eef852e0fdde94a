"""The code of a release's chapters: packing it, and running it."""

import os
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat
from nbclient import NotebookClient

# Run before a chapter, this notes each answer that its solutions give, with the key.
NOTE_THE_ANSWERS = """
import json, numpy, rccnrs.display, sys
def check_and_note(answer, key, check=rccnrs.display.check):
    parts = numpy.asarray(answer, dtype=object).ravel().tolist()
    if any(part is not None for part in parts):
        with open("keys.jsonl", "a") as file:
            print(json.dumps([key, parts], default=lambda n: n.item()), file=file)
    check(answer, key)
for package in ("rccnrs.display", "rccnrs.teaching"):
    if package in sys.modules:
        sys.modules[package].check = check_and_note
"""


def pack(book, path):
    """Zip the chapters' code cells, and the files that they read."""
    patterns = ["data/*.csv*", "data/*.npz", "labs/*.py", "labs/keys/*.json"]
    files = {
        file.relative_to(book).as_posix(): file.read_bytes()
        for pattern in patterns
        for file in book.glob(pattern)
    }
    for chapter in book.glob("[0-9]*.ipynb"):
        cells = nbformat.read(chapter, 4).cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        files[f"{chapter.stem}.txt"] = "\f".join(code)
    with ZipFile(path, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)


def chapters_in(path):
    with ZipFile(path) as archive:
        return [name[:-4] for name in archive.namelist() if name.endswith(".txt")]


def errors_of(chapter, folder, preamble=""):
    """Run an unpacked chapter, and give the error of each code cell that fails."""
    code = (folder / f"{chapter}.txt").read_text("utf-8").split("\f")
    cells = [nbformat.v4.new_code_cell(source) for source in [preamble, *code]]
    NotebookClient(
        nbformat.v4.new_notebook(cells=cells),
        allow_errors=True,
        resources={"metadata": {"path": folder}},
        extra_arguments=["--log-level=ERROR"],
        shutdown_kernel="immediate",
    ).execute(env=os.environ | {"RCCNRS_STRICT_CLAIMS": "1", "MPLBACKEND": ""})
    return [
        f"cell {number}: {output.ename}: {output.evalue}"
        for number, cell in enumerate(cells)
        for output in cell.outputs
        if output.output_type == "error"
    ]
