"""The forms of an explorer: HTML for a built page, a widget, and a still for print."""

import io
from base64 import b64encode
from functools import partial
from html import escape
from textwrap import wrap
from typing import Any

from .._base.text import html_text
from ._frames import Frames, drawing
from ._style import as_typed

_SHOW_FRAME = (
    "const box = this.closest('.rccnrs-explorer');"
    "box.querySelectorAll('.rccnrs-frame').forEach((frame, i) => {"
    "frame.style.display = i == this.value ? 'block' : 'none';"
    "if (i == this.value) this.setAttribute('aria-valuetext', frame.innerText);"
    "});"
)


def render_html(frames: Frames) -> str:
    """Every frame, all but one hidden, under a slider that needs no kernel."""
    boxes = []
    for index in range(len(frames.positions)):
        display = "block" if index == frames.start else "none"
        boxes.append(
            f'<div class="rccnrs-frame" style="display:{display}">'
            f"{_one_frame(frames, index)}</div>"
        )
    return (
        '<div class="rccnrs-explorer"><label style="display:block">'
        f"<b>{html_text(frames.control)}</b> "
        f'<input type="range" min="0" max="{len(boxes) - 1}" '
        f'value="{frames.start}" autocomplete="off" oninput="{escape(_SHOW_FRAME)}" '
        'style="width:22em;max-width:100%;vertical-align:middle">'
        f"</label>{''.join(boxes)}</div>"
    )


def render_widget(frames: Frames) -> Any:
    import ipywidgets

    slider = ipywidgets.IntSlider(
        frames.start,
        max=len(frames.positions) - 1,
        description=frames.control,
        readout=False,
        style={"description_width": "initial"},
        layout={"width": "34em", "max_width": "98%"},
    )
    view = ipywidgets.HTML()
    ipywidgets.dlink((slider, "value"), (view, "value"), partial(_one_frame, frames))
    return ipywidgets.VBox([slider, view])


def render_still(frames: Frames) -> bytes:
    """The starting frame as a PNG, with its caption above it."""
    width, height = frames.size
    caption = wrap(frames.captions[frames.start], round(12 * width))
    still = io.BytesIO()
    with drawing():
        figure = frames.figure(frames.start)
        figure.set_figheight(height + 0.2 * len(caption))
        figure.suptitle(as_typed("\n".join(caption)), fontsize="small")
        figure.savefig(still, format="png")
    return still.getvalue()


def _one_frame(frames: Frames, index: int) -> str:
    picture = b64encode(frames.pictures[index].encode()).decode()
    return (
        '<p style="min-height:3.2em;margin:0.4em 0;line-height:1.6">'
        f"{html_text(frames.captions[index])}</p>"
        f'<img src="data:image/svg+xml;base64,{picture}" '
        f'alt="{escape(frames.description)}" '
        'style="max-width:100%;height:auto;background:white">'
    )
