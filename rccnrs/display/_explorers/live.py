"""An explorer's ipywidgets form, which computes each picture when it is asked for."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import publish_display_data

from ..._base.text import html_text
from .frames import Frames

_WORDS = (
    "Live controls work while the kernel runs. After a restart, run the cells again."
)
# A widget without its kernel would be an error message, or a slider that does nothing.
_NOTE = f"""<p class="rccnrs-live-note"><em>{_WORDS}</em></p><style>
.jp-OutputArea-child:has(.rccnrs-live-note) + :not(:has(.rccnrs-live)),
.rccnrs-live.jupyter-widgets-disconnected {{display: none}}
</style>"""
_LOOK = {
    "style": {"description_width": "13em"},
    "layout": {"width": "40em", "max_width": "98%"},
}


class LiveForm(ipywidgets.VBox):  # type: ignore[misc]
    """Controls above a picture. ``frame_at`` takes the controls' values, in order."""

    def __init__(self, controls: list[Any], frame_at: Callable[..., Frames]) -> None:
        view = ipywidgets.HTML()
        super().__init__([*controls, view])
        self.add_class("rccnrs-live")

        def redraw(change: object = None) -> None:
            view.value = _as_html(frame_at(*[control.value for control in controls]))

        for control in controls:
            control.observe(redraw, "value")
        redraw()

    def __repr__(self) -> str:
        names = ", ".join(control.description for control in self.children[:-1])
        return f"Live controls: {names}"

    def _ipython_display_(self) -> None:
        # The note is an output of its own, so that it outlives the kernel.
        publish_display_data({"text/html": _NOTE, "text/plain": _WORDS})
        publish_display_data(self._repr_mimebundle_())


def choice(label: str, values: Sequence[Any], start: Any) -> Any:
    """A slider that stops only at ``values``, which it puts in order if numbers."""
    if all(isinstance(value, Real) for value in values):
        values = sorted(values)
    options = [(str(value), value) for value in values]
    return ipywidgets.SelectionSlider(
        options=options, value=start, description=label, **_LOOK
    )


def span(label: str, values: Sequence[float], start: float) -> Any:
    """A slider through every number from the least of ``values`` to the greatest."""
    low, high = min(values), max(values)
    shared: Mapping[str, Any] = {"value": start, "description": label, **_LOOK}
    if all(isinstance(value, Integral) for value in values):
        return ipywidgets.IntSlider(min=low, max=high, **shared)
    if low > 0 and np.median(values) < low + (high - low) / 5:
        ends = {"min": np.log10(low), "max": np.log10(high)}
        return ipywidgets.FloatLogSlider(**ends, step=0.01, **shared)
    step = 10 ** np.floor(np.log10((high - low) / 100 or 1))
    return ipywidgets.FloatSlider(
        min=low, max=high, step=step, readout_format=".3g", **shared
    )


def _as_html(frames: Frames) -> str:
    return (
        '<p style="min-height:3.2em;margin:0.4em 0;line-height:1.6">'
        f"{html_text(frames.captions[0])}</p>"
        f'<img src="{frames.picture(0)}" alt="{escape(frames.description)}" '
        'style="max-width:100%;background:white">'
    )
