"""The book as readers meet it, in a real Chromium.

RCCNRS_SITE names a finished HTML build to test. Without it, one is made.
"""

import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from checkout import CHAPTERS, PAGES, ROOT, build_from_saved_outputs, saved_explorers
from playwright.sync_api import expect, sync_playwright

from rccnrs import display
from rccnrs.cli import main

QUIET = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the path, so nothing was checked in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if built := os.environ.get("RCCNRS_SITE"):
        return Path(built).resolve()
    main(["book", str(copy := tmp_path_factory.mktemp("book"))])
    return build_from_saved_outputs(
        Path(sys.executable).with_name("jupyter-book"), copy
    )


@pytest.fixture
def page(browser):
    """A phone-sized page. A missing file or an outside request fails the test."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 740}), []
    page.route(
        re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort()
    )
    page.on("requestfailed", lambda request: faults.append(request.url))
    yield page
    outside = [url for url in faults if "//127.0.0.1:" not in url]
    page.close()
    assert outside == []


def saved_captions(path):
    """The numbers at each position of the chapter's explorer, as nbval checks them."""
    (explorer,) = saved_explorers(path)
    return explorer["text/plain"].split("\n")


def step_through(slider, caption, picture, expected):
    slider.press("Home")
    pictures = set()
    for line in expected:
        expect(caption).to_have_text(line)
        expect(picture).not_to_have_js_property("naturalWidth", 0)
        pictures.add(picture.get_attribute("src"))
        slider.press("ArrowRight")
    assert len(pictures) > len(expected) / 2


@pytest.mark.parametrize("name", PAGES)
def test_page(site, page, name):
    page.goto((site / f"{name}.html").as_uri())
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(
        0, timeout=30_000
    )
    assert page.locator("mjx-merror").count() == 0
    prose = "".join(page.locator("article p").all_inner_texts())
    code = "".join(page.locator("article p code").all_inner_texts())
    assert prose.count("$") == code.count("$")

    broken = "all => all.filter(i => !i.naturalWidth || !i.alt).map(i => i.src)"
    assert page.eval_on_selector_all("article img", broken) == []
    for link in set(
        page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)")
    ):
        if (address := urlsplit(link)).scheme == "file":
            target = Path(url2pathname(address.path))
            assert target.exists(), link
            if address.fragment:
                assert f'id="{unquote(address.fragment)}"' in target.read_text(
                    "utf-8"
                ), link

    solutions = page.locator("details:has-text('Show the solution')")
    assert solutions.and_(page.locator("[open]")).count() == 0
    solutions.evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_explorer_moves_by_keyboard(site, page, path):
    page.goto((site / "book" / f"{path.stem}.html").as_uri())
    assert page.get_by_text("Show the solution").count() >= 3
    frame = page.locator(".rccnrs-frame:visible")
    slider = page.locator(".rccnrs-explorer").get_by_role("slider")
    step_through(slider, frame.locator("p"), frame.locator("img"), saved_captions(path))


def test_the_api_pages_spell_attributes_in_full(site, page):
    page.goto((site / "book/reference/api-classifiers.html").as_uri())
    names = page.locator(".field-list strong").all_inner_texts()
    assert "representative_indices_" in names


def test_awkward_names_survive_mathjax(site, page):
    explorer = display.explore_fpr_cap(
        [0, 1], {"<b>": [0, 1], "$5-$10": [1, 0], r"\(x\)": [1, 1]}
    )
    page.goto((site / "book" / "05-roc.html").as_uri())
    page.eval_on_selector(
        "article", "(a, html) => a.innerHTML = html", explorer._repr_html_()
    )
    page.evaluate("MathJax.startup.promise.then(() => MathJax.typesetPromise())")
    caption = page.locator(".rccnrs-frame:visible p")
    expect(caption).to_have_text(repr(explorer).split("\n")[5])


@pytest.fixture
def lab(browser, tmp_path):
    main(["book", str(tmp_path / "copy")])
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"]
    token = secrets.token_hex()
    command = [
        *[sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"],
        *["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.news_url=None"],
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = (
        os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": token}
    )
    with subprocess.Popen(command, cwd=tmp_path / "copy", env=environment) as server:
        try:
            while not (notes := list(tmp_path.glob("jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.2)
            time.sleep(0.2)
            address = re.search(r"http://127\.0\.0\.1:\d+", notes[0].read_text())[0]
            yield f"{address}/lab/tree/book/{{}}?token={token}"
        finally:
            server.terminate()


def test_explorer_is_live_in_jupyterlab(lab, page):
    chapter = ROOT / "book" / "04-f-beta.ipynb"
    page.set_viewport_size({"width": 1300, "height": 12_000})
    page.goto(lab.format(chapter.name))
    session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
    page.wait_for_function(f"{session}?.kernel?.status == 'idle'", timeout=120_000)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    view, slider = page.locator(".widget-html-content"), page.locator(".noUi-handle")
    slider.wait_for(timeout=120_000)
    step_through(
        slider, view.locator("p"), view.locator("img"), saved_captions(chapter)
    )


def test_a_saved_report_fits_a_phone_and_needs_no_network(page, tmp_path):
    example, path = ROOT / "book/data/credit-scores.csv", tmp_path / "report.html"
    flags = ["--truth", "truth", "--positive", "bad", "-o", str(path)]
    assert main(["report", str(example), *flags]) == 0
    page.goto(path.as_uri())
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth).length"
    assert page.eval_on_selector_all("html, .scroll", too_wide) == 0
    widths = page.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth)")
    assert len(widths) == 7
    assert all(widths)
