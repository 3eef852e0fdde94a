"""Keeping the addresses of chapters whose numbers have changed."""

from pathlib import Path

from sphinx.application import Sphinx

MOVED = {
    "09-difference": "12-difference",
    "10-representatives": "17-representatives",
    "11-classifying": "18-classifying",
    "12-erc1": "19-erc1",
    "13-erc2": "20-erc2",
    "14-erc3": "21-erc3",
    "15-reproduction": "22-reproduction",
    "16-judging": "23-judging",
    "17-weights": "24-weights",
    "18-forest": "25-forest",
    "19-deferring": "26-deferring",
    "20-own-data": "27-own-data",
}
# The script keeps a link's #section, which a refresh would drop.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>This chapter has moved</title>
<link rel="canonical" href="{address}">
<script>location.replace("{address}" + location.search + location.hash)</script>
<noscript><meta http-equiv="refresh" content="0; url={address}"></noscript>
<p>This chapter has <a href="{address}">a new address</a>.</p>
</html>
"""


def write_redirects(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    for old, new in MOVED.items():
        if f"book/{new}" in app.env.found_docs:
            page = _PAGE.format(address=f"{new}.html")
            Path(app.outdir, "book", f"{old}.html").write_text(page, "utf-8")
