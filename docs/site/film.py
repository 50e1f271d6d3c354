"""Film the site's pictures for the README: `make site`, then `python docs/site/film.py`."""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

DOCS = Path(__file__).resolve().parents[1]
FRAMES, WIDTH = 30, 460


def film(page: Page, address: str, panel: int) -> Iterator[Image.Image]:
    """One panel of the page's first picture, as it plays. A surface is turned meanwhile."""
    page.goto((DOCS.parent / "site" / address).as_uri())
    picture = page.locator("moving-picture").first
    picture.scroll_into_view_if_needed()
    plot, scrubber = picture.locator(".plot").nth(panel), picture.locator(".time input")
    page.add_style_tag(content=f".plot {{ width: {WIDTH}px; height: 340px !important }}")
    plot.locator(".main-svg").first.wait_for()
    for frame in range(FRAMES):
        scrubber.fill(str(round(int(scrubber.get_attribute("max")) * frame / (FRAMES - 1))))
        box = plot.bounding_box()
        page.mouse.move(box["x"] + 5, box["y"] + 5)
        page.mouse.down()
        page.mouse.move(box["x"] + 4, box["y"] + 5)
        page.mouse.up()
        page.wait_for_timeout(200)
        yield Image.open(io.BytesIO(plot.screenshot()))


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        surface = film(browser.new_page(), "index.html", 0)
        hidden = film(browser.new_page(), "notebooks/06_xor_network.html", 1)
        frames = []
        for left, right in zip(surface, hidden, strict=True):
            frames.append(Image.new("RGB", (2 * WIDTH, left.height), "white"))
            frames[-1].paste(left)
            frames[-1].paste(right, (WIDTH, 0))
    pauses = [120] * (FRAMES - 1) + [2000]
    frames[0].save(DOCS / "pictures.webp", save_all=True, append_images=frames[1:], duration=pauses)


if __name__ == "__main__":
    main()
