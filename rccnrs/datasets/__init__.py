"""Ten public tables that come with the package, and a reader for your own."""

from ._catalogue import Description, describe, load, names

__all__ = ["Description", "describe", "load", "names"]
