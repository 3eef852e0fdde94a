"""Frames as HTML, for built pages and notebooks alike, and as a still for print."""

import io
from textwrap import wrap

from ._frames import Frames, drawing
from ._names import as_typed
from ._style import STYLE
from ._web import embed


def render_html(frames: Frames) -> str:
    """Every frame, under a slider that needs no kernel."""
    data = {
        "control": frames.control,
        "description": frames.description,
        "start": range(len(frames.positions))[frames.start],
        "frames": [
            {"caption": caption, "picture": frames.picture(index)}
            for index, caption in enumerate(frames.captions)
        ],
    }
    return embed("explorer", data, frames)


def render_still(frames: Frames) -> bytes:
    """The starting frame as a PNG, with its caption above it."""
    width, height = frames.size
    caption = wrap(
        frames.captions[frames.start], round(120 * width / STYLE["font.size"])
    )
    still = io.BytesIO()
    with drawing():
        figure = frames.figure(frames.start)
        figure.set_figheight(height + 0.2 * len(caption))
        figure.suptitle(as_typed("\n".join(caption)), fontsize="small")
        figure.savefig(still, format="png")
    return still.getvalue()
