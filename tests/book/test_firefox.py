"""A sample of the pages in Firefox: a board, an explorer, an exercise and a lab."""

import json
import shutil
import string

import pytest
from checkout import ROOT, saved_outputs
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from planning import filled_in, lab_cells


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the path")
    folder = tmp_path_factory.mktemp("firefox")
    log = str(folder / "log")
    firefox = Marionette(
        bin=program, headless=True, port=0, gecko_log=log, workspace=str(folder)
    )
    firefox.start_session()
    firefox.set_window_rect(width=500, height=1000)
    yield firefox
    firefox.cleanup()


def inside(firefox, kind, selector):
    root = f"document.querySelector('.rccnrs-{kind}').shadowRoot"
    return firefox.execute_script(f"return {root}.querySelector('{selector}')")


def test_the_board_follows_a_drag_and_the_keys(firefox, site):
    firefox.navigate((site / "book/08-cutoffs.html").as_uri())
    chart, cutoff = (inside(firefox, "board", s) for s in ["svg.scores", "output"])
    firefox.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", [chart]
    )
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=chart).pointer_down()
    mouse.pointer_move(-100, 0, origin=chart).pointer_up().perform()
    dragged = float(cutoff.text.split()[-1])
    assert 0.1 < dragged < 0.3
    firefox.actions.sequence("key", "keys").key_down(Keys.LEFT).key_up(
        Keys.LEFT
    ).perform()
    assert dragged - 0.02 < float(cutoff.text.split()[-1]) < dragged

    inside(firefox, "board", "button:nth-of-type(2)").click()
    (saved,) = saved_outputs(ROOT / "book/08-cutoffs.ipynb", "board")
    cheapest = saved["text/plain"].split("\n")[-1]
    assert cheapest.startswith(f"Cut-off = {cutoff.text.split()[-1]}:")
    assert cheapest.endswith(inside(firefox, "board", "[data-measure=cost]").text)


def test_a_chapter_reads_moves_and_answers(firefox, site):
    firefox.navigate((site / "book/02-confusion.html").as_uri())
    untypeset = ".math:not(:has(mjx-container))"
    Wait(firefox, 30).until(
        lambda _: not firefox.find_elements(By.CSS_SELECTOR, untypeset)
    )
    assert firefox.execute_script(
        "return document.documentElement.scrollWidth <= innerWidth"
    )

    firefox.execute_script(
        "arguments[0].focus()", [inside(firefox, "explorer", "input")]
    )
    firefox.actions.sequence("key", "keys").key_down(Keys.END).key_up(
        Keys.END
    ).perform()
    (saved,) = saved_outputs(ROOT / "book/02-confusion.ipynb", "explorer")
    last = saved["text/plain"].split("\n")[-1]
    assert inside(firefox, "explorer", ".captions").text == last

    form = firefox.find_element(By.CSS_SELECTOR, ".rccnrs-exercise")
    form.find_element(By.TAG_NAME, "input").send_keys("8.3 %", Keys.ENTER)
    assert form.find_element(By.TAG_NAME, "output").text == "Correct."


def test_a_lab_runs_from_the_code_that_was_kept_and_takes_every_key(
    firefox, with_runtime
):
    lab = {"values": [filled_in(*lab_cells(5))], "isDone": False}
    chapters = {"05-roc": {"nTasks": 8, "tasks": {"lab": lab}}}
    work = json.dumps({"format": "rccnrs-work", "version": 1, "chapters": chapters})
    firefox.navigate(f"{with_runtime}/book/05-roc.html")
    firefox.execute_script(
        "localStorage.setItem('rccnrs-work', arguments[0])", [work], sandbox=None
    )
    panel = firefox.find_element(By.CSS_SELECTOR, ".rccnrs-lab")
    press = "arguments[0].querySelector('.buttons button').click()"
    firefox.execute_script(press, [panel])
    Wait(firefox, 120).until(lambda _: "Python is ready." in panel.text)
    firefox.execute_script(press, [panel])
    Wait(firefox, 60).until(lambda _: "Passed." in panel.text)
    assert "area 0.7677, by ranks 0.7677" in panel.text

    typed = f"# {string.printable[:95]}"
    editor = panel.find_element(By.CSS_SELECTOR, ".cm-content")
    firefox.execute_script("arguments[0].focus()", [editor])
    firefox.actions.sequence("key", "keys").send_keys(typed + Keys.ENTER).perform()
    assert typed in firefox.execute_script("return arguments[0].innerText", [editor])
