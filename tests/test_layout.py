"""The rules of the contributing page that import-linter cannot state."""

import ast
import re
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports():
    """Each module of the package, with each module of the package that it imports."""
    for path in (ROOT / "rccnrs").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                relative = "." * node.level + (node.module or "")
                yield parts, resolve_name(relative, ".".join(parts[:-1])).split(".")


def test_a_layer_keeps_its_private_modules_to_itself():
    reached = {
        ".".join(imported)
        for importer, imported in imports()
        if len(imported) > 2 and imported[1] not in (importer[1], "_base")
    }
    assert reached == {"rccnrs.classifiers._sharing"}


@pytest.mark.parametrize("part", ["_lessons", "_paper"])
def test_no_general_tool_depends_on_a_lesson_or_on_the_paper(part):
    users = {
        importer[-1]
        for importer, imported in imports()
        if part in imported and part not in importer
    }
    assert users == {"__init__"}


@pytest.mark.parametrize("layer", ["display", "experiments"])
def test_the_api_page_lists_every_name_once_and_the_lessons_apart(layer):
    module = import_module(f"rccnrs.{layer}")
    page = (ROOT / f"book/reference/api-{layer}.md").read_text("utf-8")
    general, _, apart = page.partition("## For the book")

    def listed(text):
        return re.findall(r"auto(?:function|class):: (\w+)", text)

    assert sorted(listed(general) + listed(apart)) == sorted(module.__all__)
    for name in module.__all__:
        home = getattr(module, name).__module__
        assert (name in listed(apart)) == ("._lessons" in home or "._paper" in home)
