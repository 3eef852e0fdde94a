"""The page's way of running a lab, in this Python."""

import json

from labs import library, page


def run_in_page(chapter, source, earlier=None):
    """`earlier` has the code of other labs, by chapter."""
    by_page = {f"{number:02}-lab": code for number, code in (earlier or {}).items()}
    page.connect(print)
    try:
        return json.loads(page.run(chapter, source, json.dumps(by_page)))
    finally:
        library.kept_by_the_page = None
        page.connect(None)
