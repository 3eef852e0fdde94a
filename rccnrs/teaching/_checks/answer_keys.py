"""What an exercise's key holds, and how it judges. exercise.js judges in the same way.

A key is JSON in base64. It holds digests of the answer and not the answer itself, which
is enough to stop a glance, though not a search.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import astuple, dataclass
from math import floor, isfinite, log10
from numbers import Integral, Real
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from .typed_answers import numbers_in, truth_in, word_in

# A number is held to one more decimal than is asked for. Counted in those steps, its
# size may be up to 5 less than what was typed, by rounding, or 9 more, by cutting off.
_RIGHT, _CLOSE = range(-5, 10), range(-99, 100)
_FORMS = {"truth": "True or False", "whole": "a whole number", "word": "a name"}


@dataclass(frozen=True)
class Part:
    """One part of an answer. ``kind`` is "number", or one of ``_FORMS``."""

    name: str
    kind: str
    decimals: int
    digest: int

    @classmethod
    def of(cls, name: str, value: Any) -> "Part":
        kind, decimals = "word", 0
        if isinstance(value, bool | np.bool_):
            kind = "truth"
        elif isinstance(value, Integral):
            kind = "whole"
        elif isinstance(value, Real) and isfinite(value):
            kind, decimals = "number", _decimals_for(float(value))
        return cls(name, kind, decimals, cls(name, kind, decimals, 0).digest_of(value))

    @property
    def form(self) -> str:
        if self.kind != "number":
            return _FORMS[self.kind]
        if not self.decimals:
            return "a number, to the nearest whole"
        return f"a number, to {self.decimals} decimal{'s' * (self.decimals > 1)}"

    def can_read(self, typed: Any) -> bool:
        return bool(self._readings(typed))

    def digest_of(self, value: Any) -> int:
        if not self.can_read(value):
            raise ValueError(f"{value!r} is not {self.form}.")
        return _digest(self._readings(value)[0])

    def is_right(self, typed: Any) -> bool:
        return self.matches(typed, self.digest)

    def is_close(self, typed: Any) -> bool:
        return self.matches(typed, self.digest, _CLOSE)

    def matches(self, typed: Any, digest: int, slips: range = _RIGHT) -> bool:
        readings = self._readings(typed)
        if self.kind == "number":
            readings = [r - s if r < 0 else r + s for r in readings for s in slips]
        return digest in map(_digest, readings)

    def _readings(self, typed: Any) -> list[Any]:
        if self.kind == "word":
            return [word_in(typed)]
        if self.kind == "truth":
            return [] if (truth := truth_in(typed)) is None else [int(truth)]
        if self.kind == "whole":
            return [int(n) for n in numbers_in(typed) if n.is_integer()]
        steps = [n * 10 ** (self.decimals + 1) for n in numbers_in(typed)]
        return [floor(each + 0.5) for each in steps if isfinite(each)]


@dataclass(frozen=True)
class Hint:
    """A known wrong answer, as a digest for each part or None for any, and a reply."""

    digests: list[int | None]
    text: str


class Key(NamedTuple):
    parts: list[Part]
    hints: list[Hint]
    uses_data: bool = False


def write_key(key: Key) -> str:
    content = [list(map(astuple, key.parts)), list(map(astuple, key.hints))]
    text = json.dumps(
        [*content, 1] if key.uses_data else content, separators=(",", ":")
    )
    return urlsafe_b64encode(text.encode()).decode()


def read_key(key: str) -> Key:
    try:
        parts, hints, *uses_data = json.loads(urlsafe_b64decode(key))
        return Key([Part(*p) for p in parts], [Hint(*h) for h in hints], any(uses_data))
    except (TypeError, ValueError):
        raise ValueError(
            "key is not one that answer_key made. Was part of it deleted, or did it "
            "change places with the answer?"
        ) from None


def _decimals_for(value: float) -> int:
    """Enough for three significant digits, or for two below 0.1."""
    if abs(value) < 1e-12:
        return 3
    power = floor(log10(abs(value)))
    return max(0, 2 - power if power >= -1 else 1 - power)


def _digest(reading: object) -> int:
    return crc32(str(reading).encode())
