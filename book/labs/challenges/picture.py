"""The picture of a run: a line for each sample, against the truth."""

from collections.abc import Sequence
from html import escape

import numpy as np

from .brief import Brief, Outcome

# Both can be told from each other, and from a light or a dark page.
_HELD, _BROKEN = "#3d8fd1", "#e8710a"
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 336, 30, 190


def as_svg(brief: Brief, outcomes: Sequence[Outcome], words: str) -> str:
    """The lines are in order, so that a lean to one side shows at a glance."""
    ends = np.array([(each.low, each.high) for each in outcomes], dtype=float)
    # A few wild lines are cut short, so that they do not flatten the rest.
    lowest, highest = np.quantile(ends[:, 0], 0.01), np.quantile(ends[:, 1], 0.99)
    step = _round_step(max(highest, 0) - min(lowest, 0))
    first, last = min(np.floor(lowest / step), -1), max(np.ceil(highest / step), 1)

    def height(value: float) -> float:
        share = np.clip((value / step - first) / (last - first), 0, 1)
        return round(float(_BOTTOM - share * (_BOTTOM - _TOP)), 1)

    parts = [_text(0, 13, brief.axis, 'font-weight="bold"')]
    for tick in step * np.arange(first, last + 1):
        label = f"{tick + 0:.3g}".replace("-", "−")
        parts.append(_text(_LEFT - 6, height(tick) + 4, label, 'text-anchor="end"'))
    paths = {True: "", False: ""}
    in_order = sorted(outcomes, key=lambda each: (each.low + each.high, each.held))
    for x, each in zip(np.linspace(_LEFT, _RIGHT, len(ends)), in_order, strict=True):
        paths[bool(each.held)] += (
            f"M{x:.1f} {height(each.low) + 1}V{height(each.high) - 1}"
        )
    n_held = sum(each.held for each in outcomes)
    parts += [
        _path(paths[True], _HELD, 0.9),
        _path(paths[False], _BROKEN, 1.6),
        _path(f"M{_LEFT - 3} {height(0)}H{_RIGHT + 3}", "currentColor", 1.2),
        _path("M4 203v14", _HELD, 2),
        _text(12, 215, f"held: {n_held}"),
        _path("M92 203v14", _BROKEN, 4),
        _text(101, 215, f"broken: {len(outcomes) - n_held}"),
        _path("M196 211h16", "currentColor", 1.2),
        _text(217, 215, brief.zero),
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 340 222" role="img" '
        f'aria-label="{escape(words)}" font-family="sans-serif" font-size="12" '
        f'fill="currentColor" style="width:100%;max-width:32rem">{"".join(parts)}</svg>'
    )


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, for about five ticks."""
    power = 10 ** np.floor(np.log10((span or 4) / 4))
    return float(next(n * power for n in (1, 2, 5, 10) if (span or 4) / n / power <= 5))


def _path(steps: str, colour: str, width: float) -> str:
    return f'<path d="{steps}" stroke="{colour}" stroke-width="{width}" fill="none"/>'


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'
