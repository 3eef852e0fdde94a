"""Public tables that come with the package, and a reader for your own."""

from ._catalogue import Description, describe, load, names
from ._reading import read_table

__all__ = ["Description", "describe", "load", "names", "read_table"]
