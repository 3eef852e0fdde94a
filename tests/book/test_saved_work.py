"""What a reader's browser remembers, and the file in which they carry it."""

import json
from urllib.parse import urlsplit

import pytest
from checkout import ROOT
from playwright.sync_api import expect

VERSION_1 = ROOT / "tests/released/work-1.json"
STORED = "JSON.stringify(localStorage)"


@pytest.fixture
def chapter(site, page):
    page.goto((site / "book/02-confusion.html").as_uri())
    return page


def load(page, content):
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
    page.locator(".rccnrs-work input").set_input_files(file)


def answer(page, typed):
    page.get_by_label("Your answer").first.fill(typed)
    page.get_by_label("Your answer").first.press("Enter")


def test_a_quiz_waits_for_its_button_and_counts_first_tries(chapter):
    spam = chapter.locator(".rccnrs-quiz", has_text="Spam is the positive class")
    reply = spam.locator(".reply:visible")
    for choice, verdict in [("negative", "Wrong. The letter"), ("positive", "Right.")]:
        spam.get_by_text(f"A false {choice}.", exact=True).tap()
        expect(reply).to_have_count(0)
        spam.get_by_role("button", name="Check").tap()
        expect(reply).to_contain_text(verdict)
    chapter.reload()
    expect(reply).to_contain_text("Right.")
    total = "Answered: 1 of 4. Right at the first try: 0."
    expect(chapter.locator(".rccnrs-total")).to_have_text(total)
    spam.get_by_role("radio", checked=True).press("ArrowDown")
    expect(reply).to_have_count(0)


def test_an_answer_outlasts_a_change_of_page_and_shows_in_the_contents(chapter):
    answer(chapter, "1/12")
    chapter.locator("a.right-next").tap()
    link = chapter.locator(".bd-docs-nav a", has_text="Confusion matrices")
    expect(link).to_contain_text("1 of 8")
    chapter.locator("a.left-prev").tap()
    expect(chapter.get_by_label("Your answer").first).to_have_value("1/12")
    expect(chapter.locator(".rccnrs-exercise output").first).to_have_text("Correct.")


def test_a_file_of_version_1_opens_whole_and_stays_text(chapter):
    load(chapter, b"\xef\xbb\xbf" + VERSION_1.read_bytes().replace(b"\n", b"\r\n"))
    expect(chapter.locator(".rccnrs-notice")).to_contain_text("Loaded your work on 4")
    forms = chapter.locator(".rccnrs-exercise")
    expect(forms.first.locator("output")).to_have_text("Correct.")
    expect(forms.nth(1).locator("input").first).to_have_value("<img src=x>")
    expect(chapter.locator(".reply:visible")).to_contain_text("Right.")
    chapter.get_by_role("button", name="Go on with the lab").tap()
    expect(chapter.get_by_role("log")).to_contain_text("print('</pre><b>不良</b>')")

    with chapter.expect_download() as saving:
        chapter.get_by_role("button", name="Save to a file").tap()
    saved = json.loads(saving.value.path().read_bytes())
    assert saved == json.loads(VERSION_1.read_bytes())

    chapter.once("dialog", lambda dialog: dialog.accept())
    chapter.get_by_role("button", name="Clear").tap()
    expect(chapter.get_by_label("Your answer").first).to_have_value("")


def test_a_file_that_is_damaged_foreign_or_unwanted_changes_nothing(chapter):
    answer(chapter, "0.5")
    before, good = chapter.evaluate(STORED), VERSION_1.read_bytes()
    for content, cause in [
        (good[:200], "damaged, or is not saved work"),
        (b'{"cells": []}', "it is not saved work"),
        (good.replace(b'"version": 1', b'"version": 2'), "a later edition"),
        (good.replace(b'["1/12"]', b"[12]"), "it is damaged."),
        (b"null", "it is not saved work"),
        (good.replace(b"02-confusion", b"__proto__"), "it is damaged."),
        (good + b" " * 2_000_000, "larger than 2 MB"),
    ]:
        load(chapter, content)
        expect(chapter.locator(".rccnrs-notice")).to_contain_text(cause)
    with chapter.expect_event("dialog") as asking:
        chapter.once("dialog", lambda dialog: dialog.dismiss())
        load(chapter, good)
    assert "replace 1 of" in asking.value.message
    assert chapter.evaluate(STORED) == before


def test_work_that_cannot_be_read_is_not_written_over_or_left_unasked(chapter):
    answer(chapter, "0.5")
    later = '{"format": "rccnrs-work", "version": 2}'
    (key,) = [key for key in json.loads(chapter.evaluate(STORED)) if "rccnrs" in key]
    chapter.evaluate("pair => localStorage.setItem(...pair)", [key, later])
    chapter.reload()
    answer(chapter, "1/12")
    expect(chapter.locator(".rccnrs-notice")).to_contain_text("cannot keep your work")
    assert json.loads(chapter.evaluate(STORED))[key] == later

    with chapter.expect_event("dialog") as asking:
        chapter.once("dialog", lambda dialog: dialog.dismiss())
        chapter.evaluate("location.reload()")
    assert asking.value.type == "beforeunload"
    with chapter.expect_download() as saving:
        chapter.get_by_role("button", name="Save to a file").tap()
    assert '"1/12"' in saving.value.path().read_text()


def test_two_tabs_follow_each_others_answers(served, page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{served}/book/02-confusion.html")
    answer(page, "1/12")
    page.get_by_text("A false positive.", exact=True).tap()
    page.locator(".rccnrs-quiz:has(:checked)").get_by_role("button").tap()
    expect(other.locator(".rccnrs-exercise output").first).to_have_text("Correct.")
    expect(other.locator(".reply:visible")).to_contain_text("Right.")


def test_two_books_on_one_host_both_start_from_1_2_0s_work_and_then_part(site, page):
    def from_the_site(route):
        name = urlsplit(route.request.url).path.split("/", 2)[2]
        route.fulfill(path=site / name) if (site / name).exists() else route.abort()

    def answer_in(book):
        page.goto(f"http://127.0.0.1:8000/{book}/book/02-confusion.html")
        return page.get_by_label("Your answer").first

    page.route("http://127.0.0.1:8000/**", from_the_site)
    answer_in("a")
    released = (ROOT / "tests/released/e87ce30/work.json").read_text("utf-8")
    page.evaluate("text => localStorage.setItem('rccnrs-work', text)", released)
    expect(answer_in("a")).to_have_value("1/12")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save to a file").tap()
    assert json.loads(saving.value.path().read_bytes()) == json.loads(released)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").tap()
    expect(answer_in("b")).to_have_value("1/12")
    answer(page, "0.5")
    expect(answer_in("a")).to_have_value("")
    expect(answer_in("b")).to_have_value("0.5")
