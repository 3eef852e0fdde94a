"""The sections of both reports, in the order in which they are read.

To add one, write a file with a subclass of ``Section``, and list it here.
"""

from importlib import import_module

from ..section import Section

_IN_ORDER = [
    "data",
    "verdict",
    "leaks",
    "cutoffs",
    "ranking",
    "calibration",
    "net_benefit",
    "overall",
    "differences",
    "by_class",
    "sureness",
    "subgroups",
]
SECTIONS = [
    section()
    for module in (import_module(f"{__name__}.{name}") for name in _IN_ORDER)
    for section in Section.__subclasses__()
    if section.__module__ == module.__name__
]
