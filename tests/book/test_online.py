"""The site as a static host serves it, under a sub-path."""

from zipfile import ZipFile

from checkout import CHAPTERS
from playwright.sync_api import expect


def test_a_visitor_drags_the_board_and_takes_the_student_copy(site, served, page):
    responses = []
    page.on("response", responses.append)
    page.goto(f"{served}/")
    expect(page.locator("article h1")).to_contain_text("Judging Classifiers")
    expect(page.get_by_alt_text("Part one leads to part two")).to_be_visible()

    cost, chart = page.locator("[data-measure=cost]"), page.locator("svg.scores")
    chart.scroll_into_view_if_needed()
    before, box = float(cost.inner_text()), chart.bounding_box()
    finger = page.context.new_cdp_session(page)
    for kind, share in [("Start", 0.55), ("Move", 0.4), ("Move", 0.25)]:
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + 60}
        touch = {"type": f"touch{kind}", "touchPoints": [point]}
        finger.send("Input.dispatchTouchEvent", touch)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(cost).not_to_have_text(f"{before:.3f}")
    assert float(cost.inner_text()) < 0.7 * before

    with page.expect_download() as download:
        page.get_by_role("link", name="download the student copy").click()
    with ZipFile(download.value.path()) as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
        front = archive.read("judging-classifiers/book/index.ipynb")
        chapter = archive.read(f"judging-classifiers/book/{CHAPTERS[0].name}")
    needed = {"README.md", "pyproject.toml", "uv.lock", "src/rccnrs/__init__.py"}
    assert needed | {f"book/{path.name}" for path in CHAPTERS} < names
    assert not [name for name in names if "/exam/" in name or "/assignments/" in name]
    assert b"with solution()" not in chapter
    assert b"_downloads" not in front, "A student's own build has no such file."

    page.get_by_role("link", name="Chapter 8", exact=True).click()
    expect(page.locator("mjx-container").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    for response in responses:
        assert response.url.startswith((f"{served}/", "blob:", "data:"))
        assert response.status < 400, response.url
    assert (site / ".nojekyll").is_file()
