"""The size of each lesson, and how soon each of its moving pictures answers in Chromium.

Run with `python benchmarks/pictures.py [UNIT...]`. It needs `chromium` on the PATH.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from firstnets import material, moving
from firstnets.moving import picture

MOVES = 12
# From moving the scrubber until the browser has painted. The picture draws in the next refresh,
# and a timer that is set during a refresh fires after its painting.
SCRUB = """async (scrubber, share) => {
    const began = performance.now();
    scrubber.value = Math.round(share * scrubber.max);
    scrubber.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def scrub(page, output, folder):
    """Milliseconds a move: the median by the clock, and the mean of the page's processor time."""
    html = f'<meta charset="utf-8"><script src="player.js"></script>{picture.element(output)}'
    (folder / "page.html").write_text(html, encoding="utf-8")
    page.goto((folder / "page.html").as_uri())
    page.locator(".main-svg").first.wait_for()
    scrubber = page.locator(".time input")
    if scrubber.is_hidden():
        return None
    scrubber.evaluate(SCRUB, 0)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    clock = [scrubber.evaluate(SCRUB, (move + 1) / MOVES) for move in range(MOVES)]
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    return statistics.median(clock), 1000 * metrics["TaskDuration"] / MOVES


def main():
    lessons = sorted(material.LESSONS.glob("*.ipynb"))
    print("| Lesson | MB | Picture | 3D | Scrub, clock (ms) | Scrub, processor (ms) |")
    print("|---|--:|---|---|--:|--:|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        for script in moving.scripts():
            shutil.copy(script, folder)
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        ).new_page(viewport={"width": 1000, "height": 900}, offline=True)
        for lesson in (path for path in lessons if path.name.startswith(tuple(sys.argv[1:]) or "")):
            print(f"| {lesson.stem[:2]} | {lesson.stat().st_size / 1e6:.2f} | | | | |")
            outputs = [
                o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])
            ]
            for output in (o for o in outputs if moving.MIME in o.get("data", {})):
                if times := scrub(page, output, Path(folder)):
                    solid = "yes" if page.locator(".turns").count() else "no"
                    row = [output.data["text/plain"], solid, *(f"{time:.0f}" for time in times)]
                    print(f"| | | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
