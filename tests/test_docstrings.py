"""Every public docstring gives its parameters and its result."""

import inspect
import re
from dataclasses import fields, is_dataclass
from functools import cached_property

import pytest

import rccnrs

PACKAGES = [
    "classifiers",
    "datasets",
    "display",
    "evaluation",
    "experiments",
    "teaching",
]


def public_objects(package):
    """Each public name, and each public method that this project defines."""
    for name in package.__all__:
        yield name, (found := getattr(package, name))
        if inspect.isclass(found):
            for member, method in inspect.getmembers(found, inspect.isroutine):
                is_ours = str(getattr(method, "__module__", "")).startswith("rccnrs")
                is_method = not isinstance(method, cached_property)
                if is_ours and is_method and not member.startswith("_"):
                    yield f"{name}.{member}", method


def sections(public):
    """The text under each heading of the object's own docstring."""
    parts = re.split(r"^(.+)\n-{3,}\n", inspect.cleandoc(public.__doc__), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def entries(public, *headings):
    """What stands before the colon in each entry under these headings."""
    text = "\n".join(sections(public).get(heading, "") for heading in headings)
    return [line.split(" : ")[0] for line in re.findall(r"^\S.*", text, re.M)]


def faults_of(public):
    if is_dataclass(public):
        names = {field.name for field in fields(public) if field.name[0] != "_"}
        if not names <= set(entries(public, "Parameters", "Attributes")):
            yield "a field is not described"
    elif not (inspect.isclass(public) and issubclass(public, Warning)):
        names = [n for n in inspect.signature(public).parameters if n != "self"]
        if [entry.lstrip("*") for entry in entries(public, "Parameters")] != names:
            yield "its parameters are not those of its signature"
    if not inspect.isclass(public):
        returns_nothing = inspect.signature(public).return_annotation in (None, "None")
        if not (returns_nothing or entries(public, "Returns", "Yields")):
            yield "its result is not described"
    for entry in entries(public, "Parameters", "Attributes", "Returns", "Yields"):
        if re.fullmatch(r"\w+(, \*{0,2}\w+)+", entry):
            yield f"Sphinx would garble {entry}, so give each name its own entry"


@pytest.mark.parametrize("package", PACKAGES)
def test_the_docstrings_describe_what_goes_in_and_comes_out(package):
    found = public_objects(getattr(rccnrs, package))
    assert [
        f"{name}: {fault}" for name, each in found for fault in faults_of(each)
    ] == []
