"""A browser, and the built book.

RCCNRS_SITE names a finished HTML build to test. Without it, one is made.
"""

import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from rccnrs.cli import main

QUIET = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the path, so nothing was checked in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("RCCNRS_SITE"):
        return Path(built).resolve()
    copy = tmp_path_factory.mktemp("book")
    assert main(["book", str(copy)]) == main(["pages", str(copy)]) == 0
    return copy / "_build" / "html"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def served(site):
    """Its address, under a sub-path. Search and the labs work only over HTTP."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@pytest.fixture(scope="session")
def with_runtime(site, served):
    if not (site / "_runtime").is_dir():
        if not shutil.which("npm"):
            pytest.skip("npm is not on the path, so no lab was run in a page")
        assert main(["runtime", str(site.parents[1])]) == 0
    return served


@pytest.fixture
def page(browser):
    """A phone's page. A missing file, an outside request or an error fails the test."""
    phone = browser.new_context(viewport={"width": 390, "height": 740}, has_touch=True)
    page, faults = phone.new_page(), []
    phone.route(
        re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort()
    )
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(f"{error.message} {error.stack}"))
    yield page
    # Jupyter Book declares THEBE_JS_URL twice, and JupyterLab has errors of its own.
    faults = [fault for fault in faults if not re.search("THEBE|/127.0.0.1:", fault)]
    phone.close()
    assert faults == []
