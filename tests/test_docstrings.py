"""Every public docstring gives its parameters, its result and an example."""

import inspect
import re
from dataclasses import fields, is_dataclass
from functools import cached_property

import pytest

from rccnrs import classifiers, datasets, display, evaluation, experiments


def public_objects():
    """Each public name, and each public method that this package defines."""
    for module in (classifiers, datasets, display, evaluation, experiments):
        for name in module.__all__:
            found = getattr(module, name)
            yield pytest.param(found, id=name)
            if not inspect.isclass(found):
                continue
            for member, method in inspect.getmembers(found, inspect.isroutine):
                is_ours = str(getattr(method, "__module__", "")).startswith("rccnrs")
                is_method = not isinstance(method, cached_property)
                if is_ours and is_method and not member.startswith("_"):
                    yield pytest.param(method, id=f"{name}.{member}")


pytestmark = pytest.mark.parametrize("public", list(public_objects()))


def sections(public):
    """The text under each heading of the object's own docstring."""
    parts = re.split(r"^(.+)\n-{3,}\n", inspect.cleandoc(public.__doc__), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def entries(public, *headings):
    """What stands before the colon in each entry under these headings."""
    text = "\n".join(sections(public).get(heading, "") for heading in headings)
    return [line.split(" : ")[0] for line in re.findall(r"^\S.*", text, re.M)]


def test_the_parameters_are_those_of_the_signature(public):
    if is_dataclass(public):
        names = {field.name for field in fields(public) if field.name[0] != "_"}
        assert names <= set(entries(public, "Parameters", "Attributes"))
    elif not (inspect.isclass(public) and issubclass(public, Warning)):
        names = [
            name for name in inspect.signature(public).parameters if name != "self"
        ]
        assert [entry.lstrip("*") for entry in entries(public, "Parameters")] == names


def test_the_result_is_described(public):
    if not inspect.isclass(public):
        returns_nothing = inspect.signature(public).return_annotation in (None, "None")
        assert returns_nothing or entries(public, "Returns", "Yields")


def test_there_is_an_example(public):
    assert ">>>" in sections(public).get("Examples", "")


def test_no_entry_lists_several_names(public):
    """Sphinx would show ``tp, fp : ndarray`` as "fp (tp,)"."""
    found = entries(public, "Parameters", "Attributes", "Returns", "Yields")
    assert not [entry for entry in found if re.fullmatch(r"\w+(, \*{0,2}\w+)+", entry)]
