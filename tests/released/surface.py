"""The names, arguments and flags of the installed package, as plain data."""

import contextlib
import dataclasses
import inspect
import io
import re
from importlib import import_module

from rccnrs.cli import main

RELEASES = ["cd210fe", "f2dbb90", "e87ce30"]
WITH_PROGRAMS = RELEASES[:2]
MODULES = [
    "rccnrs",
    "rccnrs.classifiers",
    "rccnrs.datasets",
    "rccnrs.display",
    "rccnrs.evaluation",
    "rccnrs.experiments",
]
BY_POSITION = ["POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"]


def calls_of(release, folder, results):
    """The calls of that release's program, and of those before it."""
    found = {}
    for each in RELEASES[: RELEASES.index(release) + 1]:
        found |= import_module(f"calls_{each}").calls(folder, results)
    return found


def flags():
    """Each command, with the flags that its help lists."""
    commands = re.findall(r"^    (\w+)\s", help_of(), re.MULTILINE)
    return {
        name: sorted(
            set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", help_of(*name.split())))
        )
        for name in ["", *commands]
    }


def help_of(*command):
    with (
        contextlib.redirect_stdout(io.StringIO()) as text,
        contextlib.suppress(SystemExit),
    ):
        main([*command, "--help"])
    return re.sub(r"\x1b\[[\d;]*m", "", text.getvalue())


def public_names():
    """Each dotted name, with its arguments, or None if it is not called."""
    found = {}
    for module_name in MODULES:
        module = import_module(module_name)
        for name in module.__all__:
            thing = getattr(module, name)
            found[f"{module_name}.{name}"] = arguments_of(thing)
            if inspect.isclass(thing) and module_name != "rccnrs.classifiers":
                for member, arguments in members_of(thing).items():
                    found[f"{module_name}.{name}.{member}"] = arguments
    return found


def members_of(cls):
    """Its fields, and the methods and properties that this package gave it."""
    members = {}
    if dataclasses.is_dataclass(cls):
        members = dict.fromkeys(field.name for field in dataclasses.fields(cls))
    ours = [base for base in cls.__mro__ if base.__module__.startswith("rccnrs")]
    for name in sorted({name for base in ours for name in vars(base)}):
        if not name.startswith(("_", "set_")) and name not in members:
            members[name] = arguments_of(getattr(cls, name))
    return members


def look_up(dotted_name):
    """The arguments of a name today, even if it is no longer listed in ``__all__``."""
    module = max((m for m in MODULES if dotted_name.startswith(f"{m}.")), key=len)
    name, *member = dotted_name.removeprefix(f"{module}.").split(".")
    thing = getattr(import_module(module), name)
    return members_of(thing)[member[0]] if member else arguments_of(thing)


def arguments_of(thing):
    """A list of [name, kind, default], where a required argument has no default."""
    is_warning = inspect.isclass(thing) and issubclass(thing, Warning)
    if is_warning or not callable(thing):
        return None
    return [
        [each.name, each.kind.name]
        + ([] if each.default is each.empty else [repr(each.default)])
        for each in inspect.signature(thing).parameters.values()
    ]


def breaks(released, today):
    """The ways in which a call with the released arguments could go wrong today."""
    faults = []
    by_name = {argument[0]: argument for argument in today}
    for position, (name, kind, *default) in enumerate(released):
        if name not in by_name:
            faults.append(f"{name} is gone")
            continue
        _, kind_today, *default_today = by_name[name]
        if kind in BY_POSITION and (
            kind_today != kind or today.index(by_name[name]) != position
        ):
            faults.append(f"{name} has moved")
        if default and default != default_today:
            faults.append(f"{name} has another default")
    known = {name for name, *_ in released}
    for name, kind, *default in today:
        if name not in known and not default and not kind.startswith("VAR"):
            faults.append(f"{name} is new and required")
    return faults


def homes():
    """Each public name, with the module under which a pickle would look for it."""
    return {
        f"{package.__name__}.{name}": getattr(package, name).__module__
        for package in map(import_module, MODULES[1:])
        for name in package.__all__
    }
