import re
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from firstnets import material, moving
from firstnets.moving import picture, terrain
from firstnets.plots import landscape

pytestmark = pytest.mark.browser
LESSON = "05_error_surfaces.ipynb"
EYE = "plot => plot.layout.scene.camera.eye"
# JupyterLab lays cells out as they come near the screen, which moves the others. So keep scrolling
# until the picture is drawn and has stayed where it was put.
BRING = """(title) => {
    const areas = [...document.querySelectorAll(".jp-OutputArea")];
    const area = areas.find((each) => each.textContent.includes(title));
    const picture = area?.querySelector("moving-picture");
    if (!picture) return false;
    const was = picture.getBoundingClientRect().top;
    picture.closest(".jp-Cell").scrollIntoView({block: "center"});
    picture.scrollIntoView({block: "center"});
    const moved = Math.abs(picture.getBoundingClientRect().top - was);
    return moved < 2 && Boolean(picture.querySelector(".main-svg"));
}"""
NAMES = ("<b>a</b>", "%{y} &amp;", "E")


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    return expect


def bring(page, title):
    """Scroll to a picture, and wait until it is drawn and still."""
    page.wait_for_function(BRING, arg=title, polling=500)
    return page.locator(".jp-OutputArea", has_text=title).locator("moving-picture")


def middle(part):
    part.scroll_into_view_if_needed()
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_lesson_turns_and_plays_before_it_is_run_and_when_it_is_reopened(clone, learn, expect):
    for lesson in clone.root.glob("notebooks/*.ipynb"):
        lesson.unlink()
    shutil.copy(material.LESSONS / LESSON, clone.root / "notebooks")
    with learn("work") as student:
        page = student.page
        surface = bring(page, "Turn the surface until").locator(".turns")
        x, y = middle(surface)
        views = [surface.evaluate(EYE)]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 30, y, steps=2)
        page.mouse.up()
        views.append(surface.evaluate(EYE))
        page.keyboard.press("ArrowDown")
        views.append(surface.evaluate(EYE))
        assert views[0]["x"] > views[1]["x"] and views[0]["z"] == views[1]["z"] < views[2]["z"]
        expect(surface).to_be_focused()
        page.mouse.move(x, y, steps=3)
        expect(surface.locator(".hovertext")).to_contain_text("error E = ")
        page.mouse.wheel(0, 2500)
        expect(surface).not_to_be_in_viewport()
        expect(surface.locator("canvas")).to_have_count(0)

        shown = bring(page, "Get the error under 3.3")
        says = shown.get_by_role("status")
        expect(says).to_contain_text("Step 100")
        shown.get_by_role("slider", name="Place in the run").press("Home")
        expect(says).to_contain_text("Step 0:")
        shown.get_by_role("button", name="Play").press("Space")
        expect(says).to_contain_text("Step 100")
        for key in ("Tab", "Home", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        expect(says).to_contain_text("Step 0: at (1.00, 0.00)")
        page.keyboard.press("Tab")
        page.keyboard.press("ArrowUp")
        expect(says).to_contain_text("at (1.00, 0.50)")
        area = shown.locator(".picks .nsewdrag").bounding_box()  # From (-1, -4) to (3, 1).
        page.mouse.click(area["x"] + 0.39 * area["width"], area["y"] + 0.31 * area["height"])
        expect(says).to_contain_text("at (0.50, −0.50)")

        student.open("Run All Cells", "Run")
        expect(page.locator("moving-picture .says", has_text="at (0.50, −0.50)")).to_have_count(0)
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        # Wait for the next autosave. Saving by hand could collide with it, and bring up a dialog.
        expect(page.locator(".jp-mod-dirty")).to_have_count(0)
        student.open("Shut Down Kernel", "Kernel")
        page.reload()
        shown = bring(page, "Get the error under 3.3")
        shown.get_by_role("slider", name="rate").press("End")
        expect(shown.get_by_role("status")).to_contain_text(re.compile(r"E = 2\d"))


@pytest.fixture
def output(shown_pictures, monkeypatch):
    """A surface and its map as Colab gets them, with names that plotly might take for its own."""
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    ground = landscape.sample(lambda w: w @ w, (-1, 1), (-1, 1), NAMES, points=11)
    terrain.show(ground, {"run": np.eye(2)}, goal="", title="A bowl", alt="A round bowl")
    return vars(shown_pictures[0])


def test_without_webgl_the_still_shows_and_the_map_plays(output, browser, expect, tmp_path):
    for script in moving.scripts():
        shutil.copy(script, tmp_path)
    html = f'<meta charset="utf-8"><script src="player.js"></script>{picture.element(output)}'
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    options = {"executable_path": shutil.which("chromium"), "args": ["--disable-3d-apis"]}
    with browser.browser_type.launch(**options) as plain:
        page = plain.new_page(offline=True)
        page.goto((tmp_path / "page.html").as_uri())
        page.get_by_role("slider").press("Home")
        expect(page.get_by_role("status")).to_contain_text("at (1.00, 0.00)")
        expect(page.get_by_alt_text("A round bowl")).to_be_visible()
        expect(page.locator(".plot")).to_have_count(1)


def test_colabs_page_needs_only_plotly_and_names_stay_text(output, browser, expect):
    page = browser.new_page()
    page.route("https://cdn.plot.ly/*", lambda route: route.fulfill(path=moving.scripts()[-1]))
    page.set_content(output["data"]["text/html"])
    expect(page.locator(".turns canvas").first).to_be_visible()
    expect(page.get_by_alt_text("A round bowl")).to_be_hidden()
    expect(page.locator(".xtitle")).to_have_text(NAMES[0])
    page.mouse.move(*middle(page.locator(".nsewdrag")))
    expect(page.locator(".hovertext")).to_have_text(f"{NAMES[0]} = 0{NAMES[1]} = 0E = 0")
