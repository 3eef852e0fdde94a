"""The challenges as they run in a page, in a real Chromium."""

import json

from labs.challenges import MODULES
from labs.challenges.results import RIVALS
from playwright.sync_api import expect
from test_labs_in_browser import PATIENT, write
from write_rivals import cells_of, our_code

RUN = """([challenge, source]) => new Promise((resolve, reject) => {
  window.python ??= new Worker('../_static/lab-worker.js', {type: 'module'});
  let text = '';
  python.onmessage = ({data: {printed, passed, failure}}) => {
    text += printed ?? '';
    if (failure) reject(failure);
    if (passed !== undefined) resolve([passed, text]);
  };
  python.postMessage({challenge, source});
})"""
OPENING = "import numpy as np\nfrom labs.challenges import Challenge\n"


def test_our_studies_get_the_same_results_in_a_page(with_runtime, page):
    page.goto(f"{with_runtime}/book/index.html")
    for name in MODULES:
        source = f"{cells_of(name)[1]}\n{our_code(name)}\nchallenge.check(study)"
        passed, printed = page.evaluate(RUN, [name, source])
        assert passed, printed
        n_held, *_ = json.loads(RIVALS.read_bytes())[name]["ours"]
        assert f"in {n_held} of 200 samples" in printed


def test_a_reader_fails_sees_why_stops_passes_and_comes_back(with_runtime, page):
    def run(study):
        ending = "\nChallenge(12).check(study)"
        write(page, f"{OPENING}study = lambda r: {study}{ending}")
        panel.get_by_role("button", name="Run").tap()

    page.goto(f"{with_runtime}/book/12-difference.html")
    panel = page.locator(".rccnrs-challenge")
    status, picture = panel.get_by_role("status"), panel.get_by_role("img")
    panel.get_by_role("button", name="Open the challenge").tap()
    run("(r.mean(0).argmax(), r.mean(0).max() - 0.04, 1)")
    expect(status).to_have_text("Not passed yet.", **PATIENT)
    expect(picture).to_be_in_viewport()
    assert "you promised too much" in picture.get_attribute("alt")
    assert picture.evaluate("e => e.naturalWidth > 0 && e.width <= innerWidth")
    panel.get_by_role("button", name="Hint").tap()
    expect(panel).to_contain_text("Hint 1 of 3")

    run("(sum(range(10**6)) % 2, 0, 1)")
    expect(panel.get_by_role("progressbar", name="Samples done")).to_be_visible()
    expect(picture).to_be_hidden()
    panel.get_by_role("button", name="Stop").tap()
    expect(status).to_contain_text("Stopped. Your code is kept.")

    run("(r.mean(0).argmax(), r.mean(0).max() - 0.09, r.mean(0).max() + 0.05)")
    expect(status).to_have_text("Passed.", **PATIENT)
    page.reload()
    expect(status).to_have_text("You have passed this challenge.")
    assert page.evaluate("Work.task('lab')") is None
